"""Seeded chains of operations through Setout and through Blender's own operators, judged by one independent checker.

python benchmarks/chains.py [--chains 2000] [--length 20] [--all-tools] [--grid] [--no-blender]
"""

import argparse
import importlib
import sys
import time
from collections import Counter
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent.parent / "tests")]
importlib.import_module("conftest")  # Makes the checkout importable as `setout`.

from setout.model.solids import build  # noqa: E402

from plain.solids.mesh_checker import defects, polygons_of  # noqa: E402
from plain.solids.random_chains import ALL_TOOLS, FACE_TOOLS, Step, chain  # noqa: E402


def setout_defects(steps: list[Step]) -> set[str]:
    meshes = [build(step.after).solid.mesh for step in steps]
    return {defect for mesh in meshes for defect in defects(mesh.positions, polygons_of(mesh))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chains", type=int, default=2000)
    parser.add_argument("--length", type=int, default=20)
    parser.add_argument("--all-tools", action="store_true", help="add openings, Hollow and every shape; Setout only")
    parser.add_argument("--grid", action="store_true", help="all tools, with every size and amount on a 0.25 grid")
    parser.add_argument("--no-blender", action="store_true")
    options = parser.parse_args()
    tools = ALL_TOOLS if options.all_tools or options.grid else FACE_TOOLS
    blender = None if tools is ALL_TOOLS or options.no_blender else importlib.import_module("chains_in_blender")

    outcomes: Counter[str] = Counter()
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    started = time.perf_counter()
    for seed in range(options.chains):
        steps = list(chain(seed, options.length, tools, options.grid))
        outcomes.update(step.refusal.reason.name if step.refusal else "applied" for step in steps)
        applied = [step for step in steps if not step.refusal]
        if found := setout_defects(applied):
            ours.update(["any", *found])
            print(f"Seed {seed}: {', '.join(sorted(found))}", flush=True)
        # Blender allows faces that are not flat, so they are not held against it.
        if blender and applied and (found := defects(*blender.replay(applied)) - {"bent face"}):
            theirs.update(["any", *found])

    print(f"{options.chains} chains of {options.length} operations in {time.perf_counter() - started:.0f} s")
    for outcome, count in outcomes.most_common():
        print(f"  {outcome:16}{count:7}")
    failed = outcomes["KERNEL_FAILED"] + outcomes["TOUCHES_ITSELF"]
    share = failed / (outcomes["applied"] + failed)
    print(f"Possible operations refused for contact or kernel failure: {share:.3%}")
    print(f"Setout, checked after every operation: {ours.pop('any', 0)} defective chains {dict(ours)}")
    if blender:
        print(f"Blender, checked at the end: {theirs.pop('any', 0)} defective chains {dict(theirs)}")
    return int(bool(ours) or share >= 0.001)


if __name__ == "__main__":
    sys.exit(main())
