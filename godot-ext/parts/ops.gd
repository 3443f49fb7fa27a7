class_name WallwalkOps
extends WallwalkFacet
## Every operation under its own name, with all its keys and its whole answer: [member WallwalkWorld.ops].
##
## Values are the game's, as in every other call. Batches are [method WallwalkWorld.batch],
## [method WallwalkCore.sight_many] and [method WallwalkSenses.raycast_many].

@warning_ignore_start("shadowed_variable")
