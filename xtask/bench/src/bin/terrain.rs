//! A chunk from its bytes to its walk table, against expanding it to dense arrays and scanning those.

use wallwalk_bench::{Figure, each, record, time_each, time_in_turn};
use wallwalk_core::demo::Ground;
use wallwalk_core::{BodyId, Catalogue, ChunkAddress, ChunkPos, Mover, Tile, Voxel, VoxelBox, World, mesh};
use wallwalk_testkit::{chunk_files, outside_data};

const SIDE: usize = 32;
const HEIGHT: usize = 256;
const WATER: u8 = 1;
const LAVA: u8 = 3;

type Chunk = (ChunkAddress, Vec<u8>);

fn main() {
    let (name, chunks) = match outside_data() {
        Some(data) => {
            let folders = std::fs::read_dir(data.join("terrain")).expect("the terrain folder");
            (
                "a real chunk",
                folders.flat_map(|folder| chunk_files(&folder.expect("a folder").path())).collect(),
            )
        }
        None => ("a generated chunk", generated()),
    };
    let (empty, mut dense) = (World::new(Catalogue::builtin()), Dense::new());
    let table = |(address, bytes): &Chunk| {
        let mut world = empty.clone();
        world.load_chunk(*address, bytes, 0).expect("a good chunk");
        heights(&world, ChunkPos::new(address.x, address.y).corner()).map(Iterator::count);
        world
    };
    let mut compared = 0;
    for chunk in &chunks {
        let (world, corner) = (table(chunk), ChunkPos::new(chunk.0.x, chunk.0.y).corner());
        let tiles = (0..(SIDE * SIDE) as i32).map(|index| corner.offset(index % 32, index / 32));
        // Alone, a chunk that is solid at its top has no answer there, where the peer takes the rest for air.
        if let Some(ours) =
            tiles.map(|tile| heights(&world, tile).map(Vec::from_iter)).collect::<Option<Vec<_>>>()
        {
            assert_eq!(ours.concat(), dense.table(chunk), "chunk {}", chunk.0);
            compared += 1;
        }
    }
    assert!(compared * 2 > chunks.len(), "only {compared} chunks were compared");

    let [ours, peer] =
        time_in_turn([&mut each(&chunks, table), &mut each(&chunks, |chunk| dense.table(chunk).len())]);
    record(
        Figure::time(format!("{name}, bytes to walk table, against dense arrays"), ours).against(peer, 4.0),
    );

    let worlds: Vec<_> =
        chunks.iter().map(|chunk| (table(chunk), ChunkPos::new(chunk.0.x, chunk.0.y))).collect();
    let bytes = || worlds.iter().map(|(world, _)| world.usage().terrain_bytes);
    record(Figure::bytes(format!("{name}, in memory"), bytes().sum::<usize>() / worlds.len()));
    record(Figure::bytes("the largest of those", bytes().max().unwrap_or(0)).at_most(32_000.0));
    let meshing = time_each("mesh", &worlds, |(world, chunk)| mesh::terrain(world, *chunk));
    record(Figure::time(format!("{name}, meshed"), meshing));
}

/// Asking for one column builds the whole chunk's table.
fn heights(world: &World, tile: Tile) -> Option<impl Iterator<Item = i32>> {
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).expect("the default body");
    Some(walker.surfaces(tile).ok()?.map(|surface| surface.height))
}

fn generated() -> Vec<Chunk> {
    let mut world = World::new(Catalogue::builtin());
    Ground::for_castle(1, 2000).load(&mut world).expect("generated ground");
    let encode = |chunk: ChunkPos| {
        let corner = Voxel::new(chunk.corner().x, chunk.corner().y, 0);
        let terrain =
            world.terrain(VoxelBox::new(corner, corner.offset(31, 31, 255))).expect("a loaded chunk");
        (ChunkAddress::new(chunk.x, chunk.y, 0), terrain.encode().expect("a square box"))
    };
    world.chunks().into_iter().map(encode).collect()
}

/// The usual way. It keeps its buffers between chunks, and checks nothing.
struct Dense {
    blocks: Vec<u8>,
    occupancy: Vec<u8>,
    surfaces: Vec<i32>,
}

impl Dense {
    fn new() -> Self {
        let voxels = vec![0; SIDE * SIDE * HEIGHT];
        Self { blocks: voxels.clone(), occupancy: voxels, surfaces: Vec::new() }
    }

    fn table(&mut self, (address, bytes): &Chunk) -> &[i32] {
        let mut bytes = bytes[1..].iter();
        let mut varint = || {
            let mut value = 0;
            for (shift, byte) in (0..).step_by(7).zip(&mut bytes) {
                value |= usize::from(byte & 0x7f) << shift;
                if byte & 0x80 == 0 {
                    break;
                }
            }
            value
        };
        assert_eq!((varint(), varint()), (SIDE, HEIGHT));
        for voxels in [&mut self.blocks, &mut self.occupancy] {
            let mut at = 0;
            while at < voxels.len() {
                let (value, run) = (varint(), varint());
                voxels[at..at + run].fill(value as u8);
                at += run;
            }
        }
        self.surfaces.clear();
        let is_solid = |block: u8| block > WATER && block != LAVA;
        for (blocks, fills) in self.blocks.chunks_exact(HEIGHT).zip(self.occupancy.chunks_exact(HEIGHT)) {
            let tops =
                blocks.windows(2).enumerate().filter(|(_, pair)| pair[1] <= WATER && is_solid(pair[0]));
            for z in tops.map(|(z, _)| z).chain(is_solid(blocks[HEIGHT - 1]).then_some(HEIGHT - 1)) {
                let head = z + 1..(z + 3).min(HEIGHT);
                let water: i32 = fills[head.clone()].iter().map(|&fill| i32::from(fill)).sum();
                if blocks[head].iter().all(|&block| block <= WATER) && water <= 255 {
                    self.surfaces.push((address.z * HEIGHT as i32 + z as i32) * 255 + i32::from(fills[z]));
                }
            }
        }
        &self.surfaces
    }
}
