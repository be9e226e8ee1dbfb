"""The walk check: where an upright capsule can go, and what stops it."""

from .player import Player

__all__ = ["Player"]
