@tool
extends RefCounted
## How all the pieces of one kind, material and condition are drawn.

## From where a part is seen.
enum Seen { ALWAYS, NEAR, FAR }

## Its meshes.
var parts: Array[Part] = []
## The game's scene, if it has one.
var scene: PackedScene
## From where that is seen.
var scene_seen := Seen.ALWAYS
## What takes the place of the game's own materials, if anything does.
var override: Material
## What is laid over them, if anything is.
var overlay: Material
## The instance colour of the parts that are not the game's own.
var colour := Color.WHITE
## Their damage state, fire and grain.
var marks := Color(0, 0, 0, 0)
## The box of a door's leaf, which swings about its first upright edge; a hatch swings up about its first level one.
var leaf := AABB()
## Whether it is a roof that is drawn sloped.
var is_sloped := false
## The middle of its cells.
var middle := Vector3.ZERO


## One mesh of a look.
class Part:
	var mesh: Mesh
	var override: Material
	var overlay: Material
	var seen: Seen
	## Where it is on the piece.
	var local := Transform3D.IDENTITY
	var is_leaf := false
	var is_plain := false
	## The same for parts that one [MultiMesh] can draw.
	var batch := 0


## The leaf's turn, when the door is so far open, from 0 to 1.
func turn(openness: float) -> Basis:
	var is_hatch := leaf.get_shortest_axis_index() == Vector3.AXIS_Y
	return Basis(Vector3.LEFT if is_hatch else Vector3.DOWN, PI * 0.47 * smoothstep(0.0, 1.0, openness))


## The same turn, about the leaf's hinge.
func swing(openness: float) -> Transform3D:
	var hinge := Vector3(leaf.get_center().x, leaf.end.y, leaf.position.z)
	if leaf.get_shortest_axis_index() == Vector3.AXIS_Z:
		hinge = Vector3(leaf.position.x, 0.0, leaf.get_center().z)
	return Transform3D(turn(openness), hinge - turn(openness) * hinge)
