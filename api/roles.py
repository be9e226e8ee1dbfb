"""What an object is for collision."""

__all__: list[str] = []
