@tool
@icon("../icons/body.svg")
class_name WallwalkBody
extends Resource
## The measures of a player or a mob: what [method WallwalkWorld.register_body] takes, as a resource.
##
## Bodies with the same measures are one body to a world, so a client that has this resource knows the server's.

## Whether its entities are characters, which move freely, and not from tile to tile.
@export var moves_freely := false
## In metres.
@export_range(0.1, 16.0, 0.05, "suffix:m") var height := 2.0
## In tiles.
@export_range(1, 4) var width := 1
## Whether it keeps other solid bodies out of its place.
@export var solid := false
## With 0, a character runs at 5 m/s, and a client's tile steps are limited only by their rate.
@export_range(0.0, 30.0, 0.1, "suffix:m/s") var speed := 0.0

@export_group("Ground")
## The steepest terrain that it walks.
@export_range(0.0, 89.0, 1.0, "degrees") var slope := 60.0
## Its highest step onto or off a piece.
@export_range(0.0, 4.0, 0.05, "suffix:m") var built_step := 0.5
## How far it jumps down where it cannot step.
@export_range(0.0, 16.0, 0.05, "suffix:m") var drop := 0.0
## The deepest water that it stands in.
@export_range(0.0, 16.0, 0.05, "suffix:m") var wade := 1.0
## Whether it uses ladders.
@export var climbs := true
## Whether it crosses deep water.
@export var swims := false

@export_group("Character")
## Half the side of its box. With 0, the box is 0.2 m in from the borders of its tiles.
@export_range(0.0, 2.0, 0.01, "suffix:m") var radius := 0.0
## How high it jumps.
@export_range(0.0, 16.0, 0.05, "suffix:m") var jump := 1.0
## What pulls it down.
@export_range(0.1, 100.0, 0.1, "suffix:m/s²") var gravity := 20.0


## Its number in a world, where it is registered if it is new. -1 if the world refuses its measures.
func number_in(world: WallwalkWorld) -> int:
	var options := {free = moves_freely}
	for measure: String in [
		"solid", "slope", "built_step", "drop", "wade", "climbs", "swims", "jump", "gravity"
	]:
		options[measure] = get(measure)
	for measure: String in ["speed", "radius"]:
		if get(measure) > 0.0:
			options[measure] = get(measure)
	return world.register_body(height, width, options)
