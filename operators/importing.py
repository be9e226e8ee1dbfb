"""File > Import, and dropping a file on the viewport."""

import os
import textwrap
from functools import lru_cache
from pathlib import Path

import bpy
import numpy as np
from bpy.props import CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

from .. import api
from ..files import exchange, table
from ..files.formats.dxf.reading import measure
from ..files.formats.dxf.sizes import Extent
from ..files.formats.units import UNITS
from ..model.level.tracing import layers
from .base import Edit

# Layers are chosen afterwards, in the Outliner.
_OPTIONS = {suffix: [name for name in each.options if name != "layers"] for suffix, each in table.LOADERS.items()}
_IN_METRES = ("height", "storey_height")
_FROM_FILE = "FILE"
_UNSAVED = {"HIDDEN", "SKIP_SAVE"}
# Reading more would stall the dialog for seconds.
_MOST_BYTES_MEASURED = 10_000_000

# The last file. If Blender saved it in `filepath`, the menu would load it again without asking.
_chosen: list[Path] = []


class SETOUT_OT_load(Edit, bpy.types.Operator, ImportHelper):
    """Load a Quake map, GeoJSON footprints, a DXF plan or a Setout level"""

    bl_idname = "setout.load"
    bl_label = "Import Level"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options=_UNSAVED)
    directory: StringProperty(subtype="DIR_PATH", options=_UNSAVED)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSAVED)
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in _OPTIONS), options=_UNSAVED)
    units_per_metre: FloatProperty(
        name="Units per Metre", description="How many of the map's units make a metre", default=32, min=0.001
    )
    height: FloatProperty(
        name="Default Height",
        description="For footprints with neither height nor building:levels",
        default=9,
        min=0.001,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )
    storey_height: FloatProperty(
        name="Storey Height",
        description="What each of building:levels adds",
        default=3,
        min=0.001,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )
    crs: StringProperty(
        name="CRS",
        description="For a file that names none and is not in longitude and latitude, such as EPSG:25832",
        options={"SKIP_SAVE"},
    )
    unit: EnumProperty(
        name="Unit",
        description="For lengths whose unit the file does not give, or gives wrongly",
        items=[(_FROM_FILE, "From the File", ""), *((name, name, "") for name in UNITS)],
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        for name in _IN_METRES:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(self, name) * api.parse_length("1 m"))
        if self._paths() and not self._shown():
            return self.execute(context)
        if paths := self._paths():
            extent = self._extent()
            if isinstance(extent, Extent) and self.unit == _FROM_FILE and not extent.is_believed(None):
                self.unit = extent.likely or _FROM_FILE
            title = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
            return set(context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Import"))
        # Back at the last file, above all after a refusal that asks for an option.
        for last in _chosen:
            self.filepath = str(last) if f"*{last.suffix.lower()}" == self.filter_glob else f"{last.parent}{os.sep}"
        return set(ImportHelper.invoke(self, context, event))

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        for name in self._shown():
            self.layout.prop(self, name)
        if extent := self._extent():
            _describe(self.layout.column(align=True), extent, None if self.unit == _FROM_FILE else self.unit)

    def _extent(self) -> Extent | str | None:
        """Of the one drawing that is chosen; or why it cannot be read."""
        paths = self._paths()
        if len(paths) != 1 or paths[0].suffix.lower() != ".dxf" or not os.path.isfile(paths[0]):
            return None
        status = paths[0].stat()
        return _measured(paths[0], status.st_mtime_ns) if status.st_size <= _MOST_BYTES_MEASURED else None

    def change(self, context: bpy.types.Context) -> None:
        objects: list[bpy.types.Object] = []
        for path in self._paths() or [Path(self.filepath)]:
            _chosen[:] = [path.absolute()]
            try:
                objects += self._load(context.window_manager, path)
            except api.SetoutError as error:
                # What has been loaded needs its undo step.
                if not objects:
                    raise
                self.report({"WARNING"}, str(error))
        context.view_layer.update()
        for obj in context.selected_objects:
            obj.select_set(False)
        # Of a plan, the layers that Walls from Lines needs.
        lines = {obj.name: obj for obj in objects if obj.type == "MESH" and not api.is_block(obj)}
        passed = {lines[name] for name in lines.keys() - layers.suggested(lines)}
        for obj in (set(objects) - passed).intersection(context.selectable_objects):
            obj.select_set(True)
        context.view_layer.objects.active = next(
            (obj for obj in objects if obj.type == "MESH" and obj.select_get()), None
        )
        _bring_within_sight(context, objects)

    def _load(self, manager: bpy.types.WindowManager, path: Path) -> list[bpy.types.Object]:
        given = (name for name in _OPTIONS.get(path.suffix.lower(), ()) if self.properties.is_property_set(name))
        # Blender holds 3.3 as 3.2999999523.
        values = ((name, getattr(self, name)) for name in given if getattr(self, name) != _FROM_FILE)
        options = {name: float(f"{value:.7g}") if isinstance(value, float) else value for name, value in values}
        manager.progress_begin(0, 1)
        try:
            loaded = api.load(path, progress=manager.progress_update, **options)
        finally:
            manager.progress_end()
        for warning in loaded.warnings:
            self.report({"WARNING"}, warning)
        count, warned = sum(obj.type == "MESH" for obj in loaded.objects), len(loaded.warnings)
        noun = "layer" if path.suffix.lower() == ".dxf" else "block"
        summary = f"Loaded {count:,} {noun}{'s' * (count != 1)} from {path.name}"
        if warned:
            summary += f". {loaded.warnings[0]}" + (f" ({warned - 1} more in the Info editor)" if warned > 1 else "")
        self.report({"WARNING" if warned else "INFO"}, summary)
        return loaded.objects

    def _paths(self) -> list[Path]:
        chosen = [Path(bpy.path.abspath(self.directory), each.name) for each in self.files if each.name]
        return chosen or ([Path(bpy.path.abspath(self.filepath))] if Path(self.filepath).suffix else [])

    def _shown(self) -> list[str]:
        suffixes = {path.suffix.lower() for path in self._paths()} or self.filter_glob.replace("*", "").split(";")
        return [name for suffix, names in _OPTIONS.items() if suffix in suffixes for name in names]


@lru_cache(maxsize=8)
def _measured(path: Path, changed: int) -> Extent | str:
    try:
        with exchange.reading(path):
            return measure(path)
    except api.SetoutError as error:
        return str(error)


def _describe(layout: bpy.types.UILayout, extent: Extent | str, unit: str | None) -> None:
    if isinstance(extent, str):
        trouble = extent
    else:
        split = layout.split(factor=0.4)
        label = split.row()
        label.alignment = "RIGHT"
        label.label(text="Size")
        split.label(text=extent.size(extent.metres_per_number(unit)))
        trouble = extent.advice() if not extent.is_believed(unit) or extent.is_doubted(unit) else ""
    for index, line in enumerate(textwrap.wrap(trouble, 34)):
        layout.label(text=line, icon="BLANK1" if index else "ERROR", translate=False)


def _bring_within_sight(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    """Frames the selection, since a town's zero is often an empty street, and a map's is inside a wall."""
    places = np.array([obj.matrix_world.translation for obj in objects] or [(0, 0, 0)])
    sizes = [max(obj.dimensions) for obj in context.selected_objects]
    reach = 5 * max([float(np.ptp(places, axis=0).max()), *sizes])
    for area in context.screen.areas if context.screen else ():
        if area.type != "VIEW_3D" or bpy.app.background:
            continue
        # A viewport draws to 1 km at first, which hides most of a town. The near limit follows, or faces would flicker.
        if (space := area.spaces.active).clip_end < reach:
            space.clip_end, space.clip_start = reach, max(space.clip_start, reach / 1e5)
        # A camera that is locked to the view would move with it.
        if space.region_3d.view_perspective != "CAMERA":
            with context.temp_override(area=area, region=area.regions[-1]):
                bpy.ops.view3d.view_selected()


class SETOUT_FH_levels(bpy.types.FileHandler):
    bl_label = "Setout Level"
    bl_import_operator = SETOUT_OT_load.bl_idname
    bl_file_extensions = ";".join(_OPTIONS)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


CLASSES = (SETOUT_OT_load, SETOUT_FH_levels)
