//! A walk of 20 km through a town, with the chunks round the walker paged in and the rest out.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;
use wallwalk_bench::{Figure, record};
use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::space::CHUNK_SIZE;
use wallwalk_core::{Catalogue, ChunkPos, TerrainBox, Tile, World};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// In chunks.
const LENGTH: i32 = 20_000 / CHUNK_SIZE;
const VIEW: i32 = 2;
/// Tiles from one house to the next. Many of them lie across a border.
const PLOT: usize = 15;

type Pages = BTreeMap<ChunkPos, Vec<u8>>;

fn main() {
    let (mut pages, pieces) = town();
    let page_bytes: usize = pages.values().map(Vec::len).sum();
    let mut world = World::new(Catalogue::builtin());
    // The pages stand for the game's database, and are not counted.
    let before = HEAP.current_usage() - held(&pages);
    let (mut memory, mut spent) = (Vec::with_capacity(LENGTH as usize), [Duration::ZERO; 2]);
    for x in 0..LENGTH {
        for chunk in column(x) {
            let (page, start) = (pages.get(&chunk).map_or(&[][..], Vec::as_slice), Instant::now());
            world.page_in(chunk, page).expect("its own page");
            spent[0] += start.elapsed();
            load(&mut world, chunk);
            world.warm(chunk);
        }
        let start = Instant::now();
        leave(&mut world, x - 2 * VIEW - 1, &mut pages);
        spent[1] += start.elapsed();
        assert_eq!(world.tick().fell, 0, "paging brought something down");
        world.take_events();
        memory.push(HEAP.current_usage() - held(&pages) - before);
    }
    let kilometre = (1000 / CHUNK_SIZE) as usize;
    let most = |from: usize| memory[from..from + kilometre].iter().copied().max().unwrap_or(0);
    let (early, late) = (most(kilometre), most(memory.len() - kilometre));
    record(Figure::count("pieces along the 20 km", pieces as f64));
    record(Figure::bytes("the heap in the last kilometre", late));
    record(Figure::count("the same over that in the second", late as f64 / early as f64).at_most(1.1));
    for (what, spent) in ["in", "out"].into_iter().zip(spent) {
        record(Figure::time(
            format!("a built-up chunk, paged {what}"),
            spent.as_nanos() as f64 / pages.len() as f64,
        ));
    }
    record(Figure::bytes("its page", page_bytes / pages.len()));
}

fn held(pages: &Pages) -> usize {
    pages.values().map(Vec::capacity).sum()
}

fn column(x: i32) -> impl Iterator<Item = ChunkPos> {
    (-VIEW..=VIEW).map(move |y| ChunkPos::new(x, y))
}

fn load(world: &mut World, chunk: ChunkPos) {
    let corner = chunk.corner();
    let ground =
        TerrainBox::flat(corner, corner.offset(CHUNK_SIZE - 1, CHUNK_SIZE - 1), 300).expect("level ground");
    world.load(&ground).expect("room for it");
}

fn leave(world: &mut World, x: i32, pages: &mut Pages) {
    for chunk in column(x).filter(|_| x >= 0) {
        pages.insert(chunk, world.page_out(chunk).expect("a chunk that is in"));
    }
}

/// The town's pages, and how many pieces it has.
fn town() -> (Pages, usize) {
    let (mut world, mut pages, mut pieces) = (World::new(Catalogue::builtin()), Pages::new(), 0);
    let house = Blueprint::shipped("house").expect("the shipped house");
    let mut plots = (4..(LENGTH - 1) * CHUNK_SIZE).step_by(PLOT).peekable();
    for x in 0..LENGTH + 3 {
        column(x).filter(|_| x < LENGTH).for_each(|chunk| load(&mut world, chunk));
        while let Some(east) = plots.next_if(|&east| east < x * CHUNK_SIZE) {
            for north in (4 - VIEW * CHUNK_SIZE..VIEW * CHUNK_SIZE + 16).step_by(PLOT) {
                pieces += house
                    .place(&mut world, &Site::on_ground(Tile::new(east, north)))
                    .expect("a free plot")
                    .pieces
                    .len();
            }
        }
        leave(&mut world, x - 3, &mut pages);
        world.take_events();
    }
    (pages, pieces)
}
