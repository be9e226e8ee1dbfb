"""Times Setout beside Blender's own means, and prints medians and ratios as a table."""

import argparse
from collections.abc import Iterator

import bpy
import setout

from . import dragging, exporting, making, picking, previews, scenes
from .timing import Row

GROUPS = ("dragging", "picking", "native", "previews", "making")
# Slow, and Blender's exporters print a great deal.
ON_REQUEST = ("exporting",)


def rows(groups: list[str], counts: list[int]) -> Iterator[Row]:
    for count in counts if {"dragging", "picking", "native"} & set(groups) else ():
        scenes.of_blocks(count)
        if "dragging" in groups:
            yield from dragging.rows(count)
        if "native" in groups:
            yield from dragging.native_rows(count)
        if "picking" in groups:
            yield from picking.rows(count)
            yield picking.dense_mesh_row(count)
    if "previews" in groups:
        for faces in (200, 2000):
            yield from previews.rows(faces)
        yield previews.long_history_row()
    if "making" in groups:
        for count in counts:
            yield from making.rows(count)
        yield making.growth_row()
    if "exporting" in groups:
        for count in counts:
            yield from exporting.rows(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS + ON_REQUEST, default=list(GROUPS))
    parser.add_argument("--blocks", nargs="+", type=int, default=[100, 1000, 10_000])
    options = parser.parse_args()
    setout.register()
    try:
        print(f"bpy {bpy.app.version_string}\n\n| Work | Size | Setout | Baseline | Ratio | Target |\n{'|---' * 6}|")
        for row in rows(options.only, options.blocks):
            print(row, flush=True)
    finally:
        setout.unregister()


if __name__ == "__main__":
    main()
