//! Blueprints and towns.

use alloc::collections::BTreeMap;

use super::ghost::GhostPiece;
use crate::build::{Blueprint, BuildingsTable, Objection, Site, TownOptions};
use crate::names;
use crate::op::json::fold;
use crate::op::prelude::*;

/// What these operations keep between calls: the blueprints that were captured.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(hashbrown::HashMap<String, Blueprint>);

/// Declares arguments that name a blueprint and its site.
macro_rules! siting {
    ($($(#[$doc:meta])* $name:ident)+) => {$(
        arguments! {
            $(#[$doc])*
            pub struct $name {
                /// Its origin: a voxel, or a tile to stand it on the ground.
                at: Corner,
                /// `house`, `tower`, `castle`, or one that was captured.
                name: Option<String>,
                /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
                turns: Option<Turns>,
                /// Its turn in radians, rounded to quarter turns.
                yaw: Option<f64>,
                owner: Option<Owner>,
                /// Whether its pieces take no damage, and players may not remove them.
                protected: Option<bool>,
                /// Whether to add the foundations and doorsteps that the ground needs: true by default.
                footings: Option<bool>,
                #[serde(skip_deserializing, flatten)]
                data: Data,
                by: Option<By>,
                /// Whether its east and west are swapped before it is turned.
                mirrored: Option<bool>,
                /// Whether its pieces stand whatever is under them. That is for a level's author, never a player.
                anchored: Option<bool>,
            }
        }

        impl $name {
            fn site(&self) -> Result<Site, Error> {
                let site = match self.at.0[..] {
                    [x, y] => Site::on_ground(Tile::new(x, y)),
                    [x, y, z] => Site::at(Voxel::new(x, y, z)),
                    _ => return Err(Error::invalid("`at` must be [x, y] or [x, y, z]")),
                };
                Ok(Site {
                    turns: turns(self.turns, self.yaw)?,
                    owner: self.owner.map(|owner| owner.0),
                    protected: self.protected.unwrap_or(false),
                    footings: self.footings.unwrap_or(true),
                    mirrored: self.mirrored.unwrap_or(false),
                    anchored: self.anchored.unwrap_or(false),
                    ..site
                })
            }
        }
    )+};
}

siting! {
    /// Builds a blueprint, whole or not at all: one with a `name`, or one that is read.
    BlueprintOp

    /// Gives the verdict that building a blueprint would, with the piece that it is refused for. It changes nothing.
    CheckBlueprintOp
}

arguments! {
    /// Lets a host's clients ask for a blueprint by its name: one with a `name` here, or one that is read.
    pub struct OfferOp {
        /// `house`, `tower`, `castle`, or one that was captured.
        name: Option<String>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Makes a blueprint of the pieces in a box, and keeps it under its name.
    pub struct CaptureOp {
        /// One corner.
        from: Voxel,
        /// The opposite corner, inclusive.
        to: Voxel,
        /// What to call it: `captured` by default.
        name: Option<String>,
    }

    /// Builds a town from a buildings table in CSV. The same table gives the same pieces on every target.
    pub struct TownOp {
        owner: Option<Owner>,
        /// Whether its pieces take no damage, and players may not remove them.
        protected: Option<bool>,
        /// From the table's words, such as `plaster`, to the catalogue's materials.
        materials: Option<BTreeMap<String, String>>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }
}

answers! {
    /// A blueprint that was placed.
    pub struct Built {
        /// Where its origin went.
        at: Voxel,
        /// How many pieces it took.
        pieces: usize,
        /// Its pieces, footings included.
        ids: Vec<PieceKey>,
        /// A place outside each of its doors.
        entrances: Vec<Feet>,
        /// The places that the blueprint names.
        spots: BTreeMap<String, Feet>,
    }

    /// Whether a blueprint could be built.
    #[serde(untagged)]
    pub enum Fit {
        Fits {
            /// Whether it could.
            ok: Always<true>,
            /// Where its origin would go.
            at: Voxel,
            /// How many pieces it would take.
            pieces: usize,
        },
        Refused {
            ok: Always<false>,
            why: Refusal,
            /// The first piece that it is refused for, unless that is about the site as a whole.
            culprit: Option<GhostPiece>,
            /// That piece's place in the blueprint's list, from 0, unless it is a footing.
            index: Option<usize>,
        },
    }

    /// A blueprint that was captured.
    pub struct Captured {
        /// How many pieces it has.
        pieces: usize,
        /// The blueprint, as JSON.
        text: String,
    }

    /// A town that stands.
    pub struct Town {
        /// How many pieces it took.
        pieces: usize,
        /// What became of each row of the table.
        buildings: Vec<Building>,
    }

    /// One row of a town's table.
    #[serde(untagged)]
    enum Building {
        Built {
            /// The place outside its door.
            street: Feet,
            /// A place on each storey.
            storeys: Vec<Feet>,
            /// Its door.
            door: PieceKey,
            /// How many pieces it took.
            pieces: usize,
        },
        Unbuilt {
            /// If it was not built, a fixed word for the cause.
            why: &'static str,
            /// If it was not built, the cause as a phrase.
            reason: &'static str,
        },
    }
}

fn blueprint(cx: &Context<'_>, name: &Option<String>, data: &Data) -> Result<Blueprint, Error> {
    match (name, data.is_given()) {
        (None, true) => Blueprint::read(data.name("the blueprint"), data.bytes()?),
        (Some(name), false) => captured_or_shipped(cx, name),
        _ => Err(Error::invalid("give either the `name` of a blueprint or its `file`")),
    }
}

fn captured_or_shipped(cx: &Context<'_>, name: &str) -> Result<Blueprint, Error> {
    let offer = || cx.zone.offered(name).map(|number| cx.zone.offers()[usize::from(number)].clone());
    let captured = cx.memory.build.0.get(&fold(name)).cloned();
    captured.map_or_else(|| Blueprint::shipped(name).or_else(|unknown| offer().ok_or(unknown)), Ok)
}

/// The number of the offer with a name. Fails with the likely name.
pub(super) fn offered(cx: &Context<'_>, name: &str) -> Result<u8, Error> {
    let all = cx.zone.offers().iter().map(Blueprint::name);
    cx.zone.offered(name).ok_or_else(|| names::unknown("blueprint on offer", name, all))
}

/// The blueprint that an entity means by a name: one on offer, or in a zone that is no server's, any other.
pub(super) fn buildable(cx: &Context<'_>, name: &str) -> Result<Blueprint, Error> {
    match offered(cx, name) {
        Err(_) if cx.memory.check_own(&cx.zone).is_ok() => captured_or_shipped(cx, name),
        offer => Ok(cx.zone.offers()[usize::from(offer?)].clone()),
    }
}

impl Operation for OfferOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let blueprint = blueprint(cx, &self.name, &self.data)?;
        cx.zone.or_denied()?.offer(blueprint).map(|_| Done {})
    }
}

impl Operation for BlueprintOp {
    type Answer = Built;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Built, Error> {
        let blueprint = blueprint(cx, &self.name, &self.data)?;
        let (site, zone) = (self.site()?, cx.zone.or_denied()?);
        let built = match self.by {
            Some(By(by)) => zone.build(&blueprint, &site, by)?,
            None => blueprint.place(zone.world_mut(), &site)?,
        };
        Ok(Built {
            at: built.origin,
            pieces: built.pieces.len(),
            ids: each(&built.pieces),
            entrances: each(&built.entrances),
            spots: built.spots.into_iter().map(|(name, spot)| (name, spot.into())).collect(),
        })
    }
}

impl Operation for CheckBlueprintOp {
    type Answer = Fit;
    const FORM: Form = Form::Plain;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Fit, Error> {
        let blueprint = blueprint(cx, &self.name, &self.data)?;
        Ok(match cx.zone.check_build(&blueprint, &self.site()?, self.by.map(|by| by.0))? {
            Ok(built) => Fit::Fits { ok: Always, at: built.origin, pieces: built.pieces.len() },
            Err(Objection { why, piece, index }) => {
                let culprit = piece.map(|piece| GhostPiece::new(&piece, cx.world().catalogue()));
                Fit::Refused { ok: Always, why, culprit, index }
            }
        })
    }
}

impl Operation for CaptureOp {
    type Answer = Captured;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Captured, Error> {
        let name = self.name.as_deref().unwrap_or("captured");
        let blueprint = Blueprint::capture(cx.world(), name, VoxelBox::new(self.from, self.to))?;
        let answer = Captured { pieces: blueprint.piece_count(), text: blueprint.to_json() };
        cx.memory.build.0.insert(fold(name), blueprint);
        Ok(answer)
    }
}

impl Operation for TownOp {
    type Answer = Town;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Town, Error> {
        let table = BuildingsTable::read(self.data.name("the table"), self.data.bytes()?)?;
        let options = TownOptions {
            protected: self.protected.unwrap_or(false),
            owner: self.owner.map(|owner| owner.0),
            materials: self.materials.clone().unwrap_or_default(),
        };
        let town = crate::build::Town::build(cx.zone.or_error()?.world_mut(), &table, &options)?;
        let buildings = town.buildings.iter().map(|row| match row {
            Ok(built) => Building::Built {
                street: built.street.into(),
                storeys: each(&built.storeys),
                door: built.door.into(),
                pieces: built.pieces.len(),
            },
            Err(why) => Building::Unbuilt { why: why.name(), reason: why.explain() },
        });
        Ok(Town { pieces: town.pieces, buildings: buildings.collect() })
    }
}
