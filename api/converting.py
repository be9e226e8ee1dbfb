"""Between blocks and plain meshes."""

__all__: list[str] = []
