"""A block's feature list, its faces and its points."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import api
from ..host import feature_rows, inspection, live
from ..model.solids.edits import warnings
from ..session.gestures.points import remove_chosen_point
from .base import Edit, OnABlock, reporting
from .operations import open_session
from .tools import OnAKey


@contextmanager
def telling_news() -> Iterator[None]:
    before = live.world.primary()
    yield
    after = live.world.primary()
    if before and before.block and after and after.block:
        live.state.notices += warnings(before.block, after.block)


class SETOUT_OT_edit_feature(OnABlock, bpy.types.Operator):
    """Reopen this feature. The later ones follow its change"""

    bl_idname = "setout.edit_feature"
    bl_label = "Edit Feature"

    id: IntProperty(name="Feature")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        # Asking for the tooltip is the only word that Blender gives of the pointer resting on a button.
        live.highlight(properties.id)
        warnings = (row.warning for row in feature_rows.rows() if row.feature.id == properties.id)
        return next(warnings, "") or str(cls.__doc__)

    def execute(self, context: bpy.types.Context) -> set[str]:
        return open_session(self, context, self._open)

    def _open(self) -> None:
        feature = next((each for each in api.features(inspection.primary_object()) if each.id == self.id), None)
        if feature is None:
            raise api.SetoutError(api.Reason.NO_SUCH_FEATURE, f"The block has no feature {self.id}")
        if feature.muted:
            raise api.SetoutError(api.Reason.BAD_VALUE, "Unmute the feature to edit it")
        live.state.open_feature(feature)


class SETOUT_OT_mute_feature(OnABlock, Edit, bpy.types.Operator):
    """Leave this feature out for now, or bring it back"""

    bl_idname = "setout.mute_feature"
    bl_label = "Mute Feature"
    bl_options = {"UNDO"}

    id: IntProperty(name="Feature")
    muted: BoolProperty(name="Muted", default=True)

    def change(self, context: bpy.types.Context) -> None:
        with telling_news():
            api.edit_feature(inspection.primary_object(), self.id, muted=self.muted, follow=True)


class SETOUT_OT_remove_feature(OnABlock, Edit, bpy.types.Operator):
    """Remove this feature. The later ones keep their places"""

    bl_idname = "setout.remove_feature"
    bl_label = "Remove Feature"
    bl_options = {"UNDO"}

    id: IntProperty(name="Feature")

    def change(self, context: bpy.types.Context) -> None:
        with telling_news():
            api.remove_feature(inspection.primary_object(), self.id, follow=True)


class SETOUT_OT_select_face(OnABlock, bpy.types.Operator):
    """Select a face of the active block by name, or none"""

    bl_idname = "setout.select_face"
    bl_label = "Select Face"

    face: StringProperty(name="Face", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        return reporting(self, self._select)

    def _select(self) -> None:
        if self.face and self.face not in (face.name for face in api.faces(inspection.primary_object())):
            raise api.SetoutError(api.Reason.NO_SUCH_FACE, f"The block has no face '{self.face}'")
        live.state.choose_face(self.face or None)


class SETOUT_OT_assign_material(OnABlock, Edit, bpy.types.Operator):
    """Give the selected face this material"""

    bl_idname = "setout.assign_material"
    bl_label = "Assign Face Material"
    bl_options = {"UNDO"}

    material: StringProperty(name="Material", description="A new one, unless given", options={"SKIP_SAVE"})

    def change(self, context: bpy.types.Context) -> None:
        obj, face = inspection.primary_object(), live.state.face
        if face is None:
            raise api.SetoutError(api.Reason.NO_SUCH_FACE, "Select a face first")
        if self.material and self.material not in bpy.data.materials:
            raise api.SetoutError(api.Reason.BAD_VALUE, f"There is no material '{self.material}'")
        material = bpy.data.materials[self.material] if self.material else bpy.data.materials.new("Material")
        try:
            api.set_face_material(obj, face, material)
        finally:
            if not self.material and not material.users:
                bpy.data.materials.remove(material)


class SETOUT_OT_delete_point(Edit, bpy.types.Operator):
    """Remove the selected point of the block's shape"""

    bl_idname = "setout.delete_point"
    bl_label = "Delete Point"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.point is not None and live.state.face is None and live.state.operation is None

    def change(self, context: bpy.types.Context) -> None:
        remove_chosen_point(live.state)


class SETOUT_OT_delete_feature(OnAKey, bpy.types.Operator):
    """Remove the reopened feature, or the opening that made the selected face"""

    bl_idname = "setout.delete_feature"
    bl_label = "Delete Feature"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.operation is not None or live.state.feature_of_face() is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        operation = live.state.operation
        feature = operation.feature if operation else live.state.feature_of_face()
        if feature is None or not feature.id:
            return set(bpy.ops.setout.cancel())
        live.state.close_operation()
        try:
            return set(bpy.ops.setout.remove_feature("EXEC_DEFAULT", True, id=feature.id))
        except RuntimeError as refusal:
            self.report({"ERROR"}, str(refusal).removeprefix("Error: ").strip())
            return {"CANCELLED"}


CLASSES = (
    SETOUT_OT_delete_feature,
    SETOUT_OT_edit_feature,
    SETOUT_OT_mute_feature,
    SETOUT_OT_remove_feature,
    SETOUT_OT_select_face,
    SETOUT_OT_assign_material,
    SETOUT_OT_delete_point,
)
