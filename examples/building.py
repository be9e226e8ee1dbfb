"""A house of three storeys at map coordinates, handed to a game engine and a USD pipeline.

blender --background --python building.py -- FOLDER
"""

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


def at(x, y, z=0):
    """The true position of a point measured from the building's corner."""
    return (CORNER[0] + x, CORNER[1] + y, CORNER[2] + z)


def paint(name, colour):
    material = bpy.data.materials.new(name)
    material.use_nodes, material.diffuse_color = True, (*colour, 1)
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*colour, 1)
    return material


# A flat of 10.4 x 7.8 m outside: a hall, and two rooms at each side of it.
flat = api.add_storey(height=2.6, at=CORNER, name="Ground Floor")
api.set_base_material(flat, api.grid_material())
api.draw_walls(flat, [at(0, 0), at(10.4, 0), at(10.4, 7.8), at(0, 7.8)], 0.3, closed=True, align="LEFT")
for x1, y1, x2, y2 in ((3.6, 0.3, 3.6, 7.5), (6.85, 0.3, 6.85, 7.5), (0.3, 2.6, 3.6, 2.6), (6.85, 2.6, 10.1, 2.6)):
    api.draw_walls(flat, [at(x1, y1), at(x2, y2)], 0.1)
for x, y in ((5.4, 0.15), (3.6, 1.5), (3.6, 3.3), (6.85, 1.5), (6.85, 3.3)):
    api.add_door(flat, at(x, y))
for x, y in ((2, 0.15), (8.5, 0.15), (10.25, 5.2), (5.4, 7.65), (0.15, 5.2)):
    api.add_window(flat, at(x, y), width=1.6)
api.move_wall(flat, at(3.6, 5), (0.4, 0))  # its doors, the walls that end on it and three rooms follow
api.edit_room(flat, at(8, 5), name="Bedroom")
print("Rooms:", ", ".join(f"{room.name} {room.area:.2f} m2" for room in api.rooms(flat)))

# Each new storey is a copy of the one below. It gets a well for the stairs, and takes the roof along.
api.draw_walls(flat, [at(5.425, 4), at(5.425, 6.2)], 0.15)  # between the two flights
api.roof(flat, pitch=30, overhang=0.5)
top = flat
for name in ("First Floor", "Second Floor"):
    api.draw_stairs(top, [at(4.7, 4), at(4.7, 6.85), at(6.15, 6.85), at(6.15, 4)], width=1.3, railing=True)
    top = api.add_storey(on=top, name=name)
tiles = paint("Tiles", (0.9, 0.25, 0.03))
for face in api.faces(top):
    if face.name.startswith("roof") and face.normal[2] > 0:
        api.set_face_material(top, face, tiles)

path = api.add_block(size=(2, 4, 0.15), at=at(5.4, -2, -0.075), name="Path")
start, goal = api.add_marker("START", at(5.4, -3)), api.add_marker("GOAL", at(8.5, 5, 5.8), name="Top Bedroom")
for part in (flat, path, start, goal):  # the upper storeys hang from the ground floor
    api.rotate(part, "Z", 17.5, pivot=CORNER)

(walked,) = api.walk(start, [goal])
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
ground = api.add_block(size=(400, 400, 1), at=at(0, 0, -0.65), name="Ground")
api.set_base_material(ground, paint("Ground", (0.07, 0.09, 0.11)))
scene.world = bpy.data.worlds.new("Sky")
scene.world.use_nodes = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.38, 0.52, 1)
bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0, -0.65))
bpy.context.object.data.energy, bpy.context.object.data.color = 2.8, (1, 0.92, 0.8)
bpy.ops.object.camera_add(location=(27, -16.5, 15), rotation=(1.26, 0, 0.82))
scene.camera = bpy.context.object
scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 8, 3
scene.cycles.use_denoising = bool(scene.cycles.denoiser)  # not every build has one
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 960, 640
scene.render.filepath = "//building.png"
bpy.ops.wm.save_as_mainfile(filepath=str(output / "building.blend"))
bpy.ops.render.render(write_still=True)

# Last, where the render's log does not bury them.
print("Walk:", f"{goal.name} is reached in {walked.length:.1f} m" if walked.reached else walked.message)
print("Check:", "; ".join(problem.message for problem in problems) or "no problems")
