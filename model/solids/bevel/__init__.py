"""Bevel: a plan for the whole solid, made from one solved corner for each vertex."""

from .plan import bevel

__all__ = ["bevel"]
