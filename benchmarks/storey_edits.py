"""Random edits of storeys. Each result has to be sound and sealed, and equal to the storey drawn that way afresh.

python -m benchmarks.storey_edits [--edits 10000] [--seed 0]
"""

import argparse
import sys
import traceback
from collections import Counter

from setout.model.errors import SetoutError

from plain.solids.storeys.random_edits import check, edits

_IN_ONE_STOREY = 25


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="the first one")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in range(options.seed, options.seed - options.edits // -_IN_ONE_STOREY):
        try:
            for kind, before, after in edits(seed, _IN_ONE_STOREY):
                check(kind, before, after)
                tally[kind] += 1
        except (AssertionError, SetoutError) as error:
            tally["failed"] += 1
            print(f"Seed {seed}: {traceback.extract_tb(error.__traceback__)[1].line} {error}", flush=True)
    print(f"{tally.total():,} edits: " + ", ".join(f"{number:,} {kind}" for kind, number in tally.most_common()))
    return int(bool(tally["failed"]))


if __name__ == "__main__":
    sys.exit(main())
