//! The world: it owns terrain, pieces and what is derived from them, and keeps them in step.

mod authority;
mod batch;
mod collapse;
mod colliders;
mod decay;
mod edits;
mod encode;
mod event;
mod footing;
mod hash;
mod health;
mod import;
mod journal;
mod load;
mod paging;
mod place;
mod placement;
mod prepared;
mod query;
mod rays;
mod save;
mod sections;
mod settings;
mod sight;
mod sites;
mod statements;
mod terrain;
mod territory;

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use core::ops::Deref;

pub use batch::Change;
pub use colliders::CollisionBox;
pub use encode::{MAX_REGION_BYTES, MAX_REGION_COLUMNS};
pub use event::{Cause, Event};
pub use health::BURN_TICKS;
pub use import::PreparedImport;
pub use journal::MAX_EVENTS;
pub use load::Load;
pub use paging::PAGE_VERSION;
use paging::Paging;
pub(crate) use paging::widened;
pub use place::MAX_WORLD_CELLS;
pub use placement::{Insertion, Placed, Placement};
pub use prepared::Prepared;
pub use query::Usage;
pub(crate) use save::SAVE;
pub use save::{SAVE_MAGIC, SAVE_VERSION};
pub use settings::Settings;
pub use statements::{MAX_WAITING_PIECES, REMEMBERED_STATEMENTS, Statement};

use crate::grid::Grid;
use crate::overlay::{Records, Shapes, Slot};
use crate::pieces::Catalogue;
use crate::space::{Direction, Place, Territory};
use crate::support::{Support, Unsettled};
use crate::terrain::Palette;
use crate::walk::{Body, BodyId, MAX_BODIES, Mover, Walker};
use crate::{Error, Refusal};

/// Pieces in the order that they are due: (tick, serial, slot).
pub(crate) type Queue = Arc<BTreeSet<(u64, u64, Slot)>>;

/// Terrain and the pieces built on it. Every answer is right as soon as a change returns.
///
/// A clone is cheap: the two share everything until one of them changes it. It starts with no events.
///
/// ```
/// use wallwalk_core::{BodyId, Catalogue, Direction, Mover, Place, Placement, Refusal, TerrainBox, Tile, Voxel, World};
///
/// let mut world = World::new(Catalogue::builtin());
/// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
/// let wall = world.catalogue().kind_id("wall")?;
/// world.place(&Placement::new(wall, Voxel::new(5, 0, 1)))?;
///
/// let from = Place::from_metres(5, 0, 1.0)?;
/// assert_eq!(world.step(BodyId::DEFAULT, Mover::ANYONE, from, Direction::East), Err(Refusal::Blocked));
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) shapes: Arc<Shapes>,
    pub(crate) grid: Grid,
    pub(crate) records: Records,
    pub(crate) settings: Settings,
    pub(crate) journal: journal::Journal,
    pub(crate) ticks: u64,
    /// Keyed by `doomed_at`. Those that wait for a column to load drop out until it does.
    pub(crate) doomed: Queue,
    /// Keyed by `burns_at`.
    pub(crate) burning: Queue,
    /// Keyed by `beat`.
    sites: Queue,
    pub(crate) decay: decay::Decay,
    authority: authority::Authority,
    pub(crate) next_id: u64,
    next_serial: u64,
    /// The pieces from this serial on have not been settled yet.
    settled_serial: u64,
    palette: Arc<Palette>,
    sections: sections::Sections,
    pub(crate) edits: edits::Edits,
    pub(crate) paging: Paging,
    territory: Option<Territory>,
    ledger: statements::Ledger,
    unsettled: Unsettled,
    pub(crate) in_batch: bool,
    cells: usize,
}

impl World {
    /// An empty world in which the catalogue's kinds can be built.
    pub fn new(catalogue: Catalogue) -> Self {
        Self {
            shapes: Arc::new(Shapes::new(catalogue)),
            grid: Grid::new(),
            records: Records::new(),
            settings: Settings::default(),
            journal: journal::Journal::new(),
            ticks: 0,
            doomed: Queue::default(),
            burning: Queue::default(),
            sites: Queue::default(),
            decay: decay::Decay::default(),
            authority: authority::Authority::Own,
            next_id: 1,
            next_serial: 0,
            settled_serial: 0,
            palette: Arc::default(),
            sections: sections::Sections::default(),
            edits: edits::Edits::default(),
            paging: Paging::default(),
            territory: None,
            ledger: statements::Ledger::default(),
            unsettled: Unsettled::default(),
            in_batch: false,
            cells: 0,
        }
    }

    /// The kinds and materials of this world.
    #[inline]
    pub fn catalogue(&self) -> &Catalogue {
        &self.shapes.catalogue
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// An unchanging view of the world as it is now, for other threads.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(Arc::new(self.clone()))
    }

    /// Registers a body, or finds an equal one. Fails for a measure out of range, and past [`MAX_BODIES`].
    pub fn register_body(&mut self, body: Body) -> Result<BodyId, Error> {
        body.check()?;
        let known = self.grid.bodies();
        let index = known.iter().position(|other| *other == body).unwrap_or(known.len());
        if index == MAX_BODIES {
            return Err(Error::limit(format_args!(
                "the world is at its limit of {MAX_BODIES} different bodies"
            )));
        }
        if index == known.len() {
            self.grid.add_body(body);
        }
        Ok(BodyId::from_index(index as u8))
    }

    /// The registered bodies, by [`BodyId::index`].
    pub fn bodies(&self) -> &[Body] {
        self.grid.bodies()
    }

    /// The world as one body and mover can walk it. Fails for a body that is not registered.
    #[inline]
    pub fn walker<'a>(&'a self, body: BodyId, mover: &'a Mover) -> Result<Walker<'a>, Refusal> {
        Walker::new(&self.grid, &self.records, body, mover)
    }

    /// Where one step leads; see [`Walker::step`].
    #[inline]
    pub fn step(
        &self,
        body: BodyId,
        mover: &Mover,
        from: Place,
        direction: Direction,
    ) -> Result<Place, Refusal> {
        self.walker(body, mover)?.step(from, direction)
    }

    #[inline]
    pub(crate) fn support(&self) -> Support<'_> {
        self.settings.support(&self.grid, &self.shapes)
    }
}

/// A world that never changes. It answers every question that a [`World`] does, from any thread.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<World>);

impl Deref for Snapshot {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.0
    }
}
