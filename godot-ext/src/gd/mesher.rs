//! Meshing terrain on a thread of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use godot::classes::ArrayMesh;
use godot::prelude::*;
use wallwalk_core::mesh::{self, TerrainMesh};
use wallwalk_core::space::CHUNK_SIZE;
use wallwalk_core::{ChunkPos, Error, Snapshot, Stamp, World};

use super::core::WallwalkCore;
use super::meshes::add_surface;
use super::wide;

/// Few, so that the order follows the camera and quitting waits for little.
const MAX_IN_FLIGHT: usize = 8;

/// A mesh has at most 256 surfaces, of which five are for the rest of each matter.
const MAX_APART: usize = 250;
/// The colour of a vertex whose block has none.
const NO_COLOUR: Color = Color::from_rgba(1.0, 1.0, 1.0, 0.0);

type Meshed = (ChunkPos, Result<TerrainMesh, Error>);

/// Meshes the terrain near a point on another thread, nearest first. `WallwalkTerrainView` is built on it.
///
/// A chunk is 32 by 32 tiles, and its address counts from zero and not from the origin.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct WallwalkMesher {
    worker: Option<Worker>,
    /// The version of each chunk that was last sent to be meshed.
    versions: BTreeMap<ChunkPos, u64>,
    in_flight: BTreeSet<ChunkPos>,
    /// What the last look saw, if it left nothing to do.
    settled: Option<(Stamp, ChunkPos, i64)>,
    colours: BTreeMap<u32, Color>,
    /// The block ids that have surfaces of their own.
    apart: BTreeSet<u32>,
}

#[godot_api]
impl WallwalkMesher {
    /// The tiles along one side of a chunk.
    #[constant]
    const CHUNK_SIZE: i32 = CHUNK_SIZE;

    /// Starts on the chunks within `distance` metres of `focus` that are new or have changed. Call it each frame.
    /// Returns the chunks that are no longer to be shown.
    #[func]
    fn update(&mut self, mut world: Gd<WallwalkCore>, focus: Vector3, distance: f64) -> Array<Vector2i> {
        let reach = (distance / f64::from(CHUNK_SIZE)).ceil().clamp(0.0, 1e6) as i64;
        let dropped = world.bind_mut().ask(|state| {
            let [x, y, _] = state.frame.inward(wide(focus));
            self.look(state.session.world(), wallwalk_core::Tile::new(x as i32, y as i32).chunk(), reach)
        });
        dropped.into_iter().flatten().map(|chunk| Vector2i::new(chunk.x, chunk.y)).collect()
    }

    /// The next finished chunk as `[address, mesh]`, or an empty array. The mesh has the surfaces `ground`, `water`,
    /// `lava`, `clear` and `cover` where there is any. Its X and Z count from the chunk's corner, and Y from zero.
    #[func]
    fn take(&mut self) -> VarArray {
        while let Some((chunk, meshed)) = self.worker.as_ref().and_then(|worker| worker.done.try_recv().ok())
        {
            self.in_flight.remove(&chunk);
            if self.versions.contains_key(&chunk) {
                let mesh = self.array_mesh(meshed.unwrap_or_default());
                return VarArray::from_iter([
                    Vector2i::new(chunk.x, chunk.y).to_variant(),
                    mesh.to_variant(),
                ]);
            }
        }
        VarArray::new()
    }

    /// Gives the ground's vertices the colours of some block `ids`, and the others a white with no alpha. Those of
    /// other matter, and those that are `apart`, get surfaces such as `water:7`. Every chunk is meshed again.
    #[func]
    fn paint(&mut self, ids: PackedInt64Array, colours: PackedColorArray, apart: PackedInt64Array) {
        let known = |all: &PackedInt64Array| all.as_slice().iter().map(|&id| id as u32).collect::<Vec<_>>();
        self.colours = known(&ids).into_iter().zip(colours.to_vec()).collect();
        (self.apart, self.settled) = (known(&apart).into_iter().collect(), None);
        self.versions.values_mut().for_each(|version| *version = 0);
    }

    /// Whether all that the last `update` saw has been meshed and taken.
    #[func]
    fn is_idle(&self) -> bool {
        self.settled.is_some() && self.in_flight.is_empty()
    }
}

impl WallwalkMesher {
    fn array_mesh(&self, terrain: TerrainMesh) -> Gd<ArrayMesh> {
        let TerrainMesh { ground, water, lava, clear, cover, .. } = terrain;
        let (mut whole, mut taken) = (ArrayMesh::new_gd(), BTreeSet::new());
        for (matter, all) in
            [("ground", ground), ("water", water), ("lava", lava), ("clear", clear), ("cover", cover)]
        {
            let is_coloured = matter == "ground" && !self.colours.is_empty();
            let own_surface = |id: u32| {
                let wants = self.apart.contains(&id) || !is_coloured && self.colours.contains_key(&id);
                let fits = wants
                    && (taken.contains(&(matter, id))
                        || taken.len() < MAX_APART && taken.insert((matter, id)));
                fits.then_some(id)
            };
            // Splitting copies the mesh, on the main thread.
            let is_whole = self.apart.is_empty() && (is_coloured || self.colours.is_empty());
            let parts = if is_whole { BTreeMap::from([(None, all)]) } else { all.split(own_surface) };
            for (id, part) in parts {
                let colour = |id| self.colours.get(id).copied().unwrap_or(NO_COLOUR);
                let colours: Vec<_> = part.ids.iter().filter(|_| is_coloured).map(colour).collect();
                add_surface(
                    &mut whole,
                    &id.map_or_else(|| matter.into(), |id| format!("{matter}:{id}")),
                    &part,
                    &colours,
                );
            }
        }
        whole
    }

    fn look(&mut self, world: &World, centre: ChunkPos, reach: i64) -> Result<Vec<ChunkPos>, Error> {
        let now = (world.stamp(), centre, reach);
        if self.settled == Some(now) {
            return Ok(Vec::new());
        }
        let gap =
            |chunk: &ChunkPos| i64::from(chunk.x - centre.x).pow(2) + i64::from(chunk.y - centre.y).pow(2);
        let mut near = world.chunks();
        near.retain(|chunk| gap(chunk) <= reach.pow(2));
        let dropped = self.versions.extract_if(.., |chunk, _| near.binary_search(chunk).is_err());
        let dropped = dropped.map(|(chunk, _)| chunk).collect();

        near.retain(|&chunk| self.versions.get(&chunk) != Some(&mesh::terrain_version(world, chunk)));
        near.sort_by_key(gap);
        self.settled = Some(now);
        let mut snapshot = None;
        for chunk in near {
            if self.in_flight.len() == MAX_IN_FLIGHT || self.in_flight.contains(&chunk) {
                self.settled = None;
                continue;
            }
            let worker = match &mut self.worker {
                Some(worker) => worker,
                none => none.insert(Worker::start()?),
            };
            worker.send(chunk, snapshot.get_or_insert_with(|| world.snapshot()).clone());
            self.versions.insert(chunk, mesh::terrain_version(world, chunk));
            self.in_flight.insert(chunk);
        }
        Ok(dropped)
    }
}

/// A chunk to mesh, and the world as it was when asked.
type Job = (ChunkPos, Snapshot);

/// Holds only snapshots, so the world may be freed under it.
struct Worker {
    running: Option<(Sender<Job>, JoinHandle<()>)>,
    done: Receiver<Meshed>,
}

impl Worker {
    fn start() -> Result<Self, Error> {
        let ((jobs, inbox), (outbox, done)) = (mpsc::channel::<Job>(), mpsc::channel());
        let thread = thread::Builder::new().name("wallwalk-mesher".into()).spawn(move || {
            let _ = inbox.iter().try_for_each(|(chunk, world)| {
                outbox.send((chunk, mesh::terrain(&world, chunk))).map_err(drop)
            });
        });
        let thread =
            thread.map_err(|cause| Error::Limit(format!("cannot start the meshing thread: {cause}")))?;
        Ok(Self { running: Some((jobs, thread)), done })
    }

    fn send(&self, chunk: ChunkPos, world: Snapshot) {
        if let Some((jobs, _)) = &self.running {
            let _ = jobs.send((chunk, world));
        }
    }
}

impl Drop for Worker {
    /// The thread must be gone before Godot unloads the library that it runs in.
    fn drop(&mut self) {
        // With nobody to take its result, the thread stops after the chunk that it is on.
        self.done = mpsc::channel().1;
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}
