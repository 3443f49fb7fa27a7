//! Loads and imports: built by workers from a snapshot, and put in a tick later, in the order asked.

use std::collections::VecDeque;
use std::time::Duration;

use metrics::Histogram;
use wallwalk_core::world::{Prepared, PreparedImport};
use wallwalk_core::{
    ChunkAddress, Error, Insertion, PieceId, Refusal, Snapshot, TerrainBox, VoxelBox, World,
};

use super::ZoneOptions;
use super::meters::timed;
use super::pool::{Pool, Task};

/// The most loads and imports that wait at once.
pub const MAX_PENDING: usize = 16_384;

/// Names a load or an import until a [`TickReport`](super::TickReport) says that it has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    /// Its number, for a binding.
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// How a load or an import ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finished {
    /// What was asked.
    pub ticket: Ticket,
    /// A load fails as the plain call does, or is refused as `stale` if a newer change overtook it.
    pub result: Result<(), Error>,
    /// For an import, each piece's id or why it was not inserted, in the order given.
    pub pieces: Vec<Result<PieceId, Error>>,
    /// The ticks since it was asked for.
    pub lag: u64,
}

#[derive(Debug)]
pub(super) enum Work {
    Chunk { address: ChunkAddress, bytes: Vec<u8>, revision: u64 },
    Terrain(TerrainBox),
    Import(std::vec::IntoIter<Insertion>),
}

#[derive(Debug)]
enum Built {
    Load(Result<Box<Prepared>, Error>),
    Import(Box<PreparedImport>),
}

#[derive(Debug)]
struct Request {
    ticket: Ticket,
    asked_at: u64,
    /// The voxels that a load replaces.
    area: Option<VoxelBox>,
    address: Option<ChunkAddress>,
    /// What has not been handed to a worker yet.
    work: Option<Work>,
    task: Option<Task<Built>>,
    overtaken: bool,
    pieces: Vec<Result<PieceId, Error>>,
}

#[derive(Debug, Default)]
pub(super) struct Loads {
    requests: VecDeque<Request>,
    tickets: u64,
    /// The world as it was when the waiting loads were last known not to be overtaken.
    baseline: Option<Snapshot>,
}

impl Loads {
    pub fn len(&self) -> usize {
        self.requests.len()
    }

    /// Whether some of an import's pieces are in and others are not.
    pub fn is_mid_import(&self) -> bool {
        self.requests.front().is_some_and(|request| !request.pieces.is_empty())
    }

    pub fn ask(&mut self, world: &World, area: Option<VoxelBox>, work: Work) -> Result<Ticket, Error> {
        if self.requests.len() >= MAX_PENDING {
            return Err(Error::Limit(format!("the zone is at its limit of {MAX_PENDING} waiting loads")));
        }
        self.tickets += 1;
        let (ticket, asked_at) = (Ticket(self.tickets), world.ticks());
        self.note_overtaken(world);
        let address = if let Work::Chunk { address, .. } = work { Some(address) } else { None };
        let (work, pieces) = (Some(work), Vec::new());
        self.requests.push_back(Request {
            ticket,
            asked_at,
            area,
            address,
            work,
            task: None,
            overtaken: false,
            pieces,
        });
        self.watch(world);
        Ok(ticket)
    }

    /// Gives up the waiting loads for which `is_dropped` holds.
    pub fn drop_where(&mut self, is_dropped: impl Fn(VoxelBox) -> bool) {
        for request in self.requests.iter_mut().filter(|request| !request.overtaken) {
            request.overtaken = request.area.is_some_and(&is_dropped);
        }
    }

    fn note_overtaken(&mut self, world: &World) {
        if let Some(baseline) = self.baseline.take_if(|baseline| baseline.stamp() != world.stamp()) {
            self.drop_where(|area| world.is_rewritten_since(&baseline, area));
            // A newer revision may hold the very voxels that were there before.
            let is_revised = |address| baseline.chunk_revision(address) != world.chunk_revision(address);
            self.requests
                .iter_mut()
                .for_each(|request| request.overtaken |= request.address.is_some_and(is_revised));
        }
    }

    fn watch(&mut self, world: &World) {
        if self.requests.is_empty() {
            self.baseline = None;
        } else if self.baseline.as_ref().is_none_or(|baseline| baseline.stamp() != world.stamp()) {
            self.baseline = Some(world.snapshot());
        }
    }

    /// Hands this tick's share to the workers, and returns whether the budget left any waiting.
    pub fn start(&mut self, world: &World, options: &ZoneOptions, pool: &Pool, meter: &Histogram) -> bool {
        if self.requests.is_empty() {
            return false;
        }
        let snapshot = world.snapshot();
        let (mut chunks, mut pieces) = (options.chunks_per_tick as usize, options.pieces_per_tick as usize);
        for request in self.requests.iter_mut().filter(|request| !request.overtaken) {
            let (snapshot, meter) = (snapshot.clone(), meter.clone());
            let work = match &mut request.work {
                Some(Work::Import(left)) if pieces > 0 && left.len() > pieces => {
                    let part: Vec<_> = left.take(std::mem::take(&mut pieces)).collect();
                    Some(Work::Import(part.into_iter()))
                }
                Some(Work::Import(left)) if left.len() <= pieces => {
                    pieces -= left.len();
                    request.work.take()
                }
                Some(Work::Chunk { .. } | Work::Terrain(_)) if chunks > 0 => {
                    chunks = chunks.saturating_sub(request.area.map_or(1, |area| area.chunks().count()));
                    request.work.take()
                }
                _ => None,
            };
            request.task = work.map(|work| pool.start(move || timed(&meter, || build(&snapshot, work))));
            if request.work.is_some() {
                return true;
            }
        }
        false
    }

    /// Puts in what was started in the last tick, waiting for it if need be.
    pub fn install(&mut self, world: &mut World, waited: &mut Duration) -> Vec<Finished> {
        self.note_overtaken(world);
        let mut finished = Vec::new();
        while let Some(request) = self.requests.front_mut() {
            let result = match request.task.take() {
                _ if request.overtaken => Err(Refusal::Stale.into()),
                None => break,
                Some(task) => match task.finish(waited) {
                    Some(Built::Load(prepared)) => prepared.and_then(|prepared| world.install(*prepared)),
                    Some(Built::Import(prepared)) => {
                        request.pieces.extend(world.install_import(*prepared));
                        if request.work.is_some() {
                            break;
                        }
                        Ok(())
                    }
                    None => Err(Error::Invalid("the worker that built it panicked".into())),
                },
            };
            // This runs at the start of a tick, before the world has counted it.
            let lag = (world.ticks() + 1).saturating_sub(request.asked_at);
            let (ticket, pieces) = (request.ticket, std::mem::take(&mut request.pieces));
            finished.push(Finished { ticket, result, pieces, lag });
            self.requests.pop_front();
        }
        self.watch(world);
        finished
    }
}

fn build(world: &World, work: Work) -> Built {
    match work {
        Work::Chunk { address, bytes, revision } => {
            Built::Load(world.prepare_chunk(address, &bytes, revision).map(Box::new))
        }
        Work::Terrain(terrain) => Built::Load(Ok(Box::new(world.prepare_load(terrain)))),
        Work::Import(pieces) => Built::Import(Box::new(world.prepare_import(pieces.collect()))),
    }
}
