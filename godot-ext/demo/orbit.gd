extends Camera3D
## Looks at a node from above. A right drag turns it, and the wheel zooms.

const RADIANS_A_PIXEL := 0.006

var target: Node3D
var yaw := PI
var pitch := 0.6
var distance := 20.0


func _ready() -> void:
	# After the player has moved, or the picture would shake.
	process_priority = 1


func _process(_delta: float) -> void:
	if is_instance_valid(target):
		basis = Basis.from_euler(Vector3(-pitch, yaw, 0.0))
		position = target.position + Vector3.UP + basis.z * distance


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		yaw -= event.relative.x * RADIANS_A_PIXEL
		pitch = clampf(pitch + event.relative.y * RADIANS_A_PIXEL, 0.05, 1.5)
	elif event is InputEventMouseButton and event.pressed:
		if event.button_index == MOUSE_BUTTON_WHEEL_UP:
			distance = maxf(distance / 1.1, 3.0)
		elif event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
			distance = minf(distance * 1.1, 70.0)
