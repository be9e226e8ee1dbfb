"""Measures convex pieces against the solid that they stand for. It shares no code with what makes them."""

import numpy as np

from plain.solids.mesh_checker import polygons_of, winding_number


def thickness(vertices, triangles):
    """The least width of a convex piece, which lies square to two of its edges."""
    edges = np.unique(np.sort(triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2)), axis=0)
    along = vertices[edges[:, 1]] - vertices[edges[:, 0]]
    i, j = np.triu_indices(len(along), 1)
    across = np.cross(along[i], along[j])
    sizes = np.linalg.norm(across, axis=1)
    return float((np.ptp(vertices @ across[sizes > 1e-12].T, axis=0) / sizes[sizes > 1e-12]).min())


def distances(points, corners):
    """From each point to the nearest of some triangles."""
    sides = np.roll(corners, -1, axis=1) - corners
    normals = np.cross(sides[:, 0], sides[:, 1])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    offsets = points[:, None, None] - corners
    shares = ((offsets * sides).sum(-1) / (sides * sides).sum(-1)).clip(0, 1)
    to_sides = np.linalg.norm(offsets - shares[..., None] * sides, axis=-1).min(axis=-1)
    over = ((offsets * np.cross(normals[:, None], sides)).sum(-1) > 0).all(axis=-1)
    return np.where(over, np.abs((offsets[:, :, 0] * normals).sum(-1)), to_sides).min(axis=1)


def proudest(solid, pieces):
    """How far the pieces stand out of the solid, sampled along their edges."""
    surface, polygons, found = solid.vertices[solid.triangles], polygons_of(solid.mesh), 0.0
    for vertices, triangles in pieces:
        a, b = vertices[triangles.ravel()], vertices[triangles[:, (1, 2, 0)].ravel()]
        samples = np.concatenate((vertices, a + 0.4 * (b - a)))
        outside = samples[np.equal(winding_number(solid.vertices, polygons, samples), 0)]
        found = max(found, distances(outside, surface).max(initial=0))
    return found


def is_covered(solid, pieces):
    """Whether some piece holds each vertex of the solid, and the middle of each of its triangles."""
    points = np.concatenate((solid.vertices, solid.vertices[solid.triangles].mean(axis=1)))
    held = np.zeros(len(points), bool)
    for vertices, triangles in pieces:
        a, b, c = vertices[triangles.T]
        normals = np.cross(b - a, c - a)
        held |= (points @ normals.T - (a * normals).sum(1) <= 1e-4 * np.linalg.norm(normals, axis=1) + 1e-12).all(1)
    return bool(held.all())
