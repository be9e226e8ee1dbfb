import random
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from setout.files.formats import limits
from setout.files.formats.level import Setting
from setout.files.formats.quake import reading, writing
from setout.model.errors import Reason, SetoutError
from setout.model.solids import Convex
from setout.model.solids.brep.validate import validate

from plain.formats import map_reader

YARD = (Path(__file__).parents[2] / "files" / "yard.map").read_text()
CUBE = """{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) a 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) a 0 0 0 1 1
( 64 64 64 ) ( 64 65 64 ) ( 65 64 64 ) top 16 8 90 2 0
( 64 64 64 ) ( 65 64 64 ) ( 64 64 65 ) a 0 0 0 1 1
( 64 64 64 ) ( 64 64 65 ) ( 64 65 64 ) a 0 0 0 1 1
}
"""
FIRST = CUBE.splitlines()[1] + "\n"


def read(text, scene=None, **options):
    return reading.read(text, "yard", scene or Setting(), lambda _: None, **options)


def world(*brushes):
    return '{\n"classname" "worldspawn"\n' + "".join(brushes) + "}\n"


def blocks(level):
    return [item for item in level.items if item.block]


def written(text):
    return writing.write(read(text))


def test_each_brush_is_the_simplest_shape_that_holds_it_and_in_its_place():
    found = blocks(level := read(YARD))
    kinds = ["BOX", "PRISM", "CONVEX", "BOX", "BOX", "PRISM", "BOX", "BOX", "BOX"]
    assert ([item.block.shape.kind for item in found], level.warnings) == (kinds, [])
    assert [item.solid.volume for item in found] == approx([64, 2, 4, 2, 1.5625, 2.625, 3, 0.75, 0.75])
    brushes = [brush for entity in map_reader.read(YARD) for brush in entity.brushes]
    for item, brush in zip(found, brushes, strict=True):
        points = item.placement.to_world(item.solid.vertices) * 32
        assert sorted(map(tuple, points.round(5) + 0.0)) == map_reader.corners(brush)
        for face in item.solid.faces:
            (same,) = [each for each in brush if each.normal @ item.placement.linear @ face.normal > 0.9999]
            assert item.face_materials.get(face.name, item.material) == same.texture


def test_entities_layers_and_groups():
    level = read(YARD)
    worldspawn, door, start, light = [item for item in level.items if not item.block]
    assert [(group.name, group.parent and group.parent.name) for group in level.groups] == [
        ("yard", None),
        ("Details", "yard"),
        ("Gate", "Details"),
    ]
    assert worldspawn.properties["message"] == "A yard // not a comment {"
    assert door.properties == {"classname": "func_door", "targetname": "gate", "angle": "-1"}
    assert [item.parent for item in blocks(level)][-3:] == [None, door, door]
    assert (start.placement.position, light.groups[0].name, door.groups[0].name) == (
        (-1.5, 0.5, 0),
        "Details",
        "Gate",
    )
    assert [item.collision for item in blocks(level)][3:7] == ["NONE", "EXACT", "EXACT", "ONLY"]


def test_the_scale_follows_the_option_and_the_scene_and_zero_is_the_working_origin():
    _, cube = read(world(CUBE), Setting(0.01, (5e5, 6e6, 0)), units_per_metre=64).items
    assert (cube.block.shape.size, cube.placement.position) == ((100, 100, 100), (500050, 6000050, 50))


def test_standard_alignment_is_written_as_its_valve_equal():
    (brush,) = map_reader.read(written(world(CUBE)))[0].brushes
    (top,) = [face for face in brush if face.texture == "top"]
    # Turned by 90 degrees u runs along Y and v along X. A scale of zero means one.
    assert top.uv((10, 20, 64)) == approx((20 / 2 + 16, 10 + 8))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub(r'("[^"]*")| ', lambda found: found[1] or "\t", text),
        lambda text: text.replace("( ", "(").replace(" )", ")").replace("[ ", "[").replace(" ]", "]"),
        lambda text: text.replace(" 1 1\n", " 1.000 1e0 // a face\n\n  ; more\n"),
        lambda text: text.replace("}\n{", "}{").replace(" 1 1\n(", " 1 1 (").rstrip(),
    ],
    ids=["tabs", "tight", "comments", "one line"],
)
def test_other_spellings_give_the_same_map(change):
    assert written(change(YARD)) == written(YARD)


def test_spare_planes_and_later_games_flags_are_accepted():
    far = "( 99 0 0 ) ( 99 0 1 ) ( 99 1 0 ) b 0 0 0 1 1\n"
    edge = "( 64 64 0 ) ( 64 64 1 ) ( 63 65 0 ) b 0 0 0 1 1\n"
    assert written(world(CUBE.replace("}", FIRST + far + edge + "}"))) == written(world(CUBE))
    flagged = written(world(CUBE.replace(" 1 1\n", " 1 1 8 0 300\n")))
    assert "Format: Quake2 (Valve)" in flagged and flagged.count(" 1 1 8 0 300\n") == 5


def test_a_path_may_end_in_a_backslash_and_a_quote_may_be_escaped():
    _, light = read(world() + '{\n"wad" "C:\\wads\\"\n"message" "a \\"b\\" c"\n}').items
    assert light.properties == {"wad": "C:\\wads\\", "message": 'a "b" c'}


@pytest.mark.parametrize(
    ("brush", "why"),
    [
        (CUBE.replace(FIRST, ""), "do not close"),
        (CUBE.replace("64", "-64").replace("65", "-63"), "enclose nothing"),
        (CUBE.replace("( 0 1 0 ) ( 0 0 1 )", "( 0 1 0 ) ( 0 2 0 )"), "in a line"),
        (CUBE.replace("( 0 1 0 ) ( 0 0 1 )", "( 0 1e999 0 ) ( 0 0 1 )"), "too far"),
        (CUBE.replace("64", "0.01").replace("65", "1"), "at least 0.001"),
        ("{\n" + FIRST * 513 + "}\n", "over 512 faces"),
        ("{\n}\n", "no faces"),
        ("{\npatchDef2\n{\nrock\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n", "patchDef2"),
    ],
    ids=range(8),
)
def test_a_bad_brush_is_skipped_and_located(brush, why):
    level = read(world(CUBE, brush, CUBE))
    (warning,) = level.warnings
    assert len(blocks(level)) == 2 and "line 11 " in warning and why in warning


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no entities"),
        (world(CUBE)[:-2], "Line 11 .* the file ends"),
        (world(CUBE.replace("16 8 90", "16 8,5 90")), "Line 7 should have three points"),
        (world(CUBE.replace("( 0 1 0 )", "( 0 1 )", 1)), "Line 4 "),
        (world('"a" "b\n'), "Line 3 should have a key"),
        (world(CUBE) + "}", "Line 12 "),
        ("{" * 100_000, "Line 1 "),
        ('{"classname" "func_group" "_tb_type" "_tb_group" "_tb_id" "1" "_tb_group" "1"}', "line 1 is inside itself"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_refused_with_its_line(text, words):
    with pytest.raises(SetoutError, match=words):
        read(text)


def test_too_many_entities_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ITEMS", 10)
    with pytest.raises(SetoutError) as caught:
        read("{}" * 11 + "the rest is never read")
    assert caught.value.reason is Reason.OVER_LIMIT


@pytest.mark.filterwarnings("error")
def test_mutated_maps_load_or_are_refused_with_a_line():
    chance, loaded = random.Random(15), 0
    tokens = re.findall(r"\S+|\s+", YARD)
    numbers = [index for index, token in enumerate(tokens) if re.fullmatch(r"-?\d+", token)]
    strays = ["{", "}", '"', "(", "]", "\\", "//", "\n", "nan", "1.2.3", "\u0663", "9" * 400, '"_tb_group" "7"', ""]
    for _ in range(200):
        mutant = list(tokens)
        for _ in range(chance.randint(0, 2)):
            mutant[chance.randrange(len(tokens))] = chance.choice([*strays, *chance.sample(tokens, 9)])
        for index in chance.sample(numbers, chance.randint(1, 8)):
            mutant[index] = chance.choice(["0", "-1", "1e-7", "1e8", "1e308", "-1e999", "64.00001", "17.3"])
        try:
            level = read("".join(mutant))
        except SetoutError as error:
            assert re.search(r"[Ll]ine \d+", str(error))
            continue
        loaded += 1
        assert all(item.solid.volume > 0 for item in blocks(level))
        if loaded % 4 == 0:
            assert len(blocks(read(writing.write(level)))) == len(blocks(level))
    assert 50 < loaded < 170


def test_hulls_are_sound_whether_or_not_they_are_clear_cut():
    chance = np.random.default_rng(3)
    for turn in range(60):
        points = chance.integers(-2, 3, (12, 3)) + chance.normal(size=(12, 3)) * (0, 1e-9, 1)[turn % 3]
        solid = Convex(points.tolist()).solid()
        validate(solid)
        assert (points @ solid.topology.normals.T - solid.offsets).max() < 1e-6


@pytest.mark.parametrize("decimals", [3, 4, 5])
def test_a_turned_cone_whose_planes_were_rounded_still_loads(decimals):
    """Its faces no longer meet in one tip, but in a cluster of corners."""
    chance, angles = np.random.default_rng(decimals), np.arange(8) * np.pi / 4
    cone = np.vstack((np.column_stack((2 * np.cos(angles), 2 * np.sin(angles), 0 * angles)), (0, 0, 3)))
    brushes = []
    for _ in range(10):
        faces = Convex((cone @ np.linalg.qr(chance.normal(size=(3, 3)))[0]).tolist()).solid().faces
        planes = [(32 * (face.center + 2 * np.array((face.u, (0, 0, 0), face.v)))).round(decimals) for face in faces]
        lines = ["".join("( {} {} {} ) ".format(*point) for point in plane) + "a 0 0 0 1 1\n" for plane in planes]
        brushes.append("{\n" + "".join(lines) + "}\n")
    assert [item.solid.volume for item in blocks(read(world(*brushes)))] == approx([8 * 2**0.5] * 10, rel=1e-4)
