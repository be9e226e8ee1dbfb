"""Prints what usd-core finds in a file, as JSON. It runs apart from Blender, which has a USD of its own."""

import json
import sys
from itertools import chain

from pxr import Usd, UsdGeom, UsdPhysics, UsdShade


def describe(prim):
    matrix = UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(Usd.TimeCode.Default())
    item = {
        "name": prim.GetName(),
        "label": prim.GetMetadata("displayName"),
        "parent": None if prim.GetParent().GetParent().IsPseudoRoot() else prim.GetParent().GetName(),
        "matrix": [list(row) for row in matrix.GetTranspose()],
        "properties": {
            each.GetName().partition(":")[2]: list(each.Get()) if each.GetTypeName().isArray else each.Get()
            for each in prim.GetAuthoredPropertiesInNamespace("userProperties")
        },
    }
    held = (
        each.GetFilteredChildren(Usd.TraverseInstanceProxies()) if each.IsInstance() else [each]
        for each in prim.GetChildren()
    )
    for child in chain(*held):
        if child.IsA(UsdGeom.Mesh):
            mesh = UsdGeom.Mesh(child)
            corners = iter(mesh.GetFaceVertexIndicesAttr().Get())
            parts = child.GetFilteredChildren(Usd.TraverseInstanceProxies()) or [child]
            bound = [UsdShade.MaterialBindingAPI(part).ComputeBoundMaterial()[0] for part in parts]
            item["points"] = [list(point) for point in mesh.GetPointsAttr().Get()]
            item["polygons"] = [[next(corners) for _ in range(n)] for n in mesh.GetFaceVertexCountsAttr().Get()]
            item["materials"] = [material.GetPrim().GetName() for material in bound if material]
            normals = [list(normal) for normal in mesh.GetNormalsAttr().Get() or ()]
            if mesh.GetNormalsInterpolation() == "uniform":
                normals = [normal for normal, polygon in zip(normals, item["polygons"], strict=True) for _ in polygon]
            item["normals"] = normals
            if uvs := UsdGeom.PrimvarsAPI(child).GetPrimvar("st"):
                item["uvs"] = [list(uv) for uv in uvs.ComputeFlattened()]
            if child.HasAPI(UsdPhysics.CollisionAPI) and child.HasAPI(UsdPhysics.MeshCollisionAPI):
                approximation = UsdPhysics.MeshCollisionAPI(child).GetApproximationAttr().Get()
                item["collides_as"] = f"{mesh.ComputePurpose()} {approximation}"
        if not child.IsA(UsdGeom.Xform):
            item["kind"] = "mesh" if "points" in item else "camera" if child.IsA(UsdGeom.Camera) else "light"
    return item


if __name__ == "__main__":
    stage = Usd.Stage.Open(sys.argv[1])
    prims = [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Xform) and prim != stage.GetDefaultPrim()]
    prims = [prim for prim in prims if not prim.IsInstance()]
    data = stage.GetRootLayer().customLayerData
    metadata = {
        "authored": UsdGeom.StageHasAuthoredMetersPerUnit(stage) and stage.HasAuthoredMetadata("upAxis"),
        "meters_per_unit": UsdGeom.GetStageMetersPerUnit(stage),
        "up": UsdGeom.GetStageUpAxis(stage),
        "origin": list(data["origin"]),
        "crs": data["crs"],
    }
    print(json.dumps({"items": [describe(prim) for prim in prims], "metadata": metadata}))
