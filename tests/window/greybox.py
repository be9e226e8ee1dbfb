"""A small level made by script, ways to measure one, and a count of what the user does to it."""

import bpy
import numpy as np
from setout import api
from setout.model import rotations
from setout.model.solids import build
from setout.scene.store import blocks

SITE = (500000.123, 5400000.456, 212.3)


class Hands:
    """A click, a drag, a key and a typed number or name each count as one. Moving the pointer or the view is free."""

    def __init__(self, ui):
        self.ui, self.done = ui, []

    def point(self, place, **held):
        yield from self.ui.move(self._pixel(place), **held)

    def click(self, place, on=None, **held):
        self.done.append("click")
        yield from (on or self.ui).click(self._pixel(place), **held)

    def drag(self, start, end, **held):
        self.done.append("drag")
        yield from self.ui.drag(self._pixel(start), self._pixel(end), steps=1, **held)

    def key(self, key, **held):
        self.done.append(key)
        yield from self.ui.key(key, **held)

    def type(self, text):
        self.done.append(text)
        yield from self.ui.type(text)

    def take_draw(self):
        """In Blender's default scene, whose Cube is deleted first."""
        yield from self.point((4, 4, 0))
        yield from self.key("DEL")
        toolbar = self.ui.on(self.ui.regions("TOOLS")[0])
        yield from self.click((28, toolbar.region.height - 462), on=toolbar)
        yield from self.point((4, 4, 0))

    def pause(self, name):
        """For whoever takes pictures."""
        yield from ()

    def _pixel(self, place):
        return place if len(place) == 2 else self.ui.pixel(place)


def box(name, low, high, add=api.add_block, **more):
    """Corners are measured from the working origin."""
    return add(np.subtract(high, low), np.add(low, high) / 2 + api.origin(), name=name, **more)


def room(name, low, high):
    block = box(name, low, high)
    api.hollow(block, 0.2)
    return block


def through(place, direction, size):
    api.cut_through(bpy.context.scene.objects, np.add(place, api.origin()), direction, size)


def greybox():
    """Three rooms, a corridor and an upper floor, at map coordinates."""
    api.set_origin(SITE)
    room("Hall", (0, 0, 0), (8, 8, 3)), room("Office", (0, 8, 0), (8, 12, 3)), room("Upper", (0, 0, 3), (5, 8, 6))
    room("Corridor", (8, 3, 0), (12, 5, 3)), room("Store", (12, 0, 0), (17, 8, 3))
    through((8, 4, 1.25), (1, 0, 0), (1, 2.1)), through((12, 4, 1.25), (1, 0, 0), (1, 2.1))
    through((7, 0, 1.25), (0, 1, 0), (1, 2.1)), through((14, 0, 1.6), (0, 1, 0), (2, 1.2))
    through((0.8, 5, 3), (0, 0, 1), (1.2, 4))
    box("Stairs", (0.2, 2, 0.2), (1.4, 7, 3.2), api.add_stairs, steps=16)
    return list(bpy.context.scene.objects)


def named(name):
    return bpy.data.objects[name]


def _placed(obj, points):
    seen = points @ rotations.to_matrix(api.orientation(obj)).T + np.subtract(api.position(obj), api.origin())
    return tuple(np.concatenate((seen.min(axis=0), seen.max(axis=0))).round(7).tolist())


def extent(name):
    """The low corner and then the high one, from the working origin."""
    return _placed(named(name), build(blocks.read(named(name))).solid.vertices)


def holes(name):
    """The extent of the jambs of each of a block's openings, in order of place."""
    faces = build(blocks.read(named(name))).solid.faces
    stems = [feature.stem for feature in api.features(named(name)) if feature.kind == "OPENING"]
    jambs = ([face.points for face in faces if face.name.startswith(f"{stem}.")] for stem in stems)
    return sorted(_placed(named(name), np.concatenate(points)) for points in jambs)
