"""Medians, and the rows that report them."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import setout

Work = Callable[[int], object]


@dataclass(frozen=True)
class Row:
    work: str
    size: str
    ours: float
    baseline: float
    target: float | None
    unit: str = "ms"

    def __str__(self) -> str:
        ratio = self.ours / self.baseline
        verdict = "" if self.target is None else f"{self.target:g}x, {'met' if ratio <= self.target else 'missed'}"
        figures = " | ".join(f"{value:.{3 if value < 10 else 1}f} {self.unit}" for value in (self.ours, self.baseline))
        return f"| {self.work} | {self.size} | {figures} | {ratio:.2f}x | {verdict} |"


def sample(work: Work, turn: int) -> float:
    start = time.perf_counter()
    work(turn)
    return (time.perf_counter() - start) * 1000


def median(work: Work, turns: int) -> float:
    work(turns)
    return statistics.median(sample(work, turn) for turn in range(turns))


def side_by_side(ours: Work, baseline: Work, turns: int) -> tuple[float, float]:
    """Taken in turn, so that a change in the machine's speed reaches both."""
    ours(turns)
    baseline(turns)
    samples = [(sample(ours, turn), sample(baseline, turn)) for turn in range(turns)]
    return statistics.median(a for a, _ in samples), statistics.median(b for _, b in samples)


def on_and_off(enabled: Callable[[], float], disabled: Callable[[], float], rounds: int) -> tuple[float, float]:
    """The baseline runs with Setout unregistered, so that it pays for none of its handlers."""
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(enabled())
        with unregistered():
            theirs.append(disabled())
    return statistics.median(ours), statistics.median(theirs)


@contextmanager
def unregistered() -> Iterator[None]:
    setout.unregister()
    try:
        yield
    finally:
        setout.register()
