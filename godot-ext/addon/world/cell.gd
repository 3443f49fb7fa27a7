class_name WallwalkCell
extends RefCounted
## One voxel of a kind, from [method WallwalkWorld.cells]. A wall is listed from both sides of its border.

## Where it is, from the piece's origin.
var offset: Vector3i
## How far it is filled from its bottom, from 0 to 255.
var fill: int
## The [enum Wallwalk.Exit] bits of the borders that have a wall.
var edges: int


func _init(row: Array) -> void:
	offset = WallwalkValues.address(row)
	fill = row[3]
	edges = row[4]
