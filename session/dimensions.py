"""Sizes in the viewport: a dimension line with its text, and which of several texts there is room for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.vectors import Array
from .marks import Label, Mark, Segments, Tone, box_on_screen
from .view import View

GAP_PIXELS, _TICK_PIXELS = 24, 6
_SHIFTS = ((0, 0), (16, 0), (-16, 0), (0, 16), (0, -16), (0, 30), (0, -30))


def dimension(
    view: View, ends: Array, text: str, away: Array, *, typing: bool = False, gap: float = GAP_PIXELS
) -> list[Mark]:
    """A line and then its label, `gap` pixels to one side of two points. `away` is that side, on the screen."""
    if not view.in_front(ends).all():
        return []
    pixels, depths = view.project(ends)
    run = pixels[1] - pixels[0]
    span = float(np.hypot(*run))
    across = np.array((run[1], -run[0])) / span if span else np.array((0.0, -1.0))
    across *= -1 if across @ away < 0 else 1
    offsets = (min(_TICK_PIXELS, gap - _TICK_PIXELS), gap, gap + _TICK_PIXELS)
    near, line, far = (view.unproject(pixels + across * (offset * view.ui_scale), depths) for offset in offsets)
    middle = view.unproject(pixels.mean(axis=0) + across * (gap * view.ui_scale), depths.mean())
    label = Label(middle, text, Tone.TYPING if typing else Tone.PLATE)
    size = np.ptp(box_on_screen(label, view), axis=0) / view.ui_scale
    # The text would hide so short a line.
    if span / view.ui_scale < np.abs(across[::-1]) @ size + 4 * _TICK_PIXELS:
        x, y = across * (np.abs(across) @ size / 2 + _TICK_PIXELS)
        label = replace(label, shift=(x, y))
    return [Segments(np.array((line, (near[0], far[0]), (near[1], far[1]))), Tone.GUIDE, 1.5), label]


def uncrowded(labels: Sequence[Label], view: View) -> list[Label]:
    """Those on the screen. Of two that overlap, the one being typed stays, and else the later."""
    kept: list[Label] = []
    boxes = np.empty((0, 2, 2))
    for label in sorted(reversed(labels), key=lambda each: each.tone is not Tone.TYPING):
        low, high = box = box_on_screen(label, view)
        is_seen = view.in_front(label.point) and (high > 0).all() and (low < view.size).all()
        if is_seen and not ((boxes[:, 0] < high) & (low < boxes[:, 1])).all(axis=1).any():
            kept.append(label)
            boxes = np.concatenate((boxes, box[None]))
    return [label for label in labels if label in kept]


def clear_of(label: Label, others: Sequence[Label], view: View) -> Label:
    """Moved aside a little, if that keeps it from being hidden by one of them."""
    boxes = np.array([box_on_screen(each, view) for each in others]).reshape(-1, 2, 2)
    for shift in _SHIFTS:
        low, high = box_on_screen(moved := replace(label, shift=shift), view)
        if not ((boxes[:, 0] < high) & (low < boxes[:, 1])).all(axis=1).any():
            return moved
    return label
