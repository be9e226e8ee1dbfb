"""The Problems list."""
