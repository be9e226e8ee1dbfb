"""What a second scene, a large family and a deep hierarchy cost."""

import statistics
from collections.abc import Iterator
from itertools import pairwise

import bpy
from setout import api

from . import scenes
from .timing import Row, Work, median, on_and_off, sample


def rows(count: int = 10_000) -> Iterator[Row]:
    yield from second_scene_rows(count)
    yield family_row(count)
    yield depth_row()


def second_scene_rows(count: int) -> Iterator[Row]:
    scenes.of_blocks(count)
    blocks = list(bpy.data.objects)

    def read(_: int) -> None:
        for block in blocks:
            api.position(block)

    def move_origin(_: int) -> None:
        api.set_origin((api.origin()[0] + 1, 0, 0))

    def beside_another_scene(work: Work) -> float:
        other = bpy.data.scenes.new("Other")
        other.collection.objects.link(bpy.data.objects.new("Empty", None))
        taken = alone(work)
        bpy.data.batch_remove([*other.objects, other])
        return taken

    def alone(work: Work) -> float:
        # Adding or removing a scene empties caches, so each side has a turn that is not timed.
        work(0)
        bpy.context.view_layer.update()
        return sample(work, 0)

    # Two scenes with one origin would be the easy case.
    move_origin(0)
    for title, work in (("Reading positions", read), ("Moving the origin", move_origin)):
        ours, baseline = map(
            statistics.median, zip(*[(beside_another_scene(work), alone(work)) for _ in range(3)], strict=True)
        )
        yield Row(f"{title} with a second scene, against without", f"{count:,}", ours, baseline, 1.2)


def family_row(count: int) -> Row:
    scenes.clear()
    parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    for block in api.add_blocks(*scenes.layout(count)):
        block.parent = parent

    def move(_: int) -> None:
        parent.location.x += 1
        bpy.context.view_layer.update()

    ours, baseline = on_and_off(lambda: median(move, 7), lambda: median(move, 7), 3)
    return Row("Moving the parent of blocks, against Blender alone", f"{count:,}", ours, baseline, 1.2)


def depth_row() -> Row:
    def first_update(depth: int) -> float:
        scenes.clear()
        bpy.context.view_layer.update()
        for above, below in pairwise(api.add_blocks(*scenes.layout(depth))):
            below.parent = above
        return sample(lambda _: bpy.context.view_layer.update(), 0)

    deep, shallow = map(statistics.median, zip(*[(first_update(100), first_update(10)) for _ in range(7)], strict=True))
    return Row("The first update of a hierarchy 100 deep, against 10 deep", "100", deep, shallow, 12)
