//! The block ids of columns, kept beside the runs that the rules read.
//!
//! Real ground has up to nine strata in a column, but only some tens of different columns in a chunk. So each
//! different list of strata is stored once, and a column holds its number.

use alloc::vec::Vec;

use hashbrown::HashTable;

use super::{Block, Matter};
use crate::store::{COLUMNS, Digest};

/// What a column's voxels are, from over the stratum below up to the voxel `last`.
///
/// A column whose blocks are all [plain](Block::is_plain) has no strata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stratum {
    pub id: u32,
    pub last: i16,
    pub matter: Matter,
    /// The fill of what the runs take for air. Otherwise it is 0, since they have it.
    pub fill: u8,
}

impl Stratum {
    /// One of its voxels, which has this fill by the runs.
    #[inline]
    pub(super) fn block(self, fill: u8) -> Block {
        Block::of(self.id, self.matter, if self.matter.physical() == Matter::Air { self.fill } else { fill })
    }
}

/// Adds voxels that hold `block`, up to `last`, on top of a column's strata.
#[inline]
pub(super) fn push(strata: &mut Vec<Stratum>, last: i32, block: Block) {
    let fill = if block.matter().physical() == Matter::Air { block.occupancy() } else { 0 };
    let next = Stratum { id: block.id(), last: last as i16, matter: block.matter(), fill };
    match strata.last_mut() {
        Some(below) if next == (Stratum { last: next.last, ..*below }) => *below = next,
        _ => strata.push(next),
    }
}

/// Different lists of strata, numbered in the order that they came. Number 0 is the empty list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    strata: Vec<Stratum>,
    /// Where each list but the empty one ends.
    ends: Vec<u32>,
    /// The first so many lists, by their contents.
    numbers: HashTable<u32>,
}

impl Lists {
    /// The highest number.
    pub(super) fn last(&self) -> u32 {
        self.ends.len() as u32
    }

    #[inline]
    pub(super) fn get(&self, number: u32) -> &[Stratum] {
        list_in(&self.strata, &self.ends, number)
    }

    /// A list's number, which is a new one if it is not here yet.
    pub(super) fn number(&mut self, list: &[Stratum]) -> u32 {
        if list.is_empty() {
            return 0;
        }
        let Self { strata, ends, numbers } = self;
        let get = |number: &u32| list_in(strata, ends, *number);
        let next = ends.len() as u32 + 1;
        for number in numbers.len() as u32 + 1..next {
            numbers.insert_unique(hash(get(&number)), number, |number| hash(get(number)));
        }
        let entry = numbers.entry(hash(list), |number| get(number) == list, |number| hash(get(number)));
        let number = *entry.or_insert(next).get();
        if number == next {
            ends.push((strata.len() + list.len()) as u32);
            strata.extend_from_slice(list);
        }
        number
    }
}

#[inline]
fn list_in<'a>(strata: &'a [Stratum], ends: &[u32], number: u32) -> &'a [Stratum] {
    let end = |back| ends.get((number as usize).wrapping_sub(back)).map_or(0, |&end| end as usize);
    strata.get(end(2)..end(1)).unwrap_or_default()
}

fn hash(list: &[Stratum]) -> u64 {
    let mut digest = Digest::new();
    for stratum in list {
        digest.add_pair(stratum.id.cast_signed(), i32::from(stratum.last) << 8 | i32::from(stratum.fill));
    }
    digest.finish()
}

/// The strata of a chunk's columns.
#[derive(Clone, Debug)]
pub(crate) struct Strata {
    lists: Lists,
    numbers: [u16; COLUMNS],
    /// Edits leave lists that no column has. They are cleared out once there are this many strata.
    tidy_at: usize,
    has_veils: bool,
}

impl Strata {
    pub(crate) fn new() -> Self {
        Self { lists: Lists::default(), numbers: [0; COLUMNS], tidy_at: 0, has_veils: false }.measured()
    }

    /// `None` if no column has any.
    pub(crate) fn from_fn<'a>(strata_of: impl Fn(usize) -> &'a [Stratum]) -> Option<Self> {
        let mut all = Self::new();
        let (mut before, mut number) = (&[][..], 0);
        for column in 0..COLUMNS {
            let list = strata_of(column);
            if !core::ptr::eq(list, before) {
                (before, number) = (list, all.lists.number(list));
            }
            all.numbers[column] = number as u16;
        }
        (all.lists.last() > 0).then(|| all.measured())
    }

    /// Takes over the lists of a box that is one chunk, and the number of each of its columns.
    pub(super) fn of_box(lists: &Lists, numbers: &[u32]) -> Option<Self> {
        let numbers: &[u32; COLUMNS] = numbers.try_into().ok()?;
        Some(
            Self { lists: lists.clone(), numbers: numbers.map(|number| number as u16), ..Self::new() }
                .measured(),
        )
    }

    fn measured(mut self) -> Self {
        // Most chunks are never edited.
        self.lists.numbers = HashTable::new();
        self.lists.strata.shrink_to_fit();
        self.lists.ends.shrink_to_fit();
        Self { tidy_at: 2 * self.len() + 64, has_veils: has_veils(&self.lists.strata), ..self }
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> &[Stratum] {
        self.lists.get(self.numbers[column % COLUMNS].into())
    }

    pub(crate) fn set(&mut self, column: usize, list: &[Stratum]) {
        if self.len() > self.tidy_at || self.lists.last() == u32::from(u16::MAX) {
            *self = Self::from_fn(|column| self.get(column)).unwrap_or_else(Self::new);
        }
        self.numbers[column] = self.lists.number(list) as u16;
        self.has_veils |= has_veils(list);
    }

    /// Whether there may be clear or cover blocks, which are another thing to sight than to the other rules.
    #[inline]
    pub(crate) fn has_veils(&self) -> bool {
        self.has_veils
    }

    /// How many strata are stored.
    pub(crate) fn len(&self) -> usize {
        self.lists.strata.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        let Lists { strata, ends, numbers } = &self.lists;
        size_of::<Self>()
            + strata.capacity() * size_of::<Stratum>()
            + ends.capacity() * size_of::<u32>()
            + numbers.allocation_size()
    }
}

fn has_veils(strata: &[Stratum]) -> bool {
    strata.iter().any(|stratum| stratum.matter != stratum.matter.physical())
}
