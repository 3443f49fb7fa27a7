//! Patches: a few changed voxels of a chunk.

use alloc::vec::Vec;
use core::fmt::Display;

use super::{Block, BlockRun, MAX_CHUNK_BYTES, Palette, TerrainBox, runs, varint};
use crate::Error;
use crate::space::{Voxel, VoxelBox};

/// Begins a patch in the wide form, whose ids are not bytes. As a first gap it would lie past the end of any chunk.
const WIDE: [u8; 6] = [0xff, 0xff, 0xff, 0xff, 0x0f, super::codec::WIDE_VERSION];

/// Writes changed voxels of the chunk that covers `chunk` as a patch.
///
/// Where a voxel is given twice the later wins. Fails if one lies outside the chunk.
pub fn encode_patch(chunk: VoxelBox, changes: &[(Voxel, Block)]) -> Result<Vec<u8>, Error> {
    let chunk @ VoxelBox { min, max } = chunk.checked()?;
    let mut indexed = Vec::with_capacity(changes.len());
    for &(voxel, block) in changes.iter().rev() {
        let index = chunk.contains(voxel).then(|| {
            let column =
                i64::from(voxel.y - min.y) * i64::from(max.x - min.x + 1) + i64::from(voxel.x - min.x);
            column * i64::from(max.z - min.z + 1) + i64::from(voxel.z - min.z)
        });
        let index = index.and_then(|index| u32::try_from(index).ok()).ok_or_else(|| {
            Error::invalid(format_args!(
                "the voxel ({}, {}, {}) is outside the chunk",
                voxel.x, voxel.y, voxel.z
            ))
        })?;
        indexed.push((index, block));
    }
    indexed.sort_by_key(|&(index, _)| index);
    indexed.dedup_by_key(|&mut (index, _)| index);
    let is_wide = indexed.iter().any(|(_, block)| block.id() > u8::MAX.into());
    let (mut out, mut previous) = (if is_wide { WIDE.into() } else { Vec::new() }, 0);
    for (index, block) in indexed {
        varint::write(&mut out, index - previous);
        if is_wide {
            varint::write(&mut out, block.id())
        } else {
            out.push(block.id() as u8)
        }
        out.push(block.occupancy());
        previous = index;
    }
    Ok(out)
}

impl TerrainBox {
    /// Reads a patch to `chunk` as the smallest box round it, with gaps where nothing changes.
    /// An empty patch is `None`.
    pub(crate) fn decode_patch(
        chunk: VoxelBox,
        bytes: &[u8],
        palette: &Palette,
    ) -> Result<Option<Self>, Error> {
        let changes = read_changes(chunk, bytes, palette)?;
        let corners = changes.iter().map(|&(voxel, _)| VoxelBox { min: voxel, max: voxel });
        let Some(bounds) = corners.reduce(VoxelBox::union) else { return Ok(None) };
        let mut changes = changes.into_iter().peekable();
        let patch = Self::by_column(bounds, |tile, blocks| {
            while let Some((voxel, block)) = changes.next_if(|(voxel, _)| voxel.tile() == tile) {
                runs::push(blocks, 0, BlockRun::new(voxel.z, voxel.z, block));
            }
            Ok(())
        });
        patch.map(Some)
    }
}

fn read_changes(chunk: VoxelBox, mut bytes: &[u8], palette: &Palette) -> Result<Vec<(Voxel, Block)>, Error> {
    if bytes.len() > MAX_CHUNK_BYTES {
        return Err(Error::limit(format_args!("the patch is past the limit of {MAX_CHUNK_BYTES} bytes")));
    }
    let (size, height) = ((chunk.max.x - chunk.min.x + 1) as u32, (chunk.max.z - chunk.min.z + 1) as u32);
    let (mut changes, mut index) = (Vec::new(), 0_u32);
    let is_wide = bytes.strip_prefix(&WIDE).inspect(|rest| bytes = rest).is_some();
    let byte = |bytes: &mut &[u8]| bytes.split_off_first().copied().ok_or(varint::Unreadable::Truncated);
    while !bytes.is_empty() {
        let entry = changes.len();
        let damaged = |cause: &dyn Display| Error::format(format_args!("patch entry {entry}: {cause}"));
        let gap = varint::read(&mut bytes).map_err(|cause| damaged(&cause))?;
        let id = if is_wide { varint::read(&mut bytes) } else { byte(&mut bytes).map(u32::from) };
        let (id, fill) = id.and_then(|id| Ok((id, byte(&mut bytes)?))).map_err(|cause| damaged(&cause))?;
        if gap == 0 && entry > 0 {
            return Err(damaged(&"it repeats the voxel before it"));
        }
        index = index.saturating_add(gap);
        if index >= size * size * height {
            return Err(damaged(&"its voxel is past the end of the chunk"));
        }
        let matter = palette.matter(id);
        if !super::decode::agrees(id, matter, fill) {
            return Err(damaged(&"air and occupancy disagree"));
        }
        let column = index / height;
        let voxel = chunk.min.offset((column % size) as i32, (column / size) as i32, (index % height) as i32);
        changes.push((voxel, Block::of(id, matter, fill)));
    }
    Ok(changes)
}
