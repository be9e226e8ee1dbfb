"""What a brush is, and what a map's text and headings keep."""

import re

import pytest
from setout.files.formats.quake import writing
from setout.model.errors import SetoutError

from plain.formats import map_reader
from plain.formats.test_map_reading import CUBE, blocks, read, world, written


def brush(top, sides=None, flags=""):
    text = CUBE.replace(" a ", f" {sides or top} ").replace(" top ", f" {top} ")
    return re.sub(r"(?m)(?<=\d)$", f" {flags}" if flags else "", text)


def entity(classname, *parts, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return "{\n" + pairs + "".join(parts) + "}\n"


def roles(text):
    return [item.collision for item in blocks(read(text))]


@pytest.mark.parametrize(
    ("faces", "role"),
    [
        *(((name,), "NEITHER") for name in ("hint", "HINTSKIP", "origin", "common/areaportal", "AAATRIGGER")),
        *(((name,), "NEITHER") for name in ("common/nodraw", "common/skip", "common/botclip", "*waterskip")),
        *(((name,), "ONLY") for name in ("skip", "clip", "common/playerclip", "NULL", "common/caulk", "e1u1\\clip")),
        *(((name,), "NONE") for name in ("*water0", "!water", "*LAVA1", "liquids/clear_calm1")),
        *(((name,), "EXACT") for name in ("sky4", "__TB_empty", "skipping", "paperclip", "hint/wall", "+0water_f1")),
        (("hint", "skip"), "NEITHER"),
        (("hint", "stone"), "NEITHER"),
        (("stone", "skip"), "EXACT"),
        (("stone", "common/nodraw"), "EXACT"),
        (("*water0", "skip"), "NONE"),
        (("*water0", "*waterskip"), "NONE"),
        (("e1u1/water4", None, "32 8 0"), "NONE"),
        (("e1u1/fog", None, "64 0 0"), "NONE"),
        (("e1u1/glass", None, "2 16 0"), "EXACT"),
        (("base/trim", None, "134217728 0 0"), "EXACT"),
        (("e1u1/any", None, "196608 128 0"), "ONLY"),
        (("e1u1/any", None, "65536 0 0"), "ONLY"),
        (("e1u1/any", None, "131072 128 0"), "NEITHER"),
        (("e1u1/any", None, "16777216 0 0"), "NEITHER"),
        (("e1u1/any", None, "0 256 0"), "NEITHER"),
        (("e1u1/skip", None, "0 640 0"), "NEITHER"),
        (("hexen", None, "32"), "EXACT"),
    ],
    ids=str,
)
def test_textures_and_flags_say_what_a_brush_is_and_are_kept(faces, role):
    level = read(world(brush(*faces)))
    text = writing.write(level)
    assert [blocks(level)[0].collision] == roles(text) == [role] and level.warnings == []
    assert text.count('"classname"') == 1 and f") {faces[0]} [" in text


@pytest.mark.parametrize(
    ("classname", "keys", "role"),
    [
        ("trigger_once", {}, "NEITHER"),
        ("func_areaportal", {}, "NEITHER"),
        ("func_detail", {"_omitbrushes": 1}, "NEITHER"),
        ("func_illusionary_visblocker", {}, "NONE"),
        ("func_detail_illusionary", {}, "NONE"),
        ("func_water", {}, "NONE"),
        ("func_door", {}, "EXACT"),
    ],
)
def test_an_entity_says_what_its_brushes_are(classname, keys, role):
    text = world() + entity(classname, CUBE, **keys)
    assert roles(text) == roles(written(text)) == [role] and ") top [" in written(text)


def test_all_that_is_in_an_omitted_layer_is_neither_and_is_kept():
    omit = {"_tb_layer_omit_from_export": 1}
    layer = {"_tb_type": "_tb_layer", "_tb_name": "Notes", "_tb_id": 1}
    group = entity("func_group", CUBE, _tb_type="_tb_group", _tb_name="Inner", _tb_id=2, _tb_layer=1)
    rest = group + entity("func_door", CUBE, _tb_group=2) + entity("info_player_start", _tb_layer=1)
    text = world(CUBE) + entity("func_group", CUBE, **layer, **omit) + rest
    assert roles(text) == roles(written(text)) == ["EXACT", "NEITHER", "NEITHER", "NEITHER"]
    assert written(text).count(") top [") == 4 and not any(item.marker for item in read(text).items)
    default = entity("worldspawn", CUBE, **omit) + entity("func_group", CUBE, **layer) + rest
    assert roles(default) == ["NEITHER", "EXACT", "EXACT", "EXACT"]


@pytest.mark.parametrize("heading", ["", "// Format: Quake2\n", "// Format: Quake3\n"])
@pytest.mark.parametrize("role", ["NONE", "ONLY", "NEITHER"])
@pytest.mark.parametrize("faces", [("stone",), ("*water0",), ("e1u1/water4", None, "32 8 0")], ids=str)
def test_a_role_that_was_set_here_is_read_back(heading, role, faces):
    level = read(heading + world(brush(*faces)))
    blocks(level)[0].collision = role
    assert roles(writing.write(level)) == [role] and level.warnings == []


def test_a_role_that_a_doors_brush_cannot_have_is_reported():
    level = read(world() + entity("func_door", CUBE))
    blocks(level)[0].collision = "NONE"
    writing.write(level)
    assert level.warnings == ["The collision role of 'Brush 1' was left out"]


@pytest.mark.parametrize(
    ("heading", "texture", "expected"),
    [
        ("// Game: Quake 3\n// Format: Quake3\n", "a", "Quake3 (Valve)"),
        ("\n// Game: Urban Terror\n// Format: Quake3 (legacy)\n", "a", "Quake3 (Valve)"),
        ("", "common/caulk", "Quake3 (Valve)"),
        ("// Game: Quake 2\n// Format: Quake2\n", "a", "Quake2 (Valve)"),
    ],
)
def test_a_map_keeps_its_format(heading, texture, expected):
    assert written(heading + world(brush(texture, flags="0 0 0"))).split("\n")[1] == f"// Format: {expected}"


def test_a_brush_beyond_the_editors_world_is_reported():
    for far, warnings in (("32768", 0), ("32769", 1)):
        level = read(
            world(CUBE.replace("( 64 64 64 ) ( 64 65 64 ) ( 65 64 64 )", f"( 0 0 {far} ) ( 0 1 {far} ) ( 1 0 {far} )"))
        )
        writing.write(level)
        assert ["32,768" in each and "'Brush 1'" in each for each in level.warnings] == [True] * warnings


def test_a_value_may_run_over_several_lines():
    level = read(world('"message" "Two\n\n  more lines"\n"wad" "a"\n', CUBE))
    assert level.items[0].properties["message"] == "Two\n\n  more lines"
    assert map_reader.read(writing.write(level))[0].keys["message"] == "Two\n\n  more lines" and level.warnings == []


def test_a_value_that_was_left_open_is_not_taken_for_one():
    with pytest.raises(SetoutError, match="Line 3 should have a key"):
        read(world('"message" "open\n"wad" "a"\n'))
