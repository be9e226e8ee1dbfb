"""What a reader or a writer has to tell the user."""

from collections.abc import Iterable
from dataclasses import dataclass, field

_MOST_NAMED = 5


@dataclass(frozen=True)
class Written:
    # Each object's name in the file, by its name in Blender.
    names: dict[str, str]
    warnings: list[str]


@dataclass(kw_only=True)
class Report:
    warnings: list[str] = field(default_factory=list)

    def warn_of(self, text: str, names: Iterable[str]) -> None:
        """One warning for all the names, if there are any. They go in place of the text's {}."""
        quoted = [f"'{name}'" for name in sorted(set(names))]
        more = f" and {len(quoted) - _MOST_NAMED} more" if len(quoted) > _MOST_NAMED else ""
        if quoted:
            self.warnings.append(text.replace("{}", ", ".join(quoted[:_MOST_NAMED]) + more, 1))
