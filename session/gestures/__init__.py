"""Gestures. Claiming a press makes a new one, which owns the pointer until it ends, so there is no flag to forget."""
