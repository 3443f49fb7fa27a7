class_name WallwalkPath
extends RefCounted
## What [method WallwalkWalker.plan] found.

## Whether the steps reach the goal.
var found: bool
## How the search ended.
var outcome: Wallwalk.Outcome
## Why there was no search at all.
var why: Wallwalk.Refusal
## The places to walk, both ends included.
var steps: PackedVector3Array
## In metres: 1 a side step, √2 a diagonal, 2 a metre of ladder, and the price of what is broken.
var cost: float
## The pieces to destroy on the way, in order.
var breaks: PackedInt64Array
## For each of those, the index of the step to stand on meanwhile.
var break_steps: PackedInt32Array
## The piece to attack from the last step of a partial path, or [constant Wallwalk.NOBODY].
var attack: int


func _init(world: WallwalkWorld, answer: Dictionary) -> void:
	found = answer.get("found", false)
	outcome = Wallwalk._value_of(Wallwalk.Outcome, answer.get("outcome", "unreachable")) as Wallwalk.Outcome
	why = world.why as Wallwalk.Refusal
	steps = world._places_from_rules(answer.get("steps", []))
	cost = answer.get("cost", 0.0)
	breaks = world._ids_from_rules(answer.get("breaks", []))
	break_steps = answer.get("break_steps", [])
	attack = world.id_from_rules(answer.get("attack"))
