import bpy
from pytest import approx
from setout import api

from blender.scenes import load, mesh_state, named, run_in_new_blender, save

WITHOUT_KERNEL = """
import setout
setout.register()
bpy.ops.wm.open_mainfile(filepath=__file__ + ".blend")
wall = bpy.data.objects["Wall"]
bpy.ops.setout.add_block()
bpy.ops.setout.move(delta=(1, 0, 0))
bpy.ops.setout.rotate(angle=1)
api.resize(bpy.context.object, (1, 2, 3))
api.move(wall, (0, 0, 5))
api.rotate(wall, "Z", 90)
for call in (
    lambda: api.resize(wall, (6, 0.3, 3)),
    lambda: api.rebuild(wall),
    lambda: api.extrude(wall, "+Z", 1),
    lambda: api.preview(wall, "INSET", "+Z"),
    lambda: api.set_face_material(wall, "+Z", None),
):
    try:
        call()
    except api.SetoutError as error:
        print("refused", error.reason)
bpy.ops.wm.save_as_mainfile(filepath=__file__ + ".blend")
"""


def test_without_the_kernel_frames_and_boxes_work_and_features_are_kept(tmp_path):
    wall = api.add_block((4, 0.3, 3), name="Wall")
    api.cut_opening(wall, "-Y", (1, 1), (1, 1))
    before, path = mesh_state(wall.data), save(tmp_path / "script.py.blend")
    output = run_in_new_blender(tmp_path, WITHOUT_KERNEL, before_import="sys.modules['manifold3d'] = None")
    assert output.count("manifold3d library is not installed") == 1 and "Install Setout's zip" in output
    assert output.count("refused no_kernel") == 5
    load(path)
    assert mesh_state(named("Wall").data) == before and api.position(named("Wall")) == (0, 0, 5)
    assert api.position(bpy.context.object) == (1, 0, 0) and api.volume(bpy.context.object) == approx(6)
