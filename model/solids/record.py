"""A block as JSON text. Records arrive in other people's files, so reading trusts nothing."""

import json
from dataclasses import fields
from typing import Any, get_args

from ..errors import Reason, SetoutError
from . import limits
from .block import Block, checked_block
from .features import Feature
from .shapes import Shape

VERSION = 1
_SHAPES = {shape.kind: shape for shape in get_args(Shape)}
_FEATURES = {feature.kind: feature for feature in get_args(Feature)}
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def block_to_text(block: Block) -> str:
    record: dict[str, Any] = {"version": VERSION, "shape": _entry(checked_block(block).shape)}
    if block.features:
        record["features"] = [_entry(feature) for feature in block.features]
    if block.next_id > 1:
        record["next_id"] = block.next_id
    return _ENCODER.encode(record)


def block_from_text(text: object) -> Block:
    if not isinstance(text, str):
        raise _damaged("it is not text")
    if len(text) > limits.MAX_RECORD_LENGTH:
        raise SetoutError(Reason.OVER_LIMIT, f"The block's record is over {limits.MAX_RECORD_LENGTH} characters long")
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise _damaged("it is not valid JSON") from None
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
        features = tuple(_value(entry, _FEATURES) for entry in entries)
        return Block(_value(record.get("shape"), _SHAPES), features, record.get("next_id", 1))
    except SetoutError as error:
        if error.reason is Reason.OVER_LIMIT:
            raise
        raise _damaged(str(error)) from None


def _entry(value: Shape | Feature) -> dict[str, Any]:
    return {"kind": value.kind} | {item.name: getattr(value, item.name) for item in fields(value)}


def _value(entry: Any, kinds: dict[str, Any]) -> Any:
    if not isinstance(entry, dict) or not isinstance(kind := entry.pop("kind", None), str) or kind not in kinds:
        raise SetoutError(Reason.BAD_VALUE, "a shape or feature is of no known kind")
    try:
        return kinds[kind](**entry)
    except TypeError:
        raise SetoutError(Reason.BAD_VALUE, f"its {kind.lower()} has missing or unknown values") from None


def _damaged(why: str) -> SetoutError:
    return SetoutError(Reason.DAMAGED_RECORD, f"The block's record is damaged: {why}")
