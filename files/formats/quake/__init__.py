"""Quake's .map: entities with keys, and brushes that are each the space behind some planes."""
