//! The run-length chunk format: its addresses, its header, and writing it.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::decode::Decoder;
use super::runs::Interval;
use super::{Block, Palette, TerrainBox, varint};
use crate::Error;
use crate::space::{Tile, Voxel, VoxelBox};

/// The most tiles along a side of an encoded chunk.
pub const MAX_CHUNK_SIDE: u32 = 256;
/// The most voxels up an encoded chunk.
pub const MAX_CHUNK_HEIGHT: u32 = 65_536;
/// The most voxels in an encoded chunk.
pub const MAX_CHUNK_VOXELS: u32 = 1 << 26;
/// The most bytes in an encoded chunk or patch, after zlib is taken off.
pub const MAX_CHUNK_BYTES: usize = 1 << 24;

const VERSION: u8 = 2;
/// The same, with block ids of up to 32 bits. It leaves the next numbers to the games that share the format.
pub(super) const WIDE_VERSION: u8 = 0x80 | VERSION;
/// A first byte above this begins some other kind of file. A tab or a line feed is the next.
const MAX_VERSION: u8 = 8;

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
        Ok(read_header(self, &mut &unwrap_zlib(self, bytes)?[..])?.0)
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
    pub(super) fn damaged(self, cause: impl Display) -> Error {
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

/// The dimensions of a game's chunks: by default 32 × 32 × 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkSize {
    /// Tiles along each side.
    pub side: u32,
    /// Voxels up.
    pub height: u32,
}

impl Default for ChunkSize {
    fn default() -> Self {
        Self { side: 32, height: 256 }
    }
}

impl ChunkSize {
    /// The address and the voxels of each chunk that a box reaches into, column by column and rising.
    ///
    /// Fails for a size past the chunk limits. A chunk that reaches past the world's is an error of its own.
    pub fn covering(
        self,
        area: VoxelBox,
    ) -> Result<impl Iterator<Item = Result<(ChunkAddress, VoxelBox), Error>> + Clone, Error> {
        check_dimensions(self.side, self.height)?;
        let (VoxelBox { min, max }, side, height) = (area.checked()?, self.side as i32, self.height as i32);
        let of =
            |at: Voxel| Voxel::new(at.x.div_euclid(side), at.y.div_euclid(side), at.z.div_euclid(height));
        let chunks = VoxelBox { min: of(min), max: of(max) };
        let stack =
            move |at: Tile| (chunks.min.z..=chunks.max.z).map(move |z| ChunkAddress::new(at.x, at.y, z));
        Ok(chunks
            .tiles()
            .flat_map(stack)
            .map(move |address| Ok((address, address.bounds(self.side, self.height)?))))
    }
}

impl TerrainBox {
    /// Reads a chunk in the run-length format; with the `zlib` feature, also one wrapped in zlib.
    ///
    /// Fails, naming the cause, for anything that the format forbids and past the chunk limits.
    pub fn decode(address: ChunkAddress, bytes: &[u8], palette: &Palette) -> Result<Self, Error> {
        let bytes = unwrap_zlib(address, bytes)?;
        let mut bytes = &bytes[..];
        let (bounds, max_id) = read_header(address, &mut bytes)?;
        let terrain = Decoder { address, bytes: &mut bytes, bounds }.run(max_id, palette)?;
        match bytes.len() {
            0 => Ok(terrain),
            extra => Err(address.damaged(format_args!("{extra} bytes too many after the last voxel"))),
        }
    }

    /// Writes the box as a chunk: in the wide form only if it has an id over 255.
    ///
    /// Fails unless the box is square and within the chunk limits.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let VoxelBox { min, max } = self.bounds;
        let (size, height) = ((max.x - min.x + 1) as u32, (max.z - min.z + 1) as u32);
        if max.y - min.y != max.x - min.x {
            return Err(Error::invalid("only a square box of terrain can be written as a chunk"));
        }
        check_dimensions(size, height)?;
        let pairs = |value: fn(Block) -> u32| {
            let blocks = self.bounds.tiles().flat_map(|tile| self.column(tile).blocks_in(min.z, max.z));
            blocks.map(move |run| (value(run.block), (run.ends().1 - run.ends().0 + 1) as u32))
        };
        let is_wide = pairs(Block::id).any(|(id, _)| id > u8::MAX.into());
        let mut out = alloc::vec![if is_wide { WIDE_VERSION } else { VERSION }];
        varint::write(&mut out, size);
        varint::write(&mut out, height);
        write_stream(&mut out, pairs(Block::id));
        write_stream(&mut out, pairs(|block| block.occupancy().into()));
        if out.len() > MAX_CHUNK_BYTES {
            return Err(Error::limit(format_args!(
                "the chunk would be past the limit of {MAX_CHUNK_BYTES} bytes"
            )));
        }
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

/// The chunk's voxels, and the highest block id that its version has room for.
fn read_header(address: ChunkAddress, bytes: &mut &[u8]) -> Result<(VoxelBox, u32), Error> {
    let max_id = match **bytes {
        [] => return Err(address.damaged("it is empty")),
        [VERSION, ..] => u8::MAX.into(),
        [WIDE_VERSION, ..] => u32::MAX,
        [version @ 1..=MAX_VERSION, ..] => {
            return Err(
                address.damaged(format_args!("its version is {version}, and only {VERSION} can be read"))
            );
        }
        _ => return Err(address.damaged(format_args!("it is not a terrain chunk, {}", other_kind(bytes)))),
    };
    *bytes = &bytes[1..];
    let (size, height) = varint::read_pair(bytes).map_err(|cause| address.damaged(cause))?;
    if size == 0 || height == 0 {
        return Err(
            address.damaged(format_args!("its size is {size} and its height {height}; neither may be 0"))
        );
    }
    check_dimensions(size, height)?;
    Ok((address.bounds(size, height)?, max_id))
}

/// What a file is that people are likely to take for a chunk.
fn other_kind(bytes: &[u8]) -> &'static str {
    match bytes {
        [0x1f, 0x8b, ..] => "but a gzip file: unpack it first",
        [b'P', b'K', ..] => "but a zip file: unpack it first",
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => {
            "but a picture: `wallwalk terrain` makes chunks of a height map"
        }
        [b'W', b'W', b'S', b'V', ..] => "but a save",
        _ => "which begins with its version",
    }
}

fn check_dimensions(size: u32, height: u32) -> Result<(), Error> {
    if size == 0 || height == 0 {
        return Err(Error::invalid("a chunk's size and height must be at least 1"));
    }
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

/// Writes (value, count) pairs, joining neighbours of one value.
fn write_stream(out: &mut Vec<u8>, pairs: impl Iterator<Item = (u32, u32)>) {
    let mut pairs = pairs.peekable();
    while let Some((value, mut run)) = pairs.next() {
        while let Some((_, more)) = pairs.next_if(|&(next, _)| next == value) {
            run += more;
        }
        varint::write(out, value);
        varint::write(out, run);
    }
}
