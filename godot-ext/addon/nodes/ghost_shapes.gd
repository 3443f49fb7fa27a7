@tool
extends Node3D
## Draws a ghost's pieces see-through, with one MultiMesh for each kind and material, and a label over them.

# A little larger, so that a piece shows over one that is already there.
const _SWELL := Vector3.ONE * 1.01

var _batches: Dictionary[Array, MultiMeshInstance3D] = {}
var _label := Label3D.new()
var _paint := ShaderMaterial.new()
# Drawn first, and only into the depth buffer, so that a house shows its outside and not all its pieces as one blot.
var _mask := StandardMaterial3D.new()


func _init() -> void:
	hide()
	_mask.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_mask.albedo_color = Color.TRANSPARENT
	_mask.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_mask.depth_draw_mode = BaseMaterial3D.DEPTH_DRAW_ALWAYS
	_mask.next_pass = _paint
	# After water, which the mask would hide.
	_mask.render_priority = 1
	_paint.render_priority = 2
	_paint.shader = preload("ghost.gdshader")
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_label.no_depth_test = true
	_label.fixed_size = true
	_label.pixel_size = 0.0008
	_label.render_priority = 4
	_label.outline_render_priority = 3
	add_child(_label)


## Draws these pieces and no others, round the voxel that this node is at. [param mesh_of] takes one of them.
func draw(pieces: Array[WallwalkSenses.GhostPiece], origin: Vector3i, mesh_of: Callable) -> void:
	var places: Dictionary[Array, Array] = {}
	for piece in pieces:
		var look := [piece.kind, piece.material]
		if not _batches.has(look):
			_batches[look] = _new_batch(mesh_of.call(piece))
		var turned := Basis(Vector3.UP, piece.turns * PI / 2.0).scaled(_SWELL)
		places.get_or_add(look, []).append(Transform3D(turned, piece.at - origin))
	var boxes: Array[AABB] = []
	for look in _batches:
		var batch := _batches[look].multimesh
		var all: Array = places.get(look, [])
		if batch.instance_count != all.size():
			batch.instance_count = all.size()
		for index in all.size():
			batch.set_instance_transform(index, all[index])
			boxes.append(all[index] * batch.mesh.get_aabb())
	var whole: AABB = boxes.reduce(func(sum: AABB, box: AABB) -> AABB: return sum.merge(box))
	_label.position = whole.get_center() + Vector3.UP * (whole.size.y / 2.0 + 0.6)


## Sets the colour, and the label's text.
func mark(colour: Color, text: String) -> void:
	_paint.set_shader_parameter(&"colour", colour)
	_label.text = text


## How many pieces are drawn.
func count() -> int:
	var sum := 0
	for look in _batches:
		sum += _batches[look].multimesh.instance_count
	return sum if visible else 0


## Has the meshes asked for again.
func forget_meshes() -> void:
	for look in _batches:
		_batches[look].free()
	_batches.clear()


func _new_batch(mesh: Mesh) -> MultiMeshInstance3D:
	var batch := MultiMeshInstance3D.new()
	batch.multimesh = MultiMesh.new()
	batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	batch.multimesh.mesh = mesh
	batch.material_override = _mask
	batch.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(batch)
	return batch
