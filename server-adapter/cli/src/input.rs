//! Reading the files that the commands are given.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wallwalk_core::build::Blueprint;
use wallwalk_core::files::MAX_BYTES;
use wallwalk_core::world::SAVE_MAGIC;
use wallwalk_core::{Catalogue, ChunkAddress, Territory, World};
use wallwalk_server::postgres::Database;

/// The database that `--db` names, unless it names a file.
pub fn database(given: &Path) -> Result<Option<Database>> {
    let text = given.to_string_lossy();
    Ok(Database::is_url(&text).then(|| Database::new(&text)).transpose()?)
}

pub fn read_catalogue(path: &Path) -> Result<Catalogue> {
    Ok(Catalogue::read(&path.to_string_lossy(), &read(path)?)?)
}

/// The catalogue in a file, or else the built-in one.
pub fn catalogue_or_builtin(path: Option<&Path>) -> Result<Catalogue> {
    path.map_or_else(|| Ok(Catalogue::builtin()), read_catalogue)
}

pub fn load_chunks(world: &mut World, folder: &Path) -> Result<()> {
    load_chunks_in(world, folder, None)
}

/// Loads only those that reach into a territory, if one is given.
pub fn load_chunks_in(world: &mut World, folder: &Path, territory: Option<Territory>) -> Result<()> {
    for (address, path) in some_chunk_files(folder)? {
        let (bytes, name) = (read(&path)?, || path.display().to_string());
        if territory.is_none_or(|it| !address.area(&bytes).is_ok_and(|area| !it.columns().overlaps(area))) {
            world.load_chunk(address, &bytes, 0).with_context(name)?;
        }
    }
    Ok(())
}

/// [`chunk_files`], of which there must be one.
pub fn some_chunk_files(folder: &Path) -> Result<Vec<(ChunkAddress, PathBuf)>> {
    let files = chunk_files(folder)?;
    ensure!(!files.is_empty(), "{} holds no file named X_Y_Z.rle", folder.display());
    Ok(files)
}

/// The chunks in a folder, sorted. Other files are passed over, such as the `._0_0_0.rle` that macOS leaves on other
/// systems' disks.
pub fn chunk_files(folder: &Path) -> Result<Vec<(ChunkAddress, PathBuf)>> {
    let listed: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    let addressed = |path: PathBuf| Some((ChunkAddress::from_file_name(path.file_name()?.to_str()?)?, path));
    Ok(paths.into_iter().filter_map(addressed).collect())
}

/// Whether a file begins with these bytes.
pub fn begins_with(path: &Path, magic: &[u8]) -> Result<bool> {
    let mut head = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(magic.len() as u64).read_to_end(&mut head));
    outcome.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(head == magic)
}

/// [`read`], but a save may be as large as a world can make it.
pub fn read_data(path: &Path) -> Result<Vec<u8>> {
    if path.is_file() && begins_with(path, &SAVE_MAGIC)? {
        return fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    }
    read(path)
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

/// The shipped blueprint with a name, or else that in a file.
pub fn blueprint(name: &Path) -> Result<Blueprint> {
    let text = name.display().to_string();
    Blueprint::shipped(&text).or_else(|_| Ok(Blueprint::read(&text, &read(name)?)?))
}
