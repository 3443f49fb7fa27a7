extends SpringArm3D
## Holds the camera behind the player, and out of the ground. A right drag turns it, and the wheel zooms.


func _process(_delta: float) -> void:
	position = $"../Player".position + Vector3.UP * 1.4


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		rotation.y -= event.relative.x * 0.006
		rotation.x = clampf(rotation.x - event.relative.y * 0.006, -1.5, -0.05)
	elif event is InputEventMouseButton and event.pressed:
		var zoom: float = {MOUSE_BUTTON_WHEEL_UP: 0.9, MOUSE_BUTTON_WHEEL_DOWN: 1.1}.get(
			event.button_index, 1.0
		)
		spring_length = clampf(spring_length * zoom, 4.0, 50.0)
