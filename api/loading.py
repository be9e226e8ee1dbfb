"""Reading levels from files."""

import os
from collections.abc import Callable

from ..files import sources, table
from ..files.exchange import Loaded
from ..model.errors import Reason, SetoutError
from .collector import collecting_seldom
from .exporting import file_path


def load(
    path: str | os.PathLike[str], *, progress: Callable[[float], object] | None = None, **options: object
) -> Loaded:
    """Adds a .map, .geojson, .dxf or .setout to the scene, by the suffix. If it cannot be read, nothing changes.

    A .map takes `units_per_metre`. GeoJSON takes `height` for footprints that give none, `storey_height`, `crs` for
    a file that names none, and `unit` for lengths that have none. A .dxf takes `unit` in place of the one that it
    states, and the `layers` to load. `progress` is called with fractions from 0 to 1.
    """
    if progress is not None and not callable(progress):
        raise SetoutError(Reason.BAD_VALUE, f"progress must be a function, not {type(progress).__name__}")
    report = progress or (lambda _: None)
    source = file_path(path)
    suffix = table.suffix_of(source, table.LOADERS)
    table.check_options(options, table.LOADERS[suffix].options, suffix)
    with collecting_seldom():
        loaded = table.LOADERS[suffix].load(source, report, **options)
    if suffix in table.SAVERS and (loaded.warnings or not table.LOADERS[suffix].takes_all):
        sources.note_partly_loaded(source)
    report(1.0)
    return loaded
