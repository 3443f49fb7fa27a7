@tool
class_name WallwalkFileLoader
extends ResourceFormatLoader
## Makes YAML and terrain files count as resources, so that an exported game holds them under
## [code]res://[/code] with no export filter. Godot finds it by itself.


func _get_recognized_extensions() -> PackedStringArray:
	return ["yml", "yaml", "rle"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() in _get_recognized_extensions() else ""


func _load(_path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	return Resource.new()
