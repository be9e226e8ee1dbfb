"""V2 to V4 as a property: a level that is edited equals the one that is built that way."""

import pytest

from plain.level.furnished import in_memory, verdicts


@pytest.mark.parametrize("seed", [*range(9), 104, 144, 154, 502])
def test_v2_an_edited_level_equals_a_fresh_build_or_the_edit_is_refused_by_name(seed):
    found = list(verdicts(in_memory(seed)))
    assert [verdict for verdict in found if verdict.startswith("wrong")] == []
    assert found.count("same") > len(found) / 2


def test_a_level_that_differs_is_noticed():
    level = in_memory(0)
    level.layout.cuts[0].box[:, 1] += 0.001
    level.layout.boxes["stairs"] += 0.001
    assert level.differences(level.layout) == ["room0", "room1", "stairs"]
