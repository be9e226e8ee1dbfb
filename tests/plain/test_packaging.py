"""What goes into the zip and the wheel."""

import zipfile
from pathlib import Path

import pytest
from setout.model.solids.kernel.manifold import stray_dll_folders

from build_zip import MANIFEST, build_zip
from bundled_wheels import checked_wheel, pinned_hashes
from locations import REQUIREMENTS, ROOT

NOT_SHIPPED = {"tests", "benchmarks"}
TAGS = {
    "linux-x64": "*linux*x86_64",
    "linux-arm64": "*linux*aarch64",
    "macos-x64": "macosx*x86_64",
    "macos-arm64": "macosx*arm64",
    "windows-x64": "win_amd64",
    "windows-arm64": "win_arm64",
}


def test_the_zip_holds_every_package_whole_and_nothing_else(tmp_path):
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in NOT_SHIPPED]
    files = [path for package in packages for path in package.glob("**/[!.]*") if path.is_file()]
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    expected |= {"__init__.py", "__main__.py", "py.typed", "blender_manifest.toml", "LICENSE"}
    expected |= {f"wheels/{name}" for name in pinned_hashes()}
    with zipfile.ZipFile(build_zip(tmp_path)) as archive:
        assert sorted(archive.namelist()) == sorted(expected)


@pytest.mark.parametrize("platform", MANIFEST["platforms"])
def test_each_platform_has_one_kernel_for_each_python_that_blender_has_there(platform):
    pythons = [
        name.split("-")[2] for name in MANIFEST["wheels"] if Path(name).match(f"manifold3d-*-{TAGS[platform]}.whl")
    ]
    assert pythons == (["cp311", "cp312", "cp313", "cp314"] if "linux" in platform else ["cp311", "cp313"])


def test_the_oldest_blender_that_is_admitted_is_tested():
    assert f"bpy=={MANIFEST['blender_version_min']}" in (REQUIREMENTS / "bpy-4.2.txt").read_text().splitlines()


@pytest.mark.parametrize("name", [name for name in pinned_hashes() if "-win_" in name])
def test_every_dll_is_within_reach_when_a_windows_wheel_is_only_unzipped(name, tmp_path):
    with zipfile.ZipFile(checked_wheel(name)) as wheel:
        wheel.extractall(tmp_path)
    (module,) = tmp_path.glob("*.pyd")
    needed = {dll.parent for dll in tmp_path.glob("**/*.dll")}
    assert needed and needed <= {tmp_path, *stray_dll_folders(module)}


def test_the_tests_use_the_libraries_that_ship():
    shipped = {"==".join(name.split("-")[:2]) for name in pinned_hashes()}
    assert shipped <= set((REQUIREMENTS / "test.txt").read_text().splitlines())


def test_a_wheel_with_the_wrong_hash_stops_the_build(tmp_path):
    name = next(iter(pinned_hashes()))
    (tmp_path / name).write_bytes(b"cut short")
    with pytest.raises(SystemExit, match="does not match"):
        checked_wheel(name, tmp_path)
