"""The walk check: where an upright capsule can go, and what stops it."""

from .causes import Cause
from .player import PRESETS, Player
from .routes import Trail, Walked, walk

__all__ = ["PRESETS", "Cause", "Player", "Trail", "Walked", "walk"]
