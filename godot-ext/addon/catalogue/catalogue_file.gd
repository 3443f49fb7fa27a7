@tool
extends RefCounted
## A catalogue as the rules have read it, which is the only way that the resources read or write a file.

static var _built_in: Dictionary

## Why the rules refused it; empty if they did not.
var error := ""
## An empty world that has the catalogue, unless it was refused.
var world := WallwalkCore.new()


func _init(file: String, bytes: PackedByteArray) -> void:
	world.print_errors = false
	if not world.open(file, bytes):
		error = world.last_error


## The built-in catalogue's [code]materials[/code] and [code]pieces[/code], each by name. Do not change them.
static func built_in() -> Dictionary:
	if _built_in.is_empty():
		var content := content_of(WallwalkCore.new())
		_built_in = {materials = {}, pieces = {}}
		for entry: Dictionary in content.materials:
			_built_in.materials[entry.name] = entry
		for entry: Dictionary in content.pieces:
			_built_in.pieces[entry.kind] = entry
	return _built_in


## A world's catalogue as the rules write it: with every key, and an entry for each cell.
static func content_of(core: WallwalkCore) -> Dictionary:
	return WallwalkCore._parse_json(core._write_catalogue())


## The spelling that is the same for names that match.
static func folded(name: String) -> String:
	return name.strip_edges().to_upper().to_lower().replace("_", "-")


## Passes the changes of the resources in a list on to [param holder], in place of those of the list before.
static func follow(holder: Resource, before: Array, now: Array) -> void:
	for part: Resource in before:
		if part != null and part.changed.is_connected(holder.emit_changed):
			part.changed.disconnect(holder.emit_changed)
	for part: Resource in now:
		if part != null and not part.changed.is_connected(holder.emit_changed):
			part.changed.connect(holder.emit_changed)
