@tool
extends Node
## See-through pieces in one colour, over the scene that is being edited.
##
## It is no [Node3D], so that its parent neither moves them nor has them in its selection box.

var _paint := WallwalkNode._plain_material(Color(1, 1, 1, 0.5))


func _init() -> void:
	_paint.emission_enabled = true
	_paint.depth_draw_mode = BaseMaterial3D.DEPTH_DRAW_ALWAYS


## Shows these in place of what it showed: for each mesh, a list of where it is.
func show_pieces(pieces: Dictionary, colour: Color) -> void:
	for child in get_children():
		child.free()
	_paint.albedo_color = colour.darkened(0.2)
	_paint.emission = colour.darkened(0.75)
	for mesh: Mesh in pieces:
		var batch := MultiMeshInstance3D.new()
		batch.material_override = _paint
		batch.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		batch.multimesh = MultiMesh.new()
		batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		batch.multimesh.mesh = mesh
		batch.multimesh.instance_count = pieces[mesh].size()
		# A little larger, so that it shows over a piece that is there.
		var middle := mesh.get_aabb().get_center()
		var swollen := Transform3D(Basis.from_scale(Vector3.ONE * 1.02), middle * -0.02)
		for index: int in pieces[mesh].size():
			batch.multimesh.set_instance_transform(index, pieces[mesh][index] * swollen)
		add_child(batch)
