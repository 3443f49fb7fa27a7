@tool
@icon("../icons/layout.svg")
class_name WallwalkLayout
extends WallwalkNode
## Pieces and blueprints that are saved with the scene, and built when the game starts or its session starts over.
##
## Select it, and place them with the Wallwalk dock. Under a [WallwalkClient] the game builds none, since the world
## is the server's.

const _MOST_WARNINGS := 10

## A piece is [code]{kind, at, turns}[/code], with the options of [method WallwalkWorld.place]. A blueprint is
## [code]{blueprint, at, turns}[/code], with those of [method WallwalkPlans.place]; if its [code]at[/code] is a
## [Vector2i], it stands on the ground at that tile. An item may come before the one that holds it up.
@export var items: Array[Dictionary] = []:
	set(value):
		var has_grown := value.size() == items.size() + 1 and value.slice(0, -1) == items
		items = value
		_rebuild_in_editor(has_grown)
## Whether its pieces take no damage, and players may not remove them.
@export var protected := false

# By the index of the item.
var _ids: Dictionary[int, PackedInt64Array] = {}
var _causes: Dictionary[int, String] = {}


# In the editor, its pieces go when it is deleted and come back when that is undone.
func _notification(what: int) -> void:
	if (
		what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_EXIT_TREE]
		and _world != null
		and is_instance_valid(session)
	):
		session._edited()


## The pieces that one of [member items] was built as. None if it could not be placed.
func pieces_of(index: int) -> PackedInt64Array:
	return _ids.get(index, PackedInt64Array())


## The index of the item that a piece was built for, or -1.
func item_of(piece: int) -> int:
	for index in _ids:
		if piece in _ids[index]:
			return index
	return -1


## A line for each item that could not be placed, with the cause.
func problems() -> PackedStringArray:
	var lines := PackedStringArray()
	for index in _causes:
		lines.append("Item %d, %s" % [index, _causes[index]])
	return lines


func _fill() -> void:
	_ids.clear()
	_causes.clear()
	var waiting := range(items.size())
	while waiting:
		var before := waiting.size()
		waiting = waiting.filter(func(index: int) -> bool: return not _build(index, items[index]))
		if waiting.size() == before:
			break
	if Engine.is_editor_hint():
		update_configuration_warnings()
	elif _causes:
		push_warning("%s: %s" % [name, "\n".join(_faults())])


func _faults() -> PackedStringArray:
	var shown := problems().slice(0, _MOST_WARNINGS)
	if _causes.size() > shown.size():
		shown.append("%d more could not be placed." % (_causes.size() - shown.size()))
	return shown


func _build(index: int, item: Dictionary) -> bool:
	var built := _place(item)
	if built.cause:
		var what: Variant = item.get("kind", item.get("blueprint", "nothing"))
		_causes[index] = "%s at %s, could not be placed: %s" % [what, item.get("at", "no place"), built.cause]
		return false
	_ids[index] = built.ids
	_causes.erase(index)
	return true


# Gives the `cause` of a refusal, or else an empty one with the `ids` and the voxel that it is `at`.
func _place(item: Dictionary) -> Dictionary:
	var prints_errors := _world.print_errors
	_world.print_errors = false
	var op := item.merged({protected = protected})
	var built := {}
	if not item.has("blueprint"):
		var verdict := WallwalkVerdict.new(_world._ask(op.merged({op = "place"}, true)), _world)
		built = {why = verdict.why, ids = PackedInt64Array([verdict.id]), at = item.get("at")}
	else:
		op.erase("blueprint")
		op.erase("at")
		var plan := _world.plans._build(str(item.blueprint), item.get("at"), op)
		built = {why = plan.why, ids = plan.ids, at = plan.at}
	_world.print_errors = prints_errors
	built.cause = "" if built.why == Wallwalk.Refusal.NONE else Wallwalk.explain(built.why)
	if built.why == Wallwalk.Refusal.INVALID:
		built.cause = _world.last_error
	return built


func _take_away(indices: Array) -> void:
	var ids := PackedInt64Array()
	for index: int in indices:
		ids.append_array(pieces_of(index))
		_ids.erase(index)
	_remove(ids)


func _remove(ids: PackedInt64Array) -> void:
	if ids and _world.handle != 0:
		_world.apply(
			{
				op = "batch",
				do = Array(ids).map(func(id: int) -> Dictionary: return {op = "remove", piece = id})
			}
		)


# One layout may stand on another, so all are built again, as the game will build them. The ground stays.
func _rebuild_in_editor(has_grown := false) -> void:
	if not Engine.is_editor_hint() or _world == null or not is_inside_tree() or not session._can_play():
		return
	var layouts := session._nodes.filter(
		func(node: Variant) -> bool:
			return is_instance_valid(node) and node is WallwalkLayout and node.is_inside_tree()
	)
	# But a new item that comes last of all, with none waiting for support, is just added.
	if has_grown and layouts[-1] == self and _causes.is_empty() and _build(items.size() - 1, items[-1]):
		return
	for layout: WallwalkLayout in layouts:
		layout._take_away(layout._ids.keys())
	for layout: WallwalkLayout in layouts:
		layout._fill()
