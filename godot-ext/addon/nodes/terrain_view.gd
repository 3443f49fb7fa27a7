class_name WallwalkTerrainView
extends WallwalkNode
## Draws a world's terrain as a smooth surface, with its water and lava.
##
## Chunks are meshed on another thread, nearest to the camera first, and again when they change.
## A shader finds each vertex's block id in [code]CUSTOM0[/code], as four bytes from the lowest up.

## A chunk of 32 by 32 tiles has a new mesh. Its address counts from zero, not from the origin.
signal chunk_meshed(chunk: Vector2i)

## How far from the camera terrain is drawn.
@export_range(32.0, 2048.0) var view_distance := 256.0
## The most time a frame spends handing meshes to the renderer. It always hands over one that is ready.
@export_range(0.0, 16.0, 0.1, "suffix:ms") var frame_budget := 2.0
## For solid ground. By default, grass, and rock where it is steep.
@export var ground_material: Material
## For water.
@export var water_material: Material
## For lava.
@export var lava_material: Material
## For clear terrain, such as glass and ice.
@export var clear_material: Material
## For cover, such as leaves.
@export var cover_material: Material

var _mesher := WallwalkMesher.new()
var _chunks: Dictionary[Vector2i, MeshInstance3D] = {}


## Whether all the terrain in view has been drawn.
func is_idle() -> bool:
	return _mesher.is_idle()


## How many chunks are drawn.
func chunk_count() -> int:
	return _chunks.size()


func _begin() -> void:
	if ground_material == null:
		ground_material = ShaderMaterial.new()
		ground_material.shader = preload("ground.gdshader")
	if water_material == null:
		water_material = _plain_material(Color(0.2, 0.45, 0.7, 0.7))
	if lava_material == null:
		lava_material = _plain_material(Color(1.0, 0.4, 0.1), false)
	if clear_material == null:
		clear_material = _plain_material(Color(0.8, 0.9, 1.0, 0.35))
	if cover_material == null:
		cover_material = _plain_material(Color(0.2, 0.42, 0.18))


func _update(_delta: float) -> void:
	var deadline := Time.get_ticks_usec() + frame_budget * 1000.0
	var camera := get_viewport().get_camera_3d()
	for chunk in _mesher.update(_world, camera.global_position if camera else Vector3.ZERO, view_distance):
		if _chunks.has(chunk):
			_chunks[chunk].free()
			_chunks.erase(chunk)
	var meshed := _mesher.take()
	while meshed:
		_show(meshed[0], meshed[1])
		meshed = _mesher.take() if Time.get_ticks_usec() < deadline else []


func _show(chunk: Vector2i, mesh: ArrayMesh) -> void:
	for surface in mesh.get_surface_count():
		mesh.surface_set_material(surface, get(mesh.surface_get_name(surface) + "_material"))
	if not _chunks.has(chunk):
		_chunks[chunk] = MeshInstance3D.new()
		_add_fixed(_chunks[chunk], Vector3i(chunk.x, 0, chunk.y) * WallwalkMesher.CHUNK_SIZE)
	_chunks[chunk].mesh = mesh
	chunk_meshed.emit(chunk)
