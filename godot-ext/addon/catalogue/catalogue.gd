@tool
@icon("../icons/catalogue.svg")
class_name WallwalkCatalogue
extends Resource
## The kinds of piece that can be built and their materials, with the game's own meshes and data.
##
## A new one is the built-in catalogue, and lists only what the game adds to that or changes.
## [codeblock]
## var wall := WallwalkKind.new()
## wall.name = "wall"
## wall.data = {cost = 4}
## var catalogue := WallwalkCatalogue.new()
## catalogue.kinds = [wall]
## [/codeblock]
## [signal Resource.changed] is emitted when a property is set, here or in any part. Changing an array or a dictionary
## in place sets no property.

const CatalogueFile := preload("catalogue_file.gd")

## Whether the built-in kinds and materials come first. One that is listed here under the same name takes its place.
@export var includes_built_in := true:
	set(value):
		includes_built_in = value
		emit_changed()
## Their order gives their ids, so add new ones at the end.
@export var kinds: Array[WallwalkKind] = []:
	set(value):
		CatalogueFile.follow(self, kinds, value)
		kinds = value
		emit_changed()
## With none at all, there is only the built-in wood.
@export var materials: Array[WallwalkMaterial] = []:
	set(value):
		CatalogueFile.follow(self, materials, value)
		materials = value
		emit_changed()


## The built-in catalogue with every kind and material listed, to be read or changed.
static func built_in() -> WallwalkCatalogue:
	return _from_world(WallwalkCore.new())


## The catalogue in a JSON or YAML file, or null with the cause printed.
static func from_file(path: String) -> WallwalkCatalogue:
	var catalogue := WallwalkCatalogue.new()
	var cause := catalogue.read_file(path)
	if cause:
		push_error("Wallwalk: " + cause)
	return null if cause else catalogue


## The first of [member kinds] whose name matches, or null. A built-in kind that is not listed there gives null too.
func kind(name: String) -> WallwalkKind:
	var wanted := CatalogueFile.folded(name)
	for listed in kinds:
		if listed != null and (listed.name == name or CatalogueFile.folded(listed.name) == wanted):
			return listed
	return null


## The catalogue as JSON, for [method WallwalkCore.open]. It has no meshes and no data.
func to_bytes() -> PackedByteArray:
	var first := CatalogueFile.built_in() if includes_built_in else {materials = {}, pieces = {}}
	var content := {
		"materials": _entries(first.materials, materials), "pieces": _entries(first.pieces, kinds)
	}
	return JSON.stringify(content, "", false).to_utf8_buffer()


## Why the rules refuse it; empty if they do not.
func error() -> String:
	return _read().error.trim_prefix("catalogue.json, line 1: ")


## What a server and its clients must share, as [code]wallwalk check[/code] prints it; empty if it has an error.
## Meshes and data play no part.
func fingerprint() -> String:
	var file := _read()
	return "" if file.error else file.world._fingerprint()


## Becomes the catalogue in a JSON or YAML file. The kinds that are here keep their meshes and data, and those that
## the file lacks go. Returns why it could not, and then changes nothing, or else an empty text.
func read_file(path: String) -> String:
	var bytes := FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		return "cannot read %s: %s" % [path, error_string(FileAccess.get_open_error())]
	var file := CatalogueFile.new(path, bytes)
	if file.error:
		return file.error
	var found := _from_world(file.world)
	for before in kinds:
		var now := found.kind(before.name) if before != null else null
		if now != null:
			now.mesh = before.mesh
			now.mesh_transform = before.mesh_transform
			now.data = before.data
	includes_built_in = false
	materials = found.materials
	kinds = found.kinds
	return ""


## Writes a JSON file with the same fingerprint, for a server. It has no meshes and no data.
## Returns why it could not, or else an empty text. A catalogue with an error leaves the file as it was.
func write_file(path: String) -> String:
	var file := _read()
	if file.error:
		return error()
	var out := FileAccess.open(path, FileAccess.WRITE)
	if out == null:
		return "cannot write %s: %s" % [path, error_string(FileAccess.get_open_error())]
	out.store_line(file.world._write_catalogue())
	out.flush()
	return "" if out.get_error() == OK else "cannot write %s: %s" % [path, error_string(out.get_error())]


## Adds a kind for each item of a library, with its name, its mesh and [method WallwalkKind.propose_cells].
## Returns a line for each item that it left out, such as one whose name is among [member kinds] already.
func add_kinds_from(library: MeshLibrary) -> PackedStringArray:
	var left_out := PackedStringArray()
	var all := kinds.duplicate()
	var names := {}
	for item in library.get_item_list():
		var added := WallwalkKind.new()
		added.name = library.get_item_name(item) if library.get_item_name(item) else "item-%d" % item
		added.mesh = library.get_item_mesh(item)
		added.mesh_transform = library.get_item_mesh_transform(item)
		var is_listed := names.has(CatalogueFile.folded(added.name)) or kind(added.name) != null
		var cause := "kind `%s`: it is listed already" % added.name if is_listed else added.propose_cells()
		if cause:
			left_out.append(cause)
		else:
			names[CatalogueFile.folded(added.name)] = true
			all.append(added)
	kinds = all
	return left_out


static func _from_world(world: WallwalkCore) -> WallwalkCatalogue:
	var content := CatalogueFile.content_of(world)
	var catalogue := WallwalkCatalogue.new()
	catalogue.includes_built_in = false
	catalogue.materials = Array(
		content.materials.map(WallwalkMaterial._from_entry), TYPE_OBJECT, &"Resource", WallwalkMaterial
	)
	catalogue.kinds = Array(
		content.pieces.map(WallwalkKind._from_entry), TYPE_OBJECT, &"Resource", WallwalkKind
	)
	return catalogue


# A name that is listed twice stays so, for the rules to refuse.
static func _entries(first: Dictionary, listed: Array) -> Array:
	var replaced := {}
	var added := []
	for part: Resource in listed:
		if part != null:
			var name := CatalogueFile.folded(part.name)
			if first.has(name) and not replaced.has(name):
				replaced[name] = part._to_entry()
			else:
				added.append(part._to_entry())
	return first.merged(replaced, true).values() + added


func _read() -> CatalogueFile:
	return CatalogueFile.new("catalogue.json", to_bytes())
