class_name WallwalkVerdict
extends RefCounted
## How a change went. What the change has nothing to say about keeps its default.

# generated


func _to_string() -> String:
	return "ok" if ok else WallwalkValues.word(why, Wallwalk.Refusal)
