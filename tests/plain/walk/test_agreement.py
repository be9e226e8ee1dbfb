"""The check gives the answer that a level was built to have, and the controller follows the route that it gives."""

import pytest
from setout.model.walk import PRESETS, Player

from plain.walk.courses import Assault
from plain.walk.following import follow

PLAYERS = (
    *(PRESETS[name] for name in ("GODOT", "UNREAL", "UNITY", "QUAKE")),
    Player(jump=1.1, leap=3, crouch=1, speed=4),
)


@pytest.mark.parametrize("seed", range(200))
def test_on_ledges_gaps_vents_and_stairs(seed):
    course = Assault(seed, PLAYERS[seed % 5])
    found, fault = course.walked(), course.fault
    assert (found.cause and found.cause.reason) == (fault and fault.reason)
    seconds = follow(course.meshes, found, course.player)
    if fault is None:
        assert found.points[-1] == pytest.approx(course.goal, abs=1e-6)
        # The follower pauses at every corner.
        assert found.seconds == pytest.approx(seconds, rel=0.35)
    elif fault.measure:
        assert found.cause.meshes[0] in fault.meshes
        assert found.cause.measure == pytest.approx(fault.measure, abs=0.02)
