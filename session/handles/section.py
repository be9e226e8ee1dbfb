"""The section's arrow, which stands on a corner of its frame."""

from functools import partial

import numpy as np

from ..arrows import arrow_marks
from ..gestures.sectioning import UP, SectionDrag
from ..marks import Dot, Tone
from ..sections import frame_of
from ..state import State
from ..tracks import points_at_eye
from ..view import View
from .handle import Handle

# Clear of the toolbar, the sidebar and the headers, which lie over the view.
_MARGINS = (0.12, 0.1), (0.72, 0.8)


def arrow(state: State, view: View) -> list[Handle]:
    frame = frame_of(state, view)
    if frame is None:
        return []
    spots = np.concatenate((frame, (frame + np.roll(frame, 1, axis=0)) / 2))
    shares = view.project(spots)[0] / view.size
    on_screen = view.in_front(spots) & (shares > _MARGINS[0]).all(axis=1) & (shares < _MARGINS[1]).all(axis=1)
    if not on_screen.any():
        return []
    foot = spots[on_screen][np.argmin(shares[on_screen, 0])]
    marks = [] if points_at_eye(view, foot, UP) else arrow_marks(view, foot, UP / 2, Tone.SECTION, gap=0)
    return [Handle("section", [Dot(foot, Tone.SECTION), *marks], partial(SectionDrag, grabbed=foot))]
