#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Wallwalk;

/// <summary>Loads the native library where .NET's own search has failed.</summary>
internal static class LibraryFinder
{
    private const string Name = "wallwalk_godot";
    private static readonly string[] ProjectFiles = ["project.godot", "*.csproj", "*.sln"];

    public static IntPtr Load(Assembly assembly, string name)
    {
        if (name != Name || assembly != typeof(LibraryFinder).Assembly)
        {
            return IntPtr.Zero;
        }
        var paths = Paths().Select(path => Path.GetFullPath(path)).Distinct().ToArray();
        // A file that is there and does not load throws with the system's reason.
        return NativeLibrary.Load(paths.FirstOrDefault(File.Exists) ?? throw new DllNotFoundException(
            $"Wallwalk's library is at none of {string.Join(", ", paths)}: " +
            "put it beside the program, or set WallwalkLibrary.AddonFolder"));
    }

    private static IEnumerable<string> Paths()
    {
        var processor = RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "aarch64" : "x86_64";
        var (system, file) = OperatingSystem.IsWindows() ? ($"windows-{processor}", $"{Name}.dll")
            : OperatingSystem.IsMacOS() ? ("macos", $"lib{Name}.dylib")
            : ($"linux-{processor}", $"lib{Name}.so");
        // Each copy of the library has worlds of its own, so C# must use the one that Godot has loaded.
        // The editor on Windows loads a copy whose name starts with a tilde.
        using var process = Process.GetCurrentProcess();
        foreach (ProcessModule module in process.Modules)
        {
            if (module.ModuleName.TrimStart('~') == file)
            {
                yield return module.FileName;
            }
        }
        var inAddon = Path.Combine(WallwalkLibrary.AddonFolder, "bin", system, file);
        var program = Path.GetDirectoryName(Environment.ProcessPath) ?? ".";
        if (Path.IsPathRooted(inAddon))
        {
            yield return inAddon;
        }
        // Where an export puts it.
        yield return Path.Combine(program, file);
        if (OperatingSystem.IsMacOS())
        {
            yield return Path.Combine(program, "..", "Frameworks", file);
        }
        foreach (var folder in Homes())
        {
            yield return Path.Combine(folder, inAddon);
        }
        yield return inAddon;
    }

    /// <summary>The folder of the game's assembly, and each project that it is in, nearest first.</summary>
    private static IEnumerable<string> Homes()
    {
        var assemblies = new DirectoryInfo(AppContext.BaseDirectory is "" ? "." : AppContext.BaseDirectory);
        yield return assemblies.FullName;
        var options = new EnumerationOptions { IgnoreInaccessible = true };
        for (var folder = assemblies.Parent; folder is { Exists: true }; folder = folder.Parent)
        {
            if (ProjectFiles.Any(pattern => folder.EnumerateFiles(pattern, options).Any()))
            {
                yield return folder.FullName;
            }
        }
    }
}
