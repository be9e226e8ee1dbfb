import math

import pytest
from setout.model.errors import SetoutError
from setout.model.vectors import finite_vec3


@pytest.mark.parametrize("bad", [None, "123", (1, 2), (1, 2, math.nan), (1, 2, 10**400), (1, 2, "3"), (1, 2, True)])
def test_anything_but_three_finite_numbers_is_refused(bad):
    with pytest.raises(SetoutError, match="Position"):
        finite_vec3(bad, "Position")
