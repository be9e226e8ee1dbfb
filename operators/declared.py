"""Operator properties, made from the parameters that a shape or a feature declares."""

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ..host import inspection
from ..model.solids.parameters import Angle, Choice, Count, Declared, FaceName, FaceNames, Flag, Length, Parameter

# What a float32 in radians keeps.
_DEGREE_DECIMALS = 4


def operator_for(kind: type[Declared], base: type, idname: str, label: str, *, remembers: bool) -> type:
    """With `remembers`, each call starts from the last one's values. Sizes and offsets always do."""
    properties: dict[str, Any] = {}
    for parameter in kind.editable():
        properties |= _properties(parameter, remembers)
    members = {"bl_idname": f"setout.{idname}", "bl_label": label, "__doc__": kind.about, "declared": kind}
    return type(f"SETOUT_OT_{idname}", (base, bpy.types.Operator), members | {"__annotations__": properties})


def values_of(operator: Any) -> dict[str, Any]:
    """The operator's values as the model takes them. The face is left to the caller."""
    values = {}
    for parameter in operator.declared.editable():
        if isinstance(parameter, FaceName) or not hasattr(operator, parameter.name):
            continue
        value = getattr(operator, parameter.name)
        if isinstance(parameter, Length):
            value = tuple(map(inspection.as_typed, value)) if parameter.parts else inspection.as_typed(value)
            if flag := parameter.unset.lower():
                if operator.properties.is_property_set(parameter.name) and not operator.properties.is_property_set(
                    flag
                ):
                    setattr(operator, flag, False)
                value = None if getattr(operator, flag) else value
        elif isinstance(parameter, Angle):
            value = round(math.degrees(value), _DEGREE_DECIMALS)
        elif isinstance(parameter, FaceNames):
            value = value.splitlines()
        values[parameter.name] = value
    return values


def properties_of(value: Declared) -> dict[str, Any]:
    """What its operator must be given to make this value again."""
    given: dict[str, Any] = {}
    for parameter in value.editable():
        own = getattr(value, parameter.name)
        if isinstance(parameter, Length) and parameter.unset:
            given[parameter.unset.lower()] = own is None
        elif isinstance(parameter, Angle):
            own = math.radians(own)
        elif isinstance(parameter, FaceNames):
            own = "\n".join(own)
        if own is not None or isinstance(parameter, FaceName):
            given[parameter.name] = "" if own is None else own
    return given


def draw(operator: Any, *more: str) -> None:
    operator.layout.use_property_split = True
    unset = {each.name: each.unset.lower() for each in operator.declared.editable() if isinstance(each, Length)}
    for name in (*type(operator).__annotations__, *more):
        if operator.properties.bl_rna.properties[name].is_hidden:
            continue
        column = operator.layout.column()
        column.enabled = not (unset.get(name) and getattr(operator, unset[name]))
        column.prop(operator, name)


def _properties(parameter: Parameter, remembers: bool) -> dict[str, Any]:
    name, start = parameter.name, parameter.started()
    shared: dict[str, Any] = {"name": parameter.label, "description": parameter.about}
    fresh = shared | {"options": set() if remembers else {"SKIP_SAVE"}}
    match parameter:
        case Length(parts=()):
            length = {name: FloatProperty(**fresh, subtype="DISTANCE", default=start, precision=4, **_soft(parameter))}
            if not parameter.unset:
                return length
            flag = BoolProperty(name=parameter.unset, default=parameter.default is None, options=fresh["options"])
            return {parameter.unset.lower(): flag} | length
        case Length(parts=parts):
            shared |= {"size": len(parts), "subtype": "XYZ_LENGTH", "precision": 4, **_soft(parameter)}
            return {name: FloatVectorProperty(**shared, default=start)}
        case Angle(least=least, most=most):
            limits = {"soft_min": math.radians(least), "soft_max": math.radians(most)}
            return {name: FloatProperty(**fresh, **limits, subtype="ANGLE", default=math.radians(start))}
        case FaceNames():
            return {name: StringProperty(**shared, options={"HIDDEN", "SKIP_SAVE"})}
        case Count(least=least, most=most):
            return {name: IntProperty(**fresh, default=start, min=least, soft_max=min(most, 128))}
        case Flag():
            return {name: BoolProperty(**fresh, default=start)}
        case Choice(options=options):
            return {name: EnumProperty(**fresh, items=[(each, each.title(), "") for each in options], default=start)}
        case FaceName():
            return {name: StringProperty(**fresh)}
    return {}


def _soft(length: Length) -> dict[str, float]:
    return {"soft_min": 10 * length.least} if length.least >= 0 else {}
