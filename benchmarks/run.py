"""Times Setout beside Blender's own means, and prints medians and ratios as a table."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import setout

from . import (
    checking,
    dragging,
    drawings,
    exporting,
    grouping,
    hierarchies,
    loading,
    local_edits,
    making,
    openings,
    picking,
    previews,
    roofs,
    storeys,
    stretching,
    walking,
)
from .timing import Row

Group = Callable[[argparse.Namespace], Iterator[Row]]


def _at_each_size(rows: Callable[[int], Iterator[Row]]) -> Group:
    return lambda options: (row for count in options.blocks for row in rows(count))


GROUPS: dict[str, Group] = {
    "dragging": _at_each_size(dragging.rows),
    "native": _at_each_size(dragging.native_rows),
    "picking": _at_each_size(picking.rows),
    "making": _at_each_size(making.rows),
    "leaking": lambda _: making.growth_rows(),
    "previews": lambda _: previews.rows(),
    "stretching": lambda _: stretching.rows(),
    "local": lambda _: local_edits.rows(),
    "reflecting": lambda _: local_edits.reflection_rows(),
    "openings": lambda _: openings.rows(),
    "hierarchies": lambda _: hierarchies.rows(),
    "groups": lambda _: grouping.rows(),
    "exporting": lambda options: exporting.rows(options.geojson),
    "loading": lambda _: loading.rows(),
    "drawings": lambda _: drawings.rows(),
    "roofs": lambda options: roofs.rows(options.geojson),
    "storeys": lambda _: storeys.rows(),
    "checking": lambda _: checking.rows(),
    "walking": lambda _: walking.rows(),
}


def _measure(options: argparse.Namespace) -> None:
    setout.register()
    try:
        for row in GROUPS[options.group](options):
            # Blender's exporters can leave a line unfinished.
            print(f"\n{row}", flush=True)
    finally:
        setout.unregister()


def _relay(group: str) -> bool:
    """A process for each group, so that none inherits a heap or caches. What Blender prints is left out."""
    command = [sys.executable, "-m", "benchmarks.run", *sys.argv[1:], "--group", group]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout or ():
            if line.startswith("| "):
                print(line, end="", flush=True)
    return child.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--blocks", nargs="+", type=int, default=[1000, 10_000], help="for the first four groups")
    parser.add_argument("--geojson", type=Path, help="real footprints to export and roof, in place of generated ones")
    parser.add_argument("--group", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.group:
        _measure(options)
        return 0
    print(f"bpy {bpy.app.version_string}\n\n| Work | Size | Setout | Baseline | Ratio | Target |\n{'|---' * 6}|")
    failed = [group for group in options.only if not _relay(group)]
    if failed:
        print(f"These stopped with an error: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
