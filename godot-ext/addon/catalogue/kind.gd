@tool
@icon("../icons/kind.svg")
class_name WallwalkKind
extends Resource
## A shape that can be built, in a [WallwalkCatalogue], with the game's own mesh and data.
##
## One that has a built-in kind's name and no [member cells] is that kind. Each rule that is left at its default is
## then the built-in one, so a name with a mesh or some data is enough.

const CatalogueFile := preload("catalogue_file.gd")
const Proposal := preload("proposal.gd")
const _BLOCKS: Array[String] = ["movement", "sight", "water"]
const _BLOCKS_ALL := 7

## It matches in any letter case, with [code]-[/code] and [code]_[/code] alike.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		emit_changed()
## What it is drawn with. Without one, the cells that it blocks. The rules never see it.
@export var mesh: Mesh:
	set(value):
		CatalogueFile.follow(self, [mesh], [value])
		mesh = value
		emit_changed()
## The game's own, such as a cost. The rules never see it.
@export var data: Dictionary = {}:
	set(value):
		data = value
		emit_changed()

@export_group("Rules")
## What it blocks, unturned.
@export var cells: Array[WallwalkCellRange] = []:
	set(value):
		CatalogueFile.follow(self, cells, value)
		cells = value
		emit_changed()
## Used when a placement names none. By default, wood.
@export_placeholder("default") var material := "":
	set(value):
		material = value
		emit_changed()
## Its HP before the material's toughness. 0 is the default, which is 100.
@export_range(0, 1000, 1, "or_greater") var hp := 0:
	set(value):
		hp = value
		emit_changed()
## Whether it holds only other light pieces.
@export var light := false:
	set(value):
		light = value
		emit_changed()
## Whether it opens: a door if it has walls, a hatch if it is a slab.
@export var door := false:
	set(value):
		door = value
		emit_changed()
## What its fills and walls stop.
@export_flags("Movement", "Sight", "Water") var blocks := _BLOCKS_ALL:
	set(value):
		blocks = value
		emit_changed()
## The built-in kinds that it stands in for in footings, towns and blueprints. It must have their shape.
@export var plays: PackedStringArray:
	set(value):
		plays = value
		emit_changed()

@export_group("Fit")
## Moves [member mesh] onto the cells. Zero is the middle of the bottom of the origin cell.
@export var mesh_transform := Transform3D.IDENTITY:
	set(value):
		mesh_transform = value
		emit_changed()

var _fitted: Mesh


func _init() -> void:
	changed.connect(_forget_fit)


# The name is stored once.
func _validate_property(property: Dictionary) -> void:
	if property.name == "resource_name":
		property.usage = PROPERTY_USAGE_NONE


## [member mesh] where [member mesh_transform] puts it, as the views draw it. Null if there is none.
func fitted_mesh() -> Mesh:
	if mesh == null or mesh_transform == Transform3D.IDENTITY:
		return mesh
	if _fitted == null:
		var moved := ArrayMesh.new()
		for surface in mesh.get_surface_count():
			var copier := SurfaceTool.new()
			copier.append_from(mesh, surface, mesh_transform)
			copier.set_material(mesh.surface_get_material(surface))
			copier.commit(moved)
		_fitted = moved
	return _fitted


## Sets [member cells] to the walls and fills that [member mesh] shows. If the mesh lies off the grid,
## [member mesh_transform] moves it on. Returns why it could not, and then changes nothing, or else an empty text.
func propose_cells() -> String:
	var proposal := Proposal.new(mesh, mesh_transform)
	if proposal.error:
		return "kind `%s`: %s" % [name, proposal.error]
	mesh_transform = mesh_transform.translated(proposal.shift)
	cells = WallwalkCellRange._from_entries(proposal.entries)
	return ""


static func _from_entry(entry: Dictionary) -> WallwalkKind:
	var kind := WallwalkKind.new()
	kind.name = entry.kind
	kind.material = entry.material
	kind.hp = entry.hp
	kind.light = entry.light
	kind.door = entry.door
	kind.plays = entry.get("plays", [])
	kind.blocks = 0
	for word: String in entry.blocks:
		kind.blocks |= 1 << _BLOCKS.find(word)
	kind.cells = WallwalkCellRange._from_entries(entry.cells)
	return kind


func _to_entry() -> Dictionary:
	var entry := {"kind": name}
	var rules := {"material": material, "hp": hp, "light": light, "door": door, "plays": plays}
	for key: String in rules:
		if rules[key]:
			entry[key] = rules[key]
	if blocks != _BLOCKS_ALL:
		entry["blocks"] = _BLOCKS.filter(func(word: String) -> int: return blocks & (1 << _BLOCKS.find(word)))
	for box in cells:
		if box != null:
			entry.get_or_add("cells", []).append(box._to_entry())
	return (
		entry
		if entry.has("cells")
		else entry.merged(CatalogueFile.built_in().pieces.get(CatalogueFile.folded(name), {}))
	)


func _forget_fit() -> void:
	_fitted = null
