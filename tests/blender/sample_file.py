"""A scene with one of everything that Setout stores, and what it must read as in any later version.

`python -m blender.sample_file PATH`, in tests/ under the oldest supported bpy, saves it. Never replace a saved one:
add another when the format changes.
"""

import runpy
import sys
from pathlib import Path

import bpy
from pytest import approx

runpy.run_path(str(Path(__file__).parents[1] / "conftest.py"))

from setout import api  # noqa: E402

from blender.scenes import NEAR_SITE, SITE, mesh_volume, named, parent, seen_at, start_afresh  # noqa: E402

VOLUMES = {
    "Box": 9.0,
    "Room": 37 - 0.5,
    "Prism": 6.0,
    "Wedge": 4.0,
    "Stairs": 4.0,
    "Cylinder": 6.0,
    "Chamfered": 22 / 3,
}


def place(name):
    return (SITE[0] + 10 * list(VOLUMES).index(name), *SITE[1:])


def make():
    api.set_origin(NEAR_SITE)
    api.set_crs("EPSG:25832")
    box = api.add_block(at=place("Box"), name="Box")
    api.set_face_material(box, api.extrude(box, api.inset(box, "+Z", 0.5), 1), bpy.data.materials.new("Red"))
    api.extrude(box, "-X", 1, keep_seam=True)
    api.edit_feature(box, 3, muted=True)
    api.set_orientation(box, (0.6, 0, 0, 0.8))
    room = api.add_block((4, 4, 4), place("Room"), "Room")
    api.hollow(room, 0.5)
    api.cut_opening(room, "-Y", (1, 1), (1, 1))
    api.lock(room)
    api.add_prism([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], 2, place("Prism"), "Prism")
    parent(api.add_wedge(at=place("Wedge"), name="Wedge"), box)
    api.add_stairs((1, 3, 2), place("Stairs"), "Stairs", steps=3)
    api.add_cylinder(at=place("Cylinder"), name="Cylinder", segments=6)
    api.bevel(api.add_block(at=place("Chamfered"), name="Chamfered"), None, 0.25)


def check():
    assert (api.origin(), api.crs()) == (NEAR_SITE, "EPSG:25832")
    assert {obj.name for obj in bpy.data.objects if api.is_locked(obj)} == {"Room"}
    assert api.orientation(named("Box")) == (0.6, 0, 0, 0.8) and named("Wedge").parent == named("Box")
    api.unlock(named("Room"))
    for name, volume in VOLUMES.items():
        block = named(name)
        assert api.position(block) == (approx(place(name), abs=1e-9) if block.parent else place(name))
        assert seen_at(block) == approx(place(name), abs=1e-4) and not api.skipped_features(block)
        assert api.volume(block) == approx(volume) and mesh_volume(block.data) == approx(volume, abs=1e-4), name
        # Refused if the saved mesh does not count as Setout's own.
        api.resize(block, (*api.size(block)[:2], api.size(block)[2] + 1))
    box = named("Box")
    assert [(each.kind, each.muted) for each in api.features(box)][1:] == [("EXTRUDE", False), ("EXTRUDE", True)]
    assert [each.area for each in box.data.polygons if box.data.materials[each.material_index]] == approx([1])


def write(make, path):
    start_afresh()
    make()
    bpy.context.scene.render.filepath = "//"
    # Only the scene: a whole file would hold its own path, and the interface.
    bpy.data.libraries.write(path, {bpy.context.scene}, compress=True)


if __name__ == "__main__":
    write(make, sys.argv[1])
