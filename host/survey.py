"""The scene's problems for the sidebar, found a few milliseconds at a time while nothing else is going on.

Drawing only reads the last result, and asks for a new one. With no sidebar or marker in view, nothing is looked for.
"""

import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import bpy

from ..checks.ledger import Ledger
from ..model.level.studies import forget_studies
from ..scene import store
from ..scene.snapshot import level
from ..scene.store import identity
from ..scene.sync import handlers
from ..scene.sync.handlers import Occasion
from . import live, views, walking

_QUIET_SECONDS = 0.3
_SLICE_SECONDS = 0.004


class Finding(NamedTuple):
    """One object's problems of one kind. It holds no object, since that would not survive undo."""

    id: int
    name: str
    messages: list[str]
    # The first that is at fault.
    feature: int | None


# By kind.
Findings = dict[str, list[Finding]]


class Survey:
    def __init__(self) -> None:
        self.findings: Findings = {}
        self.count = 0
        # Whether a search is taking long enough for the user to be told that the findings are old.
        self.is_behind = False
        self._window = 0
        self._search: Iterator[None] | None = None
        self._searched: object = None
        self._ledger = Ledger()
        self._generation, self._rested = -1, False
        self._unsubscribe: Callable[[], None] = lambda: None
        # Blender tells timers apart by identity, and each mention of a method makes a new object.
        self._timer = self._tick

    def start(self) -> None:
        self._unsubscribe = handlers.changes.subscribe(self._on_change)

    def stop(self) -> None:
        self._unsubscribe()
        self._forget()
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

    def refresh(self, window: bpy.types.Window) -> None:
        """If the scene has changed, a new search starts when it has come to rest."""
        if self._generation != live.world.generation and not bpy.app.timers.is_registered(self._timer):
            self._window = window.as_pointer()
            bpy.app.timers.register(self._timer, first_interval=0)

    def _forget(self) -> None:
        self.findings, self.count, self.is_behind = {}, 0, False
        self._search = self._searched = None
        self._generation, self._ledger = -1, Ledger()

    def _on_change(self, change: Occasion) -> None:
        if change is Occasion.ABOUT_TO_LOAD:
            self._forget()
            forget_studies()
        elif change is not Occasion.SCENE:
            self._search = self._searched = None

    def _tick(self) -> float | None:
        windows = bpy.context.window_manager.windows
        window = next((each for each in windows if each.as_pointer() == self._window), None)
        if window is None:
            return None
        with bpy.context.temp_override(window=window):
            if self._generation != live.world.generation or _is_busy():
                self._generation, self._rested = live.world.generation, False
                return _QUIET_SECONDS
            if not self._rested:
                self._rested = True
                self._start_if_changed()
            return self._advance()

    def _start_if_changed(self) -> None:
        """Blender reports hiding as it does selecting, and only one of them calls for a new search."""
        snapshot = level.current()
        if self._searched != (state := (snapshot, snapshot.version, store.revision())):
            self._searched, self._search = state, self.searching(snapshot)

    def _advance(self) -> float | None:
        end = time.perf_counter() + _SLICE_SECONDS
        try:
            for _ in self._search or ():
                if time.perf_counter() > end:
                    return 0.0
        except ReferenceError:
            # An object has been deleted, and Blender has yet to say so.
            self._searched, self._rested = None, False
            return _QUIET_SECONDS
        return None

    def searching(self, snapshot: level.Snapshot) -> Iterator[None]:
        late, found = time.perf_counter() + _QUIET_SECONDS, []
        # The walk is first, because its overlay waits for it.
        for problem in chain(walking.search(snapshot), self._ledger.catching_up(snapshot)):
            if problem:
                found.append(problem)
            if not self.is_behind and time.perf_counter() > late:
                self._show(self.findings, is_behind=True)
            yield
        by_kind: dict[str, dict[int, Finding]] = {}
        for problem in chain(found, *(own for _, own in sorted(self._ledger.problems.items()))):
            first = Finding(identity.of(problem.object), problem.object.name, [], problem.feature)
            by_kind.setdefault(problem.kind, {}).setdefault(first.id, first).messages.append(problem.message)
        self._show({kind: list(of_kind.values()) for kind, of_kind in by_kind.items()}, is_behind=False)

    def _show(self, findings: Findings, *, is_behind: bool) -> None:
        if (findings, is_behind) != (self.findings, self.is_behind):
            self.findings, self.is_behind = findings, is_behind
            self.count = sum(len(finding.messages) for of_kind in findings.values() for finding in of_kind)
            views.redraw("UI")


def _is_busy() -> bool:
    navigating = any(views.is_navigating(window) for window in bpy.context.window_manager.windows)
    editing = live.editor.gesture or live.state.operation or bpy.context.mode != "OBJECT"
    return bool(navigating or editing or handlers.transforming() or live.world.playing)


survey = Survey()
