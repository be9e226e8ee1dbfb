"""Random edits of generated walls, tubs and rooms, each compared with a fresh build at the new size.

python -m benchmarks.meaning [--edits 10000]
"""

import argparse
import sys
from collections import Counter
from itertools import count

from plain.solids.designs import verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edits", type=int, default=10_000)
    wanted = parser.parse_args().edits
    tally: Counter[str] = Counter()
    for seed in count():
        if tally.total() >= wanted:
            break
        for verdict in verdicts(seed):
            tally[verdict] += 1
            if verdict != "same":
                print(f"Seed {seed}: {verdict}", flush=True)
    print(f"{tally.total():,} edits: " + ", ".join(f"{number:,} {verdict}" for verdict, number in tally.most_common()))
    return int(bool(tally["silently wrong"] or tally["skipped but fits"]))


if __name__ == "__main__":
    sys.exit(main())
