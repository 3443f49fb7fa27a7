//! Reading a built file, to see that it asks no more of its system than a user's will have.

use anyhow::{Context, Result, bail, ensure};
use goblin::Object;
use goblin::elf::Elf;
use goblin::mach::header::SIZEOF_HEADER_64;
use goblin::mach::load_command::{CommandVariant, SIZEOF_LINKEDIT_DATA_COMMAND};
use goblin::mach::{Mach, MachO, SingleArch, cputype};
use goblin::pe::PE;

use super::{GLIBC, OLDEST_MACOS, System};

/// The parts of glibc.
const ON_LINUX: [&str; 6] = ["libc.so.", "libm.so.", "libdl.so.", "libpthread.so.", "librt.so.", "ld-linux-"];
/// Parts of Windows 10, whose C library is `api-ms-win-crt-*`. The runtimes of Visual C++ and MinGW are not among them.
const ON_WINDOWS: [&str; 10] = [
    "api-ms-win-",
    "advapi32.dll",
    "bcrypt.dll",
    "bcryptprimitives.dll",
    "crypt32.dll",
    "kernel32.dll",
    "ntdll.dll",
    "secur32.dll",
    "userenv.dll",
    "ws2_32.dll",
];
const ON_MACOS: [&str; 2] = ["/usr/lib/", "/System/Library/Frameworks/"];

/// Fails unless the file is for `system`, needs only what every such system has, and offers the `symbols`.
pub fn check(system: System, bytes: &[u8], symbols: &[&str]) -> Result<()> {
    match (system, Object::parse(bytes)?) {
        (System::LINUX | System::ARM, Object::Elf(elf)) => linux(system, &elf, symbols),
        (System::WINDOWS, Object::PE(pe)) => windows(&pe, symbols),
        (System::MACOS, Object::Mach(Mach::Fat(fat))) => {
            let mut processors = Vec::new();
            for slice in &fat {
                let SingleArch::MachO(slice) = slice? else { bail!("a slice is an archive") };
                macos(&slice, symbols)?;
                processors.push(slice.header.cputype);
            }
            processors.sort_unstable();
            ensure!(
                processors == [cputype::CPU_TYPE_X86_64, cputype::CPU_TYPE_ARM64],
                "it lacks a processor"
            );
            Ok(())
        }
        _ => bail!("it is not a file for {}", system.name()),
    }
}

fn linux(system: System, elf: &Elf<'_>, symbols: &[&str]) -> Result<()> {
    use goblin::elf::header::{EM_AARCH64, EM_X86_64};
    let processor = if system == System::ARM { EM_AARCH64 } else { EM_X86_64 };
    ensure!(elf.header.e_machine == processor, "it is for another processor");
    needs_only(&elf.libraries, &ON_LINUX)?;
    for library in elf.verneed.as_ref().context("it names no version of glibc")? {
        for need in &library {
            let name = elf.dynstrtab.get_at(need.vna_name).unwrap_or_default();
            let numbers = name.trim_start_matches("GLIBC_").split('.').map(str::parse);
            let version: Result<Vec<u32>, _> = numbers.collect();
            ensure!(version.is_ok_and(|version| version[..] <= GLIBC[..]), "it needs {name}");
        }
    }
    let defined = elf.dynsyms.iter().filter(|symbol| !symbol.is_import());
    offers(&defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)).collect::<Vec<_>>(), symbols)
}

fn windows(pe: &PE<'_>, symbols: &[&str]) -> Result<()> {
    ensure!(
        pe.header.coff_header.machine == goblin::pe::header::COFF_MACHINE_X86_64,
        "it is for another processor"
    );
    needs_only(&pe.libraries.iter().map(|name| name.to_lowercase()).collect::<Vec<_>>(), &ON_WINDOWS)?;
    offers(&pe.exports.iter().filter_map(|export| export.name).collect::<Vec<_>>(), symbols)
}

fn macos(slice: &MachO<'_>, symbols: &[&str]) -> Result<()> {
    // The first is the file's own name.
    needs_only(&slice.libs[1..], &ON_MACOS)?;
    let (mut oldest, mut is_signed) = (None, false);
    for load in &slice.load_commands {
        match load.command {
            CommandVariant::BuildVersion(version) => oldest = Some(version.minos),
            CommandVariant::CodeSignature(_) => is_signed = true,
            _ => {}
        }
    }
    ensure!(
        oldest.is_some_and(|oldest| oldest <= OLDEST_MACOS << 16),
        "it needs a macOS after {OLDEST_MACOS}"
    );
    ensure!(
        is_signed || slice.header.cputype != cputype::CPU_TYPE_ARM64,
        "Apple's processors run no unsigned code"
    );
    // Signing adds a command to the header, over whatever is there.
    let sections = slice.segments.sections().flatten().flatten();
    let code = sections.map(|(section, _)| section.offset as usize).filter(|&offset| offset > 0).min();
    let header = SIZEOF_HEADER_64 + slice.header.sizeofcmds as usize;
    ensure!(code >= Some(header + SIZEOF_LINKEDIT_DATA_COMMAND), "its header has no room for a signature");
    let exports = slice.exports()?;
    offers(&exports.iter().filter_map(|export| export.name.strip_prefix('_')).collect::<Vec<_>>(), symbols)
}

fn needs_only(libraries: &[impl AsRef<str>], starts: &[&str]) -> Result<()> {
    for library in libraries.iter().map(AsRef::as_ref) {
        ensure!(starts.iter().any(|start| library.starts_with(start)), "it needs {library}");
    }
    Ok(())
}

fn offers(found: &[&str], symbols: &[&str]) -> Result<()> {
    for symbol in symbols {
        ensure!(found.contains(symbol), "it lacks {symbol}");
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_build_is_not_fit_to_ship() -> Result<()> {
        let own = std::fs::read(std::env::current_exe()?)?;
        let fault = |system| check(system, &own, &[]).unwrap_err().to_string();
        assert_eq!(fault(System::OWN), "it needs libgcc_s.so.1");
        assert_eq!(fault(System::MACOS), "it is not a file for macos-universal");
        Ok(())
    }
}
