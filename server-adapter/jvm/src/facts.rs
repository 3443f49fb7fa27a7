//! What a zone and a snapshot can tell, and no operation does.

use jni::objects::{JByteArray, JIntArray, JLongArray};
use wallwalk_core::{ChunkAddress, PieceId, Tile, Voxel, VoxelBox};

use crate::bridge::{self, Result};
use crate::world::Holder;

/// A box as `Native.corners` packs it.
pub fn area(env: &jni::Env<'_>, corners: &JIntArray<'_>) -> Result<VoxelBox> {
    let mut numbers = [0; 6];
    corners.get_region(env, 0, &mut numbers)?;
    let [x, y, z, far_x, far_y, far_z] = numbers;
    Ok(VoxelBox::new(Voxel::new(x, y, z), Voxel::new(far_x, far_y, far_z)).checked()?)
}

natives! {
    fn ticks(world: &Holder) -> u64 {
        Ok(world.world().ticks())
    }

    fn isLoaded(world: &Holder, x: i32, y: i32) -> bool {
        Ok(world.world().is_loaded(Tile::new(x, y).checked()?))
    }

    fn chunkRevision(env, world: &Holder, x: i32, y: i32, z: i32) -> JLongArray<'java> {
        let revision = world.world().chunk_revision(ChunkAddress::new(x, y, z));
        bridge::array(env, revision.map(u64::cast_signed).as_slice())
    }

    // Null for terrain that is not loaded.
    fn encodeTerrain(env, world: &Holder, corners: JIntArray<'java>) -> JByteArray<'java> {
        match world.world().terrain(area(env, &corners)?) {
            Ok(terrain) => Ok(env.byte_array_from_slice(&terrain.encode()?)?),
            Err(error) => bridge::refusal(error).map(|_| JByteArray::default()),
        }
    }

    fn pieceBounds(env, world: &Holder, piece: u64) -> JByteArray<'java> {
        let bounds = world.world().piece_bounds(PieceId::from_key(piece));
        bridge::to_json(env, &bounds.map(|bounds| [bounds.min, bounds.max]))
    }

    fn catalogue(env, world: &Holder) -> JByteArray<'java> {
        Ok(env.byte_array_from_slice(world.world().catalogue().to_json().as_bytes())?)
    }

    fn usage(env, world: &Holder) -> JLongArray<'java> {
        let all = world.world().usage();
        let counts = [all.chunks, all.terrain_bytes, all.record_bytes, all.cell_bytes, all.derived_bytes];
        bridge::array(env, &counts.map(|count| count as i64))
    }
}
