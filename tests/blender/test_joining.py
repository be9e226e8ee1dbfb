"""Convert to Storey."""

import bpy
import pytest
from setout import api

from blender.scenes import everything, parent


def room(name, size, low, thickness=0.2):
    """By the low corner of its outside."""
    block = api.add_block(size, [a + b / 2 for a, b in zip(low, size, strict=True)], name)
    api.hollow(block, thickness)
    return block


def flat():
    """A hall with a partition, a room as deep as it, and a smaller one that is a step up and lower."""
    hall, kitchen = room("Hall", (6, 5, 3), (0, 0, 0)), room("Kitchen", (4, 5, 3), (6, 0, 0))
    store = room("Store", (3, 2, 2.6), (1, 5, 0.15), 0.15)
    screen = api.add_walls([(0.2, 2), (2, 2), (2, 0.2)], 2.6, 0.1, at=(0, 0, 0.2))
    api.cut_through([hall, kitchen], (6, 2, 1.25), (1, 0, 0), (0.9, 2.1))
    api.cut_through([hall, store], (2.5, 5, 1.35), (0, 1, 0), (0.9, 2.1))
    api.cut_opening(screen, "left1", (0.8, 2), (0.3, 0), outline="ARCH")
    api.cut_opening(kitchen, "+X", (1, 1), (0.5, 1.1), count=2, spacing=2)
    return [hall, kitchen, store, screen]


def places(objects):
    return sorted(
        (each.kind, *(round(n, 6) for n in (*each.center, each.width, each.height))) for each in api.openings(objects)
    )


@pytest.mark.parametrize("turn", [0, 25])
def test_rooms_and_path_walls_become_one_storey_with_their_sizes_and_openings(turn):
    parts, table = flat(), api.add_block((1, 1, 0.8), (4, 3, 0.6), "Table")
    api.set_origin(site := (500_000, 6_700_000, 0) if turn else (0, 0, 0))
    for each in (*parts, table):
        api.rotate(each, "Z", turn, pivot=(0, 0, 0))
        api.move(each, site)
    parent(table, parts[1])
    before, table_at = places(parts), api.position(table)
    storey = api.to_storey([table, *parts])
    assert set(bpy.data.objects) == {storey, table} and table.parent == storey
    assert api.position(table) == pytest.approx(table_at, abs=1e-5)
    assert sorted((each.name[:5], round(each.area, 5), each.level, each.height) for each in api.rooms(storey)) == [
        ("Hall", 22.3375, 0, 2.6),
        ("Kitch", 16.56, 0, 2.6),
        ("Room ", 1.75**2, 0, 2.6),
        ("Store", 4.59, 0.1, 2.3),
    ]
    assert places([storey]) == before and api.check() == []


def test_a_doubled_wall_becomes_one_that_moves_and_faces_keep_their_materials():
    hall, kitchen, *_ = parts = flat()
    tiles, brick = bpy.data.materials.new("Tiles"), bpy.data.materials.new("Brick")
    api.set_base_material(hall, brick)
    floor = next(face for face in api.faces(kitchen) if face.normal[2] > 0 and face.area > 16 and face.center[2] < 0)
    api.set_face_material(kitchen, floor, tiles)
    storey = api.to_storey(parts)
    assert [wall.thickness for wall in api.walls(storey) if wall.start[0] == wall.end[0] == 6] == [0.4]
    api.move_wall(storey, (6, 4), (0.5, 0))
    assert next(each.area for each in api.rooms(storey) if each.name == "Kitchen") == pytest.approx(3.1 * 4.6)
    ids = {each.name: each.id for each in api.shape(storey).rooms}
    assert [api.face_material(storey, f"floor{ids[name]}") for name in ("Hall", "Kitchen")] == [brick, tiles]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda block: api.bevel(block, "+Z", 0.05), "'Kitchen': The bevel of 0.05 would be lost"),
        (lambda block: api.cut_opening(block, "+Z", (1, 1), (1, 1)), "'Kitchen': The opening of 1 by 1 is not upright"),
        (lambda block: api.move(block, (0, 0, 3)), "'Kitchen' is on another floor"),
        (lambda block: api.rotate(block, "X", 10), "'Kitchen': A storey's walls are upright"),
        (lambda block: setattr(block, "scale", (2, 1, 1)), "'Kitchen': It is scaled"),
        (lambda block: block.modifiers.new("", "ARRAY"), "'Kitchen' has a modifier"),
    ],
)
def test_what_a_storey_cannot_hold_is_refused_and_nothing_is_lost(spoil, message):
    parts = flat()
    spoil(parts[1])
    before = everything()
    with pytest.raises(api.SetoutError, match=message):
        api.to_storey(parts)
    assert everything() == before
