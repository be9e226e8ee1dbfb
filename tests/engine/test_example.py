import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_demo_prints_its_walk_and_its_check(tmp_path):
    run = "import sys, pathlib, demo; demo.run_example(pathlib.Path(sys.argv[1]))"
    printed = subprocess.check_output(
        [sys.executable, "-c", run, tmp_path], cwd=ROOT / "scripts", text=True, timeout=300
    )
    assert re.search(r"^Walk: .+ is reached in \d+\.\d m\nCheck: no problems$", printed, re.MULTILINE)
