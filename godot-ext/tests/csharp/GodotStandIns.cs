// The few members of GodotSharp that the addon uses, so that the code under `#if GODOT` is compiled too.
#pragma warning disable CS1591
namespace Godot;

public record struct Vector3(float X, float Y, float Z);

public record struct Vector3I(int X, int Y, int Z);

public static class ProjectSettings
{
    public static string GlobalizePath(string path) => path.Replace("res://", "");
}
