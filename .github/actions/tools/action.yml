name: Tools
description: Installs Rust, Node.js, a JDK, .NET and Godot, where `cargo xtask` finds them.

runs:
  using: composite
  steps:
    - name: Install the toolchain that rust-toolchain.toml pins
      shell: bash
      run: rustup toolchain install
    - uses: actions/setup-node@v6
      with:
        node-version: 22
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: 21
    - uses: actions/setup-dotnet@v5
      with:
        dotnet-version: 8.0.x
    - name: Install Godot
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        VERSION: 4.6-stable
      run: |
        case "$RUNNER_OS-$RUNNER_ARCH" in
          Linux-X64) build=linux.x86_64 program=Godot_v${VERSION}_linux.x86_64 ;;
          Linux-ARM64) build=linux.arm64 program=Godot_v${VERSION}_linux.arm64 ;;
          Windows-X64) build=win64.exe program=Godot_v${VERSION}_win64_console.exe ;;
          macOS-*) build=macos.universal program=Godot.app/Contents/MacOS/Godot ;;
        esac
        cd "$RUNNER_TEMP"
        gh release download "$VERSION" --repo godotengine/godot --pattern "Godot_v${VERSION}_$build.zip" --output godot.zip
        unzip -q godot.zip
        echo "WALLWALK_GODOT=$RUNNER_TEMP/$program" >> "$GITHUB_ENV"
