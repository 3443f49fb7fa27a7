//! Terrain and pieces in bulk, at once or on the zone's workers.

use jni::objects::{JByteArray, JIntArray};
use serde::Deserialize;
use wallwalk_core::op::Op;
use wallwalk_core::terrain::{AxisOrder, DenseLayout};
use wallwalk_core::{ChunkAddress, ChunkPos, TerrainBox, Voxel, VoxelBox};

use crate::bridge::{self, Failure, Result};
use crate::world::Holder;

#[derive(Deserialize)]
struct Layout {
    from: Voxel,
    to: Voxel,
    order: AxisOrder,
    full: u8,
}

#[derive(Deserialize)]
struct Inserts(Vec<Op>);

natives! {
    fn loadBox(
        env,
        zone: &mut Holder,
        layout: JByteArray<'java>,
        blocks: JIntArray<'java>,
        occupancy: JByteArray<'java>,
        is_queued: bool,
    ) -> u64 {
        let zone = zone.live()?.zone_mut()?;
        let Layout { from, to, order, full } = bridge::from_json(env, &layout)?;
        let layout = DenseLayout::new(VoxelBox::new(from, to), order).with_full(full);
        let blocks: Vec<_> = bridge::read(env, &blocks)?.into_iter().map(i32::cast_unsigned).collect();
        let occupancy = bridge::optional_bytes(env, &occupancy)?;
        let terrain = TerrainBox::from_dense(layout, &blocks, occupancy.as_deref(), zone.world().palette())?;
        if is_queued {
            return Ok(zone.load(terrain)?.key());
        }
        zone.world_mut().load(&terrain)?;
        Ok(0)
    }

    fn queueChunk(env, zone: &mut Holder, x: i32, y: i32, z: i32, bytes: JByteArray<'java>, revision: u64) -> u64 {
        let (address, bytes) = (ChunkAddress::new(x, y, z), env.convert_byte_array(&bytes)?);
        Ok(zone.live()?.zone_mut()?.load_chunk(address, bytes, revision)?.key())
    }

    // Apart from `queuePieces`, so that the zone is not held while they are read.
    fn readPieces(env, inserts: JByteArray<'java>) -> Option<Box<Inserts>> {
        bridge::from_json(env, &inserts).map(Some)
    }

    fn queuePieces(zone: &mut Holder, inserts: &Inserts) -> u64 {
        let zone = zone.live()?.zone_mut()?;
        let pieces = inserts.0.iter().enumerate().map(|(index, op)| {
            let Op::Insert(insert) = op else { return Err(Failure::State("not an insert".into())) };
            let piece = insert.insertion(zone.world().catalogue());
            piece.map_err(|cause| Failure::Input(format!("piece {index}: {cause}")))
        });
        let pieces = pieces.collect::<Result<_>>()?;
        Ok(zone.import(pieces)?.key())
    }

    fn freePieces(inserts: Box<Inserts>) -> () {
        drop(inserts);
        Ok(())
    }

    fn unloadChunk(zone: &mut Holder, x: i32, y: i32) -> bool {
        zone.live()?.zone_mut()?.unload_chunk(ChunkPos::new(x, y))?;
        Ok(true)
    }

    fn pending(zone: &mut Holder) -> i32 {
        Ok(zone.live()?.zone().pending() as i32)
    }
}
