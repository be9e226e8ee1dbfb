"""What is in the .blend but not in the level, so that no export or check of the whole passes over it in silence."""

from collections.abc import Collection

import bpy

from ..scene.snapshot import choice
from .formats.report import Report


def of_whole(included: Collection[bpy.types.Object]) -> list[str]:
    """A Boolean modifier's cutter and an instanced object are not missed: what they give is there."""
    scene, report = bpy.context.scene, Report()
    if absent := set(scene.objects).difference(included):
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        absent -= choice.operands() | {each.object.original for each in instances if each.is_instance}
    shown = set(choice.shown(absent))
    report.warn_of("Left out, being hidden: {}", (obj.name for obj in absent - shown))
    report.warn_of("Left out as cutters, being shown as wire and not rendered: {}", (obj.name for obj in shown))
    others = [each for each in bpy.data.scenes if each != scene and not each.library]
    own = set(scene.objects) if others else set()
    others = [each for each in others if not own.issuperset(each.objects)]
    report.warn_of("Left out, being another scene: {}", (each.name for each in others))
    return report.warnings
