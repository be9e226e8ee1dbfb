"""Judges a polygon mesh. It shares no code with Setout or manifold3d, and never triangulates.

Parts may touch along an edge or at a point. They may not cross, or lie on each other.
"""

from collections import Counter, defaultdict

import numpy as np

TOUCH = 1e-6
FLAT = 1e-4


def polygons_of(mesh):
    return [part.tolist() for part in np.split(mesh.corner_verts, mesh.loop_starts[1:])]


def defects(positions, polygons):
    """The kinds of defect found; empty for a sound mesh."""
    points = np.asarray(positions, dtype=np.float64)
    if not polygons or not np.isfinite(points).all():
        return {"empty"}
    found = set()
    edges = Counter((polygon[i - 1], polygon[i]) for polygon in polygons for i in range(len(polygon)))
    if any(count != 1 or edges[b, a] != 1 for (a, b), count in edges.items()):
        found.add("not closed")
    elif not _one_fan_at_each_vertex(polygons, len(points)):
        found.add("loose or pinched vertex")
    if any(len(set(polygon)) != len(polygon) or len(polygon) < 3 for polygon in polygons):
        found.add("repeated corner")

    pairs = np.array([edge for edge in edges if edge[0] < edge[1] or edge[::-1] not in edges])
    starts, ends = points[pairs[:, 0]], points[pairs[:, 1]]
    if np.linalg.norm(ends - starts, axis=1).min() < TOUCH:
        found.add("zero-length edge")
    low, high = np.minimum(starts, ends) - TOUCH, np.maximum(starts, ends) + TOUCH
    vectors = area_vectors(points, polygons)
    for polygon, vector in zip(polygons, vectors, strict=True):
        ring, area = points[polygon], np.linalg.norm(vector)
        if area < TOUCH * np.ptp(ring, axis=0).max() / 4 or area == 0:
            found.add("zero-area face")
        elif (vector := _normal_if_flat(ring - ring.mean(axis=0), vector / area)) is None:
            found.add("bent face")
        elif "self-intersection" not in found:
            near = pairs[((low <= ring.max(axis=0)) & (high >= ring.min(axis=0))).all(axis=1)]
            axes = _axes(vector)
            if _is_met(points, polygon, axes, near) and not _is_only_touched(points, polygons, polygon, axes, near):
                found.add("self-intersection")
    if not found:
        found |= _shell_defects(points, polygons, vectors)
    return found


def _normal_if_flat(ring, normal):
    """Rounding tilts the area vector of a frame that is only a hair wide, so the best plane has the last word."""
    if np.abs(ring @ normal).max() <= FLAT:
        return normal
    best = np.linalg.svd(ring)[2][-1]
    return best * np.sign(best @ normal) if np.abs(ring @ best).max() < TOUCH else None


def area_vectors(points, polygons):
    fans = np.array([(k, p[0], p[i - 1], p[i]) for k, p in enumerate(polygons) for i in range(2, len(p))])
    vectors = np.zeros((len(polygons), 3))
    a, b, c = points[fans[:, 1:].T]
    np.add.at(vectors, fans[:, 0], np.cross(b - a, c - a) / 2)
    return vectors


def volume(positions, polygons):
    points = np.asarray(positions, dtype=np.float64)
    return float((area_vectors(points, polygons) * points[[polygon[0] for polygon in polygons]]).sum()) / 3


def winding_number(points, polygons, probe):
    """Around one point, or each of many."""
    probe = probe + np.array((0.31, 0.23, 0.17)) * TOUCH  # Off the plane of any polygon, where angles have no sign.
    fans = np.array([(p[0], p[i - 1], p[i]) for p in polygons for i in range(2, len(p))])
    a, b, c = (points[corner] - probe[..., None, :] for corner in fans.T)
    la, lb, lc = (np.linalg.norm(side, axis=-1) for side in (a, b, c))
    below = la * lb * lc + (a * b).sum(-1) * lc + (b * c).sum(-1) * la + (c * a).sum(-1) * lb
    return np.rint(np.arctan2((a * np.cross(b, c)).sum(-1), below).sum(-1) / (2 * np.pi)).astype(int).tolist()


def _one_fan_at_each_vertex(polygons, count):
    fans = defaultdict(dict)
    for polygon in polygons:
        for i in range(len(polygon)):
            fans[polygon[i - 1]][polygon[i - 2]] = polygon[i]
    for fan in fans.values():
        at = next(iter(fan))
        while at in fan:
            at = fan.pop(at)
        if fan:
            return False
    return len(fans) == count


def _axes(vector):
    """Two directions in a polygon's plane, along none of its likely sides, and its normal."""
    normal = vector / np.linalg.norm(vector)
    across = np.cross(normal, (0.5377, 0.3188, 0.7806))
    across /= np.linalg.norm(across)
    return np.array((across, np.cross(normal, across), normal))


def _is_met(points, polygon, axes, edges):
    """Whether any edge meets the polygon, other than at the polygon's own vertices."""
    place = {vertex: i for i, vertex in enumerate(polygon)}
    ring = points[polygon]
    local = (points[edges] - ring.mean(axis=0)) @ axes.T
    outline = (ring - ring.mean(axis=0)) @ axes[:2].T
    probes, lying = [], []
    for (a, b), (p, q) in zip(edges.tolist(), local.tolist(), strict=True):
        p_on, q_on = a in place or abs(p[2]) < TOUCH, b in place or abs(q[2]) < TOUCH
        is_side = a in place and b in place and (place[a] - place[b]) % len(polygon) in (1, len(polygon) - 1)
        if p_on and a not in place:
            probes.append(p[:2])
        if q_on and b not in place:
            probes.append(q[:2])
        if p_on and q_on:
            lying.append((p[:2], q[:2]))
            if not is_side:
                probes.append(((p[0] + q[0]) / 2, (p[1] + q[1]) / 2))
        elif not p_on and not q_on and p[2] * q[2] < 0:
            t = p[2] / (p[2] - q[2])
            probes.append((p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])))
    corners = outline[:, 0] + 1j * outline[:, 1]
    onward = np.concatenate((corners[1:], corners[:1]))
    if probes:
        z = np.array(probes) @ (1, 1j)
        if _gaps(z, corners, onward).min() < TOUCH or _inside(z, corners).any():
            return True
    if len(lying) <= 3:
        return False
    p, q = (np.array(lying) @ (1, 1j)).T[:, :, None]
    return bool((_straddles(p, q, corners, onward) & _straddles(corners, onward, p, q)).any())


def _is_only_touched(points, polygons, polygon, axes, edges):
    """The rest of the mesh cuts the polygon into cells. Each must have nothing in front of it and solid behind it."""
    noise = max(2 * TOUCH, 4e-7 * np.abs(points).max())
    centre = points[polygon].mean(axis=0)
    local = (points - centre) @ axes.T
    flat, heights = local[:, :2] @ (1, 1j), np.where(np.abs(local[:, 2]) < noise, 0, local[:, 2])
    corners, onward = flat[polygon], np.roll(flat[polygon], -1)
    crossed = _straddles(corners[:, None], onward[:, None], corners, onward)
    a, b = edges[heights[edges].prod(axis=1) < 0].T
    pierced = flat[a] + (flat[b] - flat[a]) * heights[a] / (heights[a] - heights[b])
    slants = np.abs(flat[b] - flat[a]) / np.abs(heights[b] - heights[a])
    pierced = pierced[_gaps(pierced, corners, onward) > noise * (1 + slants)]
    if (crossed & crossed.T).any() or _inside(pierced, corners).any():
        return False

    low, high = points[polygon].min(axis=0) - noise, points[polygon].max(axis=0) + noise
    traces, (flat, heights) = [], (flat.tolist(), heights.tolist())
    for other in polygons:
        trace = [flat[b] for b in other if heights[b] == 0] + [
            flat[a] + (flat[b] - flat[a]) * heights[a] / (heights[a] - heights[b])
            for a, b in zip(other, other[1:] + other[:1], strict=True)
            if heights[a] * heights[b] < 0
        ]
        is_cut = len(trace) > 1 and any(heights[vertex] for vertex in other)
        if is_cut and (points[other].min(axis=0) <= high).all() and (points[other].max(axis=0) >= low).all():
            traces.append((min(trace, key=lambda z: z.real), max(trace, key=lambda z: z.real)))
    cells, room = _cell_centres(corners, traces)
    cells = cells[room > 200 * noise]
    probes = centre + np.column_stack((cells.real, cells.imag)) @ axes[:2]
    return all(
        set(winding_number(points, polygons, probes + side * noise * axes[2])) <= {wanted}
        for side, wanted in ((1, 0), (-1, 1))
    )


def _cell_centres(corners, cuts=()):
    """A point in each trapezoid that the cuts and the sides divide an outline into, and its distance from them."""
    p, q = np.array([*zip(corners, np.roll(corners, -1), strict=True), *cuts]).T
    i, j = np.nonzero((crossed := _straddles(p[:, None], q[:, None], p, q)) & crossed.T)
    first, second = (((tip[j] - p[i]) / (q[i] - p[i])).imag for tip in (p, q))
    stops = np.concatenate((p, q, p[j] + (q[j] - p[j]) * first / (first - second))).real
    stops = np.unique(stops.clip(corners.real.min(), corners.real.max()).round(5))
    centres = []
    for x in (stops[1:] + stops[:-1]) / 2:
        spans = (p.real < x) != (q.real < x)
        ys = np.sort((p[spans] + (q - p)[spans] * (x - p[spans].real) / (q - p)[spans].real).imag)
        centres += (x + 1j * (ys[1:] + ys[:-1]) / 2).tolist()
    centres = np.array(centres, complex)
    centres = centres[_inside(centres, corners)]
    return centres, _gaps(centres, p, q)


def _gaps(z, starts, ends):
    along = (z[:, None] - starts) / np.where(ends == starts, 1, ends - starts)
    return np.abs(starts + along.real.clip(0, 1) * (ends - starts) - z[:, None]).min(axis=1)


def _inside(z, corners):
    return np.abs(np.angle((np.roll(corners, -1) - z[:, None]) * (corners - z[:, None]).conj()).sum(axis=1)) > 1


def _straddles(a, b, c, d):
    turn = np.exp(-1j * np.angle(b - a))
    first, second = ((c - a) * turn).imag, ((d - a) * turn).imag
    return (first * second < 0) & (np.minimum(np.abs(first), np.abs(second)) > TOUCH)


def _shell_defects(points, polygons, vectors):
    touching = defaultdict(list)
    for index, polygon in enumerate(polygons):
        for vertex in polygon:
            touching[vertex].append(index)
    unseen = set(range(len(polygons)))
    while unseen:
        shell = [unseen.pop()]
        for index in shell:
            fresh = {other for vertex in polygons[index] for other in touching[vertex]} & unseen
            unseen -= fresh
            shell += fresh
        own = [polygons[index] for index in shell]
        size = volume(points - points[own[0][0]], own)
        if abs(size) < TOUCH * np.linalg.norm(vectors[shell], axis=1).sum() / 4:
            return {"empty shell"}
        others = [polygons[index] for index in set(range(len(polygons))) - set(shell)]
        largest = max(shell, key=lambda index: np.linalg.norm(vectors[index]))
        around = winding_number(points, others, _point_on(points[polygons[largest]], vectors[largest])) if others else 0
        if around != (size < 0):
            return {"inside out"}
    return set()


def _point_on(ring, vector):
    """Well inside a polygon, since another shell may touch its corners."""
    axes = _axes(vector)[:2]
    centres, room = _cell_centres((ring - ring[0]) @ axes.T @ (1, 1j))
    best = centres[room.argmax()]
    return ring[0] + np.array((best.real + 0.37 * room.max(), best.imag)) @ axes
