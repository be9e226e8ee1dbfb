"""A block as JSON. Records arrive in other people's files, so reading trusts nothing."""

import json
from collections.abc import Mapping
from typing import Any

from ..errors import Reason, SetoutError
from . import limits
from .block import Block, checked_block
from .features import FEATURES
from .parameters import Declared, Kind
from .shapes import SHAPES

VERSION = 3
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def block_to_plain(block: Block) -> dict[str, Any]:
    record: dict[str, Any] = {"version": VERSION, "shape": _entry(checked_block(block).shape)}
    if block.features:
        record["features"] = [_entry(feature) for feature in block.features]
    if block.next_id > 1:
        record["next_id"] = block.next_id
    return record


def block_from_plain(record: Any) -> Block:
    if not isinstance(record, dict) or type(version := record.get("version")) is not int or version < 1:
        raise _damaged("it has no version")
    if version > VERSION:
        raise SetoutError(Reason.NEWER_FORMAT, "This block was made by a newer Setout; update Setout to edit it")
    entries = record.get("features", [])
    if not isinstance(entries, list) or record.keys() - {"version", "shape", "features", "next_id"}:
        raise _damaged("it has unexpected parts")
    if len(entries) > limits.MAX_FEATURES:
        raise SetoutError(Reason.OVER_LIMIT, f"A block can have at most {limits.MAX_FEATURES} features")
    try:
        features = tuple(_value(entry, FEATURES) for entry in entries)
        return Block(_value(record.get("shape"), SHAPES), features, record.get("next_id", 1))
    except SetoutError as error:
        if error.reason is Reason.OVER_LIMIT:
            raise
        raise _damaged(str(error)) from None


def block_to_text(block: Block) -> str:
    return _within_limit(_ENCODER.encode(block_to_plain(block)))


def block_from_text(text: object) -> Block:
    if not isinstance(text, str):
        raise _damaged("it is not text")
    try:
        record = json.loads(_within_limit(text))
    except (ValueError, RecursionError):
        raise _damaged("it is not valid JSON") from None
    return block_from_plain(record)


def _within_limit(text: str) -> str:
    if len(text) > limits.MAX_RECORD_LENGTH:
        raise SetoutError(Reason.OVER_LIMIT, f"A block's record can be {limits.MAX_RECORD_LENGTH} characters at most")
    return text


def _entry(value: Declared) -> dict[str, Any]:
    stored = (each for each in value.parameters() if each.since == 1 or getattr(value, each.name) != each.default)
    return {"kind": value.kind} | {each.name: getattr(value, each.name) for each in stored}


def _value(entry: Any, kinds: Mapping[str, type[Kind]]) -> Kind:
    if not isinstance(entry, dict) or not isinstance(kind := entry.get("kind"), str) or kind not in kinds:
        raise SetoutError(Reason.BAD_VALUE, "a shape or feature is of no known kind")
    try:
        return kinds[kind](**{name: value for name, value in entry.items() if name != "kind"})
    except TypeError:
        raise SetoutError(Reason.BAD_VALUE, f"its {kind.lower()} has missing or unknown values") from None


def _damaged(why: str) -> SetoutError:
    return SetoutError(Reason.DAMAGED_RECORD, f"The block's record is damaged: {why}")
