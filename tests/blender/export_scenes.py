"""Things to export."""

import bpy
from setout import api

ORIGIN = (334100.0, 6601200.0, 200.0)
SITE = (334123.456, 6601234.567, 212.3)


def room(at=(0, 0, 0), name="Room"):
    """6 x 4 x 3 around `at`, with a doorway whose centre is at (0, -1.9, -0.3) from there."""
    obj = api.add_block((6, 4, 3), at, name)
    api.hollow(obj, 0.2)
    api.cut_opening(obj, "-Y", size=(1, 2), offset=(2.5, 0.2))
    api.cut_opening(obj, "+X", size=(1.2, 1), offset=(1, 1))
    return obj


def add_object(name, data=None, location=(0, 0, 0), parent=None):
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.parent = location, parent
    bpy.context.scene.collection.objects.link(obj)
    return obj


def instance(*objects, name="Instancer", location=(0, 0, 0)):
    """Moves the objects to a collection that is in no scene, and instances that."""
    kit = bpy.data.collections.new("Kit")
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        kit.objects.link(obj)
    instancer = add_object(name, location=location)
    instancer.instance_type, instancer.instance_collection = "COLLECTION", kit
    return instancer


def adopt(child, parent):
    """As Ctrl+P does."""
    bpy.context.view_layer.update()
    child.parent = parent
    child.matrix_parent_inverse = parent.matrix_world.inverted()
    bpy.context.view_layer.update()


def textured_material(name="Brick"):
    image = bpy.data.images.new(f"{name} map", 4, 4)
    image.pixels[0] = 1.0
    image.pack()
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material
