import re
from pathlib import Path

import bpy
import pytest
from setout import api

ROOT = Path(__file__).parents[2]
SCRIPTING = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
RUN = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("README.md", "docs/solids.md", "docs/drawings.md"))
EXAMPLES = re.findall(r"```python\n(.*?)```", SCRIPTING + RUN, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_runs_and_its_own_assertions_hold(example):
    assert "assert " in example
    exec(compile(example, "the manual", "exec"), {})


def test_the_scripting_page_names_every_function_and_operator():
    operators = [name for name in dir(bpy.ops.setout) if not name.startswith("step_")]
    internal = {"escape", "face_menu", "hover", "leave", "open", "press", "scale"}
    internal |= {"delete_feature", "show_problem", "type_amount", "type_start"}
    names = [name for name in (*api.__all__, *operators) if name.islower() and name not in internal]
    assert [name for name in names if not re.search(rf"\b{name}\b", SCRIPTING)] == []


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
