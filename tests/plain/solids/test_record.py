import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from setout.model.errors import Reason, SetoutError
from setout.model.solids import (
    Bevel,
    Block,
    Box,
    Cylinder,
    Extrude,
    Hollow,
    Inset,
    Opening,
    Stairs,
    Wedge,
    block_from_text,
    block_to_text,
    build,
    limits,
)

from plain.solids.making import CUBE, SLANTED, block_of, refused

FEATURES = (
    Extrude("+Z", 0.1 + 0.2, True, id=1),
    Inset("+Z", 0.1, id=4, muted=True),
    Bevel(None, 0.01, 2, id=2),
    Opening("-Z", (0.5, 1 / 3), (1, 1), id=5),
    Hollow(0.1, id=6),
)
SHAPES = (CUBE, Wedge((3, 2, 3)), Cylinder((3, 2, 3), 7), Stairs((3, 2, 3), 2), SLANTED.without_point(1))
RECORD_REASONS = (Reason.DAMAGED_RECORD, Reason.NEWER_FORMAT, Reason.OVER_LIMIT)

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["BOX", "INSET", "+Z"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_block_comes_back_bit_for_bit(shape):
    block = Block(shape, FEATURES, next_id=9)
    restored = block_from_text(block_to_text(block))
    assert (restored, hash(restored)) == (block, hash(block))


def test_the_stored_format():
    text = (
        '{"version":3,"shape":{"kind":"BOX","size":[2.0,2.0,2.0]},"features":'
        '[{"kind":"EXTRUDE","id":1,"muted":false,"face":"+X","amount":1.0,"keep_seam":false}],"next_id":2}'
    )
    assert block_to_text(block_of(CUBE, Extrude("+X", 1))) == text


def test_the_largest_block_fits_in_a_record():
    third = 1e-5 / 3
    features = [
        Opening("é" * 64, (1 + third,) * 2, (-third,) * 2, -third, id=10**9 + i) for i in range(limits.MAX_FEATURES)
    ]
    block = Block(Box((1, 1, 1)), features)
    assert block_from_text(block_to_text(block)) == block


def with_features(*entries):
    return json.dumps({"version": 1, "shape": {"kind": "BOX", "size": [1, 1, 1]}, "features": entries})


HOLLOW = {"kind": "HOLLOW", "id": 1, "amount": 0.1}
BAD_RECORDS = {
    "not text": (b"{}", Reason.DAMAGED_RECORD),
    "empty": ("", Reason.DAMAGED_RECORD),
    "deep": ("[" * 200_000, Reason.DAMAGED_RECORD),
    "huge number": ('{"version":' + "9" * 100_000 + "}", Reason.DAMAGED_RECORD),
    "same id twice": (with_features(HOLLOW, HOLLOW), Reason.DAMAGED_RECORD),
    "no id": (with_features(HOLLOW | {"id": 0}), Reason.DAMAGED_RECORD),
    "nan": (with_features(HOLLOW | {"amount": float("nan")}), Reason.DAMAGED_RECORD),
    "unknown value": (with_features(HOLLOW | {"self": 1}), Reason.DAMAGED_RECORD),
    "newer": ('{"version":4,"anything":[]}', Reason.NEWER_FORMAT),
    "long": (" " * (limits.MAX_RECORD_LENGTH + 1), Reason.OVER_LIMIT),
    "many features": (with_features(*[0] * (limits.MAX_FEATURES + 1)), Reason.OVER_LIMIT),
}


@pytest.mark.parametrize("case", BAD_RECORDS)
def test_a_bad_record_is_refused(case):
    text, reason = BAD_RECORDS[case]
    with refused(reason):
        block_from_text(text)


def assert_block_or_refusal(text):
    try:
        block = block_from_text(text)
    except SetoutError as error:
        assert error.reason in RECORD_REASONS
    else:
        assert block_from_text(block_to_text(block)) == block
        assert build(block).solid.volume > 0


@settings(derandomize=True, deadline=None, database=None)
@given(st.text() | json_values | json_values.map(json.dumps))
def test_anything_gives_a_block_or_a_refusal(text):
    assert_block_or_refusal(text)


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places_in(child)


@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(st.sampled_from(SHAPES), st.data(), json_values | st.floats(-5, 5))
def test_a_record_with_one_value_changed_builds_or_is_refused(shape, data, value):
    record = json.loads(block_to_text(Block(shape, [data.draw(st.sampled_from(FEATURES))])))
    node, key = data.draw(st.sampled_from(list(places_in(record))))
    node[key] = value
    assert_block_or_refusal(json.dumps(record))
