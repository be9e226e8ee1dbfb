"""Python's cycle collector, which walks all that is alive again and again while a level's worth is being made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Not never: a solid and its faces are a cycle, and a replay drops many of them.
_ALLOCATIONS_BETWEEN_RUNS = 50_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_RUNS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
