"""Setting up scenes, and reading back what Blender itself holds."""

import subprocess
import sys
from contextlib import contextmanager, nullcontext
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
import setout
from setout import api

SITE = (334123.456, 6601234.567, 12.345)
NEAR_SITE = (334000.0, 6601000.0, 0.0)
# Makes a scripted operator push its undo step, as it does for a user.
UNDOABLE = ("EXEC_DEFAULT", True)
TESTS = Path(__file__).parents[1]


def update():
    bpy.context.view_layer.update()


def select(*objects):
    """The last becomes active."""
    update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    if objects:
        bpy.context.view_layer.objects.active = objects[-1]
    update()


def named(name):
    return bpy.data.objects[name]


def empty(name="Empty", **channels):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    for path, value in channels.items():
        setattr(obj, path, value)
    return obj


def parent(child, to):
    select(child, to)
    bpy.ops.object.parent_set(type="OBJECT", keep_transform=True)


def copy_of(obj, *, linked=False):
    select(obj)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.view_layer.objects.active


def push():
    bpy.ops.ed.undo_push(message="Step")


def save(path, **options):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), check_existing=False, **options)
    return path


def load(path):
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)


def start_afresh():
    bpy.ops.wm.read_homefile(use_empty=True)


def bring_in(path, *names, link=False):
    with bpy.data.libraries.load(str(path), link=link) as (_, wanted):
        wanted.objects = list(names)
    for obj in wanted.objects:
        bpy.context.scene.collection.objects.link(obj)
    update()
    return wanted.objects


def wall_and_lamp(origin):
    """They stand together in the collection "Kit". The lamp came after the origin was set, so it has no record."""
    api.set_origin(origin)
    wall = api.add_block(at=np.add(origin, (10, 5, 0)), name="Wall")
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    lamp.location = (11, 5.5, 2)
    kit, top = bpy.data.collections.new("Kit"), bpy.context.scene.collection
    top.children.link(kit)
    top.objects.unlink(wall)
    kit.objects.link(wall)
    kit.objects.link(lamp)
    update()
    return wall, lamp, kit


def save_wall_and_lamp(path, origin, *, with_setout=True):
    start_afresh()
    wall_and_lamp(origin)
    with nullcontext() if with_setout else without_setout():
        save(path)
    start_afresh()
    return path


def georeference(x, y):
    scene = bpy.context.scene
    scene["crs x"], scene["crs y"], scene["SRID"] = x, y, "EPSG:25832"
    return scene


def shift_as_blendergis_does(dx, dy):
    scene = bpy.context.scene
    scene["crs x"] += dx
    scene["crs y"] += dy
    for obj in scene.objects:
        if not obj.parent:
            obj.location.x -= dx
            obj.location.y -= dy


@contextmanager
def without_setout():
    setout.unregister()
    try:
        yield
    finally:
        setout.register()


@contextmanager
def edit_mode(obj):
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield bmesh.from_edit_mesh(obj.data)
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")


@contextmanager
def refused(reason, *words):
    """The body must raise this refusal, with these words in its message, and change nothing."""
    before = everything(), api.revision()
    with pytest.raises(api.SetoutError) as caught:
        yield
    assert caught.value.reason == reason, caught.value
    assert all(word in str(caught.value) for word in words), caught.value
    assert (everything(), api.revision()) == before


def world_matrix(obj):
    update()
    return np.array(obj.matrix_world, dtype=np.float64)


def seen_at(obj):
    """The true position at which Blender draws the object."""
    return tuple(world_matrix(obj)[:3, 3] + api.origin())


def drawn_points(obj):
    matrix = world_matrix(obj)
    return np.array([vertex.co[:] for vertex in obj.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]


def same_points(points, others, *, some=False):
    """In any order. With `some`, `others` may have more, within the same bounds."""
    gaps = np.abs(points[:, None] - others).max(axis=2)
    rest = np.abs(np.ptp(points, axis=0) - np.ptp(others, axis=0)) if some else gaps.min(axis=0)
    return max(gaps.min(axis=1).max(), rest.max()) < 1e-4


def painted(obj):
    """For each material, a number that changes with how much it covers in the world, and where."""
    points, found = drawn_points(obj), {}
    for triangle in obj.data.loop_triangles:
        a, b, c = points[list(triangle.vertices)]
        weight = np.linalg.norm(np.cross(b - a, c - a)) * (200 + (a + b + c) @ (1, 2, 3))
        found[triangle.material_index] = found.get(triangle.material_index, 0) + weight
    return found


def turn_matrix(axis, degrees):
    first, second = {"X": (1, 2), "Y": (2, 0), "Z": (0, 1)}[axis]
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.identity(3)
    matrix[first, first] = matrix[second, second] = cosine
    matrix[second, first], matrix[first, second] = sine, -sine
    return matrix


def quaternion_matrix(wxyz):
    w, vector = wxyz[0], np.array(wxyz[1:])
    cross = np.cross(np.identity(3), vector)
    return np.identity(3) + 2 * w * cross + 2 * cross @ cross


def mesh_bounds(mesh):
    points = np.array([vertex.co[:] for vertex in mesh.vertices])
    return np.array((points.min(axis=0), points.max(axis=0)))


def mesh_volume(mesh):
    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_manifold and edge.is_contiguous for edge in solid.edges)
    volume = solid.calc_volume(signed=True)
    solid.free()
    return volume


def properties(owner):
    return repr({key: _plain(value) for key, value in owner.items() if key != "cycles"})


def mesh_state(mesh):
    return (
        [vertex.co[:] for vertex in mesh.vertices],
        [(polygon.vertices[:], polygon.material_index) for polygon in mesh.polygons],
        [material and material.name for material in mesh.materials],
        properties(mesh),
    )


def object_state(obj):
    paths = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale", "lock_location")
    channels = repr([getattr(obj, path)[:] for path in paths])
    return channels, properties(obj), mesh_state(obj.data) if obj.type == "MESH" else None


def everything():
    return (
        {obj.name_full: object_state(obj) for obj in bpy.data.objects},
        [(properties(scene), scene.cursor.location[:]) for scene in bpy.data.scenes],
        len(bpy.data.meshes),
    )


def run_in_new_blender(folder, source, before_import=""):
    """Runs a script in a Blender of its own, with `bpy` and `api` imported but nothing registered."""
    script = folder / "script.py"
    lines = (
        f"import runpy, sys\nsys.path += {sys.path!r}\n{before_import}",
        f"import bpy\nrunpy.run_path({str(TESTS / 'conftest.py')!r})\nfrom setout import api",
        "bpy.ops.wm.read_homefile(use_empty=True)",
        source,
    )
    script.write_text("\n".join(lines))
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    command = [*(blender if bpy.app.binary_path else [sys.executable]), script]
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60, cwd=folder
    )
    assert result.returncode == 0 and "Traceback" not in result.stdout, result.stdout
    return result.stdout


def _plain(value):
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.to_list() if hasattr(value, "to_list") else value
