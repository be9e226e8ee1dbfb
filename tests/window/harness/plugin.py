"""Collects scenarios as pytest items. It reads their files without importing them, since they import bpy."""

import ast
import os
import shutil
from pathlib import Path

import pytest

from blender_program import NoBlender, find_blender

from .display import HEIGHT, WIDTH
from .driver import BlenderWindow

SCENARIOS = Path(__file__).parent.parent
DEFAULT_SECONDS = 60
WINDOWS = pytest.StashKey[dict]()


def pytest_pycollect_makemodule(module_path, parent):
    # Named with -p, the plugin is being pointed at a scenario file outside the suite.
    if module_path.is_relative_to(SCENARIOS) or __name__ in parent.config.option.plugins:
        return ScenarioFile.from_parent(parent, path=module_path)
    return None


class ScenarioFile(pytest.File):
    def collect(self):
        for node in ast.parse(self.path.read_bytes(), str(self.path)).body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                marks = dict(map(_read_decorator, node.decorator_list))
                for case in marks.get("each", [()]):
                    arguments = case if isinstance(case, tuple) else (case,)
                    name = node.name + (f"[{'-'.join(map(str, arguments))}]" if arguments else "")
                    yield Scenario.from_parent(self, name=name, definition=node, arguments=arguments, marks=marks)


def _read_decorator(node):
    called = isinstance(node, ast.Call)
    name = ast.unparse(node.func if called else node).removeprefix("harness.")
    if name not in ("real_input", "timeout", "each", "screen_size"):
        raise pytest.Collector.CollectError(f"line {node.lineno}: a scenario takes only the harness's decorators")
    return name, [ast.literal_eval(argument) for argument in node.args] if called else []


class Scenario(pytest.Item):
    def __init__(self, *, definition, arguments, marks, **kwargs):
        super().__init__(**kwargs)
        self.definition, self.arguments = definition, arguments
        self.real_input = "real_input" in marks
        self.size = tuple(marks.get("screen_size", (WIDTH, HEIGHT)))
        (self.seconds,) = marks.get("timeout", [DEFAULT_SECONDS])

    def setup(self):
        windows = self.config.stash.setdefault(WINDOWS, {})
        key = (self.real_input, self.size)
        if key not in windows or not windows[key].alive:
            windows[key] = BlenderWindow(_blender_or_skip(self.real_input), *key)
            self.config.add_cleanup(windows[key].close)
        self.window = windows[key]

    def runtest(self):
        outcome, detail, printed = self.window.run(self.path, self.definition.name, self.arguments, self.seconds)
        print(printed, end="")
        if outcome == "failed":
            pytest.fail(detail, pytrace=False)
        if "Traceback (most recent call last)" in printed:
            pytest.fail("Blender printed a Python traceback", pytrace=False)
        if outcome == "skipped":
            pytest.skip(detail)

    def repr_failure(self, excinfo):
        return excinfo.value.msg if excinfo.errisinstance(pytest.fail.Exception) else super().repr_failure(excinfo)

    def reportinfo(self):
        return self.path, self.definition.lineno - 1, self.name


SKIPPED = "The window tier was skipped"


def _blender_or_skip(real_input):
    try:
        for program in ("Xvfb", "xdotool") if real_input else ("Xvfb",):
            if not shutil.which(program):
                raise NoBlender(f"There is no {program} on PATH.")
        return find_blender()
    except NoBlender as missing:
        problem = str(missing)
    if os.environ.get("SETOUT_REQUIRE_ALL"):
        pytest.fail(f"SETOUT_REQUIRE_ALL is set, and the window tier cannot run. {problem}", pytrace=False)
    pytest.skip(f"{SKIPPED}{' for real input' if 'xdotool' in problem else ''}. {problem}")


def pytest_terminal_summary(terminalreporter):
    reasons = {report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.stats.get("skipped", [])}
    for reason in sorted(reasons):
        if reason.startswith(SKIPPED):
            terminalreporter.write_line(reason, yellow=True, bold=True)
