"""Building footprints: how many take Hollow, Inset, Bevel and Roof, and what their collision is like.

python benchmarks/footprints.py [--geojson FILE] [--count 223] [--hollow 0.25] [--inset 0.25] [--bevel 0.1]
"""

import argparse
import importlib
import sys
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent.parent / "tests")]
importlib.import_module("conftest")  # Makes the checkout importable as `setout`.

from setout.files.formats import geojson  # noqa: E402
from setout.files.formats.level import Setting  # noqa: E402
from setout.model.errors import SetoutError  # noqa: E402
from setout.model.solids import (  # noqa: E402
    Bevel,
    Block,
    Feature,
    Hollow,
    Inset,
    Roof,
    add_feature,
    build,
    convex_pieces,
)
from setout.model.solids.kernel.manifold import shrink  # noqa: E402

from plain.solids.footprints import footprint  # noqa: E402
from plain.solids.mesh_checker import defects, polygons_of  # noqa: E402
from plain.solids.piece_checker import is_covered, proudest, thickness  # noqa: E402

SLACK = 0.005


def footprints(path: Path | None, count: int) -> list[Block]:
    if path is None:
        return [Block(footprint(seed)) for seed in range(count)]
    level = geojson.read(path.read_text("utf-8-sig"), path.stem, Setting(), lambda share: None)
    return [item.block for item in level.items if item.block]


def is_wide_enough(block: Block, amount: float) -> bool:
    """Whether something is left of it with every face moved in by the amount."""
    solid = build(block).solid
    return block.shape.size[2] > 2 * amount and bool(shrink(solid.face("+Z").flat_loops, amount, solid.tolerance))


def works_on(blocks: list[Block], title: str, feature: Feature) -> bool:
    wide = [block for block in blocks if is_wide_enough(block, feature.amount or 0.0)]
    made = defective = 0
    for block in wide:
        try:
            solid = build(add_feature(block, feature)).solid
        except SetoutError:
            continue
        made += 1
        defective += bool(defects(solid.vertices, polygons_of(solid.mesh)))
    title += f" by {feature.amount:g}" if feature.amount else ""
    print(f"{title}: {made} of {len(wide)} that are wide enough, {defective} defective", flush=True)
    return made >= 0.99 * len(wide) and not defective


def has_fat_pieces(blocks: list[Block]) -> bool:
    solids = [build(block).solid for block in blocks]
    started = time.process_time()
    cut = [(solid, convex_pieces(solid, SLACK)) for solid in solids]
    taken = (time.process_time() - started) * 1000 / len(solids)
    widths = [thickness(*piece) for _, pieces in cut for piece in pieces]
    furthest, uncovered = max(proudest(*each) for each in cut), sum(not is_covered(*each) for each in cut)
    print(
        f"Collision: {len(widths)} pieces, in {taken:.2f} ms a footprint; the thinnest is {min(widths) * 1000:.1f} mm"
    )
    print(f"  at most {furthest * 1000:.1f} mm proud of the surface; {uncovered} footprints not covered")
    return min(widths) >= SLACK >= furthest and not uncovered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--geojson", type=Path, help="real footprints, in place of generated ones")
    parser.add_argument("--count", type=int, default=223, help="how many to generate")
    for name, usual in (("hollow", 0.25), ("inset", 0.25), ("bevel", 0.1)):
        parser.add_argument(f"--{name}", type=float, default=usual, help="the amount, in metres")
    options = parser.parse_args()
    blocks = footprints(options.geojson, options.count)
    features = {
        "Hollow": Hollow(options.hollow),
        "Inset of the top": Inset("+Z", options.inset),
        "Bevel of the top": Bevel("+Z", options.bevel),
        "Bevel of every edge": Bevel(None, options.bevel),
        "Roof": Roof(),
        "Roof with eaves": Roof(overhang=0.4),
    }
    return int(not all([*(works_on(blocks, *each) for each in features.items()), has_fat_pieces(blocks)]))


if __name__ == "__main__":
    sys.exit(main())
