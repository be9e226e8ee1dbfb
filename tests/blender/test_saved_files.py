"""Files from an earlier format or an older Blender open whole."""

import os
from pathlib import Path

import bpy
from setout import api

from blender import sample_file, sample_file_2, sample_file_3
from blender.scenes import load, save


def test_a_format_1_file_from_blender_4_2_opens_whole():
    load(Path(__file__).parent / "files" / "format-1.blend")
    sample_file.check()


def test_a_format_2_file_from_blender_4_2_opens_whole():
    load(Path(__file__).parent / "files" / "format-2.blend")
    sample_file_2.check()


def test_a_format_3_file_from_blender_4_2_opens_whole():
    load(Path(__file__).parent / "files" / "format-3.blend")
    sample_file_3.check()


def test_a_level_as_text_of_version_2_loads_whole_and_is_written_back_the_same(tmp_path):
    stored = Path(__file__).parents[1] / "files" / "version-2.setout"
    api.load(stored)
    api.export(tmp_path / "again.setout")
    assert (tmp_path / "again.setout").read_text(encoding="utf-8") == stored.read_text(encoding="utf-8")
    sample_file_3.check()


def test_a_file_saved_by_this_or_an_older_blender_opens_whole(tmp_path):
    """`make test-versions` runs the versions from the oldest, with one folder for all."""
    folder = Path(os.environ.get("SETOUT_EXCHANGE", tmp_path))
    sample_file.make()
    own = save(folder / "sample-{}.{}.blend".format(*bpy.app.version))
    paths = sorted(folder.glob("sample-*.blend"))
    assert own in paths
    for path in paths:
        load(path)
        sample_file.check()
