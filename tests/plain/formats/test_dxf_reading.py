"""DXF files, made here with ezdxf, as lines."""

import ezdxf
import numpy as np
import pytest
from pytest import approx
from setout.files.formats.dxf import reading
from setout.files.formats.level import Setting
from setout.model.errors import Reason, SetoutError


def house(size=(12, 8), units=6, version="R2013"):
    document = ezdxf.new(version, units=units) if version != "R12" else ezdxf.new(version)
    corners = [(0, 0), (size[0], 0), size, (0, size[1])]
    document.modelspace().add_polyline2d(corners, close=True, dxfattribs={"layer": "Walls"})
    return document


@pytest.fixture
def read(tmp_path):
    def read(document, fmt="asc", **options):
        document.saveas(tmp_path / "plan.dxf", fmt=fmt)
        return reading.read(tmp_path / "plan.dxf", Setting(), lambda _: None, **options)

    return read


def points(level, layer):
    (item,) = (item for item in level.items if item.name == layer)
    return (item.lines.reshape(-1, 3) + item.placement.frame.translation)[:, :2]


def box(level, layer):
    return [*points(level, layer).min(axis=0), *points(level, layer).max(axis=0)]


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_bulges_and_arcs_lie_on_their_circles(read, fmt):
    document = house()
    space = document.modelspace()
    space.add_lwpolyline([(2, 2, 1), (4, 2, 0)], "xyb", dxfattribs={"layer": "Bulge"})
    space.add_arc((3, 2), 1, 270, 90, dxfattribs={"layer": "Mirrored", "extrusion": (0, 0, -1)})
    level = read(document, fmt)
    assert np.hypot(*(points(level, "Bulge") - (3, 2)).T) == approx(1)
    assert box(level, "Bulge") == approx([2, 1, 4, 2]) and box(level, "Mirrored") == approx([-4, 1, -3, 3])


@pytest.mark.parametrize("how", [{}, {"xscale": -2}, {"rotation": 30, "yscale": -1}, {"extrusion": (0, 0, -1)}])
def test_nested_blocks_lie_where_ezdxf_puts_them_and_on_the_layer_of_their_insert(read, how):
    document = house()
    document.blocks.new("Leaf", base_point=(1, 0)).add_line((1, 0), (2, 3))
    document.blocks.new("Door").add_blockref("Leaf", (1, 1), dxfattribs={"rotation": 90})
    insert = document.modelspace().add_blockref("Door", (5, 4), dxfattribs={"layer": "Doors", **how})
    expected = [insert.matrix44().transform(end).vec2 for end in ((1, 1), (-2, 2))]
    assert points(read(document), "Doors") == approx(np.array([tuple(end) for end in expected]))


def test_map_coordinates_are_kept_and_bring_their_origin(read):
    document = house((12_000, 8000), units=4)
    for entity in document.modelspace():
        entity.translate(500_000_123, 5_400_000_456, 0)
    level = read(document)
    assert box(level, "Walls") == approx([500_000.123, 5_400_000.456, 500_012.123, 5_400_008.456], abs=1e-6)
    assert level.setting.origin == (500_006, 5_400_004, 0)


@pytest.mark.parametrize(
    ("size", "units", "likely"), [((12_000, 8000), 6, "mm"), ((12, 8), 4, "m"), ((600, 400), 4, "in")]
)
def test_a_size_that_no_building_has_is_refused_with_the_likely_unit(read, size, units, likely):
    document = house(size, units)
    document.modelspace().add_arc((0, 0), size[0] * 0.06 - 3 * (likely == "in"), 0, 90)
    with pytest.raises(SetoutError, match=f"choose the unit '{likely}'"):
        read(document)
    assert 10 < box(read(document, unit=likely), "Walls")[2] < 16


def test_a_unit_that_the_doors_speak_against_or_that_is_missing_gets_a_warning(read):
    document = house((12_000, 8000), units=5)
    for x in (0, 2000, 4000):
        document.modelspace().add_arc((x, 0), 900, 0, 90)
    assert "choose the unit 'mm'" in read(document).warnings[0] and not read(document, unit="cm").warnings
    assert "millimetres" in read(house((12_000, 8000), version="R12")).warnings[0]


def test_layers_are_chosen_in_any_case_and_those_that_are_off_come_hidden(read):
    document = house()
    document.layers.add("Möbel").off()
    document.modelspace().add_line((1, 1), (2, 2), dxfattribs={"layer": "Möbel"})
    assert [(item.name, item.hidden) for item in read(document).items] == [("Möbel", True), ("Walls", False)]
    assert [item.name for item in read(document, layers=["WALLS"]).items] == ["Walls"]
    with pytest.raises(SetoutError, match="Its layers are Möbel, Walls"):
        read(document, layers=["Doors"])


@pytest.mark.parametrize(
    ("depth", "copies", "ring", "words"), [(65, 1, 0, "64 deep"), (30, 2, 0, "2,000,000"), (3, 1, 1, "itself")]
)
def test_blocks_past_the_limits_are_refused(read, depth, copies, ring, words):
    document = house()
    blocks = [document.blocks.new(f"B{index}") for index in range(depth)]
    blocks[-1].add_line((0, 0), (1, 1))
    for block, inner in list(zip(blocks, blocks[1:] + blocks[:ring], strict=False)) * copies:
        block.add_blockref(inner.name, (0, 0))
    document.modelspace().add_blockref("B0", (0, 0))
    with pytest.raises(SetoutError, match=words) as refusal:
        read(document)
    assert refusal.value.reason is Reason.OVER_LIMIT


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: b"AC1032\0\0\0\0", "DWG"),
        (lambda text: text[: len(text) // 2], "damaged or cut short"),
        (lambda text: text.replace(b"\n12.0\n", b"\nnan\n"), "not a finite number"),
        (lambda text: b"", "not a DXF"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, spoil, words):
    house().saveas(path := tmp_path / "plan.dxf")
    path.write_bytes(spoil(path.read_bytes().replace(b"\r", b"")))
    with pytest.raises(SetoutError, match=words):
        reading.measure(path)
