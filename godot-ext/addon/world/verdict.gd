class_name WallwalkVerdict
extends RefCounted
## How a change went. What the change has nothing to say about keeps its default.

## Whether it was done. If not, nothing has changed.
var ok := false
## Why not.
var why := Wallwalk.Refusal.INVALID
## The id of the new piece.
var id := Wallwalk.NOBODY
## The piece's stability, from 0 to 1.
var stability := 0.0
## The HP that the piece has left.
var hp := 0
## Where the entity stands now.
var at := Wallwalk.NOWHERE
## How many steps of [method WallwalkZone.walk] were taken.
var steps := 0
## The number by which [WallwalkReplica] will confirm this request or roll it back.
var request := 0


func _init(world: WallwalkWorld, answer: Dictionary) -> void:
	ok = answer.get("ok", false)
	why = Wallwalk._value_of(Wallwalk.Refusal, answer.get("why", "none" if ok else "")) as Wallwalk.Refusal
	id = answer.get("id", id)
	stability = answer.get("stability", stability)
	hp = answer.get("hp", hp)
	at = world.place_from_rules(answer.get("at"))
	steps = answer.get("steps", steps)
	request = answer.get("request", request)


func _to_string() -> String:
	return "ok" if ok else Wallwalk._word(Wallwalk.Refusal, why)
