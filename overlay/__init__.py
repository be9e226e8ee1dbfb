"""A session's marks as one packet of triangles per view. Only `draw` needs Blender."""
