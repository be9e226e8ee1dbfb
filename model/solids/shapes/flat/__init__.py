"""Solids worked out in plan: walls' footprints, the cells that they divide the floor into, and what stands on each."""
