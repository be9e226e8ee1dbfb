import json
import random
from pathlib import Path

import pytest
from setout.files.formats import level_text
from setout.files.formats.level import Setting
from setout.model.errors import Reason, SetoutError

STORED = (Path(__file__).parents[2] / "files" / "version-1.setout").read_text(encoding="utf-8")
BOX = {"kind": "BOX", "size": [1, 2, 3]}


def read(text):
    return level_text.read(text, "level", Setting(), lambda _: None)


def level_of(*objects, **more):
    return json.dumps({"setout": 1, "objects": objects, **more})


def test_a_level_needs_only_names_and_shapes_and_may_list_a_child_first():
    level = read(level_of({"name": "B", "parent": "A", "shape": BOX}, {"name": "A", "position": [1, 2, 3]}))
    assert [(item.name, item.placement.position) for item in level.items] == [("A", (1, 2, 3)), ("B", (1, 2, 3))]


def test_a_list_may_end_in_a_comma_and_text_keeps_its_own():
    level = read('{"setout": 2, "objects": [{"name": "A,]", "position": [1, 2, 3,],}, // {"name": "B"}\n],}')
    assert [(item.name, item.placement.position) for item in level.items] == [("A,]", (1, 2, 3))]


def test_a_hierarchy_may_be_deep():
    chain = [{"name": str(step), "parent": str(step - 1), "position": [1, 0, 0]} for step in range(1, 1500)]
    assert read(level_of({"name": "0"}, *chain)).items[-1].placement.position == (1499, 0, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{}", "not a Setout level"),
        (" \n", "It is empty"),
        ("```json\n{}\n```", "Line 1, .*at '```json'"),
        ('{"setout": "2"}', 'setout must be a whole number, not "2"'),
        ('{"setout": 2, "origin": [1,, 2, 3]}', "column 28"),
        (level_of({"name": "A", "postion": [0, 0, 0]}), "'A': The key 'postion' is unknown"),
        (level_of({"name": "A", "locked": "no"}), "'A': locked must be true or false"),
        (level_of({"name": "A", "position": [0, 0]}), "'A': A position must be 3 numbers"),
        (level_of({"name": "A", "shape": BOX | {"size": [1, 2, -3]}}), "'A': .*Size must be at least"),
        (level_of({"name": "A"}, {"name": "A"}), "same name"),
        (level_of({"name": "A"}, {"shape": BOX}), "number 2 has no name"),
        (level_of({"name": "A", "parent": "B"}), "parent 'B', which is not there"),
        (level_of({"name": "A", "parent": "B"}, {"name": "B", "parent": "A"}), "'A' is among its own parents"),
        (level_of({"name": "A", "collections": ["C"]}), "collection 'C', which is not there"),
        (level_of({"name": "A", "solid_of": "A"}), "'A' needs either a shape"),
        (level_of({"name": "A", "locked": True}).replace("true", 'true, "locked": false'), "'A' has 'locked' twice"),
        (level_of(units=["METRIC", "FEET"]), "The unit must be"),
        (level_of(units=["FEET"]), "a system and a unit"),
        (level_of(materials=[{"name": "Red", "color": [1, 0]}]), "'Red': color must be 4 numbers"),
        (level_of(materials=[{"name": "Red", "shader": {"gloss": 1}}]), "'Red': The key 'gloss' is unknown"),
        (STORED.replace('"crs"', '<<<<<<< HEAD\n"crs"'), "Line 6,"),
        (
            level_of(collections=[{"name": "0"}, *({"name": str(n + 1), "parent": str(n)} for n in range(70))]),
            "64 deep",
        ),
    ],
    ids=range(22),
)
def test_a_slip_is_refused_by_name(text, words):
    with pytest.raises(SetoutError, match=words):
        read(text)


@pytest.mark.parametrize("newer", [{"setout": 3, "terrain": []}, {"blocks": 99}])
def test_a_newer_file_says_so(newer):
    with pytest.raises(SetoutError) as caught:
        read(level_of(**newer))
    assert caught.value.reason is Reason.NEWER_FORMAT


def test_any_value_in_any_place_loads_or_is_refused():
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    chance, refused = random.Random(15), 0
    for _ in range(300):
        document = json.loads(STORED)
        owner, key = chance.choice(list(places(document)))
        owner[key] = chance.choice([None, True, -1, 0, 1e300, 10**400, "", "Wall", "\ud800", [], [[]], {}, {"a": 1}])
        try:
            level_text.write(read(json.dumps(document)))
        except SetoutError:
            refused += 1
    assert 150 < refused < 300
