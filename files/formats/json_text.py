"""JSON as people save it, with comments and trailing commas, read within the limits."""

import json
import re
from typing import Any

import numpy as np

from ...model.errors import Reason, SetoutError
from .limits import MAX_NESTING, unreadable

# What is never closed matches to its end all the same, or it would be searched again from each later start.
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_STRING_OR_COMMENT = re.compile(rf"({_STRING.pattern})|//.*|/\*[\s\S]*?(?:\*/|\Z)")
# A comma before a closing bracket, as deleting a list's last line leaves.
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING.pattern})|,(?=\s*+[\]}}])")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def parse(text: str) -> Any:
    if not text.strip():
        raise unreadable("It is empty")
    bare = _STRING.sub('""', text)
    if "/" in bare:
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
        bare = _STRING.sub('""', text)
    if re.search(r",\s*+[\]}]", bare):
        text = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or " ", text)
    brackets = np.frombuffer(bare.encode().translate(None, _NOT_BRACKETS), np.uint8)
    opening = (brackets == ord("[")) | (brackets == ord("{"))
    if np.cumsum(2 * opening.astype(np.int8) - 1, dtype=np.int32).max(initial=0) > MAX_NESTING:
        raise SetoutError(Reason.OVER_LIMIT, f"Its brackets are nested over {MAX_NESTING} deep")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 40].partition("\n")[0]
        there = f"at {found!r}" if found else "where the line ends"
        raise unreadable(f"Line {error.lineno}, column {error.colno} is not JSON: {error.msg}, {there}") from None
    except ValueError:
        raise unreadable("It holds a number with thousands of digits") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A merge can leave both sides' lines, and JSON would silently take the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value is not found[key] and value != found[key]:
                owner = f"{found['name']!r:.80}" if "name" in found else "An entry"
                raise unreadable(f"{owner} has {key!r:.80} twice: as {value!r:.60} and as {found[key]!r:.60}")
    return found
