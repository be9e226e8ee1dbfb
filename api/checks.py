"""Finding what is wrong with a level."""

__all__: list[str] = []
