//! The surfaces that a search has touched: a page for each level of each chunk, and nodes in small blocks.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::select_unpredictable;

use hashbrown::HashMap;

use super::rules::{SurfaceKey, offset};
use crate::Walker;
use crate::space::{CHUNK_SIZE, ChunkPos, Tile};
use crate::store::COLUMNS;
use crate::walk::moves::{ANY_WAY, Layer, Moves};

/// The most pages of one search. Well short of 2^22, where ids would run out.
const MAX_PAGES: usize = 1 << 20;
/// Nodes are made 4×4 at a time, so that their memory follows the work done.
const BLOCK: usize = 16;
const NONE: u32 = u32::MAX;

/// A surface in a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct At {
    pub page: u32,
    pub tile: Tile,
}

impl At {
    /// Its number in this graph. No answer may depend on one: they follow the chunks.
    #[inline]
    pub(super) fn id(self) -> u32 {
        self.page * COLUMNS as u32 + self.tile.column() as u32
    }

    /// Whether every step from it stays in its chunk.
    #[inline(always)]
    pub(super) fn is_inside_page(self) -> bool {
        self.tile.offset(-1, -1).shares_chunk(self.tile.offset(1, 1))
    }

    /// Its block in its page, and its node in that block.
    #[inline]
    fn block(self) -> (usize, usize) {
        let (x, y) = (self.tile.x as usize, self.tile.y as usize);
        ((y & 28) << 1 | (x & 28) >> 2, (y & 3) << 2 | x & 3)
    }
}

/// The cheapest way known to a surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub cost: u64,
    /// A surface where the search began is its own parent.
    pub parent: u32,
    /// The way of the last sure move from the parent, or `ANY_WAY` after a move that was asked.
    pub way: u8,
    pub breaches: bool,
    /// Whether it waits to be expanded.
    pub open: bool,
}

impl Node {
    pub(super) const UNSEEN: Self =
        Self { cost: u64::MAX, parent: NONE, way: ANY_WAY, breaches: false, open: false };

    /// An open node at the end of sure moves.
    #[inline]
    pub(super) fn after(parent: u32, way: usize, cost: u64) -> Self {
        Self { cost, parent, way: way as u8, breaches: false, open: true }
    }
}

#[derive(Clone, Debug)]
struct Page {
    layer: Arc<Layer>,
    corner: Tile,
    level: u32,
    /// The pages to the north, east, south and west, once they are needed.
    beside: [u32; 4],
    blocks: [u32; COLUMNS / BLOCK],
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    pages: Vec<Page>,
    index: HashMap<(ChunkPos, u32), u32>,
    blocks: Vec<[Node; BLOCK]>,
}

impl Graph {
    pub(super) fn new() -> Self {
        Self {
            pages: Vec::with_capacity(12),
            index: HashMap::with_capacity(12),
            blocks: Vec::with_capacity(48),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.pages.len() >= MAX_PAGES
    }

    /// The chunk of each page from number `first` on.
    pub(super) fn chunks(&self, first: usize) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.pages[first..].iter().map(|page| page.corner.chunk())
    }

    /// A surface that is known to exist.
    pub(super) fn at(&mut self, walker: &Walker<'_>, spot: SurfaceKey) -> At {
        let (pos, level) = (spot.tile.chunk(), spot.level as u32);
        let page = *self.index.entry((pos, level)).or_insert_with(|| {
            self.pages.push(Page {
                layer: walker.layer(pos, spot.level),
                corner: pos.corner(),
                level,
                beside: [NONE; 4],
                blocks: [NONE; COLUMNS / BLOCK],
            });
            self.pages.len() as u32 - 1
        });
        At { page, tile: spot.tile }
    }

    /// The same for a surface close to another, which is often on its page.
    #[inline]
    pub(super) fn reach(&mut self, walker: &Walker<'_>, from: At, spot: SurfaceKey) -> At {
        self.on_page_of(from, spot).unwrap_or_else(|| self.at(walker, spot))
    }

    /// A surface, if it is on the same page as another.
    #[inline]
    pub(super) fn on_page_of(&self, other: At, spot: SurfaceKey) -> Option<At> {
        let is_on_it = spot.tile.shares_chunk(other.tile) && spot.level == self.spot(other).level;
        is_on_it.then_some(At { page: other.page, tile: spot.tile })
    }

    /// A surface, if its page has been touched.
    pub(super) fn find(&self, spot: SurfaceKey) -> Option<At> {
        self.index.get(&(spot.tile.chunk(), spot.level as u32)).map(|&page| At { page, tile: spot.tile })
    }

    #[inline]
    pub(super) fn by_id(&self, id: u32) -> At {
        let page = id / COLUMNS as u32;
        let Tile { x, y } = self.pages[page as usize].corner;
        At { page, tile: Tile::new(x | (id & 31) as i32, y | (id >> 5 & 31) as i32) }
    }

    #[inline]
    pub(super) fn spot(&self, at: At) -> SurfaceKey {
        SurfaceKey { tile: at.tile, level: self.pages[at.page as usize].level as usize }
    }

    #[inline]
    pub(super) fn layer(&self, at: At) -> &Layer {
        &self.pages[at.page as usize].layer
    }

    #[inline]
    pub(super) fn moves(&self, at: At) -> Moves {
        self.layer(at).get(at.tile)
    }

    /// Where a sure move leads.
    #[inline(always)]
    pub(super) fn step(&mut self, walker: &Walker<'_>, from: At, way: usize) -> At {
        let (x, y) = offset(way);
        let tile = from.tile.offset(x, y);
        At {
            page: if tile.shares_chunk(from.tile) { from.page } else { self.page_of(walker, from, tile) },
            tile,
        }
    }

    /// The page of a tile in a chunk next to that of `from`, on the same level.
    #[inline(never)]
    fn page_of(&mut self, walker: &Walker<'_>, from: At, tile: Tile) -> u32 {
        match ((tile.x >> 5) - (from.tile.x >> 5), (tile.y >> 5) - (from.tile.y >> 5)) {
            (0, y) => self.page_beside(walker, from.page, (2 - 2 * y) as usize),
            (x, 0) => self.page_beside(walker, from.page, (4 - 2 * x) as usize),
            _ => self.at(walker, SurfaceKey { tile, ..self.spot(from) }).page,
        }
    }

    /// The next page in a side way.
    #[inline(always)]
    pub(super) fn page_beside(&mut self, walker: &Walker<'_>, page: u32, way: usize) -> u32 {
        match self.pages[page as usize].beside[way / 2 % 4] {
            NONE => self.link(walker, page, way),
            beside => beside,
        }
    }

    #[inline(never)]
    fn link(&mut self, walker: &Walker<'_>, page: u32, way: usize) -> u32 {
        let (&Page { corner, level, .. }, (x, y), side) =
            (&self.pages[page as usize], offset(way), way / 2 % 4);
        let tile = corner.offset(x * CHUNK_SIZE, y * CHUNK_SIZE);
        let beside = self.at(walker, SurfaceKey { tile, level: level as usize }).page;
        self.pages[page as usize].beside[side] = beside;
        self.pages[beside as usize].beside[side ^ 2] = page;
        beside
    }

    #[inline]
    pub(super) fn node(&self, at: At) -> Node {
        let (block, index) = at.block();
        let block = self.pages[at.page as usize].blocks[block];
        self.blocks.get(block as usize).map_or(Node::UNSEEN, |nodes| nodes[index])
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, at: At) -> &mut Node {
        let (block, index) = at.block();
        let block = &mut self.pages[at.page as usize].blocks[block];
        if *block == NONE {
            *block = add_block(&mut self.blocks);
        }
        &mut self.blocks[*block as usize][index]
    }

    /// Takes a way to a surface if it is the cheapest so far.
    #[inline(always)]
    pub(super) fn improve(&mut self, at: At, offer: Node) -> bool {
        let (node, mut unwanted) = (self.node_mut(at), Node::UNSEEN);
        let cheaper = offer.cost < node.cost;
        *select_unpredictable(cheaper, node, &mut unwanted) = offer;
        cheaper
    }

    /// Every surface that has been reached, with its cost, in no order.
    pub(super) fn reached(&self) -> impl Iterator<Item = (SurfaceKey, u64)> {
        self.pages.iter().flat_map(move |page| {
            let blocks = (0..).zip(page.blocks).filter(|&(_, block)| block != NONE);
            blocks.flat_map(move |(number, block)| {
                let corner = page.corner.offset(number % 8 * 4, number / 8 * 4);
                let nodes = (0..).zip(&self.blocks[block as usize]).filter(|(_, node)| node.cost != u64::MAX);
                nodes.map(move |(index, node)| {
                    (
                        SurfaceKey { tile: corner.offset(index % 4, index / 4), level: page.level as usize },
                        node.cost,
                    )
                })
            })
        })
    }

    /// Drops the nodes and keeps the pages.
    pub(super) fn forget_nodes(&mut self) {
        if !self.blocks.is_empty() {
            self.blocks.clear();
            self.pages.iter_mut().for_each(|page| page.blocks.fill(NONE));
        }
    }
}

#[inline(never)]
fn add_block(blocks: &mut Vec<[Node; BLOCK]>) -> u32 {
    blocks.push([Node::UNSEEN; BLOCK]);
    blocks.len() as u32 - 1
}
