import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from setout.model import rotations
from setout.model.errors import Reason, SetoutError
from setout.model.frames import Frame
from setout.model.records import ObjectRecord, OriginRecord, Parentage

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)

points = st.tuples(*[st.floats(-1e12, 1e12)] * 3)
frames = st.builds(Frame.checked, points, st.tuples(*[st.floats(-4, 4)] * 3).map(rotations.from_euler))
names = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)
parentages = st.builds(Parentage, names, st.tuples(*[st.floats(-1e30, 1e30)] * 16), frames)
object_records = st.builds(
    ObjectRecord,
    frames,
    points,
    st.none() | parentages,
    st.none() | st.tuples(*[st.booleans()] * 11),
    st.none() | points,
)
records = object_records | st.builds(OriginRecord, points, names)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
anything = scalars | st.lists(scalars) | st.lists(st.floats(), min_size=3, max_size=7) | st.dictionaries(names, scalars)
KEYS = ("version", "frame", "origin", "parent", "parent_inverse", "world", "lock", "seen", "crs")


@quick
@given(records)
def test_a_record_comes_back_bit_for_bit(record):
    assert type(record).from_plain(record.to_plain()) == record


@quick
@given(records, st.sampled_from(KEYS), anything, st.sampled_from(["replace", "remove", "whole"]))
def test_whatever_is_stored_gives_a_sound_record_or_a_refusal(record, key, value, damage):
    plain = record.to_plain() | {key: value}
    if damage == "remove":
        del plain[key]
    try:
        read = type(record).from_plain(value if damage == "whole" else plain)
    except SetoutError as error:
        assert error.reason in (Reason.DAMAGED_RECORD, Reason.NEWER_FORMAT)
    else:
        assert type(record).from_plain(read.to_plain()) == read


@pytest.mark.parametrize("kind", [ObjectRecord, OriginRecord])
def test_a_newer_version_is_told_from_damage_whatever_else_it_holds(kind):
    with pytest.raises(SetoutError) as caught:
        kind.from_plain({"version": 2})
    assert caught.value.reason is Reason.NEWER_FORMAT
