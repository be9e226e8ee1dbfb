"""The level as it stands."""
