"""Random edits of furnished levels, each compared with a fresh build.

python -m benchmarks.level_edits [--edits 10000] [--seed 0]
"""

import argparse
import sys
from collections import Counter
from itertools import count

from plain.level.furnished import in_memory, verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in count(options.seed):
        if tally.total() >= options.edits:
            break
        for verdict in verdicts(in_memory(seed)):
            tally[verdict.partition(":")[0]] += 1
            if ":" in verdict:
                print(f"Seed {seed}: {verdict}", flush=True)
    print(f"{tally.total():,} edits: " + ", ".join(f"{number:,} {verdict}" for verdict, number in tally.most_common()))
    return int(bool(tally["wrong"]))


if __name__ == "__main__":
    sys.exit(main())
