//! Taking a chunk's pieces and edits out of memory as bytes, and putting them back.
//!
//! While a chunk is out, a piece that may touch one of its pieces is *pinned*: it keeps its stability. A piece with a
//! cell in it stays until all its chunks are out, and is in the page of each. So that those copies agree, it is
//! *frozen*: nothing changes it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::save::{Frame, PieceReader, put_names, put_pieces};
use super::{Event, World};
use crate::overlay::{Flags, Record, Slot};
use crate::space::{ChunkPos, VoxelBox};
use crate::store::put;
use crate::{Error, Refusal};

/// The version of the page format that this release writes. It reads every version up to this.
pub const PAGE_VERSION: u16 = 2;

const PAGE: Frame = Frame { name: "page", magic: *b"WWPG", version: PAGE_VERSION };

/// Chunks, as a word of bits for each square of 8 × 8.
#[derive(Clone, Debug, Default, PartialEq)]
struct ChunkSet(Arc<BTreeMap<(i32, i32), u64>>);

impl ChunkSet {
    fn place(ChunkPos { x, y }: ChunkPos) -> ((i32, i32), u64) {
        ((x.div_euclid(8), y.div_euclid(8)), 1 << (y.rem_euclid(8) * 8 + x.rem_euclid(8)))
    }

    fn has(&self, chunk: ChunkPos) -> bool {
        let (square, bit) = Self::place(chunk);
        self.0.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    fn set(&mut self, chunk: ChunkPos, is_in: bool) {
        if self.has(chunk) != is_in {
            let ((square, bit), squares) = (Self::place(chunk), Arc::make_mut(&mut self.0));
            match squares.get(&square).unwrap_or(&0) ^ bit {
                0 => squares.remove(&square),
                bits => squares.insert(square, bits),
            };
        }
    }
}

impl Serialize for ChunkSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter())
    }
}

impl<'de> Deserialize<'de> for ChunkSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(|squares| Self(Arc::new(squares)))
    }
}

/// A chunk that is in neither set may have a page that this world has not heard of. Saves hold this as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Paging {
    out: ChunkSet,
    here: ChunkSet,
}

impl Paging {
    #[inline]
    pub(crate) fn has_any_out(&self) -> bool {
        !self.out.0.is_empty()
    }

    fn set_out(&mut self, chunk: ChunkPos, is_out: bool) {
        self.out.set(chunk, is_out);
        self.here.set(chunk, !is_out);
    }
}

impl World {
    /// Unloads a chunk, and gives its pieces and its terrain edits as bytes: none, if it has none.
    ///
    /// What its pieces held in other chunks stands meanwhile. Refused as `unloaded` if it is out already. Fails past
    /// the world's limits, and in a world that has a store.
    ///
    /// ```
    /// use wallwalk_core::{Catalogue, ChunkPos, Placement, TerrainBox, Tile, Voxel, World};
    /// let (mut world, chunk) = (World::new(Catalogue::builtin()), ChunkPos::new(0, 0));
    /// let ground = TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?;
    /// world.load(&ground)?;
    /// world.place(&Placement::new(world.catalogue().kind_id("wall")?, Voxel::new(5, 5, 1)))?;
    ///
    /// let (before, page) = (world.hash(), world.page_out(chunk)?);
    /// assert_eq!(world.piece_count(), 0);
    /// world.page_in(chunk, &page)?;
    /// world.load(&ground)?;
    /// assert_eq!(world.hash(), before);
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn page_out(&mut self, chunk: ChunkPos) -> Result<Vec<u8>, Error> {
        self.check_pageable(chunk)?;
        if self.paging.out.has(chunk) {
            return Err(Refusal::Unloaded.into());
        }
        self.settle_now();
        let (slots, mut page) = (self.slots_in_chunk(chunk), Vec::new());
        if !slots.is_empty() || self.edits.chunks.contains_key(&chunk) {
            let beside = self.chunks_beside(chunk, &slots);
            page = PAGE.write(|out| {
                put(out, &(chunk, self.next_id, &beside));
                put_names(out, self.catalogue());
                self.put_edits(out, Some(chunk));
                put_pieces(out, slots.iter().map(|&slot| self.records.get(slot)));
            });
            beside.into_iter().for_each(|other| self.paging.set_out(other, self.paging.out.has(other)));
            self.paging.set_out(chunk, true);
        }
        self.unload_chunk(chunk)?;
        self.edits.forget(chunk);
        self.sections.give_up(chunk.columns());
        self.hold_round(chunk);
        for slot in slots {
            let record = *self.records.get(slot);
            if self.shapes.of(&record).chunks(record.origin).all(|own| self.paging.out.has(own)) {
                self.take_out(slot);
                self.journal.tell(Event::PagedOut { piece: record.id });
            }
        }
        self.settle();
        Ok(page)
    }

    /// Takes back what [`page_out`](Self::page_out) gave, in this world or another. No bytes say that the chunk has
    /// nothing. Its ground is for the game to load, best afterwards.
    ///
    /// Refused as `taken` if the chunk is in already. Fails, with the world as it was, for a damaged or newer page,
    /// another chunk's, one whose pieces do not fit, and in a world that has a store.
    pub fn page_in(&mut self, chunk: ChunkPos, page: &[u8]) -> Result<(), Error> {
        self.check_pageable(chunk)?;
        if page.is_empty() {
            if self.paging.out.has(chunk) {
                self.paging.set_out(chunk, false);
                self.hold_round(chunk);
                self.settle();
            }
            self.paging.here.set(chunk, true);
            return Ok(());
        }
        let (_, mut body) = PAGE.read(page)?;
        let (own, next_id, beside): (ChunkPos, u64, Vec<ChunkPos>) = PAGE.take(&mut body)?;
        if own != chunk {
            return Err(Error::invalid(format_args!(
                "the page is of the chunk ({}, {}), not ({}, {})",
                own.x, own.y, chunk.x, chunk.y
            )));
        } else if self.paging.here.has(chunk) {
            return Err(Refusal::Taken.into());
        }
        self.all_or_nothing(|world| {
            world.next_id = world.next_id.max(PAGE.count(next_id)?);
            beside.into_iter().for_each(|other| world.paging.set_out(other, !world.paging.here.has(other)));
            world.paging.set_out(chunk, false);
            world.read_page(chunk, body)
        })
    }

    /// Whether a chunk's pieces are in a page, and not here.
    #[inline]
    pub fn is_paged_out(&self, chunk: ChunkPos) -> bool {
        self.paging.out.has(chunk)
    }

    /// Refuses a piece with a cell in a chunk that is out, where nobody knows what is in its way.
    #[inline]
    pub(super) fn check_paged_in(&self, record: &Record) -> Result<(), Error> {
        let is_out = self.paging.has_any_out() && self.paging_flags(record).contains(Flags::FROZEN);
        if is_out { Err(Refusal::Unloaded.into()) } else { Ok(()) }
    }

    fn check_pageable(&self, chunk: ChunkPos) -> Result<(), Error> {
        chunk.corner().checked()?;
        if self.edits.is_stored {
            return Err(Error::invalid(
                "a world with a store keeps all its pieces in memory, and cannot page",
            ));
        }
        Ok(())
    }

    /// The other chunks whose pieces those of a chunk may touch.
    fn chunks_beside(&self, chunk: ChunkPos, slots: &[Slot]) -> Vec<ChunkPos> {
        let near: BTreeSet<_> =
            slots.iter().flat_map(|&slot| self.reach(self.records.get(slot)).chunks()).collect();
        let has_pieces = |&other: &ChunkPos| {
            self.paging.out.has(other) || self.grid.chunk(other).is_some_and(|other| other.has_cells())
        };
        near.into_iter().filter(|&other| other != chunk).filter(has_pieces).collect()
    }

    fn read_page(&mut self, chunk: ChunkPos, mut body: &[u8]) -> Result<(), Error> {
        let reader = PieceReader::new(PAGE, false, &mut body, self.catalogue())?;
        self.take_edits(PAGE, &mut body)?;
        let (told, mut new) = (self.journal.events.len(), BTreeSet::new());
        reader.read(self, &mut body, |world, record| {
            let has_stayed =
                world.records.find(record.id).is_some_and(|slot| world.records.get(slot).lies_as(&record));
            if !has_stayed && !world.ledger.has_buried(record.id, record.version.into()) {
                world.put_saved(Record {
                    flags: (record.flags - Flags::PAGING) | world.paging_flags(&record),
                    ..record
                })?;
                world.journal.tell(Event::PagedIn { piece: record.id });
                new.insert(record.id);
            }
            Ok(())
        })?;
        PAGE.end(body)?;
        self.hold_round(chunk);
        self.settle_now();
        // They keep their old serial numbers, by which settling takes them for pieces that were here.
        let is_news =
            |event: &Event| !matches!(event, Event::StabilityChanged { piece, .. } if new.contains(piece));
        let later: Vec<Event> = self.journal.events.drain(told..).filter(is_news).collect();
        self.journal.events.extend(later);
        Ok(())
    }

    /// The box in which another piece's cell may touch a piece.
    pub(crate) fn reach(&self, record: &Record) -> VoxelBox {
        widened(self.shapes.of(record).bounds(record.origin))
    }

    fn paging_flags(&self, record: &Record) -> Flags {
        let (shape, mut flags) = (self.shapes.of(record), Flags::empty());
        let mut out = self.reach(record).chunks().filter(|&near| self.paging.out.has(near));
        let is_by = |near: ChunkPos| {
            shape.columns.iter().any(|it| {
                widened(near.columns()).contains(record.origin.offset(it.x, it.y, -record.origin.z))
            })
        };
        flags.set(Flags::PINNED, out.any(is_by));
        flags.set(Flags::FROZEN, shape.chunks(record.origin).any(|own| self.paging.out.has(own)));
        flags
    }

    /// Pins and freezes the pieces in and round a chunk as the chunks that are out require, and frees the rest.
    fn hold_round(&mut self, chunk: ChunkPos) {
        for slot in self.slots_in(widened(chunk.columns())) {
            let old = *self.records.get(slot);
            let flags = (old.flags - Flags::PAGING) | self.paging_flags(&old);
            if flags != old.flags {
                self.leave_queues(slot);
                self.records.get_mut(slot).flags = flags;
                if flags.contains(Flags::BURNING) && !flags.contains(Flags::FROZEN) {
                    Arc::make_mut(&mut self.burning).insert((old.burns_at, old.serial, slot));
                }
                self.reconsider(slot);
                self.doubt_shelter(slot);
            }
        }
    }
}

/// A box and the tiles round it.
pub(crate) fn widened(VoxelBox { min, max }: VoxelBox) -> VoxelBox {
    VoxelBox { min: min.offset(-1, -1, 0), max: max.offset(1, 1, 0) }
}
