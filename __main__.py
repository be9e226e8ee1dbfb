"""`python -m setout` and `blender --command setout`: checks a level, or converts it."""

import argparse
import json
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

from .model.errors import Reason, SetoutError

CLEAN, PROBLEMS, CANNOT_RUN = 0, 1, 2
_NOT_OPTIONS = ("command", "input", "output", "json")


def _parser() -> argparse.ArgumentParser:
    from .files import table
    from .files.formats.units import UNITS

    inputs, outputs = (", ".join((".blend", *suffixes)) for suffixes in (table.LOADERS, table.SAVERS))
    parser = argparse.ArgumentParser("setout", description="Checks and converts levels. No script in a .blend is run.")
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser(
        "check",
        help="list what is wrong with a level",
        description="Lists what is wrong with a level. Exits 0 if it is clean, 1 on problems, and 2 if it cannot run.",
    )
    check.add_argument("input", metavar="FILE", type=Path, help=inputs)
    convert = commands.add_parser(
        "convert",
        help="write a level in another format",
        description="Writes a level in the format of OUT's suffix. Exits 0 if it has, and 2 if it cannot.",
    )
    convert.add_argument("input", metavar="IN", type=Path, help=inputs)
    convert.add_argument("output", metavar="OUT", type=Path, help=outputs)
    convert.add_argument("--collision", action=argparse.BooleanOptionalAction, help="convex pieces for an engine")
    convert.add_argument("--cut", type=float, metavar="HEIGHT", help="of a plan, over the floor; 1.2 m by default")
    convert.add_argument("--scale", type=float, metavar="N", help="of a plan; 50 by default, for 1:50")
    for command in (check, convert):
        command.add_argument("--json", action="store_true", help="print the result as JSON, and nothing else")
        command.add_argument("--units-per-metre", type=float, metavar="N", help="of a .map; 32 by default")
        command.add_argument(
            "--height", type=float, metavar="METRES", help="of footprints that give none; 9 by default"
        )
        command.add_argument("--storey-height", type=float, metavar="METRES", help="of footprints; 3 by default")
        command.add_argument("--crs", help="of GeoJSON that names none, and is not in longitude and latitude")
        command.add_argument(
            "--unit", choices=UNITS, help="of lengths whose unit the file does not give, or gives wrongly"
        )
        command.add_argument(
            "--layer", action="append", dest="layers", metavar="NAME", help="of a .dxf; may be repeated"
        )
    return parser


def main(argv: list[str]) -> int:
    with _standard_output() as output:
        try:
            with redirect_stdout(output):
                arguments = _parser().parse_args(argv)
        except SystemExit as stop:
            return int(stop.code or 0)
        except ImportError as error:
            print(f"setout: Blender cannot be loaded: {error}", file=sys.stderr)
            return CANNOT_RUN
        try:
            result = _run(arguments)
        except SetoutError as error:
            result = {"error": str(error), "reason": error.reason.name}
        except Exception as error:  # Python's own exit code would say that the level has problems.
            traceback.print_exc()
            result = {"error": f"{type(error).__name__}: {error}", "reason": "UNEXPECTED"}
        if "error" in result:
            print(f"setout: {result['error']}", file=sys.stderr)
        if arguments.json:
            print(json.dumps({"file": str(arguments.input), **result}, indent=2), file=output)
        elif "error" not in result:
            _print(result, arguments.input, output)
    return CANNOT_RUN if "error" in result else PROBLEMS if result.get("problems") else CLEAN


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    """Blender prints as it reads, writes and quits. From here on all that goes to standard error."""
    sys.stdout.flush()
    with open(os.dup(1), "w", encoding="utf-8", errors="replace") as output:
        os.dup2(2, 1)
        yield output


def _print(result: dict[str, Any], source: Path, output: TextIO) -> None:
    for warning in result.get("warnings", ()):
        print(f"setout: warning: {warning}", file=sys.stderr)
    for file in result.get("files", ()):
        print(f"Wrote {file}", file=output)
    if (problems := result.get("problems")) is not None:
        for problem in problems:
            print(f"{source}: {problem['kind']}: {problem['message']}", file=output)
        count = f"{len(problems) or 'No'} {'problem' if len(problems) == 1 else 'problems'}"
        print(f"{count} in {result['objects']} {'object' if result['objects'] == 1 else 'objects'}", file=output)


def _run(arguments: argparse.Namespace) -> dict[str, Any]:
    import bpy

    from . import api
    from .files import delivery, omissions, table
    from .scene.snapshot import level

    given = {name: value for name, value in vars(arguments).items() if name not in _NOT_OPTIONS and value is not None}
    target = vars(arguments).get("output")
    loader = table.LOADERS.get(table.suffix_of(arguments.input, (".blend", *table.LOADERS)))
    saver = target and table.SAVERS.get(table.suffix_of(target, (".blend", *table.SAVERS)))
    # One that both take is the input's: between two maps that is the scale, which the output then keeps.
    for_input = [name for name in given if not saver or (loader and name in loader.options)]
    writing = {name: given.pop(name) for name in list(given) if name not in for_input}
    if target and os.path.exists(target) and os.path.exists(arguments.input) and target.samefile(arguments.input):
        raise SetoutError(Reason.BAD_VALUE, f"'{target}' is the file that is read. Choose another name")
    warnings = _open(arguments.input, given)
    objects = list(bpy.context.scene.objects)
    if target is None:
        found = [(None, "NOT_LOADED", warning) for warning in warnings]
        found += [(problem.object.name, problem.kind, problem.message) for problem in api.check()]
        problems = [dict(zip(("object", "kind", "message"), each, strict=True)) for each in found]
        snapshot = level.current()
        omitted = omissions.of_whole(snapshot, [each.object for each in snapshot.counting()])
        return {"objects": len(objects), "problems": problems, "warnings": omitted}
    if not saver:
        with delivery.writing(target), delivery.blaming_the_disk(target.parent):
            failure = f"Cannot write '{target}'"
            _call(bpy.ops.wm.save_as_mainfile, Reason.EXPORT_FAILED, failure, filepath=str(target.absolute()))
        return {"files": [str(target.absolute())], "warnings": warnings}
    exported = api.export(target, objects if saver.holds_hidden else None, **writing)
    return {"files": list(map(str, exported.files)), "warnings": [*warnings, *exported.warnings]}


def _open(path: Path, options: dict[str, Any]) -> list[str]:
    import bpy

    from . import api
    from .scene.sync import handlers

    # They repair what was saved with a preview open, as they do when the extension is enabled.
    handlers.install()
    if path.suffix.lower() != ".blend":
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        return list(api.load(path, **options).warnings)
    if options:
        raise SetoutError(Reason.BAD_VALUE, f"--{min(options).replace('_', '-')} does not go with a .blend")
    opening = {"filepath": str(path.absolute()), "use_scripts": False, "load_ui": False}
    _call(bpy.ops.wm.open_mainfile, Reason.BAD_VALUE, f"Cannot open '{path}'", **opening)
    # A file that was saved in Edit Mode opens in it, and its mesh is not written back until that ends.
    if bpy.context.mode != "OBJECT" and bpy.ops.object.mode_set.poll():
        bpy.ops.object.mode_set(mode="OBJECT")
    return [f"The library '{each.filepath}' is missing" for each in bpy.data.libraries if each.is_missing]


def _call(operator: Any, reason: Reason, failure: str, **values: Any) -> None:
    try:
        operator(**values)
    except RuntimeError as error:
        raise SetoutError(reason, f"{failure}. {str(error).removeprefix('Error: ').strip()}") from None


if __name__ == "__main__":
    code = main(sys.argv[1:])
    sys.stdout.flush()
    # Blender as a module can hang as Python shuts down, as it does after a file with a driver has been opened.
    os._exit(code)
