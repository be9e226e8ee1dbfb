"""The keys in which one copy's entity differs from the group's, such as a door's `targetname` in a loaded map."""

import json
from collections.abc import Mapping
from typing import Any

# On a copy, as JSON: for each member's token, its own values. Null takes a key away.
KEY = "setout_own_keys"
# On a member. A name would not do, since Blender renames what it copies or appends.
TOKEN = "setout_member"


def differences(common: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    return {key: own.get(key) for key in (*own, *common) if key != TOKEN and own.get(key) != common.get(key)}


def text_of(by_token: Mapping[str, Mapping[str, Any]]) -> str:
    return json.dumps(by_token, ensure_ascii=False, sort_keys=True)


def changes(copy: Mapping[str, Any], member: Mapping[str, Any]) -> dict[str, str | None]:
    """What the copy has to say of the member. The text may have been typed, and is passed over if it makes no sense."""
    try:
        own = json.loads(copy[KEY])[member[TOKEN]]
        return {key: value for key, value in own.items() if isinstance(value, str | None)}
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return {}


def in_copy(copy: Mapping[str, Any], member: Mapping[str, Any]) -> dict[str, Any]:
    """A member's properties, as this copy has them."""
    return {
        key: value for key, value in {**member, **changes(copy, member)}.items() if value is not None and key != TOKEN
    }
