//! What a zone and a snapshot can tell, and no operation does.

use jni::objects::{JByteArray, JIntArray, JLongArray};
use wallwalk_core::{Access, ChunkAddress, Piece, PieceId, Tile, Voxel, VoxelBox};

use crate::bridge::{self, Result};
use crate::world::Holder;

/// A box as `Native.corners` packs it.
pub fn area(env: &jni::Env<'_>, corners: &JIntArray<'_>) -> Result<VoxelBox> {
    let mut numbers = [0; 6];
    corners.get_region(env, 0, &mut numbers)?;
    let [x, y, z, far_x, far_y, far_z] = numbers;
    Ok(VoxelBox::new(Voxel::new(x, y, z), Voxel::new(far_x, far_y, far_z)).checked()?)
}

/// A piece as Java's `Piece.read` takes it. JSON would take a hundred times as long.
fn packed(piece: Piece) -> [i64; 7] {
    let (Piece { origin, grounded, anchored, protected, burning, foreign, .. }, door) =
        (piece, piece.door.unwrap_or_default());
    let (is_owned, is_door, is_locked) =
        (piece.owner.is_some(), piece.door.is_some(), door.access == Access::Owner);
    let flags = [grounded, anchored, protected, burning, foreign, is_owned, is_door, door.open, is_locked];
    let flags = flags
        .iter()
        .rev()
        .fold((piece.state() as u32) << 2 | u32::from(piece.turns.count()), |bits, &flag| {
            bits << 1 | u32::from(flag)
        });
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let names = piece.kind.index() as u32 | (piece.material.index() as u32) << 16;
    [
        piece.id.key(),
        piece.owner.unwrap_or(0),
        pair(origin.x.cast_unsigned(), origin.y.cast_unsigned()),
        pair(origin.z.cast_unsigned(), piece.hp),
        pair(piece.full_hp, piece.version),
        pair(names, u32::from(piece.stability) | flags << 16),
        pair(piece.ticks_left, piece.scaffolded.into()),
    ]
    .map(u64::cast_signed)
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
        match world.world().encode_terrain(area(env, &corners)?) {
            Ok(bytes) => Ok(env.byte_array_from_slice(&bytes)?),
            Err(error) => bridge::refusal(error).map(|_| JByteArray::default()),
        }
    }

    // Every piece's, if there are no corners.
    fn records(env, world: &Holder, corners: JIntArray<'java>) -> JLongArray<'java> {
        let world = world.world();
        let records: Vec<_> = if corners.is_null() {
            world.pieces().map(packed).collect()
        } else {
            world.pieces_in(area(env, &corners)?)?.into_iter().filter_map(|id| world.piece(id)).map(packed).collect()
        };
        bridge::array(env, records.as_flattened())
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
