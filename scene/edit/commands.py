"""Applying commands. All are checked before any is written, so a refusal changes nothing."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack

import bpy

from ...model.commands import Add, Command, Copy, Remove, Unshare
from ...model.errors import Reason, SetoutError
from ...model.level.parts import closed
from ...model.solids import build
from .. import store
from ..store import blocks, groups, identity, locks, materials
from ..transform import placements, transforms
from . import creation, guards, previews, stacking
from .batch import Batch
from .journal import Journal

Change = tuple[bpy.types.Object, Command]


def apply(
    changes: Iterable[Change], *, yielding: bool = False, journal: Journal | None = None
) -> list[bpy.types.Object]:
    """Returns the objects that were added, and then the copies. See `guards.allowed_frame` for `yielding`."""
    batch, added, removed = Batch(yielding), [], []
    # An object that is copied several times has one copy in each round, beside its parent's.
    rounds: list[dict[bpy.types.Object, Copy]] = []
    copied: Counter[bpy.types.Object] = Counter()
    copies: list[bpy.types.Object] = []
    placed: list[bpy.types.Object] = []
    with ExitStack() as if_refused:
        for obj, command in changes:
            if isinstance(obj, int):
                # A part has an id, and no object of its own.
                raise closed(getattr(identity.find(obj), "name", ""))
            match command:
                case Add():
                    added.append(command)
                case Remove():
                    (guards.check_object if groups.is_open(obj) else guards.check_local)(obj)
                    removed.append(obj)
                case Unshare():
                    guards.check_object(obj)
                    if_refused.callback(creation.share, obj, creation.unshare(obj))
                case Copy():
                    (guards.check_object if command.then or groups.is_open(obj) else guards.check_local)(obj)
                    if copied[obj] == len(rounds):
                        rounds.append({})
                    rounds[copied[obj]][obj] = command
                    copied[obj] += 1
                case _:
                    batch.plan(obj, command)
        add = creation.planned([(each.name, each.block, each.frame) for each in added]) if added else list
        if rounds:
            if_refused.callback(creation.remove, copies)
        for sources in rounds:
            copies += creation.duplicate(list(sources))
            for copy, each in zip(copies[-len(sources) :], sources.values(), strict=True):
                if each.then:
                    batch.plan(copy, each.then)
                    placed.append(copy)
        batch.plan_dependents(copies, removed)
        if_refused.pop_all()
    changed = batch.write(journal)
    stacking.join_buildings(placed)
    made = [*add(), *copies]
    if removed:
        creation.remove(removed)
    if changed or made or removed:
        store.raise_revision()
    return made


def set_locked(obj: bpy.types.Object, locked: bool) -> bool:
    if locks.is_locked(obj) == locked:
        return False
    guards.check_local(obj)
    if obj.override_library:
        raise SetoutError(Reason.LINKED, f"'{obj.name}' is a library override, whose lock would not be saved")
    store.object_record(obj)
    transforms.check_storable(obj, placements.read(obj))
    if obj.type == "MESH":
        previews.cancel_on(obj.data)
    locks.write(obj, locked)
    store.raise_revision()
    return True


def paint(obj: bpy.types.Object, face: str, material: bpy.types.Material | None) -> None:
    block = blocks.read_intact(obj)
    guards.check_mesh(obj)
    name = build(block).solid.face(face).name
    blocks.catch_up(obj.data)
    if materials.material_of(obj.data, name) == material:
        return
    previews.cancel_on(obj.data)
    if materials.FACE_ATTRIBUTE not in obj.data.attributes:
        blocks.write(obj.data, block)
    materials.paint(obj.data, name, material)
    store.raise_revision()


def paint_base(obj: bpy.types.Object, material: bpy.types.Material | None) -> None:
    blocks.read(obj)
    guards.check_mesh(obj)
    slots = obj.data.materials
    if not slots:
        slots.append(material)
    elif slots[0] != material:
        slots[0] = material
    else:
        return
    store.raise_revision()
