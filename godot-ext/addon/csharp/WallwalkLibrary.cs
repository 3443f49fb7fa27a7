#nullable enable
using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Wallwalk;

/// <summary>The native library: the same file that Godot loads as the extension.</summary>
public static unsafe class WallwalkLibrary
{
    private const string Name = "wallwalk_godot";
    private const int Invalid = -1;

    // A static constructor, so that this has run before any of the calls below.
    static WallwalkLibrary()
    {
        System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(WallwalkLibrary).Assembly)!
            .ResolvingUnmanagedDll += Find;
    }

    /// <summary>
    /// Where the addon is. The library is looked for as .NET usually does, then in this folder's <c>bin</c>, then
    /// beside the program, which is where Godot exports it. Set it before making the first world.
    /// </summary>
    public static string AddonFolder { get; set; } =
#if GODOT
        Godot.ProjectSettings.GlobalizePath("res://addons/wallwalk");
#else
        "addons/wallwalk";
#endif

    /// <summary>A refusal as a phrase to show a player; empty for <see cref="Refusal.None"/>.</summary>
    public static string Explain(Refusal why)
    {
        Native.wallwalk_explain((int)why);
        return Encoding.UTF8.GetString(Text);
    }

    /// <summary>The quarter turns nearest to a yaw in radians, from 0 to 3.</summary>
    public static int TurnsFromYaw(double yaw)
    {
        int turns;
        Check(Native.wallwalk_turns(yaw, &turns));
        return turns;
    }

    /// <summary>The one step that could lead from a place to the next; null unless their tiles touch.</summary>
    public static Direction? DirectionBetween(Point from, Point to) =>
        Native.wallwalk_direction_between(*(NativePoint*)&from, *(NativePoint*)&to) is >= 0 and var way ? (Direction)way : null;

    /// <summary>This thread's last answer or error.</summary>
    internal static ReadOnlySpan<byte> Text
    {
        get
        {
            int length;
            var first = Native.wallwalk_text(&length);
            return new ReadOnlySpan<byte>(first, length);
        }
    }

    /// <summary>Makes a world, with the built-in catalogue if <paramref name="name"/> is null.</summary>
    internal static ulong Create(string? name, ReadOnlySpan<byte> catalogue)
    {
        ulong handle;
        var utf8 = name is null ? null : Encoding.UTF8.GetBytes(name + '\0');
        fixed (byte* text = utf8, bytes = catalogue)
        {
            Check(Native.wallwalk_create(text, (utf8?.Length ?? 1) - 1, bytes, catalogue.Length, &handle));
        }
        return handle;
    }

    /// <summary>Fails unless the handle names a world.</summary>
    internal static Voxel Origin(ulong handle)
    {
        NativePoint origin = default;
        Check(Native.wallwalk_origin(handle, &origin));
        return new Voxel((int)origin.x, (int)origin.y, (int)origin.z);
    }

    /// <summary>A status as a refusal, or as an exception.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static Refusal Check(int status) => status >= 0 ? (Refusal)status : throw Failure(status);

    private static Exception Failure(int status) => status == Invalid
        ? new WallwalkException(Encoding.UTF8.GetString(Text))
        : new ObjectDisposedException(nameof(WallwalkWorld), Encoding.UTF8.GetString(Text));

    private static IntPtr Find(Assembly assembly, string name)
    {
        if (name != Name)
        {
            return IntPtr.Zero;
        }
        var (system, file) = OperatingSystem.IsWindows() ? ("windows", $"{Name}.dll")
            : OperatingSystem.IsMacOS() ? ("macos", $"lib{Name}.dylib")
            : ("linux", $"lib{Name}.so");
        var processor = RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "aarch64" : "x86_64";
        var beside = Path.GetDirectoryName(Environment.ProcessPath) ?? ".";
        foreach (var folder in new[] { $"{AddonFolder}/bin/{system}-{processor}", beside, $"{beside}/../Frameworks" })
        {
            if (NativeLibrary.TryLoad(Path.GetFullPath(Path.Combine(folder, file)), out var library))
            {
                return library;
            }
        }
        return IntPtr.Zero;
    }
}
