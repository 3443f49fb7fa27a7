@tool
extends Node
## An autoload that works in the real editor, in a project of its own, and then quits it.
##
## It names no class of the addon, since those are not known until the editor has first read the project.


func _process(_delta: float) -> void:
	if get_tree().root.find_child("Wallwalk", true, false) != null:
		set_process(false)
		await load("res://tests/editing.gd").new(get_tree()).run()
		get_tree().quit()
