//! Wallwalk for Godot 4, from GDScript and C#.
