extends RefCounted
## Turns what a typed call returned back into its op's answer.
##
## A key that the typed result does not carry is taken from the world's last answer.

# Any other Vector3, and each one in a list, is a place.
const POINTS := ["point", "outside"]
const WORDS := {
	why = Wallwalk.Refusal,
	state = Wallwalk.DamageState,
	access = Wallwalk.Access,
	outcome = Wallwalk.Outcome,
	face = Wallwalk.Face,
	block = Wallwalk.Matter,
	activity = Wallwalk.Activity,
}

var _world: WallwalkWorld


func _init(world: WallwalkWorld) -> void:
	_world = world


## [param how] is the key that the result stands for, empty for the whole answer, or a direct call's builder.
func build(result: Variant, how: Variant) -> Dictionary:
	if how is Callable:
		var direct: Dictionary = how.call(result)
		for key: String in direct:
			direct[key] = _plain(key, direct[key], [])
		return direct
	var answer := _world._last_answer().duplicate()
	if how:
		if answer.has(how):
			answer[how] = _plain(how, result, answer[how])
		return answer
	return answer if result == null else _plain("", result, answer)


# `raw` is the same value in the last answer. It tells which keys there are, and which pieces have names.
func _plain(key: String, value: Variant, raw: Variant) -> Variant:
	if (value is Object or value is Dictionary) and raw is Dictionary:
		var merged: Dictionary = raw.duplicate()
		for name: String in raw:
			if name in value:
				merged[name] = _plain(name, value[name], raw[name])
		return merged
	if typeof(value) >= TYPE_ARRAY:
		var items := []
		for item: Variant in value:
			var index := items.size()
			items.append(_plain("", item, raw[index] if raw is Array and index < raw.size() else []))
		return items
	return _single(key, value, raw)


func _single(key: String, value: Variant, raw: Variant) -> Variant:
	var plain: Variant = value
	if value is Vector3 and key not in POINTS:
		plain = _world.place_to_rules(value)
	if value is AABB:
		var run := _world.place_to_rules(value.position)
		plain = run + [run[2] + value.size.y]
	if value is int and key in WORDS and raw is not bool:
		plain = Wallwalk._word(WORDS[key], value)
	elif value is int and raw is String and _world.find_piece(raw) == value:
		plain = raw
	var is_nothing: bool = value is Vector3 and not value.is_finite() or value is float and is_inf(value)
	if is_nothing or raw == null and value is int and value == Wallwalk.NOBODY:
		plain = null
	return plain
