//! Reading the files that the commands are given.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use wallwalk_core::files::MAX_BYTES;
use wallwalk_core::{Catalogue, ChunkAddress, World};

pub fn read_catalogue(path: &Path) -> Result<Catalogue> {
    Ok(Catalogue::read(&path.to_string_lossy(), &read(path)?)?)
}

pub fn load_chunks(world: &mut World, folder: &Path) -> Result<()> {
    let listed: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    let mut loaded = false;
    for path in paths {
        // Other files are passed over, such as the `._0_0_0.rle` that macOS leaves on other systems' disks.
        let name = path.file_name().and_then(|name| name.to_str());
        if let Some(address) = name.and_then(ChunkAddress::from_file_name) {
            let outcome = world.load_chunk(address, &read(&path)?, 0);
            outcome.with_context(|| path.display().to_string())?;
            loaded = true;
        }
    }
    ensure!(loaded, "{} holds no file named X_Y_Z.rle", folder.display());
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = File::open(path).map_err(Into::into).and_then(read_all);
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "it is too large: the limit is {} MiB", MAX_BYTES >> 20);
    Ok(bytes)
}
