//! The build ghost.

use super::build::buildable;
use crate::build::{Aim, Snap};
use crate::op::prelude::*;
use crate::zone::{BlueprintAim, Preview, WayOnto};
use crate::{Catalogue, Placement};

arguments! {
    /// Aims a piece along a ray of 80 m, and gives the verdict that placing it there would.
    pub struct GhostOp {
        /// Its kind in the catalogue.
        kind: Name,
        /// The builder's eye.
        from: Position,
        toward: Toward,
        /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
        turns: Option<Turns>,
        /// Its turn in radians, rounded to quarter turns.
        yaw: Option<f64>,
        /// What it is made of: by default, its kind's own material.
        material: Option<Name>,
        owner: Option<Owner>,
        by: Option<By>,
        /// Whether it lines up with the floors and walls round it, which may turn a wall.
        snap: Option<bool>,
        /// How many voxels to raise it by, from -64 to 64.
        lift: Option<i32>,
        /// The origin of a row's first piece, before `lift`. The row reaches to where the ray points.
        row_from: Option<Voxel>,
        /// Whether to find out if a floor could be stepped onto, and a doorstep for it if not.
        doorstep: Option<bool>,
    }

    /// Aims a blueprint along a ray of 80 m, and gives the verdict that asking for it there would.
    pub struct BlueprintGhostOp {
        /// One that is on offer. A world that has joined no server also has the shipped and the captured ones.
        name: String,
        /// The builder's eye.
        from: Position,
        toward: Toward,
        /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
        turns: Option<Turns>,
        /// Its turn in radians, rounded to quarter turns.
        yaw: Option<f64>,
        owner: Option<Owner>,
        by: Option<By>,
        /// How many voxels to raise it by, from -64 to 64.
        lift: Option<i32>,
        /// Whether a blueprint's east and west are swapped before it is turned.
        mirrored: Option<bool>,
    }
}

answers! {
    /// Where an aimed piece would go, and the verdict that placing it would give.
    #[serde(untagged)]
    pub enum Ghost {
        Allowed {
            /// Whether it may be placed.
            ok: Always<true>,
            /// Its origin, unless the ray met nothing.
            at: Voxel,
            /// The stability that it would have, from 0 to 1: of several pieces, the least.
            stability: f64,
            /// All that a click would build. It is there for a blueprint, and with `snap`, `lift`, `row_from` or `doorstep`.
            #[serde(skip_serializing_if = "Option::is_none")]
            layout: Option<GhostLayout>,
        },
        Refused {
            ok: Always<false>,
            at: Option<Voxel>,
            #[serde(skip_serializing_if = "Option::is_none")]
            why: Option<Refusal>,
            #[serde(skip_serializing_if = "Option::is_none")]
            layout: Option<GhostLayout>,
        },
    }

    /// What a ghost is made of, and the rest of the request that builds it.
    pub struct GhostLayout {
        /// The quarter turns to ask for.
        turns: Turns,
        /// What a single piece has lined up with.
        snap: Snap,
        /// Every piece to draw, which for a row is its `count`. A blueprint that may be built has its footings here.
        pieces: Vec<GhostPiece>,
        /// How many voxels each piece of a row is from the last.
        apart: Toward,
        /// Whether to ask for a blueprint on the ground.
        on_ground: bool,
        /// With `doorstep`: whether it is a floor that may be built, and that no steps would lead onto from the ground.
        cut_off: bool,
        /// The piece that would mend that, to be placed after it.
        doorstep: Option<GhostPiece>,
        /// The piece that a blueprint is refused for, if it is refused for one.
        #[serde(skip_serializing_if = "Option::is_none")]
        culprit: Option<GhostPiece>,
    }

    /// One piece of a ghost.
    pub struct GhostPiece {
        /// Its kind in the catalogue.
        kind: String,
        /// The voxel of its origin cell.
        at: Voxel,
        /// Its quarter turns about that cell, from 0 to 3.
        turns: Turns,
        /// What it is made of.
        material: String,
    }
}

impl GhostPiece {
    pub(super) fn new(piece: &Placement, catalogue: &Catalogue) -> Self {
        let kind = &catalogue.kinds()[piece.kind.index()];
        let material = catalogue.materials()[piece.material.unwrap_or(kind.material).index()].name.clone();
        Self { kind: kind.name.clone(), at: piece.origin, turns: piece.turns, material }
    }
}

impl GhostLayout {
    fn new(preview: &Preview, way: WayOnto, catalogue: &Catalogue) -> Self {
        Self {
            turns: preview.turns,
            snap: preview.snap,
            pieces: preview.pieces.iter().map(|piece| GhostPiece::new(piece, catalogue)).collect(),
            apart: Toward(preview.apart.map(f64::from)),
            on_ground: preview.on_ground,
            culprit: preview.culprit.map(|piece| GhostPiece::new(&piece, catalogue)),
            cut_off: way != WayOnto::Open,
            doorstep: match way {
                WayOnto::Doorstep(piece) => Some(GhostPiece::new(&piece, catalogue)),
                _ => None,
            },
        }
    }
}

impl Ghost {
    fn new(&Preview { origin: at, verdict, .. }: &Preview, layout: Option<GhostLayout>) -> Self {
        match verdict {
            Ok(stability) => Self::Allowed { ok: Always, at, stability: fraction(stability), layout },
            Err(why) => Self::Refused { ok: Always, at: Some(at), why: Some(why), layout },
        }
    }

    fn nowhere(why: Option<Refusal>) -> Self {
        Self::Refused { ok: Always, at: None, why, layout: None }
    }
}

impl Operation for GhostOp {
    type Answer = Ghost;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Ghost, Error> {
        let (catalogue, by) = (cx.world().catalogue(), self.by.map(|by| by.0));
        let mut aim = Aim::new(catalogue.kind_id(&self.kind.0)?, self.from.point()?, self.toward.0);
        aim.piece.turns = turns(self.turns, self.yaw)?;
        aim.piece.material = Name::material(&self.material, catalogue)?;
        aim.piece.owner = self.owner.map(|owner| owner.0);
        (aim.snaps, aim.lift) = (self.snap.unwrap_or(false), self.lift.unwrap_or(0));
        let preview = match self.row_from {
            Some(first) => Some(cx.zone.preview_row(first, &aim, by)?),
            None => cx.zone.ghost(&aim, by)?.map(Preview::from),
        };
        let Some(preview) = preview else { return Ok(Ghost::nowhere(None)) };
        let way = match (self.doorstep, preview.verdict) {
            (Some(true), Ok(_)) => cx.zone.way_onto(&preview.pieces, aim.from, by)?,
            _ => WayOnto::Open,
        };
        let has_layout =
            self.snap.or(self.doorstep).is_some() || self.lift.is_some() || self.row_from.is_some();
        Ok(Ghost::new(&preview, has_layout.then(|| GhostLayout::new(&preview, way, catalogue))))
    }

    fn refused(&self, why: Refusal) -> Option<Ghost> {
        Some(Ghost::nowhere(Some(why)))
    }
}

impl Operation for BlueprintGhostOp {
    type Answer = Ghost;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Ghost, Error> {
        let aim = BlueprintAim {
            turns: turns(self.turns, self.yaw)?,
            owner: self.owner.map(|owner| owner.0),
            lift: self.lift.unwrap_or(0),
            mirrored: self.mirrored.unwrap_or(false),
            ..BlueprintAim::new(self.from.point()?, self.toward.0)
        };
        let preview = cx.zone.preview_blueprint(&buildable(cx, &self.name)?, &aim, self.by.map(|by| by.0))?;
        Ok(preview.map_or(Ghost::nowhere(None), |preview| {
            Ghost::new(&preview, Some(GhostLayout::new(&preview, WayOnto::Open, cx.world().catalogue())))
        }))
    }

    fn refused(&self, why: Refusal) -> Option<Ghost> {
        Some(Ghost::nowhere(Some(why)))
    }
}
