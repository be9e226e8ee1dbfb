"""The add-on's preferences."""
