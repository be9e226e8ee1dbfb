"""Reading and writing frames, with their parents, pivots and constraints."""
