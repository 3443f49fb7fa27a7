#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Wallwalk;

// The C functions take a `ref` for each pointer, which .NET pins for the call, so no project has to allow unsafe code.
internal static partial class Native
{
    /// <summary>The first byte, as a pointer. It may be null if there is none.</summary>
    public static ref byte First(ReadOnlySpan<byte> bytes) => ref MemoryMarshal.GetReference(bytes);

    /// <summary>The first item, as a pointer to the native type that has the same layout.</summary>
    public static ref TNative First<T, TNative>(ReadOnlySpan<T> items) =>
        ref Unsafe.As<T, TNative>(ref MemoryMarshal.GetReference(items));

    /// <summary>The address of an array that is on the pinned heap.</summary>
    public static nint Address<T>(T[] pinned) => Marshal.UnsafeAddrOfPinnedArrayElement(pinned, 0);
}

internal partial struct NativePoint
{
    public static implicit operator NativePoint(Point at) => new() { x = at.X, y = at.Y, z = at.Z };

    public static implicit operator Point(NativePoint at) => new(at.x, at.y, at.z);
}
