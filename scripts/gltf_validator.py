"""Installs Khronos's glTF validator into $SETOUT_NODE_MODULES, for the export tests."""

import os
import shutil
from pathlib import Path

from processes import run

PACKAGE = "gltf-validator@2.0.0-dev.3.10"


def provide(node_modules: Path) -> None:
    if (node_modules / "gltf-validator").exists():
        return
    if npm := shutil.which("npm"):
        node_modules.parent.mkdir(parents=True, exist_ok=True)
        run(npm, "install", "--no-save", "--no-audit", "--prefix", node_modules.parent, PACKAGE, quiet=True)
    elif os.environ.get("SETOUT_REQUIRE_ALL"):
        raise SystemExit("SETOUT_REQUIRE_ALL is set, and there is no npm to install the glTF validator with.")
    else:
        print("There is no npm, so the tests that use the glTF validator will be skipped.")


if __name__ == "__main__":
    provide(Path(os.environ["SETOUT_NODE_MODULES"]))
