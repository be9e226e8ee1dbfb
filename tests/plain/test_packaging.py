"""What goes into the zip and the wheel."""

import zipfile
from pathlib import Path

import pytest
from setout.model.solids.kernel.manifold import stray_dll_folders

from build_zip import MANIFEST, build_zip
from kernel_wheels import checked_wheel, pinned_hashes
from locations import REQUIREMENTS, ROOT

NOT_SHIPPED = {"tests", "benchmarks"}


def test_the_zip_holds_every_package_whole_and_nothing_else(tmp_path):
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in NOT_SHIPPED]
    files = [path for package in packages for path in package.glob("**/[!.]*") if path.is_file()]
    expected = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    expected |= {"__init__.py", "blender_manifest.toml", "LICENSE", *(f"wheels/{name}" for name in pinned_hashes())}
    with zipfile.ZipFile(build_zip(tmp_path)) as archive:
        assert sorted(archive.namelist()) == sorted(expected)


@pytest.mark.parametrize("python", ["cp311", "cp313"])
@pytest.mark.parametrize(
    "platform", ["*linux*x86_64", "*linux*aarch64", "macosx*x86_64", "macosx*arm64", "win_amd64", "win_arm64"]
)
def test_each_platform_has_one_kernel(python, platform):
    assert sum(Path(wheel).match(f"manifold3d-*-{python}-{platform}.whl") for wheel in MANIFEST["wheels"]) == 1


@pytest.mark.parametrize("name", [name for name in pinned_hashes() if "-win_" in name])
def test_every_dll_is_within_reach_when_a_windows_wheel_is_only_unzipped(name, tmp_path):
    with zipfile.ZipFile(checked_wheel(name)) as wheel:
        wheel.extractall(tmp_path)
    (module,) = tmp_path.glob("*.pyd")
    needed = {dll.parent for dll in tmp_path.glob("**/*.dll")}
    assert needed and needed <= {tmp_path, *stray_dll_folders(module)}


def test_the_tests_use_the_kernel_that_ships():
    (version,) = {name.split("-")[1] for name in pinned_hashes()}
    assert f"manifold3d=={version}" in (REQUIREMENTS / "test.txt").read_text().splitlines()


def test_a_wheel_with_the_wrong_hash_stops_the_build(tmp_path):
    name = next(iter(pinned_hashes()))
    (tmp_path / name).write_bytes(b"cut short")
    with pytest.raises(SystemExit, match="does not match"):
        checked_wheel(name, tmp_path)
