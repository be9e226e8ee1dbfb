"""How one object stands in the level. Problems, the walk and every writer take it from here."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import bpy

from ...model.errors import SetoutError
from ...model.level.members import Member
from ...model.solids import Block
from ..store import blocks, identity, roles
from . import choice, members


class Standing(NamedTuple):
    object: bpy.types.Object
    member: Member
    role: str
    is_shown: bool
    is_cutter: bool
    # For a part: the object in the group. `object` is then the copy that shows it.
    inner: bpy.types.Object | None = None

    @property
    def source(self) -> bpy.types.Object:
        """What has the mesh, the modifiers and the properties."""
        return self.inner or self.object

    @property
    def counts(self) -> bool:
        """Whether it is part of the level, for problems, the walk and exports alike."""
        return self.is_shown and not self.is_cutter

    @property
    def shown_block(self) -> Block | None:
        """Also one that cannot be reshaped just now, being in Edit Mode or weighted, but whose mesh is its own."""
        if self.member.trouble:
            with suppress(SetoutError):
                if self.source.data.is_editmode or not blocks.edited_outside(self.source.data):
                    return blocks.read(self.source)
        return self.member.block


def read(objects: Sequence[bpy.types.Object]) -> list[Standing]:
    shown, cutters = set(choice.shown(objects)), choice.cutters(objects)
    return [
        Standing(obj, member, roles.read(obj), obj in shown, obj in cutters)
        for obj, member in zip(objects, members.read(objects, identity.of), strict=True)
    ]
