import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import Bevel, Cylinder, Extrude, Hollow, Inset, Opening, Stairs, convex_pieces

from plain.solids.making import CUBE, ELL, ROOM, SLANTED, WALL, exactly, refused, solid_of
from plain.solids.mesh_checker import area_vectors, defects, polygons_of, volume, winding_number


def windows(columns, rows):
    return [Opening("-Y", (0.3, 0.3), (0.3 + 0.6 * i, 0.3 + 0.6 * j)) for i in range(columns) for j in range(rows)]


def test_the_arrays_are_ready_for_blender():
    mesh = solid_of(WALL, *windows(1, 1)).mesh
    assert [array.dtype for array in mesh] == [np.float32, np.int32, np.int32, np.int32, np.float32]
    assert all(array.flags.c_contiguous for array in mesh)
    assert mesh.uvs.shape == (len(mesh.corner_verts), 2)


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (2, 1), (5, 1), (3, 3)])
def test_a_face_with_holes_is_two_polygons(columns, rows):
    solid = solid_of(WALL, *windows(columns, rows))
    face = solid.face("-Y")
    assert len(face.loops) == 1 + columns * rows
    assert np.count_nonzero(solid.mesh.polygon_faces == face.index) == 2
    assert len(solid.vertices) == 8 + 8 * columns * rows


def test_polygons_face_the_way_their_faces_do():
    solid = solid_of(SLANTED, Inset("side1", 0.2), Extrude("inset1", -0.3), Bevel("+Z", 0.05, 2))
    totals = np.zeros((len(solid.faces), 3))
    np.add.at(totals, solid.mesh.polygon_faces, area_vectors(solid.vertices, polygons_of(solid.mesh)))
    assert totals == exactly(np.array([np.multiply(face.normal, face.area) for face in solid.faces]))
    assert volume(solid.vertices, solid.triangles.tolist()) == exactly(solid.volume)


def test_uvs_are_one_unit_a_metre():
    mesh = solid_of(SLANTED, Bevel(None, 0.1)).mesh
    for corners in np.split(np.arange(len(mesh.uvs)), mesh.loop_starts[1:]):
        uv, xyz = mesh.uvs[corners], mesh.positions[mesh.corner_verts[corners]]
        assert np.linalg.norm(uv - uv[0], axis=1) == pytest.approx(np.linalg.norm(xyz - xyz[0], axis=1), abs=1e-5)


def test_uvs_stay_put_when_the_face_changes():
    def uv_at_top_right(solid):
        mesh = solid.mesh
        faces = np.repeat(mesh.polygon_faces, np.diff([*mesh.loop_starts, len(mesh.uvs)]))
        at = (faces == solid.face("-Y").index) & (mesh.positions[mesh.corner_verts] == (1, -1, 1)).all(axis=1)
        return mesh.uvs[at][0].tolist()

    assert uv_at_top_right(solid_of(CUBE)) == uv_at_top_right(solid_of(CUBE, Extrude("-X", 3), *windows(1, 1)))


def test_the_inner_point_is_on_the_face():
    solid = solid_of(CUBE, Inset("+Z", 0.25))
    assert solid.face("inset1").inner_point == exactly((0, 0, 1))
    x, y, z = solid.face("+Z").inner_point
    assert 0.75 < max(abs(x), abs(y)) < 1 and z == exactly(1)


def test_an_unknown_face_is_refused_with_some_that_exist():
    assert solid_of(CUBE).find("top") is None
    with refused(Reason.NO_SUCH_FACE, r"'top'.*\+Z"):
        solid_of(CUBE).face("top")


@pytest.mark.parametrize(
    ("shape", "features", "most"),
    [
        (Cylinder((2, 2, 2)), [Bevel("+Z", 0.1)], 1),
        (ELL, [], 2),
        (SLANTED, [], 2),
        (Stairs((1, 3, 2), 6), [], 6),
        (WALL, windows(1, 1), 4),
        (ROOM, [Hollow(0.2), Opening("-Y", (1, 2), (1, 0.2))], 9),
        (SLANTED, [Hollow(0.1), Opening("side1", (1, 1), (1, 0.1))], 14),
    ],
)
def test_collision_pieces_are_few_convex_and_fill_the_solid_once(shape, features, most):
    solid = solid_of(shape, *features)
    pieces = [(vertices, triangles.tolist()) for vertices, triangles in convex_pieces(solid)]
    assert len(pieces) <= most
    assert sum(volume(*piece) for piece in pieces) == exactly(solid.volume)
    for vertices, triangles in pieces:
        assert defects(vertices, triangles) == set()
        normals = area_vectors(vertices, triangles)
        assert (vertices @ normals.T - (vertices[np.array(triangles)[:, 0]] * normals).sum(axis=1)).max() < 1e-9
    for probe in np.random.default_rng(0).uniform(*solid.bounds, (40, 3)):
        inside = winding_number(solid.vertices, polygons_of(solid.mesh), probe)
        assert sum(winding_number(*piece, probe) for piece in pieces) == inside
