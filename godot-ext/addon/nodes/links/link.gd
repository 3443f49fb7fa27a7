extends RefCounted
## A client's way to its host, which carries whole messages.

enum State { OPENING, OPEN, CLOSED }

## Why it could not even be tried.
var error := OK


## The messages that have come.
func poll() -> Array[PackedByteArray]:
	return []


## How it stood at the last [method poll].
func state() -> State:
	return State.CLOSED


## Sends a message, while it is open.
func send(_message: PackedByteArray) -> void:
	pass


## Ends it.
func close() -> void:
	pass
