"""Seeded edits of a storey, and what must hold after each. The benchmark runs many more of them."""

import cmath
import random

import numpy as np
from setout.model.errors import Reason, SetoutError
from setout.model.solids import Block, Storey, block_from_text, block_to_text, convex_pieces
from setout.model.solids.shapes.flat.polygons import holds, rectangle
from setout.model.solids.shapes.storey import drawing, fitting, moving

RAYS = 48


def edits(seed, count):
    """Yields the kind of each edit that is not refused, and the storeys before and after it."""
    chance = random.Random(seed)
    turn = cmath.rect(1, chance.uniform(0, 6)) if seed % 2 else 1
    is_tidy = seed % 4 < 3

    def length(low, high):
        value = chance.uniform(low, high)
        return round(value * 2) / 2 + chance.choice((0, 0, 0, 0.1, 0.03)) if is_tidy else value

    def point():
        return complex(length(0, 12), length(0, 9))

    def on_wall(storey):
        wall = chance.randrange(len(storey.walls))
        strip = storey.plan.strips[wall]
        return wall, strip.placed(strip.length * chance.random())

    def style():
        return {
            "thickness": chance.choice((0.1, 0.2, 0.2, 0.3)),
            "align": chance.choice(("CENTER", "CENTER", "LEFT", "RIGHT")),
        }

    def draw_room(storey):
        ring = rectangle(low := point(), low + complex(length(2, 6), length(2, 5)))
        return drawing.with_path(storey, [each * turn for each in ring], closed=True, **style())

    def draw_wall(storey):
        start = point()
        ends = [start * turn, (start + chance.choice((1, 1j, -1, -1j)) * length(2, 9)) * turn]
        return drawing.with_path(storey, ends, **style())

    def draw_between(storey):
        return drawing.with_path(storey, [on_wall(storey)[1], on_wall(storey)[1]], **style())

    def move_wall(storey):
        wall, _ = on_wall(storey)
        return moving.wall_moved(storey, wall, storey.plan.strips[wall].way * 1j * length(-1.5, 1.5)).storey()

    def move_corner(storey):
        end = chance.randrange(2 * len(storey.walls))
        to = storey.plan.strips[end // 2][end % 2] + complex(length(-1, 1), length(-1, 1)) * turn
        return moving.corner_moved(storey, end, to).storey()

    def remove_wall(storey):
        return drawing.without_piece(storey, *on_wall(storey))

    def edit_wall(storey):
        return drawing.with_piece_edited(storey, *on_wall(storey), thickness=chance.choice((0.1, 0.25, 0.4)))

    def edit_room(storey):
        values = chance.choice(
            ({"height": length(2.5, 4.5)}, {"level": length(-1, 0.5)}, {"name": f"N{chance.random()}"})
        )
        return (
            fitting.with_room_edited(storey, chance.randrange(len(storey.rooms)), **values) if storey.rooms else storey
        )

    kinds = [draw_room, draw_wall, draw_wall, draw_between, move_wall, move_wall, move_corner]
    kinds += [remove_wall, remove_wall, edit_wall, edit_room, edit_room]
    storey, made = Storey(), 0
    while made < count:
        edit = chance.choice(kinds) if len(storey.walls) > 3 else draw_room
        try:
            changed = edit(storey)
        except SetoutError as error:
            assert error.reason is not Reason.KERNEL_FAILED, error
            continue
        if changed is not storey and changed.walls:
            made += 1
            yield edit.__name__, storey, changed
            storey = changed


def check(kind, before, storey):
    storey.check()
    assert not leaks(storey)
    again, solid = afresh(storey), storey.solid()
    assert abs(again.solid().volume - solid.volume) < 1e-4
    assert np.allclose(*(sorted(space.area for space in each.plan.spaces) for each in (storey, again)), atol=1e-4)
    assert block_from_text(block_to_text(Block(storey))).shape == storey
    assert sorted(storey.fabric.settings) == list(storey.rooms)
    assert abs(sum(volume_of(*piece) for piece in convex_pieces(solid)) - solid.volume) < 1e-3
    if kind in ("move_wall", "move_corner", "edit_wall"):
        assert {(room.id, *room[3:]) for room in before.rooms} <= {(room.id, *room[3:]) for room in storey.rooms}


def afresh(storey):
    """The same walls in another order, some of them backward, and the same rooms' settings."""
    rows = [wall[1:] if wall.id % 3 else (*wall[3:5], *wall[1:3], *wall[5:]) for wall in reversed(storey.walls)]
    again = drawing.with_rows(Storey(storey.height, storey.slab), rows)
    rooms = [room._replace(id=again.next_id + index) for index, room in enumerate(storey.rooms)]
    return again.having(rooms=rooms)


def leaks(storey):
    """The rooms from which some ray meets nothing, or meets a face from behind."""
    solid, chance, found = storey.solid(), np.random.default_rng(0), []
    a, b, c = solid.vertices[solid.triangles.T]
    normals = np.cross(b - a, c - a)
    for room, space in zip(storey.fabric.settings, storey.plan.spaces, strict=True):
        assert holds(space.rings, complex(room.x, room.y))
        ceiling = storey.fabric.ceiling_of(room)
        eye = np.array((room.x, room.y, (room.level + ceiling) / 2))
        # Seams are where it would leak, so most rays go to the top or the foot of a wall.
        corners = np.array([(each.real, each.imag, z) for each in space.rings[0] for z in (room.level, ceiling)])
        targets = corners[chance.integers(len(corners), size=RAYS)] + chance.normal(0, 0.01, (RAYS, 3))
        rays = np.concatenate((targets - eye, chance.normal(size=(RAYS // 3, 3))))
        sides = np.array([rays @ np.cross(p - eye, q - eye).T for p, q in ((a, b), (b, c), (c, a))])
        facing = rays @ normals.T
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = ((a - eye) * normals).sum(axis=1) / facing
        reach[~(((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0)) & (reach > 0))] = np.inf
        if np.isinf(reach.min(axis=1)).any() or (facing[np.arange(len(rays)), reach.argmin(axis=1)] > 0).any():
            found.append(room.name)
    return found


def volume_of(points, triangles):
    return np.linalg.det((points - points[0])[triangles]).sum() / 6
