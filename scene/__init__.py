"""The model in Blender's data: stored as custom properties, mirrored into float32 objects, reconciled on read."""
