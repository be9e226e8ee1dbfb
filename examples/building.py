"""A two-storey greybox at map coordinates, handed to a game engine and a USD pipeline.

blender --background --python building.py -- FOLDER
"""

import math
import sys
from pathlib import Path

import bpy

try:
    from setout import api  # after `pip install`
except ImportError:
    from bl_ext.user_default.setout import api  # as an extension

CORNER = (500000.123, 5400000.456, 212.3)  # easting, northing, height

for obj in list(bpy.data.objects):
    bpy.data.objects.remove(obj)
api.set_origin((500000, 5400000, 212))
api.set_crs("EPSG:25832")


def at(x, y, z):
    """The true position of a point measured from the building's corner."""
    return (CORNER[0] + x, CORNER[1] + y, CORNER[2] + z)


slab = api.add_block(size=(10, 8, 0.3), at=at(5, 4, 0.15), name="Slab")

# The ground floor is one block. Cutting its middle out leaves four walls, 0.3 thick.
walls = api.add_block(size=(10, 8, 2.8), at=at(5, 4, 1.7), name="Walls")
api.extrude(walls, api.inset(walls, "+Z", 0.3), -2.8)
api.cut_opening(walls, "-Y", size=(1.2, 2.1), offset=(1.5, 0))
api.cut_opening(walls, "-Y", size=(2.4, 1.3), offset=(4, 0.8))
api.cut_opening(walls, "-Y", size=(1.6, 1.3), offset=(7.4, 0.8))
api.cut_opening(walls, "+X", size=(3, 1.3), offset=(2.5, 0.8))

floor = api.add_block(size=(10, 8, 0.2), at=at(5, 4, 3.2), name="Upper Floor")
api.cut_opening(floor, "+Z", size=(1.2, 4.5), offset=(8.2, 2))  # the stairwell
stairs = api.add_stairs(size=(1.2, 4.5, 3), at=at(8.8, 4.25, 1.8), steps=17)
api.set_collision(stairs, "RAMP")  # an engine's character would stall on the steps

# The upper storey is a closed room on half of the floor, with a door onto the terrace.
room = api.add_block(size=(5.5, 8, 2.9), at=at(2.75, 4, 4.75), name="Upper Room")
api.hollow(room, 0.2)
api.cut_opening(room, "+X", size=(1.2, 2.1), offset=(5.5, 0.2))
api.cut_opening(room, "-Y", size=(3.5, 1.3), offset=(1, 1))
api.extrude(room, api.inset(room, "+Z", 0.25), -0.1)

parapet = api.add_prism(
    [(0, 0), (4.5, 0), (4.5, 8), (0, 8), (0, 7.8), (4.3, 7.8), (4.3, 0.2), (0, 0.2)],
    0.7,
    at=at(5.5, 0, 3.3),
    name="Parapet",
)
api.bevel(parapet, "+Z", 0.04)
ramp = api.add_wedge(size=(1.6, 3.6, 0.3), at=at(2.1, -1.8, 0.15), name="Ramp")
threshold = api.add_wedge(size=(1.2, 0.8, 0.2), at=at(5.9, 6.1, 3.4), name="Threshold")
api.rotate(threshold, "Z", 90)

start = api.add_marker("START", at(2.1, -3, 0.05))
goal = api.add_marker("GOAL", at(2, 4, 3.5), name="Upstairs")

parts = (slab, walls, floor, stairs, room, parapet, ramp, threshold)
for part in parts:
    api.set_base_material(part, api.grid_material())
for part in (*parts, start, goal):
    api.rotate(part, "Z", 17.5, pivot=CORNER)


def paint(name, colour):
    material = bpy.data.materials.new(name)
    material.use_nodes, material.diffuse_color = True, (*colour, 1)
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*colour, 1)
    return material


# Where a player can go: orange.
route = paint("Route", (0.9, 0.25, 0.03))
api.set_base_material(stairs, route)
for slope in (ramp, threshold):
    api.set_face_material(slope, "slope", route)

(walked,) = api.walk(start, [goal])
length = sum(map(math.dist, walked.points, walked.points[1:]))
problems = api.check()

output = Path(sys.argv[sys.argv.index("--") + 1] if "--" in sys.argv else ".").resolve()
output.mkdir(parents=True, exist_ok=True)
api.export(output / "building.glb", collision=True)
try:
    api.export(output / "building.usda")
except api.SetoutError as refusal:  # some Linux distributions build Blender without USD
    print(refusal)

# From here on it is plain Blender: some ground, a sun and a camera for a picture.
scene = bpy.context.scene
ground = api.add_block(size=(400, 400, 1), at=at(0, 0, -0.5), name="Ground")
api.set_base_material(ground, paint("Ground", (0.07, 0.09, 0.11)))
scene.world = bpy.data.worlds.new("Sky")
scene.world.use_nodes = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.38, 0.52, 1)
bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0, -0.65))
bpy.context.object.data.energy, bpy.context.object.data.color = 2.8, (1, 0.92, 0.8)
bpy.ops.object.camera_add(location=(21.5, -13.5, 16), rotation=(1.07, 0, 0.765))
scene.camera = bpy.context.object
scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 8, 3
scene.cycles.use_denoising = bool(scene.cycles.denoiser)  # not every build has one
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 960, 640
scene.render.filepath = "//building.png"
bpy.ops.wm.save_as_mainfile(filepath=str(output / "building.blend"))
bpy.ops.render.render(write_still=True)

# Last, where the render's log does not bury them.
print("Walk:", f"{goal.name} is reached in {length:.1f} m" if walked.reached else walked.message)
print("Check:", "; ".join(problem.message for problem in problems) or "no problems")
