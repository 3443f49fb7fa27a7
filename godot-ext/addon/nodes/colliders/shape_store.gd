extends RefCounted
## Makes the bodies of pieces, of shapes that they share.

const PieceBody := preload("piece_body.gd")

var _world: WallwalkWorld
var _thickness: float
var _boxes: Dictionary[Vector3, BoxShape3D] = {}
# By the index of the kind.
var _ramps: Dictionary[int, ConvexPolygonShape3D] = {}


func _init(world: WallwalkWorld, wall_thickness: float, slopes_stairs: bool) -> void:
	_world = world
	_thickness = wall_thickness
	var kinds := world.kinds()
	for index in kinds.size() if slopes_stairs else 0:
		var points := WallwalkShapes.ramp(world, kinds[index].name)
		if points:
			_ramps[index] = ConvexPolygonShape3D.new()
			_ramps[index].points = points


## The body for one square of [method WallwalkShapes.boxes], in a chunk that has this corner.
func body_of(square: Array, corner: Vector3i) -> PieceBody:
	var body := PieceBody.new()
	var pieces: PackedInt64Array = square[0]
	var corners: PackedVector3Array = square[1]
	var looks := WallwalkMeshes.looks(_world, pieces)
	body.source = square
	for index in pieces.size():
		var box := AABB(corners[2 * index], corners[2 * index + 1] - corners[2 * index])
		var look := index * WallwalkMeshes.LOOK_NUMBERS
		if not _ramps.has(looks[look]):
			var size := Vector3(
				box.size.x if box.size.x else _thickness, box.size.y, box.size.z if box.size.z else _thickness
			)
			if not _boxes.has(size):
				_boxes[size] = BoxShape3D.new()
				_boxes[size].size = size
			body.add(pieces[index], _boxes[size], Transform3D(Basis.IDENTITY, box.get_center()), box)
		elif index > 0 and pieces[index - 1] == pieces[index]:
			body.bounds = body.bounds.merge(box)
		else:
			# Each square that has a part of it has the whole slope, so there is no seam.
			var at := Vector3(Vector3i(looks[look + 2], looks[look + 3], looks[look + 4]) - corner)
			var where := Transform3D(Basis(Vector3.UP, looks[look + 5] * PI / 2.0), at + Vector3(0.5, 0, 0.5))
			body.add(pieces[index], _ramps[looks[look]], where, box)
	return body
