@tool
@icon("../icons/material.svg")
class_name WallwalkMaterial
extends Resource
## What pieces are made of, in a [WallwalkCatalogue]: how strong it is, how far it carries and whether it burns.

const _BEARING: Array[String] = ["weight", "down-strength", "side-strength", "hang-strength"]

## It matches in any letter case, with [code]-[/code] and [code]_[/code] alike.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		emit_changed()
## A piece's full HP is its kind's times this.
@export_range(0.000001, 1000.0, 0.000001, "exp") var toughness := 1.0:
	set(value):
		toughness = value
		emit_changed()
## The stability lost when held from above or below.
@export_range(0.0, 1.0, 0.001) var vertical_loss := 0.125:
	set(value):
		vertical_loss = value
		emit_changed()
## The stability lost when held from the side.
@export_range(0.0, 1.0, 0.001) var horizontal_loss := 0.2:
	set(value):
		horizontal_loss = value
		emit_changed()
## Below this stability a piece cannot be placed, and falls.
@export_range(0.0, 1.0, 0.001) var min_stability := 0.1:
	set(value):
		min_stability = value
		emit_changed()
## The HP lost to fire every 20th tick. At 0 it cannot burn.
@export_range(0, 1000, 1, "or_greater") var burn_rate := 0:
	set(value):
		burn_rate = value
		emit_changed()

@export_group("Load")
## What it weighs, where a world has [code]load[/code] on. This and each strength is at -1 that of the built-in material
## of this name, or else of wood.
@export_range(-1, 100000, 1, "suffix:kg/m³") var weight := -1:
	set(value):
		weight = value
		emit_changed()
## What a joint carries from what rests on it.
@export_range(-1, 1000000, 1, "or_greater", "suffix:kg/m²") var down_strength := -1:
	set(value):
		down_strength = value
		emit_changed()
## What a joint carries from what is fixed to its side.
@export_range(-1, 1000000, 1, "or_greater", "suffix:kg/m²") var side_strength := -1:
	set(value):
		side_strength = value
		emit_changed()
## What a joint carries from what hangs under it.
@export_range(-1, 1000000, 1, "or_greater", "suffix:kg/m²") var hang_strength := -1:
	set(value):
		hang_strength = value
		emit_changed()

@export_group("Life")
## How many ticks a piece takes to rise. Until then it holds nothing.
@export_range(0, 1200, 1, "or_greater") var build_ticks := 0:
	set(value):
		build_ticks = value
		emit_changed()
## The HP that a piece outside a kept claim loses in each round of decay.
@export_range(0, 1000, 1, "or_greater") var decay := 0:
	set(value):
		decay = value
		emit_changed()
## The materials that it may become. If no material lists any, each may become any other.
@export var upgrades: PackedStringArray:
	set(value):
		upgrades = value
		emit_changed()


# The name is stored once.
func _validate_property(property: Dictionary) -> void:
	if property.name == "resource_name":
		property.usage = PROPERTY_USAGE_NONE


static func _from_entry(entry: Dictionary) -> WallwalkMaterial:
	var material := WallwalkMaterial.new()
	for key: String in entry:
		material.set(key.replace("-", "_"), entry[key])
	return material


func _to_entry() -> Dictionary:
	var entry := {
		"name": name,
		"toughness": toughness,
		"vertical-loss": vertical_loss,
		"horizontal-loss": horizontal_loss,
		"min-stability": min_stability,
		"burn-rate": burn_rate,
		"build-ticks": build_ticks,
		"decay": decay,
		"upgrades": upgrades,
	}
	for key in _BEARING:
		if get(key.replace("-", "_")) >= 0:
			entry[key] = get(key.replace("-", "_"))
	return entry
