"""A second reader of Valve 220, with none of Setout's code, that takes only what every other reader takes.

func_godot goes line by line and splits at single spaces. TrenchBroom wants keys before brushes, each key once, and a
name and a positive id of its own for each layer and group. Compilers know no escapes.
"""

import re
from itertools import combinations
from typing import NamedTuple

import numpy as np

N = r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"
POINT, AXIS = rf"\( {N} {N} {N} \)", rf"\[ {N} {N} {N} {N} \]"
FACE = re.compile(rf'{POINT} {POINT} {POINT} ("[^"()]+"|[^"()\s]+) {AXIS} {AXIS} {N} {N} {N}')
PAIR = re.compile(r'"([^"]+)(?<!\\)" "([^"]*)(?<!\\)"')


class Face(NamedTuple):
    normal: np.ndarray
    offset: float
    texture: str
    # Rows that give a point's place in the texture.
    mapping: np.ndarray

    def uv(self, point):
        return self.mapping @ (*point, 1)


class Entity(NamedTuple):
    keys: dict
    brushes: list


def read(text):
    entities, depth = [], 0
    # A value may go on in the next line, if that cannot be taken for anything else.
    for line in re.findall(r'"[^"\n]*" "[^"\n]*(?:\n(?![ \t]*[{}(/;])[^"\n]*)+"|.+', text):
        if line == "{":
            depth += 1
            entities.append(Entity({}, [])) if depth == 1 else entities[-1].brushes.append([])
        elif line == "}":
            depth -= 1
        elif depth == 1 and (pair := PAIR.fullmatch(line)):
            assert pair[1] not in entities[-1].keys and not entities[-1].brushes
            entities[-1].keys[pair[1]] = pair[2]
        elif depth == 2:
            entities[-1].brushes[-1].append(_face(FACE.fullmatch(line).groups()))
        else:
            assert line.startswith("// "), line
    assert not set(text) & set("\r\0\u2028")
    assert depth == 0 and (entities[0].keys["classname"], entities[0].keys["mapversion"]) == ("worldspawn", "220")
    groups = [entity.keys for entity in entities if "_tb_type" in entity.keys]
    kinds = {int(keys["_tb_id"]): keys["_tb_type"] for keys in groups if keys["_tb_name"].strip()}
    assert len(kinds) == len(groups) and min(kinds, default=1) > 0
    for keys in (entity.keys for entity in entities):
        assert keys["classname"] and all(
            kinds[int(keys[kind])] == kind for kind in {"_tb_layer", "_tb_group"} & {*keys}
        )
    return entities


def _face(parts):
    a, b, c = np.array(parts[:9], float).reshape(3, 3)
    normal = np.cross(a - b, c - b)
    normal /= np.linalg.norm(normal)
    mapping, scales = np.array(parts[10:18], float).reshape(2, 4), np.array(parts[19:], float)
    assert abs(np.cross(*mapping[:, :3]) @ normal) > 1e-3
    mapping[:, :3] /= scales[:, None]
    return Face(normal, normal @ a, parts[9].strip('"'), mapping)


def corners(brush):
    normals, offsets = np.array([face.normal for face in brush]), np.array([face.offset for face in brush])
    triples = [list(each) for each in combinations(range(len(brush)), 3)]
    points = [
        np.linalg.solve(normals[each], offsets[each]) for each in triples if abs(np.linalg.det(normals[each])) > 1e-9
    ]
    return sorted({tuple(point.round(5) + 0.0) for point in points if (normals @ point <= offsets + 1e-6).all()})


def volume(brush):
    """In cubic metres, at 32 units to one. Each face must bound the brush."""
    points, total = np.array(corners(brush)), 0.0
    for face in brush:
        own = points[np.abs(points @ face.normal - face.offset) < 1e-4]
        own -= own.mean(axis=0)
        assert len(own) >= 3
        own = own[np.argsort(np.arctan2(np.cross(own[0], own) @ face.normal, own @ own[0]))]
        total += np.cross(own, np.roll(own, -1, axis=0)).sum(axis=0) @ face.normal * face.offset / 6
    return total / 32**3


def summary(text):
    """All that a map means, in no order."""

    def faces(brush):
        return sorted(
            ((*f.normal.round(9) + 0.0, round(f.offset, 6)), f.texture, f.mapping.round(9).tolist()) for f in brush
        )

    return sorted((sorted(entity.keys.items()), sorted(map(faces, entity.brushes))) for entity in read(text))
