"""Where an upright capsule can go and what stops it, and the same capsule in play."""

from .player import PRESETS, Player

__all__ = ["PRESETS", "Player"]
