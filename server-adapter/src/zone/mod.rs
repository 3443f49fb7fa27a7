//! The zone that a game server owns on its tick thread: core's, with workers and metrics.

mod loads;
mod meters;
mod pool;

use std::io;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

pub use loads::{Finished, MAX_PENDING, Ticket};
use loads::{Loads, Work};
use meters::{Meters, timed};
use pool::{Pool, Task};
use wallwalk_core::{
    ChunkAddress, ChunkPos, Error, Insertion, Snapshot, Stamp, TerrainBox, Ticked, VoxelBox,
};

/// The most worker threads of one zone.
pub const MAX_WORKERS: usize = 256;

/// How a [`Zone`] shares out its work.
///
/// The budgets count work and not time, so the same calls give the same state on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ZoneOptions {
    /// With 0, the tick thread does everything. By default one less than the cores, from 1 to 4.
    pub workers: usize,
    /// The most chunks of terrain that one tick loads; 16 by default. A larger box has a tick to itself.
    pub chunks_per_tick: u32,
    /// The most pieces that one tick imports; 1,000 by default.
    pub pieces_per_tick: u32,
}

impl Default for ZoneOptions {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { workers: (cores - 1).clamp(1, 4), chunks_per_tick: 16, pieces_per_tick: 1000 }
    }
}

/// What one tick did, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TickReport {
    /// What fell and what burnt.
    pub ticked: Ticked,
    /// The loads and imports that ended, in the order asked.
    pub finished: Vec<Finished>,
    /// The most ticks that a change now in took to become walkable. A direct change takes none.
    pub lag: u64,
    /// Whether the budget left loads or imports waiting.
    pub exhausted: bool,
    /// The tick thread's own work.
    pub work: Duration,
    /// How long it also waited for a worker whose result was due.
    pub waited: Duration,
}

/// A [`wallwalk_core::Zone`], to which it dereferences, with worker threads and metrics.
///
/// Workers read only snapshots, and each result is put in at a tick that is fixed in advance. So the state never
/// depends on how many there are. Dropping the zone joins them.
///
/// ```
/// use wallwalk_core::{Catalogue, TerrainBox, Tile, World};
/// use wallwalk_server::{Zone, ZoneOptions};
///
/// let world = World::new(Catalogue::builtin());
/// let mut zone = Zone::new(wallwalk_core::Zone::new(world), ZoneOptions::default())?;
/// zone.load(TerrainBox::flat(Tile::new(0, 0), Tile::new(63, 63), 255)?)?;
/// while zone.pending() > 0 {
///     zone.tick();
///     let _events = zone.take_events();
/// }
/// let snapshot = zone.snapshot();
/// assert!(std::thread::spawn(move || snapshot.is_loaded(Tile::new(40, 40))).join().unwrap());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Zone {
    core: wallwalk_core::Zone,
    options: ZoneOptions,
    loads: Loads,
    /// Mobs' searches that workers have, each with the ticks left until its result is needed.
    searches: Vec<(u32, Task<()>)>,
    pool: Pool,
    meters: Meters,
    /// The world's stamp as the last tick left it.
    stamp: Stamp,
}

impl Zone {
    /// Starts the workers. Metrics go to the recorder that is installed at this call.
    ///
    /// Fails for a budget of 0, past [`MAX_WORKERS`], and if a thread cannot be started.
    pub fn new(core: wallwalk_core::Zone, options: ZoneOptions) -> io::Result<Self> {
        let invalid = |cause: String| Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        if options.workers > MAX_WORKERS {
            return invalid(format!("{} workers are past the limit of {MAX_WORKERS}", options.workers));
        }
        if options.chunks_per_tick == 0 || options.pieces_per_tick == 0 {
            return invalid("`chunks_per_tick` and `pieces_per_tick` must be at least 1".into());
        }
        let (pool, stamp) = (Pool::new(options.workers)?, core.world().stamp());
        Ok(Self {
            core,
            options,
            loads: Loads::default(),
            searches: Vec::new(),
            pool,
            meters: Meters::new(),
            stamp,
        })
    }

    /// An unchanging view of the world as it is now, for other threads.
    pub fn snapshot(&self) -> Snapshot {
        self.world().snapshot()
    }

    /// Has a worker decode and build an encoded chunk. Within the budget, it is walkable after two ticks.
    ///
    /// If terrain in its box changes or is unloaded before then, the load is dropped as `stale`. Fails for a
    /// damaged header and past [`MAX_PENDING`].
    pub fn load_chunk(
        &mut self,
        address: ChunkAddress,
        bytes: Vec<u8>,
        revision: u64,
    ) -> Result<Ticket, Error> {
        let area = address.area(&bytes)?;
        self.loads.ask(self.core.world(), Some(area), Work::Chunk { address, bytes, revision })
    }

    /// [`load_chunk`](Self::load_chunk) for a box of terrain.
    pub fn load(&mut self, terrain: TerrainBox) -> Result<Ticket, Error> {
        self.loads.ask(self.core.world(), Some(terrain.bounds()), Work::Terrain(terrain))
    }

    /// Has workers insert pieces, a budget's worth each tick. Fails past [`MAX_PENDING`].
    ///
    /// They may come in any order: nothing collapses from the first part going in until the last has.
    pub fn import(&mut self, pieces: Vec<Insertion>) -> Result<Ticket, Error> {
        self.loads.ask(self.core.world(), None, Work::Import(pieces.into_iter()))
    }

    /// Drops a chunk's terrain at once, and any waiting load that reaches into it. Its pieces stay.
    ///
    /// Fails past the world's limits.
    pub fn unload_chunk(&mut self, chunk: ChunkPos) -> Result<(), Error> {
        self.world_mut().unload_chunk(chunk)?;
        self.loads.drop_where(|area: VoxelBox| area.chunks().any(|pos| pos == chunk));
        Ok(())
    }

    /// How many loads and imports have not finished.
    pub fn pending(&self) -> usize {
        self.loads.len()
    }

    /// Runs one tick: puts in what the workers built, ticks core's zone, and hands out new work.
    pub fn tick(&mut self) -> TickReport {
        let (began, mut waited) = (Instant::now(), Duration::ZERO);
        let changed_directly = self.world().stamp() != self.stamp;
        let finished = self.loads.install(self.core.world_mut(), &mut waited);
        let installing = began.elapsed().saturating_sub(waited);

        let ticked = self.tick_core(&mut waited);

        let starting = Instant::now();
        let exhausted = self.loads.start(self.core.world(), &self.options, &self.pool, &self.meters.worker);
        self.meters.derived_step.record(installing + starting.elapsed());

        let lags = finished.iter().filter(|one| one.result.is_ok()).map(|one| one.lag);
        let lags = lags.chain(changed_directly.then_some(0));
        let lag = lags.inspect(|&lag| self.meters.lag.record(lag as f64)).max().unwrap_or(0);
        self.meters.exhausted.increment(exhausted.into());
        self.meters.cells.set(self.world().cell_count() as f64);
        self.stamp = self.world().stamp();
        TickReport { ticked, finished, lag, exhausted, work: began.elapsed().saturating_sub(waited), waited }
    }

    fn tick_core(&mut self, waited: &mut Duration) -> Ticked {
        self.searches.iter_mut().for_each(|(left, _)| *left -= 1);
        for (_, search) in self.searches.extract_if(.., |(left, _)| *left == 0) {
            search.finish(waited);
        }
        let settings = self.world().settings();
        if self.loads.is_mid_import() {
            // What holds a piece that is in may be among those that are not.
            let mut held = settings;
            held.collapse_budget = 0;
            self.world_mut().set_settings(held);
        }
        let delay = self.rules().search_delay;
        let ticked = self.core.tick_with(|search| {
            let meter = self.meters.nav.clone();
            self.searches.push((delay, self.pool.start(move || timed(&meter, || search.run()))));
        });
        self.world_mut().set_settings(settings);
        ticked
    }
}

impl Deref for Zone {
    type Target = wallwalk_core::Zone;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.core
    }
}

impl DerefMut for Zone {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.core
    }
}
