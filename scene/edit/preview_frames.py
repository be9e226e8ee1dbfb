"""A move or turn that belongs to an open preview, marked on the object so that an escaped copy can be put back."""

import bpy

from ...model.errors import SetoutError
from ...model.records import ObjectRecord
from ...model.vectors import finite_numbers
from ..transform import transforms
from . import guards

KEY = "setout_preview"


def mark(obj: bpy.types.Object, baseline: transforms.Snapshot) -> None:
    unmark(obj)
    now = transforms.snapshot(obj)
    if now != baseline:
        record = {} if baseline.record is None else {"record": baseline.record}
        obj[KEY] = {"before": _flat(baseline), "shown": _flat(now)} | record


def unmark(obj: bpy.types.Object) -> None:
    if KEY in obj:
        del obj[KEY]


def put_back(obj: bpy.types.Object) -> None:
    """An object that someone has moved since stays where they put it."""
    if KEY not in obj or guards.is_linked(obj):
        return
    plain = obj[KEY].to_dict() if hasattr(obj[KEY], "to_dict") else {}
    unmark(obj)
    try:
        before = finite_numbers(plain.get("before"), 14, "The channels")
        record = ObjectRecord.from_plain(plain["record"]).to_plain() if "record" in plain else None
    except SetoutError:
        return
    if plain.get("shown") == _flat(transforms.snapshot(obj)):
        transforms.restore(obj, transforms.Snapshot((before[:3], before[3:6], before[6:10], before[10:]), record))


def _flat(snapshot: transforms.Snapshot) -> list[float]:
    return [value for channel in snapshot.channels for value in channel]
