"""The float64 authoring model: immutable values and pure functions. Never imports bpy."""
