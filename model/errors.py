"""The one exception that Setout raises on purpose, and the closed list of reasons for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum


class Reason(StrEnum):
    # Input
    BAD_VALUE = "bad_value"
    AMBIGUOUS = "ambiguous"
    OVER_LIMIT = "over_limit"

    # The object
    NOT_A_BLOCK = "not_a_block"
    LOCKED = "locked"
    LINKED = "linked"
    GROUPED = "grouped"
    CONTROLLED = "controlled"
    FLAT_PARENT = "flat_parent"
    WRONG_MODE = "wrong_mode"
    MESH_EDITED = "mesh_edited"
    DAMAGED_RECORD = "damaged_record"
    NEWER_FORMAT = "newer_format"
    PREVIEW_CLOSED = "preview_closed"
    CANNOT_SHIFT = "cannot_shift"

    # Solids
    NO_KERNEL = "no_kernel"
    NO_SUCH_FACE = "no_such_face"
    NO_SUCH_FEATURE = "no_such_feature"
    BAD_OUTLINE = "bad_outline"
    NOTHING_LEFT = "nothing_left"
    TOO_LARGE = "too_large"
    OFF_FACE = "off_face"
    NO_EDGES = "no_edges"
    TOUCHES_ITSELF = "touches_itself"
    KERNEL_FAILED = "kernel_failed"

    # Export
    EXPORT_FAILED = "export_failed"


class SetoutError(Exception):
    """A refusal. Nothing was changed; `str(error)` tells a person why, `reason` tells a program."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def __reduce__(self) -> tuple[type, tuple[Reason, str]]:
        """So that it comes back whole from a worker process."""
        return type(self), (self.reason, str(self))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Says which object a refusal is about."""
    try:
        yield
    except SetoutError as error:
        raise SetoutError(error.reason, f"'{name}': {error}") from None
