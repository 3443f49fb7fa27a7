//! Blasts, which whatever blocks sight shields from.

use alloc::vec::Vec;

use crate::overlay::{Slot, Span, span};
use crate::sight::{Ground, Segment, Stance, StopAt, distance, is_clear};
use crate::space::{ACROSS_UNITS, Point, Tile, VoxelBox};
use crate::{Cause, Error, PieceId, Refusal, World};

/// The greatest radius of a blast that damages pieces, in metres.
pub const MAX_BLAST_RADIUS: u32 = 64;

/// How far inside a cell's edges a blast aims, so that it does not graze the cell's neighbours. About 1/8 m.
const INSET: i32 = 32;

/// A blast, whose damage falls evenly from its centre to its radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blast {
    /// In the open: for a shot that hit something, [`Hit::outside`](crate::sight::Hit::outside).
    pub centre: Point,
    /// In 1/256 m.
    pub radius: u32,
    /// The HP that it takes at its centre.
    pub damage: u32,
    /// The HP that it takes at its radius; 0 by default.
    pub edge_damage: u32,
}

impl Blast {
    /// A blast whose damage falls to 0 at its radius.
    pub const fn new(centre: Point, radius: u32, damage: u32) -> Self {
        Self { centre, radius, damage, edge_damage: 0 }
    }

    /// Its damage, rounded, at a distance in 1/256 m; 0 past its radius.
    pub fn damage_at(&self, distance: u32) -> u32 {
        let Some(left) = self.radius.checked_sub(distance) else { return 0 };
        let weighted =
            u64::from(self.damage) * u64::from(left) + u64::from(self.edge_damage) * u64::from(distance);
        let radius = u64::from(self.radius);
        (weighted + radius / 2).checked_div(radius).map_or(self.damage, |damage| damage as u32)
    }
}

/// A piece that a blast damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struck {
    /// Its id.
    pub piece: PieceId,
    /// The HP that it lost.
    pub damage: u32,
    /// The HP that it has left. At 0 it is gone.
    pub hp: u32,
}

/// A body that a blast reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached {
    /// Its place in the list of targets.
    pub index: usize,
    /// To the nearest of its points that is reached, in 1/256 m.
    pub distance: u32,
}

/// One voxel's worth of a piece, within a blast's radius.
struct Patch {
    slot: Slot,
    distance: u32,
    /// Near the blast, and near the top in case it has sunk into the ground.
    aims: [Point; 2],
}

impl World {
    /// Damages the pieces that a blast reaches, as one change, and lists them, earliest placed first.
    ///
    /// Each takes the damage for its nearest cell that nothing shields. All are judged before any is damaged, so a
    /// wall that the blast destroys has still shielded what is behind it. Protected pieces shield and take nothing.
    ///
    /// Refused whole as `unloaded` if a piece's fate hangs on a column that is not loaded. Fails past
    /// [`MAX_BLAST_RADIUS`] and the world's limits.
    pub fn blast(&mut self, blast: &Blast) -> Result<Vec<Struck>, Error> {
        if blast.radius > MAX_BLAST_RADIUS * ACROSS_UNITS as u32 {
            return Err(Error::limit(format_args!(
                "a blast's radius is past the limit of {MAX_BLAST_RADIUS} m"
            )));
        }
        let mut patches = self.patches(blast.centre.checked()?, blast.radius);
        patches.sort_by_key(|patch| (patch.slot, patch.distance));
        let mut reached = Vec::new();
        for piece in patches.chunk_by(|a, b| a.slot == b.slot) {
            let slot = piece[0].slot;
            let aims = piece.iter().flat_map(|patch| patch.aims.map(|aim| (patch.distance, aim)));
            if let Some(distance) = nearest_open(aims, |aim| self.is_exposed(blast.centre, aim, slot))? {
                reached.push((self.records.get(slot).serial, slot, blast.damage_at(distance)));
            }
        }
        reached.sort_unstable();
        Ok(self.batch(|world| {
            let strike = |(_, slot, damage)| {
                let before = *world.records.get(slot);
                let hp = world.hurt(slot, damage, Cause::Blast).ok().filter(|&hp| hp < before.hp)?;
                Some(Struck { piece: before.id, damage: before.hp - hp, hp })
            };
            reached.into_iter().filter_map(strike).collect()
        }))
    }

    /// The bodies that a blast reaches, in the order given: those whose shin, middle or eye is within the radius
    /// and in sight of the centre. Ask before [`blast`](Self::blast), while the walls still stand.
    ///
    /// Refused whole as `unloaded` if a body's fate hangs on a column that is not loaded. Fails for an unknown body
    /// and past the world's limits.
    pub fn blast_targets(
        &self,
        centre: Point,
        radius: u32,
        targets: &[Stance],
    ) -> Result<Vec<Reached>, Error> {
        let (centre, mut reached) = (centre.checked()?, Vec::new());
        for (index, &target) in targets.iter().enumerate() {
            let figure = self.figure(target)?;
            if centre.x.abs_diff(figure.feet.x).max(centre.y.abs_diff(figure.feet.y)) > radius {
                continue;
            }
            let mut aims =
                [figure.shin(), figure.middle(), figure.eye()].map(|aim| (distance(centre, aim), aim));
            aims.sort_unstable();
            let aims = aims.into_iter().filter(|&(distance, _)| distance <= radius);
            let nearest =
                nearest_open(aims, |aim| is_clear(&self.grid, &self.records, centre, aim, Ground::Firm))?;
            reached.extend(nearest.map(|distance| Reached { index, distance }));
        }
        Ok(reached)
    }

    /// Whether a ray gets to a point of a piece without first hitting anything else.
    fn is_exposed(&self, centre: Point, aim: Point, piece: Slot) -> Result<bool, Refusal> {
        let first = self.first_contact(&Segment::new(centre, aim, true)?, StopAt::Sight)?;
        Ok(first.is_none_or(|first| first.span.map(Span::slot) == Some(piece)))
    }

    fn patches(&self, centre: Point, radius: u32) -> Vec<Patch> {
        let (at, reach) = (centre.voxel(), (radius / ACROSS_UNITS as u32) as i32 + 2);
        let area = VoxelBox::new(at.offset(-reach, -reach, -reach), at.offset(reach, reach, reach));
        let (mut patches, mut cursor) = (Vec::new(), self.grid.cursor());
        for tile in area.tiles() {
            let spans = span::within(cursor.cells(tile), area.min.z, area.max.z);
            for span in spans.filter(|span| !span.is_east_or_north_wall()) {
                let all = (span.first()..=span.last()).map(|z| Patch::new(centre, tile, span, z));
                patches.extend(all.filter(|patch| patch.distance <= radius));
            }
        }
        patches
    }
}

impl Patch {
    fn new(centre: Point, tile: Tile, span: Span, z: i32) -> Self {
        let (mut low, mut high) = span.extent(tile);
        let metre = crate::space::HEIGHT_UNITS;
        (low.z, high.z) = (low.z.max(z * metre), high.z.min((z + 1) * metre));
        let nearest = |inset: i32| {
            let on = |at: i32, low: i32, high: i32| {
                let inset = inset.min((high - low) / 2);
                at.clamp(low + inset, high - inset)
            };
            Point::new(on(centre.x, low.x, high.x), on(centre.y, low.y, high.y), on(centre.z, low.z, high.z))
        };
        let top = Point::new(low.x.midpoint(high.x), low.y.midpoint(high.y), high.z - 1);
        Self { slot: span.slot(), distance: distance(centre, nearest(0)), aims: [nearest(INSET), top] }
    }
}

/// The distance of the first of some points, nearest first, that is open to the blast.
fn nearest_open(
    aims: impl Iterator<Item = (u32, Point)>,
    is_open: impl Fn(Point) -> Result<bool, Refusal>,
) -> Result<Option<u32>, Refusal> {
    // The nearest point that could not be judged. One as near that is open makes it moot.
    let mut doubt = None;
    for (distance, aim) in aims {
        match (is_open(aim), doubt) {
            (Ok(true), Some((nearer, why))) if nearer < distance => return Err(why),
            (Ok(true), _) => return Ok(Some(distance)),
            (Err(why), None) => doubt = Some((distance, why)),
            _ => {}
        }
    }
    doubt.map_or(Ok(None), |(_, why)| Err(why))
}
