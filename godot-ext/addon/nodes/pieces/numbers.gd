@tool
extends RefCounted
## Reads what [method WallwalkMeshes.looks] gives.

## Where each is among the numbers of one piece.
enum { KIND, MATERIAL, X, Y, Z, TURNS, STABILITY, STATE, FLAGS, ROOF, ROOF_TURNS }


## The numbers of one of the pieces.
static func of(looks: PackedInt32Array, index: int) -> PackedInt32Array:
	var first := index * WallwalkMeshes.LOOK_NUMBERS
	return looks.slice(first, first + WallwalkMeshes.LOOK_NUMBERS)


## A piece's origin, counted from zero.
static func voxel(numbers: PackedInt32Array) -> Vector3i:
	return Vector3i(numbers[X], numbers[Y], numbers[Z])


## Where a kind's mesh goes, for a piece at a voxel with so many quarter turns.
static func placed(at: Vector3i, turns: int) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, turns * PI / 2.0), Vector3(at) + Vector3(0.5, 0.0, 0.5))
