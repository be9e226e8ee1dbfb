"""Runs scenarios inside a real Blender window. docs/architecture.md says how to write one.

In pytest: plugin, driver, display. In Blender: runner, loading, reset, ui, inputs, keys, screen.

The decorators below change nothing when they run: pytest reads them from the source, so their arguments are literals.
"""


def real_input(scenario):
    """Send input through the X server, for what Blender cannot simulate: double-clicks and input emulation."""
    return scenario


def timeout(seconds):
    """Allow this long instead of a minute."""
    return lambda scenario: scenario


def screen_size(width, height):
    """Run in a window of this size, which takes a Blender of its own."""
    return lambda scenario: scenario


def each(*cases):
    """Run once per case, passed after `ui`. A tuple is spread over several parameters."""
    return lambda scenario: scenario
