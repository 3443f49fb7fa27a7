//! Generated ground, the castle and the seeded siege.

mod castle;
mod ground;
pub mod siege;

pub(crate) use castle::check_size;
pub use castle::{Castle, CastleOptions, MAX_CASTLE_PIECES};
pub use ground::Ground;

use crate::{Catalogue, Error, World};

/// A world with the built-in catalogue, generated ground and a castle of this many pieces. No events wait in it.
///
/// Fails past [`MAX_CASTLE_PIECES`].
///
/// ```
/// let (world, castle) = wallwalk_core::demo::castle_world(1, 2000)?;
/// assert_eq!((world.piece_count(), castle.gates.len()), (2000, 2));
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
pub fn castle_world(seed: u64, pieces: usize) -> Result<(World, Castle), Error> {
    let mut world = World::new(Catalogue::builtin());
    Ground::for_castle(seed, check_size(pieces)?).load(&mut world)?;
    let castle = Castle::build(&mut world, &CastleOptions { pieces, seed, ..CastleOptions::default() })?;
    world.take_events();
    Ok((world, castle))
}

/// A number that looks random and depends only on a seed and a place.
fn scatter(seed: u64, x: i32, y: i32) -> u32 {
    let place = u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned());
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ place;
    for factor in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        bits = (bits ^ bits >> 31).wrapping_mul(factor);
    }
    (bits >> 32) as u32
}
