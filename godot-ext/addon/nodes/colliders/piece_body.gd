extends StaticBody3D
## The pieces in one square of a chunk.

## The piece of each shape.
var pieces := PackedInt64Array()
## What it was made from.
var source: Array
## Round all its shapes, from this node.
var bounds := AABB()


## Adds a piece's shape, which lies within a box.
func add(piece: int, shape: Shape3D, where: Transform3D, within: AABB) -> void:
	var holder := create_shape_owner(self)
	shape_owner_set_transform(holder, where)
	shape_owner_add_shape(holder, shape)
	bounds = bounds.merge(within) if pieces else within
	pieces.append(piece)
