"""Rays, planes, boxes, the spatial index and the tolerances."""
