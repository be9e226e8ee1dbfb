import re
import shlex
import shutil
from pathlib import Path

import bpy
import pytest
from setout import api
from setout.__main__ import main
from setout.model.solids import build
from setout.model.solids.record import block_from_text

ROOT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md")))
}


def found(pattern):
    """On every page but the contributors', whose example is a scenario for a window."""
    return [
        pytest.param(each, id=f"{page.stem}-{number}")
        for page, text in PAGES.items()
        if page.name != "architecture.md"
        for number, each in enumerate(re.findall(pattern, text, re.DOTALL), 1)
    ]


@pytest.mark.parametrize("example", found(r"```python\n(.*?)```"))
def test_each_example_runs_and_its_own_assertions_hold(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert " in example
    exec(compile(example, "the manual", "exec"), {})


@pytest.mark.parametrize("line", found(r"(?:-m|--command) setout ((?:check|convert) [^\n#`;]+)"))
def test_each_command_line_runs(line, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    arguments = shlex.split(line.replace("$level", "level.setout"))
    write_a_sample(tmp_path / arguments[1])
    assert main(arguments) == 0, capfd.readouterr()
    assert arguments[0] == "check" or Path(arguments[2]).exists()


def write_a_sample(path):
    path.parent.mkdir(exist_ok=True)
    if sample := {".geojson": "site.geojson", ".map": "yard.map"}.get(path.suffix):
        shutil.copy(ROOT / "tests" / "files" / sample, path)
        return
    # Large enough to be a building in inches too.
    api.draw_walls(api.add_storey(), [(0, 0), (80, 0), (80, 50), (0, 50)], closed=True)
    if path.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    else:
        api.export(path)


def test_the_stored_record_is_a_block():
    text = PAGES[ROOT / "docs" / "stored-format.md"].partition("```json")[2].partition("```")[0]
    assert build(block_from_text(text)).solid.volume == pytest.approx(12)


def test_the_scripting_page_names_every_function_and_operator():
    operators = [name for name in dir(bpy.ops.setout) if not name.startswith("step_")]
    internal = {"escape", "face_menu", "hover", "leave", "open", "press", "scale"}
    internal |= {"delete_feature", "show_problem", "type_amount", "type_sizes", "type_start"}
    names = [name for name in (*api.__all__, *operators) if name.islower() and name not in internal]
    assert [name for name in names if not re.search(rf"\b{name}\b", PAGES[ROOT / "docs" / "scripting.md"])] == []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = (page.parent / name).resolve() if name else page
    headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
    anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
    return anchor in anchors if anchor else target.exists()


def test_every_link_leads_to_a_file_or_a_heading():
    links = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\(([^):]+)\)", text)]
    assert links and [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []
