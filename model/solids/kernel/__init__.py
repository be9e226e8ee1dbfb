"""Everything that knows manifold3d."""
