"""File > Import entries."""
