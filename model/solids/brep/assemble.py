"""From loose labelled edges to a solid: merges flush faces, traces outlines and names the pieces."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import (
    SKEW,
    crosses,
    dots,
    encloses,
    face_axes,
    lengths,
    segment_distances,
    tolerance_for,
)
from ...geometry.tolerances import NEGLIGIBLE, PARALLEL
from ...vectors import Array
from .naming import Tag
from .solid import Solid
from .topology import Defect, Topology, cycles, next_in_loops, ranges, starts_of, twin_edges


class Edges(NamedTuple):
    """Directed edges, each with the label of the face on its left."""

    vertices: Array
    starts: Array
    ends: Array
    labels: Array


class Labels(NamedTuple):
    """What each label stands for. Those from `first_new` on were made by the feature at hand."""

    tags: Sequence[Tag]
    normals: Array
    first_new: int
    feature_id: int


class Assembly(NamedTuple):
    solid: Solid
    kept_vertices: Array  # The given index of each vertex.
    face_labels: Array  # The label that each face is named after.
    corner_labels: Array  # The given label of each corner's edge.
    merged_into: Array  # For each label, the one that absorbed it.

    def face_from(self, label: int) -> str | None:
        """The name of the largest face that a label ended up in."""
        faces = self.solid.topology.corner_faces[self.corner_labels == label]
        if not len(faces):
            faces = np.flatnonzero(self.face_labels == self.merged_into[label])
        if not len(faces):
            return None
        faces = np.unique(faces)
        largest = faces[self.solid.areas[faces].round(9).argmax()] if len(faces) > 1 else faces[0]
        return self.solid.topology.tags[int(largest)].name


def labels_after(solid: Solid, tags: Sequence[Tag], normals: Array, feature_id: int) -> Labels:
    old = solid.topology
    return Labels([*old.tags, *tags], np.concatenate((old.normals, normals)), len(old.tags), feature_id)


def assemble(edges: Edges, labels: Labels) -> Assembly:
    vertices, starts, ends, given = edges
    across = given[twin_edges(starts, ends)]
    outline = np.flatnonzero(given != across)
    merged_into = _merge_flush(given[outline], across[outline], labels)
    own, across = merged_into[given], merged_into[across]
    outline = outline[own[outline] != across[outline]]
    if not len(outline):
        raise Defect("the surface is empty")

    # This order depends on lineage and not on the kernel's numbering, so like solids get like arrays.
    places = (vertices @ SKEW)[starts[outline]]
    outline = outline[np.argsort(places)]
    outline = outline[np.argsort((own[outline] << 32) | across[outline], kind="stable")]
    outlines = Edges(vertices, starts[outline], ends[outline], own[outline])
    order, loop_starts = cycles(successors_of(outlines, labels.normals))
    order, loop_starts = _without_straight_corners(outlines, order, loop_starts)
    corners, loop_labels = outlines.starts[order], outlines.labels[order[loop_starts[:-1]]]

    outer_of = _outer_loops(vertices[corners], loop_starts, loop_labels, labels.normals)
    is_hole = outer_of != np.arange(len(outer_of))
    loop_order = np.argsort(2 * outer_of + is_hole, kind="stable")
    sizes = np.diff(loop_starts)[loop_order]
    regrouped = ranges(loop_starts[loop_order], sizes)
    corners, corner_labels = corners[regrouped], given[outline[order[regrouped]]]
    face_starts = np.append(np.flatnonzero(~is_hole[loop_order]), len(loop_order))
    face_labels = loop_labels[~is_hole]

    first_use = np.full(len(vertices), -1)
    first_use[corners[::-1]] = np.arange(len(corners))[::-1]
    kept = corners[first_use[corners] == np.arange(len(corners))]
    first_use[kept] = np.arange(len(kept))
    tags = [labels.tags[label] for label in face_labels.tolist()]
    topology = Topology(first_use[corners], starts_of(sizes), face_starts, labels.normals[face_labels], tags)
    assembly = Assembly(Solid(vertices[kept], topology), kept, face_labels, corner_labels, merged_into)
    _name_pieces(assembly, tags, labels)
    return assembly


def _merge_flush(left: Array, right: Array, labels: Labels) -> Array:
    """Joins neighbours that lie in one plane, unless a seam divides them. The oldest label stands for the rest."""
    merged_into = np.arange(len(labels.tags))
    candidates = (left < right) & (right >= labels.first_new)
    left, right = left[candidates], right[candidates]
    flush = lengths(labels.normals[left] - labels.normals[right]) < PARALLEL
    pairs = sorted(set(zip(left[flush].tolist(), right[flush].tolist(), strict=True)))
    parent: dict[int, int] = {}

    def root(label: int) -> int:
        while label in parent:
            label = parent[label]
        return label

    for pair in pairs:
        older, newer = sorted(map(root, pair))
        seams = labels.tags[older].seam, labels.tags[newer].seam
        if older != newer and seams[1] in (None, seams[0]):
            parent[newer] = older
    for label in parent:
        merged_into[label] = root(label)
    return merged_into


def successors_of(edges: Edges, normals: Array) -> Array:
    vertices, starts, ends, labels = edges
    leaving, arriving = (labels << 32) | starts, (labels << 32) | ends
    out, into = np.argsort(leaving, kind="stable"), np.argsort(arriving, kind="stable")
    keys = leaving[out]
    if not np.array_equal(keys, arriving[into]):
        raise Defect("a face's outline is not closed")
    successors = np.empty_like(out)
    successors[into] = out
    # Where an outline touches itself, turn so as to stay on the same piece of the face.
    for key in set(keys[1:][keys[1:] == keys[:-1]].tolist()):
        axes = face_axes(normals[[key >> 32]])[0]
        exits, centre = np.flatnonzero(leaving == key), vertices[key & 0xFFFFFFFF]
        x, y = axes @ (vertices[ends[exits]] - centre).T
        for edge in np.flatnonzero(arriving == key):
            back_x, back_y = axes @ (vertices[starts[edge]] - centre)
            # Going straight back is the last choice.
            successors[edge] = exits[((math.atan2(back_y, back_x) - np.arctan2(y, x) - NEGLIGIBLE) % math.tau).argmin()]
        if len(set(successors[arriving == key].tolist())) < len(exits):
            raise Defect("a face's outline crosses itself")
    return successors


def _without_straight_corners(edges: Edges, order: Array, loop_starts: Array) -> tuple[Array, Array]:
    """Drops the vertices that only divide a straight edge between two faces."""
    vertices, corners = edges.vertices, edges.starts[order]
    successors = next_in_loops(loop_starts)
    before = np.flatnonzero(np.bincount(corners)[corners[successors]] == 2)
    middle, after = corners[successors[before]], corners[successors[successors[before]]]
    bend = segment_distances(vertices[middle], vertices[corners[before]], vertices[after])
    needed = np.ones(len(vertices), bool)
    needed[middle[bend <= tolerance_for(vertices)]] = False
    keep = needed[corners]
    sizes = np.add.reduceat(keep.astype(np.intp), loop_starts[:-1])
    if sizes.min() < 3:
        raise Defect("a face has no area")
    return order[keep], starts_of(sizes)


def _outer_loops(points: Array, loop_starts: Array, loop_labels: Array, normals: Array) -> Array:
    """For each loop, the outer loop of its face."""
    local = points - np.repeat(points[loop_starts[:-1]], np.diff(loop_starts), axis=0)
    swept = np.add.reduceat(crosses(local, local[next_in_loops(loop_starts)]), loop_starts[:-1])
    areas = dots(swept, normals[loop_labels])
    outers, holes = np.flatnonzero(areas > 0), np.flatnonzero(areas <= 0)
    counts = np.bincount(loop_labels[outers], minlength=len(normals))[loop_labels[holes]]
    if not counts.all():
        raise Defect("a face is inside out")
    outer_of = np.arange(len(areas))
    outer_of[holes] = outers[np.searchsorted(loop_labels[outers], loop_labels[holes])]
    undecided = holes[counts > 1].tolist()
    if undecided:
        margin = 4 * tolerance_for(points)
        low = np.minimum.reduceat(points, loop_starts[:-1])[outers] - margin
        high = np.maximum.reduceat(points, loop_starts[:-1])[outers] + margin
    for hole in undecided:
        point = points[loop_starts[hole]]
        possible = (loop_labels[outers] == loop_labels[hole]) & ((low <= point) & (point <= high)).all(axis=1)
        axes = face_axes(normals[loop_labels[[hole]]])[0].T
        probe = points[loop_starts[hole] : loop_starts[hole] + 2].mean(axis=0) @ axes
        around = [
            outer
            for outer in outers[possible].tolist()
            if encloses(points[loop_starts[outer] : loop_starts[outer + 1]] @ axes, probe)
        ]
        if not around:
            raise Defect("a hole lies outside its face")
        outer_of[hole] = min(around, key=areas.__getitem__)
    return outer_of


def _name_pieces(assembly: Assembly, tags: list[Tag], labels: Labels) -> None:
    """Makes names unique. Of several pieces, the one furthest left, then lowest, keeps the plain name."""
    face_labels, topology = assembly.face_labels, assembly.solid.topology
    namesakes = defaultdict(list)
    touched = (face_labels >= labels.first_new) | (np.bincount(face_labels)[face_labels] > 1)
    for face in np.flatnonzero(touched).tolist():
        if tags[face].seam is None:
            tags[face] = tags[face]._replace(seam=0)
        namesakes[tags[face].name].append(face)

    def precedence(face: int) -> tuple[bool, float, float, float]:
        is_heir = face_labels[face] in assembly.corner_labels[topology.corners_of(face)]
        left, bottom = assembly.solid.spans[face, :2].round(6).tolist()
        return not is_heir, left, bottom, float(assembly.solid.offsets[face])

    for faces in namesakes.values():
        if len(faces) > 1:
            for rank, face in enumerate(sorted(faces, key=precedence)[1:], 1):
                tags[face] = tags[face].piece(labels.feature_id, rank, len(faces))
