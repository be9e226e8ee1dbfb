"""Reading levels from files."""

__all__: list[str] = []
