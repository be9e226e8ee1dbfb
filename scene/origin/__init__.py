"""The working origin, and objects that were appended from under another."""
