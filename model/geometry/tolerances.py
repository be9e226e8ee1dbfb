"""How near counts as the same, from finest to coarsest. A solid carries its own too: see `arrays.tolerance_for`."""

# Stands in for a divisor of zero. Far below any real value, and its square is still a double.
TINY = 1e-30
# A few roundings of a double near 1, such as a part of a unit vector.
LAST_DIGITS = 1e-15
# What a chain of float64 arithmetic leaves on a direction, a rotation or a length of a few units.
ROUNDING = 1e-12
# A length this near to a round one is that one. It allows for rounding in a block of 10,000 units.
NEARLY_ROUND = 1e-11
# A length, slope or share that nobody means, and that rounding within one block never reaches.
NEGLIGIBLE = 1e-9
# The rounding of a true position: doubles are a nanometre apart at a northing of 6,600 km.
FAR_ROUNDING = 1e-8
# Unit vectors of the model that are closer than this are the same direction.
PARALLEL = 1e-7
# What a few float32 operations in Blender cost, as a share of the largest value in them.
FLOAT32 = 5e-7
# A direction that may have passed through Blender is square to another, or along it, within this.
SQUARE = 1e-6
# A length, or a share of a size, that no view shows and that a file's printed digits may not hold.
UNSEEN = 1e-6
# Points this close are one, however large their solid. Far below what an editor can draw.
COINCIDENT = 1e-5
# Radians. Faces or rotations this close lie on each other, even after a trip through a float32 mesh.
FOLDED = 1e-5
# A sine, or a share of a size, that is clear of all noise and still too small to build anything on.
SLIGHT = 1e-4
# The least sine, or share of a size, that a user would notice. As an angle, a twentieth of a degree.
NOTICEABLE = 1e-3
