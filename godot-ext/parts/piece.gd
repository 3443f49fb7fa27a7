class_name WallwalkPiece
extends RefCounted
## A copy of a placed piece's record. Changing it changes nothing in the world.

# generated
## Its turn in radians, about Y.
var yaw: float:
	get:
		return turns * PI / 2.0
