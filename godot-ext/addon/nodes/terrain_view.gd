@tool
@icon("../icons/terrain_view.svg")
class_name WallwalkTerrainView
extends WallwalkNode
## Draws a world's terrain as a smooth surface, with its water and lava.
##
## Chunks are meshed on another thread, nearest to the camera first, and again when they change.
## A shader finds each vertex's block id in [code]CUSTOM0[/code], as four bytes from the lowest up.

## A chunk of 32 by 32 tiles has a new mesh. Its address counts from zero, not from the origin.
signal chunk_meshed(chunk: Vector2i)
## A chunk is no longer drawn.
signal chunk_dropped(chunk: Vector2i)

const _COLOURS := {
	water = Color(0.2, 0.45, 0.7, 0.7),
	lava = Color(1.0, 0.4, 0.1),
	clear = Color(0.8, 0.9, 1.0, 0.35),
	cover = Color(0.2, 0.42, 0.18),
}

## How far from the camera terrain is drawn.
@export_range(32.0, 2048.0) var view_distance := 256.0
## The most time a frame spends handing meshes to the renderer. It always hands over one that is ready.
@export_range(0.0, 16.0, 0.1, "suffix:ms") var frame_budget := 2.0
## The colour of each block id that has one. Solid ground has it as its vertex colour, which costs no draw call.
@export var block_colours: Dictionary[int, Color] = {}:
	set(value):
		block_colours = value
		refresh()
## The material of each block id that has one. The meshes have no UVs, so a texture must be triplanar.
@export var block_materials: Dictionary[int, Material] = {}:
	set(value):
		block_materials = value
		refresh()
## For solid ground. By default, grass, and rock where it is steep.
@export var ground_material: Material:
	set(value):
		ground_material = value
		refresh()
## For water.
@export var water_material: Material:
	set(value):
		water_material = value
		refresh()
## For lava.
@export var lava_material: Material:
	set(value):
		lava_material = value
		refresh()
## For clear terrain, such as glass and ice.
@export var clear_material: Material:
	set(value):
		clear_material = value
		refresh()
## For cover, such as leaves.
@export var cover_material: Material:
	set(value):
		cover_material = value
		refresh()

var _mesher := WallwalkMesher.new()
var _chunks: Dictionary[Vector2i, MeshInstance3D] = {}
# The default materials, by the names of surfaces.
var _defaults: Dictionary[String, Material] = {}


## Draws everything anew. Call it after changing what [member block_colours] or [member block_materials] holds.
func refresh() -> void:
	_defaults.clear()
	_mesher.paint(block_colours.keys(), block_colours.values(), block_materials.keys())


## The chunks that are drawn.
func chunks() -> Array[Vector2i]:
	return Array(_chunks.keys(), TYPE_VECTOR2I, &"", null)


## What draws a chunk, or null: for its mesh, and for where that is. Its surfaces are named for their matter, such as
## [code]ground[/code], and for their block id if that has its own, such as [code]ground:7[/code].
func instance_of(chunk: Vector2i) -> MeshInstance3D:
	return _chunks.get(chunk)


## Whether all the terrain in view has been drawn.
func is_idle() -> bool:
	return _mesher.is_idle()


## How many chunks are drawn.
func chunk_count() -> int:
	return _chunks.size()


func _is_view() -> bool:
	return true


func _update(_delta: float) -> void:
	var deadline := Time.get_ticks_usec() + frame_budget * 1000.0
	var camera := _camera()
	for chunk in _mesher.update(_world, camera.global_position if camera else Vector3.ZERO, view_distance):
		if _chunks.has(chunk):
			_chunks[chunk].free()
			_chunks.erase(chunk)
			chunk_dropped.emit(chunk)
	var meshed := _mesher.take()
	while meshed:
		_show(meshed[0], meshed[1])
		meshed = _mesher.take() if Time.get_ticks_usec() < deadline else []


func _show(chunk: Vector2i, mesh: ArrayMesh) -> void:
	for surface in mesh.get_surface_count():
		mesh.surface_set_material(surface, _material_for(mesh.surface_get_name(surface)))
	if not _chunks.has(chunk):
		_chunks[chunk] = MeshInstance3D.new()
		_add_fixed(_chunks[chunk], Vector3i(chunk.x, 0, chunk.y) * WallwalkMesher.CHUNK_SIZE)
	_chunks[chunk].mesh = mesh
	chunk_meshed.emit(chunk)


func _material_for(surface: String) -> Material:
	var matter := surface.get_slice(":", 0)
	var id := surface.get_slice(":", 1).to_int() if matter != surface else -1
	var own: Material = block_materials.get(id) if id >= 0 else get(matter + "_material")
	if own != null:
		return own
	if not _defaults.has(surface) and matter == "ground":
		_defaults[surface] = ShaderMaterial.new()
		_defaults[surface].shader = preload("ground.gdshader")
		_defaults[surface].set_shader_parameter("has_colours", not block_colours.is_empty())
	elif not _defaults.has(surface):
		_defaults[surface] = _plain_material(block_colours.get(id, _COLOURS[matter]), matter != "lava")
	return _defaults[surface]
