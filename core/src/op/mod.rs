//! Every call as data: one [`Op`], one [`Answer`], and [`apply`].
//!
//! Scenarios are lists of operations, and each binding's typed methods are thin wrappers over them. Heights and
//! points are in metres here, and kinds, materials and bodies go by name.
//!
//! ```
//! use wallwalk_core::{Catalogue, op::Session};
//! let mut session = Session::new(Catalogue::builtin());
//! session.apply_json(r#"{"op": "flat", "height": 1}"#)?;
//! let answer = session.apply_json(r#"{"op": "place", "kind": "wall", "at": [5, 0, 9]}"#)?;
//! assert_eq!(answer.to_json(), r#"{"ok":false,"why":"unsupported"}"#);
//! # Ok::<(), wallwalk_core::Error>(())
//! ```

mod answer;
mod arguments;
mod build;
mod data;
mod demo;
mod elements;
mod events;
mod guard;
mod json;
mod mobs;
mod path;
mod pieces;
mod scenario;
mod session;
mod sight;
mod sync;
mod terrain;
mod values;
mod walk;
mod world;
mod zone;

pub use answer::Answer;
pub use events::event_answer;
pub use json::MAX_OP_BYTES;
pub use scenario::{Entry, MAX_ENTRIES, SCENARIO_VERSION, Scenario};
pub use session::{Memory, Session, apply};

use serde_json::Value;

use crate::Error;
use data::Data;
use session::Context;

/// The arguments of one operation. A key that may be left out is an `Option`: `#[serde(default)]` does not apply.
trait Operation {
    /// A refusal may be returned as an error: it then becomes [`refused`](Self::refused) and its `why`.
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error>;

    /// The negative or empty answer.
    fn refused(&self) -> Answer {
        Answer::new().with("ok", false)
    }

    /// The bytes that it reads, if it reads any.
    fn data(&self) -> Option<&Data> {
        None
    }

    fn data_mut(&mut self) -> Option<&mut Data> {
        None
    }
}

macro_rules! operations {
    ($($(#[doc = $doc:literal])+ $variant:ident($arguments:ty) = $name:literal,)+) => {
        /// One call with its arguments. Make one from JSON; `docs/scenarios.md` lists the keys of each.
        #[derive(Clone, Debug, serde::Serialize)]
        #[serde(tag = "op")]
        #[non_exhaustive]
        pub enum Op {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant($arguments),)+
        }

        impl Op {
            /// The name of every operation.
            pub const NAMES: &'static [&'static str] = &[$($name),+];

            /// Its name, as the key `op` gives it.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)+
                }
            }

            /// `None` for an unknown name.
            fn with_arguments(name: &str, object: &Value) -> Option<Result<Self, arguments::Fault>> {
                match name {
                    $($name => Some(arguments::arguments(object).map(Self::$variant)),)+
                    _ => None,
                }
            }

            fn operation(&self) -> &dyn Operation {
                match self {
                    $(Self::$variant(arguments) => arguments,)+
                }
            }

            fn operation_mut(&mut self) -> &mut dyn Operation {
                match self {
                    $(Self::$variant(arguments) => arguments,)+
                }
            }
        }
    };
}

operations! {
    /// Loads level ground.
    Flat(terrain::Flat) = "flat",
    /// Loads an encoded chunk.
    LoadChunk(terrain::LoadChunk) = "load_chunk",
    /// Loads a box given voxel by voxel.
    LoadBox(terrain::LoadBox) = "load_box",
    /// Patches a chunk.
    Patch(terrain::Patch) = "patch",
    /// Sets a box of voxels to one block.
    Terrain(terrain::Edit) = "terrain",
    /// Unloads columns.
    Unload(terrain::Unload) = "unload",
    /// Reads a voxel of terrain.
    Block(terrain::ReadBlock) = "block",
    /// Sets what block ids mean.
    Palette(terrain::SetPalette) = "palette",
    /// Builds a piece by the rules.
    Place(pieces::Place) = "place",
    /// Gives the verdict of `place` and changes nothing.
    Check(pieces::Check) = "check",
    /// Puts in a piece as it is stated.
    Insert(pieces::Insert) = "insert",
    /// Takes a piece away.
    Remove(pieces::Remove) = "remove",
    /// Takes HP from a piece.
    Damage(pieces::Damage) = "damage",
    /// Gives HP back.
    Repair(pieces::Repair) = "repair",
    /// Changes a piece's material.
    Upgrade(pieces::Upgrade) = "upgrade",
    /// Opens, closes, locks or unlocks a door.
    Door(pieces::SetDoor) = "door",
    /// Protects a piece from damage and from players.
    Protect(pieces::Protect) = "protect",
    /// Reads a piece.
    Piece(pieces::Read) = "piece",
    /// Finds pieces: all, in a box, in a radius, or of one building.
    Pieces(world::Find) = "pieces",
    /// Tells what would fall if a piece went.
    WouldFall(world::WouldFall) = "would_fall",
    /// Runs several operations and settles once.
    Batch(world::Batch) = "batch",
    /// Runs ticks.
    Tick(world::Tick) = "tick",
    /// Reads or changes the settings.
    Settings(world::SetSettings) = "settings",
    /// Saves the pieces.
    Save(world::Save) = "save",
    /// Replaces the pieces with a save's.
    Restore(world::Restore) = "restore",
    /// Gives the state hash.
    Hash(world::Hash) = "hash",
    /// Describes the kinds and materials.
    Catalogue(world::Describe) = "catalogue",
    /// Gives every kind's cells at every turn.
    Cells(world::Cells) = "cells",
    /// Registers a body under a name.
    Body(walk::Register) = "body",
    /// Lists where a body can stand in a column.
    Surfaces(walk::Surfaces) = "surfaces",
    /// Takes one step.
    Step(walk::Step) = "step",
    /// Re-grounds a place.
    Ground(walk::Ground) = "ground",

    /// Tells whether the line between two points is clear.
    Sight(sight::Sight) = "sight",
    /// `sight` for a flat list of rays.
    SightMany(sight::SightMany) = "sight_many",
    /// Finds the first thing between two points.
    Raycast(sight::Raycast) = "raycast",
    /// `raycast` for a flat list of rays.
    RaycastMany(sight::RaycastMany) = "raycast_many",
    /// Tells whether two standing bodies see each other.
    BodySight(sight::BodySight) = "body_sight",
    /// Finds the bodies that a blast reaches.
    BlastTargets(sight::BlastTargets) = "blast_targets",
    /// Damages the pieces that a blast reaches.
    Blast(sight::Blast) = "blast",
    /// Tells which observers see which targets.
    Perceive(sight::Perceive) = "perceive",
    /// Reads the counts of the perception cache, or starts a new one.
    Perception(sight::SetPerception) = "perception",
    /// Finds where an aimed piece would go, and whether it could.
    Ghost(sight::Ghost) = "ghost",

    /// Finds the cheapest path to a goal.
    Path(path::Find) = "path",
    /// Sets up a search to be run a little at a time.
    Search(path::Begin) = "search",
    /// Runs a search further.
    Advance(path::Advance) = "advance",
    /// Drops a search.
    CancelSearch(path::Cancel) = "cancel_search",
    /// Gives many starts their way to one goal.
    Flow(path::Flow) = "flow",
    /// Tells whether a path is still good.
    CheckPath(path::Check) = "check_path",
    /// Finds the nearest place to stand.
    Nearest(path::Nearest) = "nearest",
    /// Lists the places within a cost.
    Reachable(path::Reachable) = "reachable",

    /// Tells whether a point or a body is under cover.
    Shelter(elements::Shelter) = "shelter",
    /// Tells whether a point is in an enclosed room.
    Room(elements::FindRoom) = "room",
    /// Tells what water would wet.
    Flood(elements::Flood) = "flood",
    /// Tells whether water passes between two voxels.
    WaterPasses(elements::WaterPasses) = "water_passes",
    /// Lights a piece.
    Ignite(elements::Ignite) = "ignite",
    /// Puts out the pieces in some voxels.
    Douse(elements::Douse) = "douse",
    /// Puts out the pieces under open sky.
    Rain(elements::Rain) = "rain",
    /// Lists the pieces on fire.
    Burning(elements::Burning) = "burning",

    /// Builds a blueprint, all or nothing.
    Blueprint(build::PlaceBlueprint) = "blueprint",
    /// Makes a blueprint of the pieces in a box.
    Capture(build::Capture) = "capture",
    /// Builds a town from a table of buildings.
    Town(build::BuildTown) = "town",
    /// Loads generated ground.
    DemoGround(demo::DemoGround) = "demo_ground",
    /// Builds the demo castle.
    DemoCastle(demo::DemoCastle) = "demo_castle",

    /// Adds an entity.
    Spawn(zone::Spawn) = "spawn",
    /// Takes an entity away.
    Despawn(zone::Despawn) = "despawn",
    /// Reads an entity, or sets its groups.
    Entity(zone::Read) = "entity",
    /// Finds entities: all, or in a box.
    Entities(zone::Find) = "entities",
    /// Moves an entity by a step, along a claimed path, or straight to a place.
    Move(zone::Move) = "move",
    /// Claims an area.
    Claim(zone::MakeClaim) = "claim",
    /// Lifts a claim.
    Unclaim(zone::Unclaim) = "unclaim",
    /// Lists the claims.
    Claims(zone::Claims) = "claims",
    /// Reads or changes the zone's rules.
    Rules(zone::SetRules) = "rules",
    /// Turns a piece about its origin.
    Rotate(zone::Rotate) = "rotate",
    /// Sends an entity to a goal, or halts it.
    Order(mobs::Order) = "order",
    /// Builds the demo castle and spawns its besiegers.
    Siege(demo::Stage) = "siege",
    /// Runs ticks of the siege.
    SiegeTick(demo::SiegeTick) = "siege_tick",
    /// Takes the events.
    Events(events::Take) = "events",

    /// Starts a replica of a server's zone.
    Join(sync::Join) = "join",
    /// Ends its connection.
    Leave(sync::Leave) = "leave",
    /// Hands it a message from the server.
    Receive(sync::Receive) = "receive",
    /// Has it apply what came, and gives its message for the server.
    Update(sync::Update) = "update",
    /// Predicts a request, and has it sent.
    Request(sync::Ask) = "request",
    /// Reads its state and takes its notices.
    Replica(sync::Read) = "replica",
}
