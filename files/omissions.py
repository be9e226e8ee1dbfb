"""What is in the .blend but not in the level, so that no export or check of the whole passes over it in silence."""

from collections.abc import Collection

import bpy

from ..scene.snapshot import choice
from ..scene.snapshot.level import Snapshot
from .formats.report import Report


def of_whole(snapshot: Snapshot, included: Collection[bpy.types.Object]) -> list[str]:
    """A Boolean modifier's cutter and an instanced object are not missed: what they give is there."""
    scene, report = bpy.context.scene, Report()
    if absent := set(scene.objects).difference(included):
        instances = bpy.context.view_layer.depsgraph.object_instances
        absent -= choice.operands() | {each.object.original for each in instances if each.is_instance}
    missed = snapshot.of(absent)
    report.warn_of("Left out, being hidden: {}", (each.member.name for each in missed if not each.is_shown))
    cutters = (each.member.name for each in missed if each.is_shown and each.is_cutter)
    report.warn_of("Left out as cutters, being shown as wire and not rendered: {}", cutters)
    others = [each for each in bpy.data.scenes if each != scene and not each.library]
    own = set(scene.objects) if others else set()
    others = [each for each in others if not own.issuperset(each.objects)]
    report.warn_of("Left out, being another scene: {}", (each.name for each in others))
    return report.warnings
