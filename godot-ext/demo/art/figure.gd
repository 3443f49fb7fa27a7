extends Node3D
## Plays a figure's walk as fast as it moves.

var _was := Vector3.ZERO


func _process(delta: float) -> void:
	$Walk.speed_scale = minf(global_position.distance_to(_was) / maxf(delta, 0.001), 6.0) / 2.5
	_was = global_position
	if $Walk.speed_scale < 0.05:
		$Walk.seek(0.0, true)
