"""Surfaces as glTF meshes, added to a document and its buffer."""

from typing import Any

import numpy as np

from ....model.vectors import Array
from ....scene.snapshot.nodes import Y_UP
from ....scene.snapshot.surfaces import Surface, unit_normals
from ..staging import Part, swatches_of

_TO_Y_UP = Y_UP.T.astype(np.float32)
_FLIP_V, _V_OFFSET = np.array((1, -1), np.float32), np.array((0, 1), np.float32)
_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_VERTEX_DATA, _INDICES = 34962, 34963


class Meshes:
    def __init__(self, document: dict[str, Any], content: bytes, parts: dict[Part, dict[str, Any]]) -> None:
        """Only the meshes that are asked for are kept, so the triangles that carried the materials go."""
        self.content = bytearray(content + bytes(-len(content) % 4))
        self._staged = {part: document["meshes"][node["mesh"]] for part, node in parts.items() if "mesh" in node}
        self._staged_accessors = document.get("accessors", [])
        self._meshes: list[dict[str, Any]] = []
        self._accessors: list[dict[str, Any]] = []
        self._views: list[dict[str, Any]] = document.setdefault("bufferViews", [])
        document.update(meshes=self._meshes, accessors=self._accessors)
        self._indices: dict[Surface, int] = {}
        self._shared: dict[tuple[str, bytes], int] = {}

    def index_of(self, surface: Surface, name: str) -> int | None:
        """A mesh goes by the name of the first node that uses it. None if Blender's exporter found nothing in it."""
        if surface not in self._indices:
            if surface.copy and surface not in self._staged:
                return None
            self._indices[surface] = len(self._meshes)
            primitives = self._taken_over(surface) if surface.copy else self._primitives(surface)
            self._meshes.append({"name": name, "primitives": primitives})
        return self._indices[surface]

    def _taken_over(self, surface: Surface) -> list[dict[str, Any]]:
        def kept(index: int) -> int:
            self._accessors.append(self._staged_accessors[index])
            return len(self._accessors) - 1

        return [
            {
                **{key: value for key, value in primitive.items() if key != "targets"},
                "attributes": {key: kept(index) for key, index in primitive["attributes"].items()},
                "indices": kept(primitive["indices"]),
            }
            for primitive in self._staged[surface]["primitives"]
        ]

    def _primitives(self, surface: Surface) -> list[dict[str, Any]]:
        if surface.normals is None:
            return [self._primitive({"POSITION": surface.points @ _TO_Y_UP}, surface.corners[surface.triangles])]
        normals = unit_normals(surface.normals) if surface.smooth else surface.normals
        arrays = {"POSITION": (surface.points @ _TO_Y_UP)[surface.corners], "NORMAL": normals @ _TO_Y_UP}
        if surface.uvs is not None:
            arrays["TEXCOORD_0"] = surface.uvs * _FLIP_V + _V_OFFSET
        elif any(surface.materials):
            # A material with a texture is invalid without them.
            arrays["TEXCOORD_0"] = np.zeros((len(surface.corners), 2))
        if surface.paint is None:
            primitives = [self._primitive(arrays, surface.triangles)]
        else:
            paint = surface.paint[surface.corner_polygons[surface.triangles[:, 0]]]
            primitives = []
            for index in range(len(surface.materials)):
                used, triangles = np.unique(surface.triangles[paint == index], return_inverse=True)
                primitives.append(self._primitive({key: array[used] for key, array in arrays.items()}, triangles))
        for primitive, swatch in zip(primitives, swatches_of(surface), strict=True):
            if swatch[0] and "material" in (carrier := self._staged[swatch]["primitives"][0]):
                primitive["material"] = carrier["material"]
        return primitives

    def _primitive(self, arrays: dict[str, Array], triangles: Array) -> dict[str, Any]:
        points = arrays.pop("POSITION").astype("<f4", copy=False)
        attributes = {"POSITION": self._added(points, "VEC3")}
        self._accessors[-1].update(min=points.min(axis=0).tolist(), max=points.max(axis=0).tolist())
        for key, array in arrays.items():
            attributes[key] = self._added_once(array.astype("<f4", copy=False), f"VEC{array.shape[1]}")
        # The largest value of an index's type is reserved.
        indices = triangles.ravel().astype("<u2" if len(points) < 2**16 else "<u4")
        return {"attributes": attributes, "indices": self._added_once(indices, "SCALAR")}

    def _added_once(self, array: Array, kind: str) -> int:
        """Boxes have the same normals and triangles."""
        key = (kind + array.dtype.char, array.tobytes())
        if key not in self._shared:
            self._shared[key] = self._added(array, kind)
        return self._shared[key]

    def _added(self, array: Array, kind: str) -> int:
        target = _INDICES if kind == "SCALAR" else _VERTEX_DATA
        self._views.append({"buffer": 0, "byteOffset": len(self.content), "byteLength": array.nbytes, "target": target})
        self.content += array.tobytes() + bytes(-array.nbytes % 4)
        component = _COMPONENTS[array.dtype.str]
        self._accessors.append(
            {"bufferView": len(self._views) - 1, "componentType": component, "count": len(array), "type": kind}
        )
        return len(self._accessors) - 1
