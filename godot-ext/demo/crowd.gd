extends WallwalkNode
## Draws the other players and the mobs as capsules.

const SPEED := 8.0

var _capsule := CapsuleMesh.new()
var _shown: Dictionary[int, MeshInstance3D] = {}


func _begin() -> void:
	_capsule.radius = 0.3
	_capsule.height = 1.8
	_capsule.material = _plain_material(Color(0.9, 0.45, 0.15))


func _update(delta: float) -> void:
	var gone := _shown.duplicate()
	for entity in _world.zone.entities():
		if entity.id == session.player:
			continue
		var middle := entity.at + Vector3.UP * _capsule.height / 2.0
		if not gone.erase(entity.id):
			_shown[entity.id] = MeshInstance3D.new()
			_shown[entity.id].mesh = _capsule
			_shown[entity.id].position = middle
			add_child(_shown[entity.id])
		_shown[entity.id].position = _shown[entity.id].position.move_toward(middle, SPEED * delta)
	for id: int in gone:
		gone[id].queue_free()
		_shown.erase(id)
