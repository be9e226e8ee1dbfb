"""Storeys in the viewport: which wall, room or opening is meant, what the plan shows, and where a drawing goes."""
