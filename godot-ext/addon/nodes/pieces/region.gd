@tool
extends Node3D
## What is drawn of the pieces whose origins are in one chunk.

const Batch := preload("batch.gd")
const Look := preload("look.gd")

## Counted from zero.
var chunk: Vector2i
## Its pieces.
var ids: Dictionary[int, bool] = {}
## The heights between which their origins are, or have been.
var heights := Vector2(INF, -INF)
## Whether pieces have come or gone since [method occlude].
var is_occluder_stale := true
## What is seen from anywhere, from near and from far, by [enum Look.Seen].
var layers: Array[Node3D] = [self, Node3D.new(), Node3D.new()]

var _batches: Dictionary[int, Batch] = {}
var _occluder := OccluderInstance3D.new()


func _init() -> void:
	for child: Node3D in [layers[Look.Seen.NEAR], layers[Look.Seen.FAR], _occluder]:
		add_child(child)
	show_near(true)


## Shows the near looks, or the far ones.
func show_near(is_near: bool) -> void:
	layers[Look.Seen.NEAR].visible = is_near
	layers[Look.Seen.FAR].visible = not is_near


## How far a point of the view is from its pieces.
func distance_to(point: Vector3) -> float:
	var size := float(WallwalkMesher.CHUNK_SIZE)
	return point.distance_to(
		point.clamp(position + Vector3(0, heights.x, 0), position + Vector3(size, heights.y, size))
	)


## The batch that draws a part, which is made if there is none.
func batch_for(part: Look.Part) -> Batch:
	if not _batches.has(part.batch):
		var batch := Batch.new(part.mesh)
		batch.material_override = part.override
		batch.material_overlay = part.overlay
		_batches[part.batch] = batch
		layers[part.seen].add_child(batch)
	return _batches[part.batch]


## Takes a piece out of a part's batch.
func drop(id: int, part: Look.Part) -> void:
	var batch := _batches[part.batch]
	batch.drop(id)
	if batch.size() == 0:
		_batches.erase(part.batch)
		batch.free()


## Has its pieces hide what is behind them; with no world, nothing.
func occlude(world: WallwalkWorld) -> void:
	is_occluder_stale = world == null
	_occluder.occluder = null
	var arrays := (
		WallwalkShapes.occluder(world, PackedInt64Array(ids.keys()), chunk) if world != null else [[]]
	)
	if not arrays[0].is_empty():
		var faces := ArrayOccluder3D.new()
		faces.set_arrays(arrays[0], arrays[1])
		_occluder.occluder = faces
