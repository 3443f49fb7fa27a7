//! The world as a whole.

use alloc::collections::BTreeMap;
use alloc::format;

use crate::ChunkPos;
use crate::op::prelude::*;
use crate::op::{Answer, Op};

/// The most ticks in one operation: almost 14 hours at 20 a second.
const MAX_TICKS: u32 = 1_000_000;

arguments! {
    /// Finds pieces, earliest placed first: all, or those in a box, within a radius, or of one building.
    pub struct PiecesOp {
        /// One corner of a box that they have a cell in.
        from: Option<Voxel>,
        /// The opposite corner, inclusive.
        to: Option<Voxel>,
        /// A point that some part of them is within `radius` of.
        at: Option<Position>,
        /// In metres.
        radius: Option<f64>,
        /// A piece that they touch, however indirectly.
        building: Option<PieceRef>,
        /// Whether to give each one's whole record.
        records: Option<bool>,
        /// Only those of this player or group.
        owner: Option<Owner>,
    }

    /// Tells which pieces would be doomed if one went. It changes nothing.
    pub struct WouldFallOp { piece: PieceRef }

    /// Makes several changes, and settles stability once. If one is bad input, the rest are still made.
    pub struct BatchOp {
        /// The changes, in order.
        #[cfg_attr(feature = "schema", schemars(with = "Vec<Change>"))]
        pub(in crate::op) r#do: Vec<Op>,
    }

    /// Runs ticks, in which sites rise, fire burns, pieces decay and fall, and entities follow orders.
    pub struct TickOp {
        /// How many: one by default.
        n: Option<u32>,
    }

    /// Changes the settings that are given, and reads them all.
    #[derive(Default)]
    pub struct SettingsOp {
        /// The most doomed pieces that fall in one tick: 64 at first.
        pub(in crate::op) collapse_budget: Option<u32>,
        /// The most burning pieces that one tick sees to.
        pub(in crate::op) fire_budget: Option<u32>,
        /// Whether damaged and critical pieces pass on only 0.8 and 0.5 of their stability.
        pub(in crate::op) damage_weakens: Option<bool>,
        /// Whether a falling piece deals 30% of its full HP to what it lands on.
        pub(in crate::op) falling_damage: Option<bool>,
        /// Whether the world mirrors a server's, so that nothing falls, burns, rises or decays by itself.
        pub(in crate::op) mirror: Option<bool>,
        /// Whether edits and patches outlast the unloading of their terrain, and lie over it whenever it loads.
        pub(in crate::op) keep_edits: Option<bool>,
        /// Whether pieces have weight, and what their joints cannot carry to the ground is doomed.
        pub(in crate::op) load: Option<bool>,
        /// How many ticks there are from one round of decay to the next: 1,200 at first. At 0 nothing decays.
        pub(in crate::op) decay_period: Option<u32>,
        /// The most pieces that decay in one tick: 64 at first.
        pub(in crate::op) decay_budget: Option<u32>,
    }

    /// Gives a hash of the whole state, entities and claims included, which is equal on every target.
    pub struct HashOp {
        /// Only that of this chunk of 32 by 32 tiles, to find where two worlds differ.
        chunk: Option<ChunkPos>,
    }

    /// Describes the catalogue's kinds and materials.
    pub struct CatalogueOp {}

    /// Gives every kind's cells at each of the four turns.
    pub struct CellsOp {}
}

#[cfg(feature = "schema")]
answers! {
    /// An operation that a batch can hold.
    struct Change;
    /// The answer of an operation in a batch, or the `error` of one that was bad input.
    struct Changed;
}

answers! {
    /// The pieces that were found.
    #[derive(Default)]
    pub struct Found {
        /// How many.
        count: usize,
        /// The pieces.
        pieces: Vec<PieceRef>,
        /// Their records, if those were asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        records: Option<Vec<Piece>>,
    }

    /// Some pieces.
    pub struct Pieces {
        /// The pieces.
        pub(super) pieces: Vec<PieceRef>,
    }

    /// How a batch went.
    pub struct Batched {
        /// One answer for each change.
        #[cfg_attr(feature = "schema", schemars(with = "Vec<Changed>"))]
        answers: Vec<Answer>,
    }

    /// What some ticks did.
    pub struct Ticked {
        /// How many pieces fell.
        fell: usize,
        /// How many stand.
        pieces: usize,
    }

    /// How a world collapses, burns and streams.
    pub struct Settings { collapse_budget: u32, fire_budget: u32, damage_weakens: bool, falling_damage: bool, mirror: bool, keep_edits: bool,
        load: bool, decay_period: u32, decay_budget: u32 }

    /// A state hash.
    pub struct Hashed {
        /// The hash, as 16 hexadecimal digits.
        hash: String,
    }

    /// What a catalogue holds.
    pub struct Described {
        /// The catalogue's kinds.
        kinds: Vec<Kind>,
        /// The catalogue's materials.
        materials: Vec<Material>,
    }

    /// A kind of piece in the catalogue.
    struct Kind {
        /// Its name.
        name: String,
        /// Its usual material.
        material: String,
        /// Its HP, before the material's toughness.
        hp: u32,
        /// Whether it holds only other light pieces.
        light: bool,
        /// Whether it is a door or a hatch.
        door: bool,
        /// Whether it is a floor, a roof or a beam.
        slab: bool,
    }

    /// A material in the catalogue.
    struct Material {
        /// Its name.
        name: String,
        /// The stability lost when held from above or below.
        vertical_loss: f64,
        /// The stability lost when held from the side.
        horizontal_loss: f64,
        /// Below this a piece is doomed.
        min_stability: f64,
        /// The HP that fire takes every 20 ticks; 0 if it cannot burn.
        burn_rate: u32,
        /// In kilograms a cubic metre.
        weight: u32,
        /// How many ticks a piece takes to rise.
        build_ticks: u32,
        /// The HP that a piece outside a kept claim loses in each round of decay.
        decay: u32,
        /// The materials that it may be upgraded to.
        upgrades: Vec<String>,
    }

    /// The cells of a catalogue.
    pub struct Cells {
        /// For each kind's name, its cells at each turn.
        cells: BTreeMap<String, Vec<Vec<CellRow>>>,
    }

    /// One voxel of a kind: its offset, its fill from 0 to 255, and a bit for each border with a wall.
    struct CellRow([i32; 5]);
}

impl Operation for PiecesOp {
    type Answer = Found;
    finding!(Found::default());

    fn apply(&self, cx: &mut Context<'_>) -> Result<Found, Error> {
        let world = cx.world();
        let mut ids: Vec<_> = match (self.from, self.to, self.at, self.radius, &self.building) {
            (None, None, None, None, None) => match self.owner {
                Some(Owner(owner)) => world.pieces_of(owner),
                None => world.pieces().map(|piece| piece.id).collect(),
            },
            (Some(from), Some(to), None, None, None) => world.pieces_in(VoxelBox::new(from, to))?,
            (None, None, Some(at), Some(radius), None) => {
                world.pieces_near(at.point()?, distance("radius", radius)?)?
            }
            (None, None, None, None, Some(piece)) => world.building(cx.piece(piece)?)?,
            _ => {
                return Err(Error::invalid(
                    "pieces takes `from` and `to`, or `at` and `radius`, or `building`, or nothing",
                ));
            }
        };
        if let Some(Owner(owner)) = self.owner {
            ids.retain(|&id| world.piece(id).is_some_and(|piece| piece.owner == Some(owner)));
        }
        let records = ids.iter().filter_map(|&id| Some(Piece::new(&world.piece(id)?, world.catalogue())));
        let records = (self.records == Some(true)).then(|| records.collect());
        Ok(Found { count: ids.len(), records, pieces: cx.memory.labels(ids) })
    }
}

impl Operation for WouldFallOp {
    type Answer = Pieces;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Pieces, Error> {
        Ok(Pieces { pieces: cx.memory.labels(cx.world().would_fall(cx.piece(&self.piece)?)?) })
    }
}

impl Operation for BatchOp {
    type Answer = Batched;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Batched, Error> {
        let changes: Vec<_> = Op::NAMES.iter().zip(Op::IN_BATCH).filter(|op| *op.1).map(|op| *op.0).collect();
        if let Some(other) = self.r#do.iter().map(Op::name).find(|name| !changes.contains(name)) {
            return Err(Error::invalid(format_args!(
                "a batch cannot hold `{other}`, only {}",
                changes.join(", ")
            )));
        }
        // Each change in it meets the guard by itself.
        let outer = cx.zone.unguarded().world_mut().begin_batch();
        let answers = self
            .r#do
            .iter()
            .map(|op| op.run(cx).unwrap_or_else(|error| Answer::from_error(&error)))
            .collect();
        cx.zone.unguarded().world_mut().end_batch(outer);
        Ok(Batched { answers })
    }
}

pub(super) fn tick_count(given: Option<u32>) -> Result<u32, Error> {
    match given.unwrap_or(1) {
        count @ ..=MAX_TICKS => Ok(count),
        count => Err(Error::limit(format_args!("{count} ticks at once are past the limit of {MAX_TICKS}"))),
    }
}

impl Operation for TickOp {
    type Answer = Ticked;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Ticked, Error> {
        let (count, zone) = (tick_count(self.n)?, cx.zone.or_error()?);
        Ok(Ticked {
            fell: (0..count).map(|_| zone.tick().fell as usize).sum(),
            pieces: cx.world().piece_count(),
        })
    }
}

impl Operation for SettingsOp {
    type Answer = Settings;
    const FORM: Form = Form::Granted;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Settings, Error> {
        let now = cx.world().settings();
        let (settings, answer) = changed!(self, now => crate::Settings;
            collapse_budget fire_budget damage_weakens falling_damage mirror keep_edits load decay_period decay_budget
        );
        if settings != now {
            cx.zone.or_error()?.world_mut().set_settings(settings);
        }
        Ok(answer)
    }
}

impl Operation for HashOp {
    type Answer = Hashed;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Hashed, Error> {
        let hash = self.chunk.map_or_else(|| cx.zone.hash(), |chunk| cx.world().chunk_hash(chunk));
        Ok(Hashed { hash: format!("{hash:016x}") })
    }
}

impl Operation for CatalogueOp {
    type Answer = Described;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Described, Error> {
        let catalogue = cx.world().catalogue();
        let kinds = catalogue.kinds().iter().map(|kind| Kind {
            name: kind.name.clone(),
            material: catalogue.materials()[kind.material.index()].name.clone(),
            hp: kind.hp,
            light: kind.light,
            door: kind.door,
            slab: kind.is_slab(),
        });
        let ids = || (0..catalogue.materials().len() as u16).map(crate::MaterialId::from_index);
        let materials = ids().zip(catalogue.materials()).map(|(id, material)| Material {
            name: material.name.clone(),
            vertical_loss: fraction(material.vertical_loss),
            horizontal_loss: fraction(material.horizontal_loss),
            min_stability: fraction(material.min_stability),
            burn_rate: material.burn_rate,
            weight: material.bearing.weight,
            build_ticks: material.build_ticks,
            decay: material.decay,
            upgrades: (ids().filter(|&to| to != id && catalogue.may_upgrade(id, to)))
                .map(|to| catalogue.materials()[to.index()].name.clone())
                .collect(),
        });
        Ok(Described { kinds: kinds.collect(), materials: materials.collect() })
    }
}

impl Operation for CellsOp {
    type Answer = Cells;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Cells, Error> {
        let kinds = cx.world().catalogue().kinds().iter().map(|kind| {
            let turned = Turns::ALL.map(|turns| kind.cell_rows(turns).into_iter().map(CellRow).collect());
            (kind.name.clone(), turned.into())
        });
        Ok(Cells { cells: kinds.collect() })
    }
}
