"""Makes `setout` name the installed extension's live modules, as it names the package after `pip install`."""

import importlib
import importlib.abc
import importlib.machinery
import sys
from types import ModuleType

MODULE = "bl_ext.user_default.setout"


class _Alias(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self) if name.partition(".")[0] == "setout" else None

    def exec_module(self, module: ModuleType) -> None:
        importlib.import_module(MODULE + module.__name__.removeprefix("setout"))
        # An import returns what it finds in sys.modules afterwards. Naming every loaded module at once keeps a later
        # import from rebinding a package's attribute, such as a function named after its file.
        for name, loaded in list(sys.modules.items()):
            if name == MODULE or name.startswith(MODULE + "."):
                sys.modules["setout" + name.removeprefix(MODULE)] = loaded


def alias_as_setout() -> None:
    sys.meta_path.insert(0, _Alias())
