//! One short list for each column of a chunk, in a single allocation.

use alloc::vec::Vec;

use crate::space::CHUNK_SIZE;

/// Columns in a chunk.
pub(crate) const COLUMNS: usize = (CHUNK_SIZE * CHUNK_SIZE) as usize;

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    start: u32,
    len: u32,
}

/// A list that outgrows its place moves to the end, so an edit costs only that list. The holes that this
/// leaves are closed when the allocation is full.
#[derive(Debug)]
pub(crate) struct Columns<T> {
    items: Vec<T>,
    live: usize,
    extents: [Extent; COLUMNS],
}

impl<T: Copy> Columns<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), live: 0, extents: [Extent::default(); COLUMNS] }
    }

    /// Has `fill` append each column's list in turn.
    #[inline]
    pub fn build(capacity: usize, mut fill: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let mut columns = Self::new();
        columns.items.reserve_exact(capacity);
        for (column, extent) in columns.extents.iter_mut().enumerate() {
            let start = columns.items.len();
            fill(column, &mut columns.items);
            *extent = Extent { start: start as u32, len: (columns.items.len() - start) as u32 };
        }
        columns.live = columns.items.len();
        columns
    }

    /// Takes lists that lie one after another: column n is `items[starts[n]..starts[n + 1]]`.
    pub fn packed(items: Vec<T>, starts: &[u32]) -> Self {
        let mut extents = [Extent::default(); COLUMNS];
        for (extent, pair) in extents.iter_mut().zip(starts.windows(2)) {
            *extent = Extent { start: pair[0], len: pair[1] - pair[0] };
        }
        Self { live: items.len(), items, extents }
    }

    #[inline]
    pub fn get(&self, column: usize) -> &[T] {
        let Extent { start, len } = self.extents[column % COLUMNS];
        &self.items[start as usize..start as usize + len as usize]
    }

    pub fn set(&mut self, column: usize, list: &[T]) {
        let old = self.extents[column];
        self.live = self.live - old.len as usize + list.len();
        if list.len() <= old.len as usize {
            self.items[old.start as usize..][..list.len()].copy_from_slice(list);
            self.extents[column].len = list.len() as u32;
            if self.items.capacity() > 2 * self.live + 256 {
                self.repack();
            }
            return;
        }
        self.extents[column] = Extent::default();
        if self.items.len() + list.len() > self.items.capacity() {
            self.repack();
        }
        self.extents[column] = Extent { start: self.items.len() as u32, len: list.len() as u32 };
        self.items.extend_from_slice(list);
    }

    fn repack(&mut self) {
        let mut items = Vec::with_capacity(self.live + (self.live / 8).max(128));
        for extent in &mut self.extents {
            let start = items.len() as u32;
            items.extend_from_slice(&self.items[extent.start as usize..][..extent.len as usize]);
            extent.start = start;
        }
        self.items = items;
    }

    /// How many items all the columns hold.
    pub fn len(&self) -> usize {
        self.live
    }

    /// The memory held, spare room included.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.items.capacity() * size_of::<T>()
    }
}

impl<T: Copy> Clone for Columns<T> {
    /// Keeps the spare room: a copy is made only to be edited.
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.items.capacity());
        items.extend_from_slice(&self.items);
        Self { items, live: self.live, extents: self.extents }
    }
}
