"""What an engine's file will lack of the objects that are in it."""

import os
from collections.abc import Iterator

import bpy

from ...scene.snapshot import evaluation
from .job import Job


def note(level: Job) -> None:
    lost = (node.label for node in evaluation.lost_geometry(level.nodes))
    level.warn_of("Only the place, not the geometry, of {} was exported", lost)
    sources = {node.source for node in level.nodes if node.source}
    moving = (obj.name for obj in sources if obj.type == "ARMATURE" or _is_animated(obj))
    level.warn_of("The file is a still, without the animation or rig of {}", moving)
    level.warn_of("The file of the image {} is missing", (each.name for each in images(level) if _is_missing(each)))


def images(level: Job) -> set[bpy.types.Image]:
    materials = {each for node in level.nodes if node.surface for each in node.surface.materials if each}
    return {image for material in materials for image in _images_in(material.node_tree)}


def file_of(image: bpy.types.Image) -> str:
    return str(os.path.normpath(bpy.path.abspath(image.filepath, library=image.library)))


def _images_in(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.Image]:
    for node in tree.nodes if tree else ():
        if node.type == "GROUP":
            yield from _images_in(node.node_tree)
        elif node.type == "TEX_IMAGE" and node.image and any(each.is_linked for each in node.outputs):
            yield node.image


def _is_missing(image: bpy.types.Image) -> bool:
    return image.source == "FILE" and not (image.packed_file or image.is_dirty or os.path.exists(file_of(image)))


def _is_animated(obj: bpy.types.Object) -> bool:
    return bool(obj.animation_data and (obj.animation_data.action or obj.animation_data.nla_tracks))
