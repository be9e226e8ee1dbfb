"""Gives parts that meet along an edge or at a point vertices of their own, so that the surface is a manifold."""

import math

import numpy as np

from ...geometry.arrays import components, crosses, units
from ...vectors import Array
from .assemble import Edges, successors_of
from .topology import Defect


def unpinched(edges: Edges, normals: Array) -> Edges:
    """From outlines in which every place has one vertex. Each ring of faces around it gets a copy."""
    if not len(edges.starts):
        return edges
    edges = _with_chords(edges, normals)
    successors, twins = successors_of(edges, normals), _twins(edges, normals)
    while True:
        rings = components(len(twins), np.arange(len(twins)), successors[twins])
        keys = (rings << 32) | rings[successors]
        order = np.argsort(keys, kind="stable")
        doubled = np.flatnonzero(np.diff(keys[order]) == 0)
        if not len(doubled):
            return Edges(edges.vertices[edges.starts], rings, rings[successors], edges.labels)
        # Parts joined at both ends of the edge would still share it. Parting the spaces instead divides both ends.
        pair = order[doubled[0] : doubled[0] + 2]
        twins[pair] = twins[pair[::-1]]
        twins[twins[pair]] = pair


def _with_chords(edges: Edges, normals: Array) -> Edges:
    """An edge that lies across a face, from one of its corners to another, becomes an edge of that face too."""
    vertices, starts, ends, labels = edges
    busy = np.bincount(starts) > 4
    chords: list[tuple[int, int, int]] = []
    for a, b in sorted({(starts[at], ends[at]) for at in np.flatnonzero(busy[starts] & busy[ends] & (starts < ends))}):
        beside = labels[((starts == a) & (ends == b)) | ((starts == b) & (ends == a))]
        for label in sorted(set(labels[starts == a]) & set(labels[starts == b]) - set(beside)):
            onward, back = ends[(starts == a) & (labels == label)], starts[(ends == a) & (labels == label)]
            spokes, chord = vertices[np.concatenate((onward, back))] - vertices[a], vertices[b] - vertices[a]
            # The face lies to the left of an edge that leaves the corner.
            if (np.arctan2(crosses(spokes, chord) @ normals[label], spokes @ chord) % math.tau).argmin() < len(onward):
                chords += [(a, b, label), (b, a, label)]
    return Edges(vertices, *np.hstack((edges[1:], np.array(chords, np.intp).reshape(-1, 3).T)))


def _twins(edges: Edges, normals: Array) -> Array:
    """Where more than two faces meet at an edge, those with material between them belong together."""
    vertices, starts, ends, labels = edges
    keys, forward = (np.minimum(starts, ends) << 32) | np.maximum(starts, ends), starts < ends
    ahead, back = (side[np.argsort(keys[side])] for side in (np.flatnonzero(forward), np.flatnonzero(~forward)))
    if not np.array_equal(keys[ahead], keys[back]):
        raise Defect("the surface is not closed")
    twins = np.empty_like(starts)
    twins[ahead], twins[back] = back, ahead
    for key in np.unique(keys[ahead[1:]][np.diff(keys[ahead]) == 0]).tolist():
        around = np.flatnonzero(keys == key)
        along = units(vertices[ends[around]] - vertices[starts[around]])
        away = crosses(normals[labels[around]], along)
        axis = along[forward[around].argmax()]
        around = around[np.argsort(np.arctan2(crosses(away[0], away) @ axis, away @ away[0]))]
        behind = np.roll(around, 1)
        if (forward[around] == forward[behind]).any():
            raise Defect("the surface crosses itself")
        around, behind = around[forward[around]], behind[forward[around]]
        twins[around], twins[behind] = behind, around
    return twins
