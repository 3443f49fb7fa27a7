//! A chunk's two streams, decoded straight into column runs and strata.
//!
//! Most columns have the ids of one a little before, and most are bare ground under open sky. Both are found by comparing
//! bytes, which is quicker than reading them.

use alloc::vec::Vec;

use super::boxes::check_runs;
use super::strata::{self, Lists};
use super::{Block, ChunkAddress, Matter, Palette, Source, Stratum, TerrainBox, runs, varint};
use crate::Error;
use crate::space::VoxelBox;

/// Whether a voxel may have this occupancy. Block 0 as air has none, but other air, such as grass, may have any.
#[inline]
pub(super) fn agrees(id: u32, matter: Matter, occupancy: u8) -> bool {
    if occupancy == 0 { matter == Matter::Air } else { id != 0 || matter != Matter::Air }
}

/// What it takes to read the occupancy of columns that have the same ids.
#[derive(Clone, Copy)]
struct Layout {
    /// How many voxels are solid, if they are all under plain air.
    bare: Option<u32>,
    /// The number of the strata to read it along. Those that the rules do not tell apart are joined.
    along: u32,
    /// The number of their strata in the box, unless those depend on the occupancy.
    kept: Option<u32>,
}

impl Layout {
    /// `along` and `kept` are the lists that those numbers are of.
    fn new(ids: &[Stratum], bottom: i32, along: &mut Lists, kept: &mut Lists) -> Self {
        let block = |stratum: &Stratum| Block::of(stratum.id, stratum.matter, u8::MAX);
        if ids.iter().any(|stratum| stratum.matter.physical() == Matter::Air && block(stratum) != Block::AIR)
        {
            return Self { bare: None, along: along.number(ids), kept: None };
        }
        let mut joined = Vec::new();
        for stratum in ids {
            strata::push(&mut joined, stratum.last.into(), Block::new(stratum.matter.physical(), u8::MAX));
        }
        let bare = match joined[..] {
            [ground @ Stratum { matter: Matter::Solid, .. }, Stratum { matter: Matter::Air, .. }] => {
                Some((i32::from(ground.last) - bottom + 1) as u32).filter(|&solid| solid >= 2)
            }
            _ => None,
        };
        let is_plain = ids.iter().all(|stratum| block(stratum).is_plain());
        Self { bare, along: along.number(&joined), kept: Some(if is_plain { 0 } else { kept.number(ids) }) }
    }
}

/// The bytes of a column's ids, where no run goes into it or out of it, and the number of their list.
#[derive(Clone, Copy, Default)]
struct Seen<'a> {
    bytes: &'a [u8],
    /// The first 16 of them, and a mask for as many as there are.
    head: (u128, u128),
    number: u32,
}

impl<'a> Seen<'a> {
    /// How many are remembered, by their first bytes.
    const KEPT: usize = 256;

    fn new(bytes: &'a [u8], next: u128, number: u32) -> Self {
        let mask = u128::MAX >> (128 - 8 * bytes.len().min(16));
        Self { bytes, head: (next & mask, mask), number }
    }

    /// Whether it is what comes next in `rest`, whose first 16 bytes are `next`.
    #[inline(always)]
    fn begins(&self, rest: &[u8], next: u128) -> bool {
        let is_short = self.bytes.len().wrapping_sub(1) < 16;
        next & self.head.1 == self.head.0 && (is_short || (self.number > 0 && rest.starts_with(self.bytes)))
    }

    #[inline(always)]
    fn place(next: u128) -> usize {
        let first_twelve = next as u64 ^ u64::from((next >> 64) as u32).rotate_left(28);
        (first_twelve.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % Self::KEPT
    }
}

/// The value of the run that is being read, and how many voxels are left of it and of the chunk after it.
struct Stream {
    what: &'static str,
    max: u32,
    value: u32,
    left: u32,
    after: u32,
}

pub(super) struct Decoder<'a, 'bytes> {
    pub address: ChunkAddress,
    pub bytes: &'a mut &'bytes [u8],
    pub bounds: VoxelBox,
}

impl Decoder<'_, '_> {
    pub(super) fn run(mut self, max_id: u32, palette: &Palette) -> Result<TerrainBox, Error> {
        let VoxelBox { min, max } = self.bounds;
        let (columns, height) = ((max.x - min.x + 1).pow(2) as u32, (max.z - min.z + 1) as u32);
        let stream = |what, max| Stream { what, max, value: 0, left: 0, after: columns * height };
        let (ids, mut numbers) = self.read_ids(stream("block ids", max_id), columns, palette)?;

        let mut terrain =
            TerrainBox { source: Source::Chunk, ..TerrainBox::empty(self.bounds, numbers.len()) };
        let mut along = Lists::default();
        let layout = |number| Layout::new(ids.get(number), min.z, &mut along, &mut terrain.lists);
        let layouts: Vec<Layout> = (1..=ids.last()).map(layout).collect();
        terrain.runs.reserve(numbers.iter().map(|&it| along.get(layouts[it as usize - 1].along).len()).sum());

        let (mut occupancy, mut own) = (stream("occupancy", u8::MAX.into()), Vec::new());
        for number in &mut numbers {
            let Layout { bare, along: strata, kept } = layouts[*number as usize - 1];
            if let Some(solid) = bare.filter(|_| occupancy.left == 0)
                && let Some(fill) = self.read_bare_column(solid, height)
            {
                terrain.runs.extend(runs::bare_column(min.z, min.z + solid as i32 - 1, fill, max.z));
                occupancy.after -= height;
            } else {
                own.clear();
                let start = terrain.runs.len();
                self.read_column(&mut occupancy, along.get(strata), |first, last, block| {
                    runs::push_blocks(&mut terrain.runs, start, first, last, block);
                    if kept.is_none() {
                        strata::push(&mut own, last, block);
                    }
                })?;
                check_runs(terrain.runs.len() as u64)?;
            }
            *number = kept.unwrap_or_else(|| terrain.lists.number(&own));
            terrain.starts.push(terrain.runs.len() as u32);
        }
        if terrain.lists.last() > 0 {
            terrain.numbers = numbers;
        }
        Ok(terrain)
    }

    /// The different lists of ids that columns have, and the number of each column's.
    fn read_ids(
        &mut self,
        mut ids: Stream,
        columns: u32,
        palette: &Palette,
    ) -> Result<(Lists, Vec<u32>), Error> {
        let (bottom, top) = (self.bounds.min.z, self.bounds.max.z);
        let (mut lists, mut numbers, mut column) =
            (Lists::default(), Vec::with_capacity(columns as usize), Vec::new());
        let mut seen = alloc::vec![Seen::default(); Seen::KEPT];
        for _ in 0..columns {
            let start = *self.bytes;
            let next = start.first_chunk().map(|head| u128::from_le_bytes(*head)).filter(|_| ids.left == 0);
            if let Some(next) = next
                && let known = &seen[Seen::place(next)]
                && known.begins(start, next)
            {
                (*self.bytes, ids.after) =
                    (&start[known.bytes.len()..], ids.after - (top - bottom + 1) as u32);
                numbers.push(known.number);
                continue;
            }
            column.clear();
            let mut z = bottom;
            while z <= top {
                z += self.take(&mut ids, top - z + 1)?;
                let stratum =
                    Stratum { id: ids.value, last: z as i16 - 1, matter: palette.matter(ids.value), fill: 0 };
                column.pop_if(|below: &mut Stratum| below.id == stratum.id);
                column.push(stratum);
            }
            let number = lists.number(&column);
            numbers.push(number);
            if let Some(next) = next.filter(|_| ids.left == 0) {
                seen[Seen::place(next)] = Seen::new(&start[..start.len() - self.bytes.len()], next, number);
            }
        }
        Ok((lists, numbers))
    }

    /// Takes the occupancy of `solid` voxels under air, if that is what comes next. Gives the fill of the highest.
    #[inline(always)]
    fn read_bare_column(&mut self, solid: u32, height: u32) -> Option<u8> {
        // The pairs are (255, solid - 1), (fill, 1) and (0, height - solid).
        let rest = varint::skip(self.bytes, [0xff, 0x01], solid - 1)?;
        let (fill, rest) = varint::read_byte(rest).filter(|&(fill, _)| fill > 0)?;
        *self.bytes = varint::skip(rest, [1, 0], height - solid)?;
        Some(fill)
    }

    /// Takes the occupancy of any column, and calls `found` with the first and last voxel of each like stretch.
    #[inline(always)]
    fn read_column(
        &mut self,
        occupancy: &mut Stream,
        strata: &[Stratum],
        mut found: impl FnMut(i32, i32, Block),
    ) -> Result<(), Error> {
        let mut z = self.bounds.min.z;
        for &Stratum { id, last, matter, .. } in strata {
            while z <= last.into() {
                let count = self.take(occupancy, i32::from(last) - z + 1)?;
                if !agrees(id, matter, occupancy.value as u8) {
                    return Err(self.disagreement(occupancy.after + occupancy.left + count as u32));
                }
                found(z, z + count - 1, Block::of(id, matter, occupancy.value as u8));
                z += count;
            }
        }
        Ok(())
    }

    /// Takes up to `wanted` voxels of one value from a stream, and says how many.
    #[inline(always)]
    fn take(&mut self, stream: &mut Stream, wanted: i32) -> Result<i32, Error> {
        if stream.left == 0 {
            (stream.value, stream.left) = match varint::read_pair(self.bytes) {
                Ok((value, run)) if value <= stream.max && run.wrapping_sub(1) < stream.after => (value, run),
                bad => return Err(self.bad_run(bad, stream.what, stream.max)),
            };
            stream.after -= stream.left;
        }
        let count = stream.left.min(wanted as u32);
        stream.left -= count;
        Ok(count as i32)
    }

    #[cold]
    fn bad_run(&self, pair: Result<(u32, u32), varint::Unreadable>, what: &str, max: u32) -> Error {
        let address = self.address;
        match pair {
            Err(cause) => address.damaged(format_args!("{cause}, in its {what}")),
            Ok((value, _)) if value > max => {
                address.damaged(format_args!("the value {value} in its {what} is over {max}"))
            }
            Ok((_, 0)) => address.damaged(format_args!("there is a zero run in its {what}")),
            Ok((_, run)) => address.damaged(format_args!("a run of {run} in its {what} goes past the end")),
        }
    }

    /// `left` counts the voxels from the first that disagrees to the chunk's end.
    #[cold]
    fn disagreement(&self, left: u32) -> Error {
        let VoxelBox { min, max } = self.bounds;
        let at = ((max.x - min.x + 1).pow(2) * (max.z - min.z + 1)) as u32 - left;
        self.address.damaged(format_args!("air and occupancy disagree at voxel {at}"))
    }
}
