"""Every format that Setout reads or writes. The API, the command line, the dialogs and the menus are made from this."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..model.errors import Reason, SetoutError
from . import exchange, plans
from .engine import fbx, gltf, handoff, usd
from .engine.engine import Engine
from .exchange import Loaded
from .formats import geojson, level_text
from .formats.dxf import reading as dxf_reading
from .formats.dxf import writing as dxf_writing
from .formats.dxf.library import DWG_ADVICE
from .formats.level import Level
from .formats.plans import svg
from .formats.quake import reading, writing
from .formats.report import Written


@dataclass(frozen=True)
class Loader:
    # `load(path, progress, **options)`
    load: Callable[..., Loaded]
    options: tuple[str, ...]
    # Whether a load with no warning takes all that the file holds, so that an export may replace it.
    takes_all: bool = True


@dataclass(frozen=True)
class Saver:
    # `save(objects, path, progress, **options)`. Whatever else it writes in the path's folder is delivered with it.
    save: Callable[..., Written]
    options: tuple[str, ...]
    # Those that it takes but has no use for, so that one call serves for all the engines.
    idle_options: tuple[str, ...] = ()
    holds_hidden: bool = False


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    about: str
    saver: Saver | None = None
    loader: Loader | None = None


def _options_of(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(function.__kwdefaults__ or ())


def _from_text(read: Callable[..., Level], undecodable: str = "replace") -> Loader:
    """`undecodable` is the codec's handler for bytes that are not UTF-8."""
    return Loader(partial(exchange.load, partial(exchange.from_text, read, undecodable)), _options_of(read))


def _as_text(write: Callable[..., str], undecodable: str = "replace", *, holds_hidden: bool = False) -> Saver:
    return Saver(partial(exchange.save, write, undecodable), _options_of(write), holds_hidden=holds_hidden)


def _for_engine(engine: Engine, *idle: str) -> Saver:
    return Saver(partial(handoff.write, engine), _options_of(handoff.write), idle)


def _as_plan(write: Callable[..., None]) -> Saver:
    return Saver(partial(plans.save, write), _options_of(plans.save))


_GLTF, _USD = _for_engine(gltf.ENGINE), _for_engine(usd.ENGINE, "keep_names", "candela")
FORMATS = (
    Format(".glb", "glTF Binary", "One file, in metres around the working origin. For Godot and the web", _GLTF),
    Format(".gltf", "glTF Separate", "Text, with its geometry and textures in files beside it", _GLTF),
    Format(".usda", "USD Text", "True positions, as doubles", _USD),
    Format(".usdc", "USD Binary", "True positions, as doubles", _USD),
    Format(".fbx", "FBX", "Around the working origin. For Unreal", _for_engine(fbx.ENGINE, "candela")),
    Format(".usd", "USD", "True positions, as doubles. Binary, if this Blender can write that", _USD),
    Format(
        ".map",
        "Quake Map",
        "Valve 220 brushes and entities, for TrenchBroom and func_godot",
        # Bytes that are not UTF-8 are Quake's own letters.
        _as_text(writing.write, "surrogateescape"),
        _from_text(reading.read, "surrogateescape"),
    ),
    Format(".geojson", "GeoJSON Footprints", "A site's buildings", loader=_from_text(geojson.read)),
    Format(
        ".dxf",
        "DXF Plan",
        "A plan with dimensions, in true coordinates, for CAD programs",
        _as_plan(dxf_writing.write),
        Loader(partial(exchange.load, dxf_reading.read), _options_of(dxf_reading.read), takes_all=False),
    ),
    Format(".svg", "SVG Plan", "A plan with dimensions, to print to scale or to show", _as_plan(svg.write)),
    Format(
        ".setout",
        "Setout Text",
        "The level as JSON, for version control",
        _as_text(level_text.write, holds_hidden=True),
        _from_text(level_text.read),
    ),
)
LOADERS = {each.suffix: each.loader for each in FORMATS if each.loader}
SAVERS = {each.suffix: each.saver for each in FORMATS if each.saver}


def suffix_of(path: Path, known: Iterable[str]) -> str:
    if (suffix := path.suffix.lower()) not in (known := list(known)):
        advice = f". {DWG_ADVICE}" if suffix == ".dwg" and path.exists() else ""
        raise SetoutError(Reason.BAD_VALUE, f"'{path.name}' must end in one of {', '.join(known)}{advice}")
    return suffix


def check_options(given: Mapping[str, object], known: tuple[str, ...], suffix: str) -> None:
    if unknown := given.keys() - known:
        has = f"The options for {suffix} are {', '.join(known)}" if known else f"A {suffix} file has none"
        raise SetoutError(Reason.BAD_VALUE, f"Unknown option '{min(unknown)}'. {has}")
