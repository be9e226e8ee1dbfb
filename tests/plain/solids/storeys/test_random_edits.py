import pytest

from plain.solids.storeys.random_edits import check, edits


@pytest.mark.parametrize("seed", [0, 1, 2, 23, 46, 198, 229, 283, 331])
def test_every_edit_leaves_a_sound_sealed_storey_that_equals_one_drawn_afresh(seed):
    for edit in edits(seed, 25):
        check(*edit)
