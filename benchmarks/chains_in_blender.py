"""Repeats a chain with Blender's Edit Mode operators, using their careful options: Extrude Manifold and Clamp Overlap.

Blender gets only the operations that Setout accepted, on the faces that lie where Setout's face does.
"""

from typing import Any

import bpy  # isort: skip (bmesh exists only once bpy is loaded)
import bmesh
import numpy as np
from setout.model.geometry.arrays import encloses
from setout.model.solids import Face, build

from plain.solids.mesh_checker import polygons_of
from plain.solids.random_chains import Step


def replay(steps: list[Step]) -> tuple[list[Any], list[list[int]]]:
    """The positions and polygons that Blender ends with."""
    start = build(steps[0].before).solid.mesh
    obj = bpy.context.active_object
    obj.data.clear_geometry()
    obj.data.from_pydata(start.positions.tolist(), [], polygons_of(start))
    bpy.ops.object.mode_set(mode="EDIT")
    for step in steps:
        _operate(obj.data, step)
    bpy.ops.object.mode_set(mode="OBJECT")
    return [vertex.co[:] for vertex in obj.data.vertices], [list(face.vertices) for face in obj.data.polygons]


def _operate(data: Any, step: Step) -> None:
    feature = step.feature
    bpy.ops.mesh.select_mode(type="EDGE" if feature.kind == "BEVEL" else "FACE")
    bpy.ops.mesh.select_all(action="DESELECT")
    mesh = bmesh.from_edit_mesh(data)
    mesh.normal_update()
    if not mesh.faces:
        return
    faces = list(mesh.faces) if feature.face is None else _matching(mesh, build(step.before).solid.face(feature.face))
    if feature.kind == "BEVEL":
        for edge in {edge for face in faces for edge in face.edges if edge.calc_face_angle_signed(0) > 1e-3}:
            edge.select_set(True)
        bpy.ops.mesh.bevel(offset=feature.amount, segments=feature.segments, affect="EDGES", clamp_overlap=True)
        return
    for face in faces:
        face.select_set(True)
    if feature.kind == "INSET":
        bpy.ops.mesh.inset(thickness=feature.amount, use_even_offset=True)
    else:
        extrude = bpy.ops.mesh.extrude_region_move if feature.keep_seam else bpy.ops.mesh.extrude_manifold
        merge = {"use_dissolve_ortho_edges": not feature.keep_seam}
        move = {"value": faces[0].normal * feature.amount, "use_automerge_and_split": not feature.keep_seam}
        extrude(MESH_OT_extrude_region=merge, TRANSFORM_OT_translate=move)


def _matching(mesh: Any, face: Face) -> list[Any]:
    """Blender's faces that cover Setout's, or the most similar one where the two meshes have drifted apart."""
    faces = list(mesh.faces)
    centres = np.array([other.calc_center_median() for other in faces])
    turned = np.linalg.norm(np.array([other.normal for other in faces]) - face.normal, axis=1)
    flush = np.flatnonzero((turned < 1e-3) & (np.abs((centres - face.center) @ face.normal) < 1e-3))
    covering = [faces[i] for i in flush if sum(encloses(loop, face.axes @ centres[i]) for loop in face.flat_loops) == 1]
    return covering or [faces[np.argmin(np.linalg.norm(centres - face.center, axis=1) + 2 * turned)]]
