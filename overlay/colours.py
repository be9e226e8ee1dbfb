"""The colour of each tone, as sRGB."""

from ..session.marks import Emphasis, Tone

Colour = tuple[float, float, float]

# The axes are Blender's own defaults, so that they match its grid and its navigation gizmo.
_COLOURS: dict[Tone, Colour] = {
    Tone.X: (1.0, 0.2, 0.322),
    Tone.Y: (0.545, 0.863, 0.0),
    Tone.Z: (0.157, 0.565, 1.0),
    Tone.BOX: (0.75, 0.88, 1.0),
    Tone.LOCK: (1.0, 0.82, 0.45),
    Tone.POINT: (0.9, 0.9, 0.9),
    Tone.CHOSEN: (1.0, 0.63, 0.16),
    Tone.SNAP: (1.0, 0.9, 0.1),
    Tone.ENCLOSING: (0.55, 0.78, 1.0),
    Tone.CROSSING: (0.6, 1.0, 0.6),
    Tone.GUIDE: (0.95, 0.95, 0.95),
    Tone.GRID: (0.85, 0.92, 1.0),
    Tone.CAP: (0.2, 0.15, 0.26),
    # Unlike the orange of a selected block's own edges.
    Tone.FEATURE: (0.2, 1.0, 0.9),
    Tone.LINK: (1.0, 0.45, 0.75),
    Tone.SECTION: (0.85, 0.55, 1.0),
    # As Blender's tooltips and its selected widgets.
    Tone.PLATE: (0.11, 0.11, 0.11),
    Tone.TYPING: (0.278, 0.447, 0.702),
}
_TOWARD_WHITE = {Emphasis.NORMAL: 0.0, Emphasis.HOVERED: 0.35, Emphasis.DRAGGED: 0.55}
EXTRA_PIXELS = {Emphasis.NORMAL: 0.0, Emphasis.HOVERED: 0.5, Emphasis.DRAGGED: 1.0}


def colour_of(tone: Tone, emphasis: Emphasis = Emphasis.NORMAL) -> Colour:
    red, green, blue = (value + (1 - value) * _TOWARD_WHITE[emphasis] for value in _COLOURS[tone])
    return (red, green, blue)
