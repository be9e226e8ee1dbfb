"""A solid as its boundary: flat, named faces, how they hang together, and whether they are sound."""
