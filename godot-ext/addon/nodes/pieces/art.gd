@tool
extends RefCounted
## The game's meshes, scenes and materials, by what their keys name.

## Which part of a piece a mesh is for.
enum Role { WHOLE, LEAF, FAR }

const _ROLES := {leaf = Role.LEAF, far = Role.FAR}
const _STATES := {
	intact = Wallwalk.DamageState.INTACT,
	damaged = Wallwalk.DamageState.DAMAGED,
	critical = Wallwalk.DamageState.CRITICAL,
}

## What is wrong with each key that names nothing.
var faults := PackedStringArray()
## By the index of a piece's material.
var materials: Dictionary[int, Material] = {}

# Meshes and scenes by (kind, material or -1, state or -1, role).
var _all: Dictionary[Vector4i, Resource] = {}


## Of those that have the same key, the last counts.
func _init(world: WallwalkWorld, keyed: Array[Dictionary], by_material: Dictionary) -> void:
	for each in keyed:
		for key: String in each:
			_add(world, key, each[key])
	for key: String in by_material:
		var material: Variant = WallwalkMeshes._index_of(world, key, true)
		if material is String:
			faults.append('The key "%s": %s' % [key, material])
		elif by_material[key] != null:
			materials[material] = by_material[key]


## The key of the art that fits a piece best, for [method at]. Its material counts for more than its state.
func find(kind: int, material: int, state: int, role: Role) -> Vector4i:
	for its_material: int in [material, -1]:
		for its_state: int in [state, -1]:
			if _all.has(Vector4i(kind, its_material, its_state, role)):
				return Vector4i(kind, its_material, its_state, role)
	return Vector4i(kind, -1, -1, role)


## A mesh, a scene or null.
func at(key: Vector4i) -> Resource:
	return _all.get(key)


func _add(world: WallwalkWorld, text: String, art: Resource) -> void:
	var words := Array(text.split(":")).map(func(word: String) -> String: return word.strip_edges())
	var key := Vector4i(0, -1, -1, Role.WHOLE)
	# A kind's name may have a colon of its own, so the longest that fits is taken.
	var length := words.size()
	while length > 1 and WallwalkMeshes._index_of(world, ":".join(words.slice(0, length)), false) is String:
		length -= 1
	var found: Variant = WallwalkMeshes._index_of(world, ":".join(words.slice(0, length)), false)
	key.x = found if found is int else 0
	for word: String in words.slice(length) if found is int else []:
		key.z = _STATES.get(word.to_lower(), key.z)
		key.w = _ROLES.get(word.to_lower(), key.w)
		if not _STATES.has(word.to_lower()) and not _ROLES.has(word.to_lower()) and found is int:
			found = WallwalkMeshes._index_of(world, word, true)
			key.y = found if found is int else -1
			if found is String:
				found += " (or write one of %s)" % ", ".join(_STATES.keys() + _ROLES.keys())
	if found is int and key.w != Role.WHOLE and art is PackedScene:
		found = "a leaf or a far look is a mesh; in a scene, name the node that swings Leaf"
	if found is String:
		faults.append('The key "%s": %s' % [text, found])
	elif art != null:
		_all[key] = art
