"""Imports scenario files and their siblings with pytest's assertion messages."""

import ast
import importlib.machinery
import importlib.util
import sys
from functools import cache
from pathlib import Path

from _pytest.assertion.rewrite import rewrite_asserts


class _RewritingLoader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname):
        source = Path(self.path).read_bytes()
        tree = ast.parse(source, self.path)
        rewrite_asserts(tree, source, self.path)
        return compile(tree, self.path, "exec", dont_inherit=True)


@cache
def load_scenarios(path):
    for folder in map(str, (Path(__file__).parent.parent, path.parent)):
        sys.path_importer_cache[folder] = importlib.machinery.FileFinder(folder, (_RewritingLoader, [".py"]))
        if folder not in sys.path:
            sys.path.insert(0, folder)
    spec = importlib.util.spec_from_file_location(path.stem, path, loader=_RewritingLoader(path.stem, str(path)))
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
