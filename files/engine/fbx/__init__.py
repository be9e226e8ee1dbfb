"""FBX as Unreal expects it: centimetres, around the working origin."""

import os
from collections import Counter
from itertools import count
from pathlib import Path

import bpy

from ....scene.snapshot.nodes import Node
from ....scene.snapshot.surfaces import Surface
from ....scene.store.meshes import UV_NAME
from .. import exporters, names, staging
from ..engine import Engine
from ..job import Job
from ..staging import Part, Stage
from . import objects
from .records import File, Id, Record, encoded, record

# Always staged, so that Blender writes its settings and a mesh's model to copy.
_BARE = (None, UV_NAME)
_ROOT = Id(0)


def _problem(suffix: str) -> str | None:
    if exporters.exists(bpy.ops.export_scene.fbx):
        return None
    return "Blender's FBX add-on is turned off. Turn on 'FBX format' in Preferences > Add-ons"


def _write(level: Job, path: Path) -> None:
    stage = staging.set_up(level, _BARE)
    assert stage.collection is not None
    exporters.call(
        bpy.ops.export_scene.fbx,
        filepath=str(path),
        collection=stage.collection.name,
        apply_unit_scale=True,
        use_mesh_modifiers=False,
        # Unreal warns of a file without smoothing groups.
        mesh_smooth_type="FACE",
        use_custom_props=False,
        bake_anim=False,
        path_mode="COPY",
        embed_textures=True,
    )
    file = File(path.read_bytes())
    scene = _Scene(file.root, stage, level)
    for node in level.nodes:
        scene.add(node)
    for each in scene.objects:
        if each.kind in (b"Texture", b"Video"):
            _make_relative(each, f"{path.parent}{os.sep}")
    file.root.child(b"Objects").children = scene.objects
    file.root.child(b"Connections").children = scene.connections
    file.root.child(b"Documents").child(b"Document").values[0] = encoded(Id(1))
    _recount(file.root.child(b"Definitions"), scene.objects)
    path.write_bytes(file.to_bytes())


class _Scene:
    """The level's objects and connections. Blender's are taken over under new ids, as its own differ on each run."""

    def __init__(self, root: Record, stage: Stage, level: Job) -> None:
        self.objects: list[Record] = []
        self.connections: list[Record] = []
        self._level = level
        self._ids = map(Id, count(1000))
        self._staged = {each.id(): each for each in root.child(b"Objects").children or ()}
        self._links_to: dict[Id, list[Record]] = {}
        for link in root.child(b"Connections").children or ():
            self._links_to.setdefault(link.id(2), []).append(link)
        by_title = {each.text(1): each for each in self._staged.values()}
        self._models = {part: by_title[objects.titled(name, "Model")] for part, name in stage.names.items()}
        self._made: dict[Node | Surface | Id | None, Id] = {}

    def add(self, node: Node) -> None:
        part = staging.part_of(node)
        identity = self._made[node] = next(self._ids)
        self.objects.append(objects.model(identity, node, self._models[part or _BARE], self._level))
        self._connect(identity, self._made[node.parent] if node.parent else _ROOT)
        if part:
            held = [self._taken_over(each, node.name) for each in self._held_by(part)]
        elif node.surface:
            held = [self._geometry(node.surface, node.name), *self._materials(node.surface)]
        else:
            held = [next(self._ids)]
            self.objects.append(objects.null(held[0], node.name))
        for each in held:
            self._connect(each, identity)

    def _connect(self, child: Id, parent: Id) -> None:
        self.connections.append(record("C", "OO", child, parent))

    def _held_by(self, part: Part) -> list[Record]:
        return [self._staged[link.id(1)] for link in self._links_to.get(self._models[part].id(), ())]

    def _geometry(self, surface: Surface, name: str) -> Id:
        if surface not in self._made:
            self._made[surface] = next(self._ids)
            self.objects.append(objects.geometry(self._made[surface], name, surface))
        return self._made[surface]

    def _materials(self, surface: Surface) -> list[Id]:
        """The order of their connections is the order of the slots."""
        return [self._material(swatch) for swatch in staging.swatches_of(surface)] if any(surface.materials) else []

    def _material(self, swatch: staging.Swatch) -> Id:
        if swatch[0]:
            return self._taken_over(next(each for each in self._held_by(swatch) if each.kind == b"Material"), "")
        if None not in self._made:
            self._made[None] = next(self._ids)
            self.objects.append(objects.plain_material(self._made[None]))
        return self._made[None]

    def _taken_over(self, staged: Record, name: str) -> Id:
        """With all that is connected to it, such as textures. A mesh, light or camera goes by its first user's name."""
        old = staged.id()
        if old not in self._made:
            identity = self._made[old] = next(self._ids)
            values = [encoded(identity), *staged.values[1:]]
            if staged.kind in (b"Geometry", b"NodeAttribute") and name:
                values[1] = encoded(objects.titled(name, staged.kind.decode()))
            self.objects.append(Record(staged.kind, values, staged.children))
            for link in self._links_to.get(old, ()):
                child = self._taken_over(self._staged[link.id(1)], "")
                self.connections.append(Record(b"C", [link.values[0], encoded(child), values[0], *link.values[3:]]))
        return self._made[old]


def _make_relative(found: Record, folder: str) -> None:
    """Embedded textures are given paths in the draft's folder, which will be gone."""
    for index, value in enumerate(found.values):
        if value.startswith(b"S") and found.text(index).startswith(folder):
            found.values[index] = encoded(found.text(index).removeprefix(folder))
    for child in found.children or ():
        _make_relative(child, folder)


def _recount(definitions: Record, listed: list[Record]) -> None:
    counts = Counter(each.kind.decode() for each in listed) + Counter(["GlobalSettings"])
    definitions.child(b"Count").values = [encoded(counts.total())]
    known = {each.text(0): each for each in definitions.children or () if each.kind == b"ObjectType"}
    types = [known.get(kind) or record("ObjectType", kind, children=[record("Count", 0)]) for kind in counts]
    for each in types:
        each.child(b"Count").values = [encoded(counts[each.text(0)])]
    definitions.children = [definitions.child(b"Version"), definitions.child(b"Count"), *types]


ENGINE = Engine(
    _problem,
    _write,
    names.unreal_collider,
    names.for_fbx,
    names.for_unreal,
    "Unreal",
    collision_by_default=True,
    collision_by_name=True,
    makes_up_collision=True,
    ignores_case=True,
)
