#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Wallwalk;

/// <summary>The native library: the same file that Godot loads as the extension.</summary>
public static class WallwalkLibrary
{
    private const int Invalid = -1;
    private const int LeastTextBuffer = 4 << 10;
    private const int MostTextBuffer = 1 << 20;

    [ThreadStatic]
    private static byte[]? _textBuffer;

    // A static constructor, so that this has run before any of the calls below.
    static WallwalkLibrary()
    {
        System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(WallwalkLibrary).Assembly)!
            .ResolvingUnmanagedDll += LibraryFinder.Load;
    }

    /// <summary>
    /// Where the addon is. A relative path counts from the program's folder, from a project that the program is in,
    /// or from the working folder. Set it before making the first world.
    /// </summary>
    public static string AddonFolder { get; set; } = "addons/wallwalk";

    /// <summary>A refusal as a phrase to show a player; empty for <see cref="Refusal.None"/>.</summary>
    public static string Explain(Refusal why)
    {
        Native.wallwalk_explain((int)why);
        return Encoding.UTF8.GetString(Text);
    }

    /// <summary>The quarter turns nearest to a yaw in radians, from 0 to 3.</summary>
    public static int TurnsFromYaw(double yaw)
    {
        var turns = 0;
        Check(Native.wallwalk_turns(yaw, ref turns));
        return turns;
    }

    /// <summary>The one step that could lead from a place to the next; null unless their tiles touch.</summary>
    public static Direction? DirectionBetween(Point from, Point to) =>
        Native.wallwalk_direction_between(from, to) is >= 0 and var way ? (Direction)way : null;

    /// <summary>This thread's last answer or error. It lasts until it is next read.</summary>
    internal static ReadOnlySpan<byte> Text
    {
        get
        {
            var length = 0;
            var first = Native.wallwalk_text(ref length);
            var buffer = _textBuffer;
            if (buffer is null || buffer.Length < length)
            {
                buffer = GC.AllocateUninitializedArray<byte>(Math.Max(length, LeastTextBuffer));
                _textBuffer = length <= MostTextBuffer ? buffer : _textBuffer;
            }
            Marshal.Copy(first, buffer, 0, length);
            return buffer.AsSpan(0, length);
        }
    }

    /// <summary>Makes a world, with the built-in catalogue if <paramref name="name"/> is null.</summary>
    internal static ulong Create(string? name, ReadOnlySpan<byte> catalogue)
    {
        ulong handle = 0;
        var utf8 = name is null ? null : Encoding.UTF8.GetBytes(name + '\0');
        Check(Native.wallwalk_create(
            ref Native.First(utf8), (utf8?.Length ?? 1) - 1, ref Native.First(catalogue), catalogue.Length, ref handle));
        return handle;
    }

    /// <summary>Fails unless the handle names a world.</summary>
    internal static Voxel Origin(ulong handle)
    {
        NativePoint origin = default;
        Check(Native.wallwalk_origin(handle, ref origin));
        return new Voxel((int)origin.x, (int)origin.y, (int)origin.z);
    }

    /// <summary>A status as a refusal, or as an exception.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static Refusal Check(int status) => status >= 0 ? (Refusal)status : throw Failure(status);

    private static Exception Failure(int status) => status == Invalid
        ? new WallwalkException(Encoding.UTF8.GetString(Text))
        : new ObjectDisposedException(nameof(WallwalkWorld), Encoding.UTF8.GetString(Text));
}
