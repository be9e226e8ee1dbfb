"""Text in, a `Level` of plain values out, and back. No bpy.

A reader is `read(text, name, scene, progress, **options) -> Level`, and a writer `write(level, **options) -> str`.
Their options are their keyword-only arguments. What either skips or loses, it adds to the level's warnings.
"""

from collections.abc import Callable, Mapping

from ...model.errors import Reason, SetoutError
from . import geojson, level_text
from .level import Level
from .quake import reading, writing

READERS: dict[str, Callable[..., Level]] = {".map": reading.read, ".geojson": geojson.read, ".setout": level_text.read}
WRITERS: dict[str, Callable[..., str]] = {".map": writing.write, ".setout": level_text.write}


def undecodable(suffix: str) -> str:
    """The codec's handler for bytes that are not UTF-8. In a .map they are Quake's own letters."""
    return "surrogateescape" if suffix.lower() == ".map" else "replace"


def check_options(function: Callable[..., object], options: Mapping[str, object], suffix: str) -> None:
    known = list(function.__kwdefaults__ or ())
    if unknown := options.keys() - known:
        has = f"Its options are {', '.join(known)}" if known else "It has none"
        raise SetoutError(Reason.BAD_VALUE, f"A {suffix} file has no option '{min(unknown)}'. {has}")
