"""FBX as Unreal expects it: centimetres, around the working origin."""

import re
import struct
from collections.abc import Callable
from pathlib import Path

import bpy

from . import exporters
from .staging import Stage

_FIRST_RECORD = 27
# An object's properties start with "L", an eight-byte id, then "S", the length of its name, and the name.
_NAME_LENGTH_AT, _NAME_AT = 10, 14
_FOOTER_BEFORE_PADDING, _FOOTER_AFTER_PADDING = 20, 140


def problem() -> str | None:
    if exporters.exists(bpy.ops.export_scene.fbx):
        return None
    return "Blender's FBX add-on is turned off. Turn on 'FBX format' in Preferences > Add-ons"


def write(stage: Stage, path: Path) -> None:
    exporters.call(
        bpy.ops.export_scene.fbx,
        filepath=str(path),
        collection=stage.collection.name,
        apply_unit_scale=True,
        use_mesh_modifiers=False,
        # Unreal warns of a file without smoothing groups.
        mesh_smooth_type="FACE",
        use_custom_props=False,
        bake_anim=False,
        path_mode="COPY",
        embed_textures=True,
    )
    stand_in = re.compile(stage.name_pattern.encode())

    def real(name: bytes) -> bytes:
        return stand_in.sub(lambda match: stage.nodes[match[0].decode()].name.encode(), name)

    path.write_bytes(_renamed(path.read_bytes(), real))


def _renamed(content: bytes, rename: Callable[[bytes], bytes]) -> bytearray:
    """Every record holds the offset of its own end, so a name of another length means copying them all."""
    (version,) = struct.unpack_from("<I", content, _FIRST_RECORD - 4)
    header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
    result = bytearray(content[:_FIRST_RECORD])

    def copy_records(at: int, are_objects: bool) -> int:
        """Up to and including the empty record that ends a list."""
        while True:
            end, count, size, kind_size = header.unpack_from(content, at)
            start, at = len(result), at + header.size
            result.extend(bytes(header.size))
            if not end:
                return at
            kind, properties = content[at : at + kind_size], content[at + kind_size : at + kind_size + size]
            at += kind_size + size
            if are_objects:
                name_end = _NAME_AT + struct.unpack_from("<I", properties, _NAME_LENGTH_AT)[0]
                name = rename(properties[_NAME_AT:name_end])
                properties = properties[:_NAME_LENGTH_AT] + struct.pack("<I", len(name)) + name + properties[name_end:]
            result.extend(kind + properties)
            if at < end:
                at = copy_records(at, kind == b"Objects")
            header.pack_into(result, start, len(result), count, len(properties), kind_size)

    footer = copy_records(_FIRST_RECORD, False)
    result.extend(content[footer : footer + _FOOTER_BEFORE_PADDING])
    result.extend(bytes(16 - len(result) % 16) + content[-_FOOTER_AFTER_PADDING:])
    return result
