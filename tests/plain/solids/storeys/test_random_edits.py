import pytest

from plain.solids.storeys.random_edits import check, edits


@pytest.mark.parametrize("seed", [*range(4), 23, 46, 198, 229, 283])
def test_every_edit_leaves_a_sound_sealed_storey_that_equals_one_drawn_afresh(seed):
    for edit in edits(seed, 25):
        check(*edit)
