//! All that a click would build: a piece, a dragged row or a blueprint, with one verdict.
//!
//! A verdict comes from building in a copy of the zone by the call that the request would make, so the two agree.

use alloc::vec;
use alloc::vec::Vec;

use super::{MAX_ROW, Zone};
use crate::build::ghost::{self, Deck, Row};
use crate::build::{Aim, Snap};
#[cfg(feature = "blueprints")]
use crate::build::{Blueprint, Site, blueprint::Setback};
use crate::{BodyId, Error, Mover, PieceId, Placement, Point, Refusal, Turns, Voxel, World};

/// What a click would build, and what the zone would answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// The origin to ask for: the piece's, the first piece's of a row, or the blueprint's.
    pub origin: Voxel,
    /// The turns to ask for.
    pub turns: Turns,
    /// Every piece to draw. A blueprint that may be built has its footings among them.
    pub pieces: Vec<Placement>,
    /// The least stability of those, in thousandths, or why they would be refused.
    pub verdict: Result<u16, Refusal>,
    /// What a single piece has lined up with.
    pub snap: Snap,
    /// In a row of several, how many voxels each is from the last.
    pub apart: [i8; 3],
    /// Whether to ask for a blueprint on the ground, and not at the origin's z.
    pub on_ground: bool,
    /// The piece that a blueprint is refused for, if it is refused for one.
    pub culprit: Option<Placement>,
}

/// How a body gets onto a floor that is about to be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayOnto {
    /// Steps lead onto it from the ground, or it is no floor.
    Open,
    /// They would with this piece, which may be built after it.
    Doorstep(Placement),
    /// None do, and no doorstep would mend that.
    CutOff,
}

/// Where a player who holds a blueprint looks.
#[cfg(feature = "blueprints")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlueprintAim {
    /// The eye or the camera.
    pub from: Point,
    /// The x, y and z of a direction, of any length but 0.
    pub toward: [f64; 3],
    /// Quarter turns about its origin.
    pub turns: Turns,
    /// Whether east and west are swapped before it is turned.
    pub mirrored: bool,
    /// The owner of every piece: by default the builder.
    pub owner: Option<u64>,
    /// How many voxels it is raised by, up to [`MAX_LIFT`](crate::build::MAX_LIFT) either way.
    pub lift: i32,
}

#[cfg(feature = "blueprints")]
impl BlueprintAim {
    /// An aim that is neither turned nor raised.
    pub const fn new(from: Point, toward: [f64; 3]) -> Self {
        Self { from, toward, turns: Turns::new(0), mirrored: false, owner: None, lift: 0 }
    }
}

impl Preview {
    fn new(origin: Voxel, turns: Turns, pieces: Vec<Placement>, verdict: Result<u16, Refusal>) -> Self {
        Self {
            origin,
            turns,
            pieces,
            verdict,
            snap: Snap::Free,
            apart: [0; 3],
            on_ground: false,
            culprit: None,
        }
    }
}

impl From<crate::build::Ghost> for Preview {
    fn from(crate::build::Ghost { placement, verdict, snap, .. }: crate::build::Ghost) -> Self {
        Self { snap, ..Self::new(placement.origin, placement.turns, vec![placement], verdict) }
    }
}

impl Zone {
    /// The row that is dragged from a piece's origin to where an aim points, with the verdict of
    /// [`place_all`](Self::place_all). It has 1 to [`MAX_ROW`] pieces, which the aim's `lift` raises.
    ///
    /// Fails as [`ghost`](Self::ghost) does.
    pub fn preview_row(&self, from: Voxel, aim: &Aim, builder: Option<u64>) -> Result<Preview, Error> {
        let row = Row::dragged(&self.world, from, aim, MAX_ROW)?;
        let pieces: Vec<_> = row.pieces().collect();
        let build = || {
            self.from_host.admit(builder, pieces.len())?;
            let mut trial = self.clone();
            let placed = trial.place_all(&pieces, builder)?;
            Ok(least_stability(&trial.world, placed.iter().map(|it| it.id)))
        };
        let verdict = ghost::verdict(build())?;
        Ok(Preview { apart: row.apart, ..Preview::new(row.first.origin, row.first.turns, pieces, verdict) })
    }

    /// A blueprint with its origin where an aim points, and the verdict of [`build`](Self::build), or with no builder
    /// that of [`Blueprint::place`]. Aimed at terrain, it stands on the ground.
    ///
    /// `None`, refused and failing as [`ghost`](Self::ghost) is. It also fails past
    /// [`MAX_OFFERED_PIECES`](super::MAX_OFFERED_PIECES).
    #[cfg(feature = "blueprints")]
    pub fn preview_blueprint(
        &self,
        blueprint: &Blueprint,
        aim: &BlueprintAim,
        builder: Option<u64>,
    ) -> Result<Option<Preview>, Error> {
        let (count, most) = (blueprint.piece_count(), super::MAX_OFFERED_PIECES);
        if count > most {
            return Err(Error::limit(format_args!("{count} pieces are past a ghost's limit of {most}")));
        }
        ghost::check_lift(aim.lift)?;
        let options = crate::sight::RayOptions::leg(crate::sight::StopAt::Any);
        let Some(hit) = self.world.raycast(aim.from, ghost::ray_end(aim.from, aim.toward)?, options)? else {
            return Ok(None);
        };
        let aimed = hit.outside().voxel();
        let ground = Site {
            turns: aim.turns,
            mirrored: aim.mirrored,
            owner: aim.owner,
            ..Site::on_ground(aimed.tile())
        };
        let z = match hit.piece {
            Some(_) => aimed.z,
            None => ghost::verdict(blueprint.lay_out(&self.world, &ground))?.map_or(aimed.z, |(at, _)| at.z),
        };
        let (exact, on_ground) =
            (Site { z: Some(z + aim.lift), ..ground }, hit.piece.is_none() && aim.lift == 0);
        let (origin, own) = blueprint.lay_out(&self.world, &exact)?;

        let (pieces, verdict, culprit) =
            match self.try_blueprint(blueprint, if on_ground { &ground } else { &exact }, builder) {
                Ok((built, trial)) => {
                    let records = built.pieces.iter().filter_map(|&id| trial.piece(id));
                    (
                        records.map(|it| Placement::from(&it)).collect(),
                        Ok(least_stability(&trial, built.pieces)),
                        None,
                    )
                }
                Err(Setback(Error::Refused(why), culprit)) => {
                    (own.iter().map(|it| it.placement).collect(), Err(why), culprit)
                }
                Err(Setback(error, _)) => return Err(error),
            };
        Ok(Some(Preview { on_ground, culprit, ..Preview::new(origin, aim.turns, pieces, verdict) }))
    }

    /// How the builder, or without one the default body, would get onto a floor or a row of them once it is built.
    ///
    /// A doorstep is the catalogue's smallest kind of stair that does it, at the edge that is nearest to a point. Refused
    /// as [`place_all`](Self::place_all) is, if there is a floor among the pieces.
    pub fn way_onto(
        &self,
        pieces: &[Placement],
        near: Point,
        builder: Option<u64>,
    ) -> Result<WayOnto, Error> {
        pieces.iter().try_for_each(|piece| self.shape_of(piece).map(drop))?;
        let body = builder.and_then(|id| self.entity(id)).map_or(BodyId::DEFAULT, |it| it.body);
        let mover = builder.and_then(|id| self.mover(id)).unwrap_or(Mover::ANYONE);
        let Some(deck) = Deck::of(&self.world, pieces, body, mover) else { return Ok(WayOnto::Open) };
        // The walk table is made in this world, and not again in each copy.
        _ = self.world.walker(body, mover)?.surfaces(pieces[0].origin.tile());
        let mut trial = self.clone();
        trial.place_all(pieces, builder)?;
        if deck.can_be_reached(&trial.world) {
            return Ok(WayOnto::Open);
        }
        let mends = |doorstep: &Placement| {
            trial.check(doorstep, builder).is_ok() && {
                let mut world = trial.world.clone();
                world.place(doorstep).is_ok() && deck.can_be_reached(&world)
            }
        };
        let doorstep = deck.doorsteps(&trial.world, pieces[0], near.checked()?).into_iter().find(mends);
        Ok(doorstep.map_or(WayOnto::CutOff, WayOnto::Doorstep))
    }
}

fn least_stability(world: &World, pieces: impl IntoIterator<Item = PieceId>) -> u16 {
    pieces.into_iter().filter_map(|id| world.piece(id)).map(|it| it.stability).min().unwrap_or(0)
}
