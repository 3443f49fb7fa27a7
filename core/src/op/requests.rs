//! A client's request as a game's hooks see it.

use super::Answer;
use super::prelude::*;
use crate::build::Site;
use crate::sync::Request;
use crate::{Door, MaterialId, Zone};

answers! {
    /// What a client asks for.
    #[serde(tag = "do", rename_all = "snake_case")]
    pub(super) enum Asked {
        /// To build a piece of a `kind` and a `material`, for the player unless `owner` is one of its groups.
        Place { kind: String, at: Voxel, turns: Turns, material: String, owner: Option<Owner> },
        /// To take a piece away.
        Remove { piece: PieceKey },
        /// To turn a piece.
        Rotate { piece: PieceKey, turns: Turns },
        /// To make a piece of another `material`.
        Upgrade { piece: PieceKey, material: String },
        /// To mend a piece fully.
        Repair { piece: PieceKey },
        /// To open, close, lock or unlock a door or a hatch.
        Door { piece: PieceKey, open: bool, access: Access },
        /// To take a step.
        Step { dir: Direction },
        /// To move the player's character for a tick.
        Input { toward: Toward, jump: bool, climb: f64 },
        /// To strike a piece.
        Attack { piece: PieceKey },
        /// To dig out a voxel.
        Dig { at: Voxel },
        /// To claim some columns, for the player unless `owner` is one of its groups.
        Claim { from: Tile, to: Tile, owner: Option<Owner> },
        /// To lift a claim.
        Unclaim { claim: ClaimKey },
        /// To build `count` pieces that are so far `apart`, each as `place` would.
        Row { kind: String, at: Voxel, turns: Turns, material: String, owner: Option<Owner>, apart: Toward, count: u32 },
        /// To build the blueprint with a `name`: `at` a voxel, or `on_ground` in its column.
        Blueprint { name: String, at: Voxel, on_ground: bool, turns: Turns, owner: Option<Owner>, mirrored: bool },
    }
}

impl Asked {
    pub(super) fn blueprint(name: &str, &Site { tile, z, turns, mirrored, owner, .. }: &Site) -> Self {
        let at = Voxel::new(tile.x, tile.y, z.unwrap_or(0));
        Self::Blueprint {
            name: name.into(),
            at,
            on_ground: z.is_none(),
            turns,
            mirrored,
            owner: owner.map(Owner),
        }
    }
}

/// A request with the keys of the operation `request`, or `None` for a message or if it names what is not there.
pub fn request_answer(request: &Request, zone: &Zone) -> Option<Answer> {
    asked(request, zone).as_ref().map(Answer::of)
}

pub(super) fn asked(request: &Request, zone: &Zone) -> Option<Asked> {
    let catalogue = zone.world().catalogue();
    let name = |material: MaterialId| Some(catalogue.materials().get(material.index())?.name.clone());
    Some(match *request {
        Request::Place { kind, origin, turns, material, owner } => {
            let kind = catalogue.kinds().get(kind.index())?;
            let material = name(material.unwrap_or(kind.material))?;
            Asked::Place { kind: kind.name.clone(), at: origin, turns, material, owner: owner.map(Owner) }
        }
        Request::Remove { piece } => Asked::Remove { piece: piece.into() },
        Request::Rotate { piece, turns } => Asked::Rotate { piece: piece.into(), turns },
        Request::Upgrade { piece, material } => {
            Asked::Upgrade { piece: piece.into(), material: name(material)? }
        }
        Request::Repair { piece } => Asked::Repair { piece: piece.into() },
        Request::Door { piece, door: Door { open, access } } => {
            Asked::Door { piece: piece.into(), open, access }
        }
        Request::Step { direction } => Asked::Step { dir: direction },
        Request::Input { input } => {
            let [east, north] = input.direction();
            Asked::Input {
                toward: Toward([east, north, 0.0]),
                jump: input.jump,
                climb: input.climb.signum().into(),
            }
        }
        Request::Attack { piece } => Asked::Attack { piece: piece.into() },
        Request::Dig { at } => Asked::Dig { at },
        Request::Claim { from, to, owner } => Asked::Claim { from, to, owner: owner.map(Owner) },
        Request::Unclaim { claim } => Asked::Unclaim { claim: ClaimKey(claim.key()) },
        Request::Row { kind, origin: at, turns, material, owner, apart, count } => {
            let kind = catalogue.kinds().get(kind.index())?;
            let (material, apart) = (name(material.unwrap_or(kind.material))?, Toward(apart.map(f64::from)));
            Asked::Row {
                kind: kind.name.clone(),
                at,
                turns,
                material,
                owner: owner.map(Owner),
                apart,
                count: count.into(),
            }
        }
        Request::Blueprint { offer, tile, z, turns, mirrored, owner } => {
            let site = Site { z, turns, mirrored, owner, ..Site::on_ground(tile) };
            Asked::blueprint(zone.offers().get(usize::from(offer))?.name(), &site)
        }
        Request::Message => return None,
    })
}
