"""Names that each reader takes as plain names, and the ones by which it recognises collision."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import count

_GODOT_HINTS = "noimp|col|convcol|colonly|convcolonly|occ|occonly|navmesh|rigid|vehicle|wheel"
# Godot turns . : @ / " % into underscores, and looks past trailing digits, spaces and underscores.
_GODOT_HINT = re.compile(
    rf"""\$(?={_GODOT_HINTS}) | [-_.:@/"%](?=(?:{_GODOT_HINTS})[\x00-\x20\d_.:@/"%]*\Z)""", re.IGNORECASE | re.VERBOSE
)
_UNREAL_MARKS = "UCX|UBX|UCP|USP|MCDCX"


class Names:
    """Hands out each name once."""

    def __init__(self, *, ignore_case: bool, reserved: Iterable[str] = ()) -> None:
        self._key: Callable[[str], str] = str.casefold if ignore_case else str
        self._taken = set(map(self._key, reserved))
        self._numbers: dict[str, count[int]] = {}

    def assign(self, labels: Sequence[str], clean: Callable[[str], str]) -> list[str]:
        """A label that is fine as it is keeps it, whatever the others turn into."""
        cleaned = [clean(label) for label in labels]
        kept = [name == label and self._claim(name) for name, label in zip(cleaned, labels, strict=True)]
        return [
            name if keeps or self._claim(name) else self.numbered(name, start=2, digits=1)
            for name, keeps in zip(cleaned, kept, strict=True)
        ]

    def numbered(self, name: str, *, start: int = 0, digits: int = 2) -> str:
        """`name_00`, `name_01` and so on, passing over any that is an object's name."""
        numbers = self._numbers.setdefault(f"{digits}{name}", count(start))
        return next(filter(self._claim, (f"{name}_{number:0{digits}}" for number in numbers)))

    def for_piece(self, owner: str, dressed: Callable[[str], str | None]) -> str | None:
        """Neither the numbered stem nor the dressed name is an object's."""
        while (name := dressed(self.numbered(owner))) and not self._claim(name):
            pass
        return name

    def _claim(self, name: str) -> bool:
        free = self._key(name) not in self._taken
        self._taken.add(self._key(name))
        return free


def for_godot(label: str) -> str:
    return _GODOT_HINT.sub(" ", label)


def godot_collider(stem: str, convex: bool) -> str | None:
    return f"{stem}-convcolonly" if convex else f"{stem}-colonly"


def for_fbx(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label)


def for_unreal(name: str) -> str:
    # Unreal's older importer finds these in capitals anywhere in a name, as in "CUSP".
    name = re.sub(_UNREAL_MARKS, lambda mark: mark[0].lower(), name)
    return f"_{name}" if re.match(f"({_UNREAL_MARKS}|SOCKET)_", f"{name}_", re.IGNORECASE) else name


def unreal_collider(stem: str, convex: bool) -> str | None:
    """Unreal would wrap a concave mesh in one hull, and so close its doorways."""
    return f"UCX_{stem}" if convex else None


def for_usd(label: str) -> str:
    """An ASCII identifier, which every version of USD reads."""
    if not label.isascii():
        label = "".join(each for each in unicodedata.normalize("NFKD", label) if not unicodedata.combining(each))
    name = re.sub(r"\W", "_", label, flags=re.ASCII)
    return name if re.match(r"[A-Za-z_]", name) else f"_{name}"


def usd_collider(stem: str, convex: bool) -> str | None:
    return f"{stem}_collision"
