@tool
@icon("../icons/ground.svg")
class_name WallwalkGround
extends WallwalkNode
## Loads terrain when its session starts, and in the editor: level, from noise, from an image or from a [GridMap].
##
## Under a [WallwalkClient] it loads nothing, since the server sends the terrain.

## Where the terrain comes from.
enum Source { FLAT, NOISE, IMAGE, GRID_MAP }

const _SHOWN_FOR := {
	size = [Source.FLAT, Source.NOISE],
	level = [Source.FLAT, Source.NOISE, Source.IMAGE],
	relief = [Source.NOISE, Source.IMAGE],
	water = [Source.NOISE, Source.IMAGE],
	noise = [Source.NOISE],
	image = [Source.IMAGE],
	bands = [Source.NOISE, Source.IMAGE],
	grid_map = [Source.GRID_MAP],
	block_ids = [Source.GRID_MAP],
}

## Where the terrain comes from.
@export var source := Source.FLAT:
	set(value):
		source = value
		notify_property_list_changed()
## In tiles, round the scene's zero. An image has a tile for each pixel.
@export var size := Vector2i(128, 128)
## The height of level ground, of black in an image, and of the lowest noise.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var level := 1.0
## How much higher white is, and the highest noise.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var relief := 16.0
## Water stands up to this height, wherever the ground is lower.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var water := 0.0
## One unit of it is a metre.
@export var noise: Noise
## A height map, by its red. In the Import dock, import the file as an Image.
@export var image: Image
## The block id of the top voxel from each height up, such as sand from 0 and grass from 2.
@export var bands: Dictionary[float, int] = {}
## Each of its cells becomes solid voxels.
@export var grid_map: GridMap
## The block id of each of its items. One that is not listed is 4 more than the item's number.
@export var block_ids: Dictionary[int, int] = {}

var _fault := ""
var _filled_from := 0


func _validate_property(property: Dictionary) -> void:
	if _SHOWN_FOR.has(property.name) and source not in _SHOWN_FOR[property.name]:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _is_view() -> bool:
	return true


func _begin() -> void:
	tree_exited.connect(session._edited)
	tree_entered.connect(session._edited)


func _fill() -> void:
	_filled_from = _fingerprint() if Engine.is_editor_hint() else 0
	_fault = "" if _load().ok else _world.last_error


func _update(_delta: float) -> void:
	if Engine.is_editor_hint() and Engine.get_process_frames() % 16 == 0 and _fingerprint() != _filled_from:
		session._edited()


func _faults() -> PackedStringArray:
	return [_fault] if _fault else []


func _load() -> WallwalkVerdict:
	var terrain := _world.terrain
	var tiles := image.get_size() if source == Source.IMAGE and image != null else size
	var from := -Vector2i(tiles / 2.0)
	var options := {water = water, bands = bands}
	match source:
		Source.NOISE:
			return terrain.load_noise(noise, from, from + tiles - Vector2i.ONE, level, relief, options)
		Source.IMAGE:
			return terrain.load_image(image, from, level, relief, options)
		Source.GRID_MAP:
			return terrain.load_grid_map(grid_map, block_ids)
	return terrain.flat(level, from, from + tiles - Vector2i.ONE)


# A noise or a GridMap can be edited with no word to this node, so the editor looks now and then.
func _fingerprint() -> int:
	var all: Array = _SHOWN_FOR.keys().map(self.get) + [source]
	if source == Source.NOISE and noise != null:
		all.append([noise.get_noise_2d(17.3, -5.1), noise.get_noise_2d(-41.7, 29.9)])
	elif source == Source.GRID_MAP and is_instance_valid(grid_map) and grid_map.is_inside_tree():
		var cells := grid_map.get_used_cells()
		all.append([cells, cells.map(grid_map.get_cell_item), grid_map.global_transform, grid_map.cell_size])
	return all.hash()
