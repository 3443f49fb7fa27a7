class_name WallwalkFacet
extends RefCounted
## The base of the groups of calls that hang off a [WallwalkWorld], such as [member WallwalkWorld.terrain].

var _world: WallwalkWorld


func _init(world: WallwalkWorld) -> void:
	_world = world


# The bytes of a file, with its name for errors. Null, with the cause reported, if it cannot be read.
func _file(path: String) -> Variant:
	var bytes := FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		_world._report("cannot read %s: %s" % [path, error_string(FileAccess.get_open_error())])
		return null
	return {file = path, bytes = bytes}
