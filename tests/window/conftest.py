"""The test files in this folder hold scenarios, which run inside a Blender window."""

from window.harness.plugin import pytest_pycollect_makemodule, pytest_terminal_summary

__all__ = ["pytest_pycollect_makemodule", "pytest_terminal_summary"]
