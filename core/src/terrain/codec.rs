//! The run-length chunk format, decoded straight into column runs.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{Block, Matter, Palette, Source, TerrainBox, runs, varint};
use crate::Error;
use crate::space::{Voxel, VoxelBox};

/// The most tiles along a side of an encoded chunk.
pub const MAX_CHUNK_SIDE: u32 = 256;
/// The most voxels up an encoded chunk.
pub const MAX_CHUNK_HEIGHT: u32 = 65_536;
/// The most voxels in an encoded chunk.
pub const MAX_CHUNK_VOXELS: u32 = 1 << 26;
/// The most bytes in an encoded chunk or patch, after zlib is taken off.
pub const MAX_CHUNK_BYTES: usize = 1 << 24;

const VERSION: u8 = 2;

/// The address of one of a host's chunks. Its first voxel is (x·size, y·size, z·height).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChunkAddress {
    /// East, in chunks.
    pub x: i32,
    /// North, in chunks.
    pub y: i32,
    /// Up, in chunks.
    pub z: i32,
}

impl ChunkAddress {
    /// The address (x, y, z).
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The address in a file name such as `12_-3_0.rle`, in any letter case; `None` for any other name.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        let mut numbers = stem.split('_').map(|number| number.parse().ok());
        let address = Self::new(numbers.next()??, numbers.next()??, numbers.next()??);
        (numbers.next().is_none() && extension.eq_ignore_ascii_case("rle")).then_some(address)
    }

    /// The voxels of an encoded chunk at this address, from its header alone. Fails for a damaged header.
    pub fn area(self, bytes: &[u8]) -> Result<VoxelBox, Error> {
        let (size, height) = read_header(self, &mut &unwrap_zlib(self, bytes)?[..])?;
        self.bounds(size, height)
    }

    fn bounds(self, size: u32, height: u32) -> Result<VoxelBox, Error> {
        let (size, height) = (size as i32, height as i32);
        let min = Voxel::new(
            self.x.saturating_mul(size),
            self.y.saturating_mul(size),
            self.z.saturating_mul(height),
        );
        VoxelBox { min, max: min.offset(size - 1, size - 1, height - 1) }
            .checked()
            .map_err(|cause| Error::invalid(format_args!("chunk {self}: {cause}")))
    }

    #[cold]
    fn damaged(self, cause: impl Display) -> Error {
        Error::format(format_args!("chunk {self}: {cause}"))
    }
}

impl Display for ChunkAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.x, self.y, self.z)
    }
}

impl From<[i32; 3]> for ChunkAddress {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<ChunkAddress> for [i32; 3] {
    fn from(address: ChunkAddress) -> Self {
        [address.x, address.y, address.z]
    }
}

/// Voxels of one matter, up to an index into the chunk.
#[derive(Clone, Copy)]
struct Stretch {
    end: u32,
    matter: Matter,
    /// Block 0 as air must have no occupancy. Other ids that a palette calls air, such as grass, may.
    empty: bool,
}

impl Stretch {
    const NONE: Self = Self { end: 0, matter: Matter::Air, empty: false };
}

impl TerrainBox {
    /// Reads a chunk in the run-length format; with the `zlib` feature, also one wrapped in zlib.
    ///
    /// Fails, naming the cause, for anything that the format forbids and past the chunk limits.
    pub fn decode(address: ChunkAddress, bytes: &[u8], palette: &Palette) -> Result<Self, Error> {
        let bytes = unwrap_zlib(address, bytes)?;
        let mut bytes = &bytes[..];
        let (size, height) = read_header(address, &mut bytes)?;
        let bounds = address.bounds(size, height)?;
        let stretches = read_blocks(address, &mut bytes, size * size * height, palette)?;
        let terrain = read_occupancy(address, &mut bytes, bounds, &stretches)?;
        match bytes.len() {
            0 => Ok(terrain),
            extra => Err(address.damaged(format_args!("{extra} bytes too many after the last voxel"))),
        }
    }

    /// Writes the box as a chunk, with the default palette's ids.
    ///
    /// Fails unless the box is square and within the chunk limits.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let VoxelBox { min, max } = self.bounds;
        let (size, height) = ((max.x - min.x + 1) as u32, (max.z - min.z + 1) as u32);
        if max.y - min.y != max.x - min.x {
            return Err(Error::invalid("only a square box of terrain can be written as a chunk"));
        }
        check_dimensions(size, height)?;
        let mut out = alloc::vec![VERSION];
        varint::write(&mut out, size);
        varint::write(&mut out, height);
        let count = |run: &runs::Run| (run.last() - run.first() + 1) as u32;
        write_stream(&mut out, self.runs.iter().map(|run| (run.matter as u8, count(run))));
        write_stream(
            &mut out,
            self.runs.iter().flat_map(|run| match run.matter {
                Matter::Air => [(0, count(run)), (0, 0)],
                _ => [(255, count(run) - 1), (run.fill, 1)],
            }),
        );
        Ok(out)
    }
}

fn unwrap_zlib(address: ChunkAddress, bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let too_long =
        || Error::limit(format_args!("chunk {address} is past the limit of {MAX_CHUNK_BYTES} bytes"));
    match *bytes {
        _ if bytes.len() > MAX_CHUNK_BYTES => Err(too_long()),
        // RFC 1950: method 8 and a header that is a multiple of 31.
        [method, flags, ..] if method & 0x8f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 => {
            #[cfg(feature = "zlib")]
            {
                use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
                decompress_to_vec_zlib_with_limit(bytes, MAX_CHUNK_BYTES).map(Cow::Owned).map_err(|error| {
                    match error.status {
                        TINFLStatus::HasMoreOutput => too_long(),
                        _ => address
                            .damaged(format_args!("its zlib wrapping is damaged or truncated: {error}")),
                    }
                })
            }
            #[cfg(not(feature = "zlib"))]
            Err(address.damaged("it is wrapped in zlib, which needs the `zlib` feature"))
        }
        _ => Ok(Cow::Borrowed(bytes)),
    }
}

fn read_header(address: ChunkAddress, bytes: &mut &[u8]) -> Result<(u32, u32), Error> {
    let (&version, rest) = bytes.split_first().ok_or_else(|| address.damaged("it is empty"))?;
    if version != VERSION {
        return Err(address.damaged(format_args!("its version is {version}, and only {VERSION} can be read")));
    }
    *bytes = rest;
    let (size, height) = varint::read_pair(bytes).map_err(|cause| address.damaged(cause))?;
    if size == 0 || height == 0 {
        return Err(
            address.damaged(format_args!("its size is {size} and its height {height}; neither may be 0"))
        );
    }
    check_dimensions(size, height)?;
    Ok((size, height))
}

fn check_dimensions(size: u32, height: u32) -> Result<(), Error> {
    if size > MAX_CHUNK_SIDE
        || height > MAX_CHUNK_HEIGHT
        || u64::from(size * size) * u64::from(height) > MAX_CHUNK_VOXELS.into()
    {
        return Err(Error::limit(format_args!(
            "a chunk of {size} × {size} × {height} is past the limits: \
             {MAX_CHUNK_SIDE} a side, {MAX_CHUNK_HEIGHT} high, {MAX_CHUNK_VOXELS} voxels"
        )));
    }
    Ok(())
}

/// The next value and its run, of which at most `left` voxels remain.
#[inline(always)]
fn read_run(address: ChunkAddress, bytes: &mut &[u8], left: u32, what: &str) -> Result<(u8, u32), Error> {
    match varint::read_pair(bytes) {
        Ok((value, run)) if value <= 255 && run.wrapping_sub(1) < left => Ok((value as u8, run)),
        bad => Err(bad_run(address, bad, what)),
    }
}

#[cold]
fn bad_run(address: ChunkAddress, pair: Result<(u32, u32), varint::Unreadable>, what: &str) -> Error {
    match pair {
        Err(cause) => address.damaged(format_args!("{cause}, in its {what}")),
        Ok((value @ 256.., _)) => {
            address.damaged(format_args!("the value {value} in its {what} is over 255"))
        }
        Ok((_, 0)) => address.damaged(format_args!("there is a zero run in its {what}")),
        Ok((_, run)) => address.damaged(format_args!("a run of {run} in its {what} goes past the end")),
    }
}

fn read_blocks(
    address: ChunkAddress,
    bytes: &mut &[u8],
    total: u32,
    palette: &Palette,
) -> Result<Vec<Stretch>, Error> {
    let after = |last: Stretch, id: u8, run: u32| {
        let matter = palette.matter(id.into());
        let next = Stretch { end: last.end + run, matter, empty: (id == 0) & (matter == Matter::Air) };
        (next, (next.matter != last.matter) | (next.empty != last.empty))
    };
    let (mut stretches, mut open, mut last) = (Vec::new(), 0, Stretch::NONE);
    while last.end < total {
        let (id, run) = read_run(address, bytes, total - last.end, "block ids")?;
        let (next, is_new) = after(last, id, run);
        open += usize::from(is_new && last.end > 0);
        if open >= stretches.len() {
            stretches.resize((2 * open).max(2304), Stretch::NONE);
        }
        (stretches[open], last) = (next, next);

        // Nearly all pairs are read here, where nothing is called and so all stays in registers. Where strata
        // change to another matter is too irregular to branch on, so the open stretch is always written.
        let mut rest = *bytes;
        while let Some((id, run, beyond)) = varint::read_small_pair(rest)
            && run.wrapping_sub(1) < total - last.end
            && let (next, is_new) = after(last, id, run)
            && let Some(slot) = stretches.get_mut(open + usize::from(is_new))
        {
            (*slot, last, rest, open) = (next, next, beyond, open + usize::from(is_new));
        }
        *bytes = rest;
    }
    stretches.truncate(open + 1);
    Ok(stretches)
}

/// Takes the occupancy of a column of bare ground under open sky, as most are, if that is what comes next.
/// Gives how many voxels are solid, and the fill of the highest.
#[inline(always)]
fn read_bare_column(bytes: &mut &[u8], stretches: &[Stretch], at: u32, height: u32) -> Option<(u32, u8)> {
    let [ground @ Stretch { matter: Matter::Solid, .. }, sky @ Stretch { matter: Matter::Air, .. }, ..] =
        stretches
    else {
        return None;
    };
    let solid = ground.end - at;
    if sky.end != at + height || solid < 2 {
        return None;
    }
    // The pairs are (255, solid - 1), (fill, 1) and (0, height - solid). Comparing is quicker than reading them.
    let rest = varint::skip(bytes, [0xff, 0x01], solid - 1)?;
    let (fill, rest) = varint::read_byte(rest).filter(|&(fill, _)| fill > 0)?;
    *bytes = varint::skip(rest, [1, 0], height - solid)?;
    Some((solid, fill))
}

fn read_occupancy(
    address: ChunkAddress,
    bytes: &mut &[u8],
    bounds: VoxelBox,
    stretches: &[Stretch],
) -> Result<TerrainBox, Error> {
    let (size, height) = ((bounds.max.x - bounds.min.x + 1) as u32, (bounds.max.z - bounds.min.z + 1) as u32);
    let (columns, total) = ((size * size) as usize, size * size * height);
    let mut runs = Vec::with_capacity(columns.max(stretches.len()));
    let mut starts = Vec::with_capacity(columns + 1);
    let (mut stretch, mut occupancy, mut occupancy_end, mut at) = (0, 0, 0, 0);
    for _ in 0..columns {
        let (start, column_start, column_end) = (runs.len(), at, at + height);
        starts.push(start as u32);
        if at == occupancy_end
            && let Some((solid, fill)) = read_bare_column(bytes, &stretches[stretch..], at, height)
        {
            let [ground, sky] =
                runs::bare_column(bounds.min.z, bounds.min.z + solid as i32 - 1, fill, bounds.max.z);
            runs.push(ground);
            runs.push(sky);
            (stretch, at, occupancy_end) = (stretch + 2, column_end, column_end);
        }
        while at < column_end {
            if at == occupancy_end {
                let (value, run) = read_run(address, bytes, total - at, "occupancy")?;
                (occupancy, occupancy_end) = (value, at + run);
            }
            let Stretch { end: stretch_end, matter, empty } = stretches[stretch];
            if if occupancy == 0 { matter != Matter::Air } else { empty } {
                return Err(address.damaged(format_args!("air and occupancy disagree at voxel {at}")));
            }
            let end = occupancy_end.min(stretch_end).min(column_end);
            let z = bounds.min.z + (at - column_start) as i32;
            runs::push_blocks(&mut runs, start, z, z + (end - at) as i32 - 1, Block::new(matter, occupancy));
            stretch += usize::from(end == stretch_end);
            at = end;
        }
        super::boxes::check_runs(runs.len() as u64)?;
    }
    starts.push(runs.len() as u32);
    Ok(TerrainBox { bounds, starts, runs, source: Source::Chunk })
}

/// Writes (value, count) pairs, joining neighbours of one value.
fn write_stream(out: &mut Vec<u8>, pairs: impl Iterator<Item = (u8, u32)>) {
    let mut pairs = pairs.filter(|&(_, count)| count > 0).peekable();
    while let Some((value, mut run)) = pairs.next() {
        while let Some((_, more)) = pairs.next_if(|&(next, _)| next == value) {
            run += more;
        }
        varint::write(out, value.into());
        varint::write(out, run);
    }
}
