"""What a layer holds, going by the names that CAD programs and their users give layers."""

import re
from collections.abc import Collection

# An OPENING layer holds both doors and windows, and a HEAD layer the walls over them.
WALL, DOOR, WINDOW, OPENING, HEAD = "WALL", "DOOR", "WINDOW", "OPENING", "HEAD"
OTHER, UNKNOWN = "OTHER", "UNKNOWN"
# The first that matches counts, so that "A-WALL-PATT" and "Door tags" are neither walls nor doors.
_WORDS = {
    OTHER: r"anno\w*|dims?|dimensions?|te?xts?|notes?|tags?|iden|labels?|hatch\w*|patt|demo\w*|defpoints|stem|foot\w*",
    OPENING: r"openings?|doors?(and)?windows?|windows?(and)?doors?|[oö]e?ffnung(en)?|ouvertures?|menuiseries?",
    DOOR: r"doors?|\w*t(ü|ue?)r(en)?|portes?|puertas?|port[ae]s?|deur(en)?",
    WINDOW: r"windows?|wind|glaz\w*|glass|fenster|fen[eê]tres?|ventanas?|finestr[ae]|janelas?|ramen",
    WALL: r"\w*walls?|partitions?|\w*w(a|ä|ae)nde?n?|murs?|muro?s?|muri|muren|cloisons?|pared(es?)?|cols|columns?",
}
_NEVER_WALLS = r"furn\w*|stairs?|flor|flooring|fixt\w*|grids?|roofs?|elec\w*|plumb\w*|trees?|routes?"


def kind_of(name: str) -> str:
    # A bound external reference puts its file's name before "$0$", and one that is not bound before "|".
    own = re.split(r"\$\d+\$|\|", name)[-1]
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own).lower())
    kinds = (*_WORDS.items(), (OTHER, _NEVER_WALLS))
    found = [kind for kind, known in kinds if any(re.fullmatch(known, word) for word in words)]
    if found[:1] == [WALL] and "head" in words:
        return HEAD
    return OPENING if found[:2] == [DOOR, WINDOW] else next(iter(found), UNKNOWN)


def sorted_out(names: Collection[str]) -> dict[str, str]:
    """What to use each as. All are walls but those that are named as something else, unless that leaves none."""
    kinds = {name: WALL if (kind := kind_of(name)) == UNKNOWN else kind for name in names}
    return kinds if WALL in kinds.values() else dict.fromkeys(names, WALL)


def suggested(names: Collection[str]) -> set[str]:
    """Of a whole drawing's layers: its walls, doors and windows. All of them, if none is named as walls."""
    kinds = {name: kind_of(name) for name in names}
    return {name for name, kind in kinds.items() if kind not in (OTHER, UNKNOWN) or WALL not in kinds.values()}
