//! One short list for each column of a chunk.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::space::CHUNK_SIZE;

/// Columns in a chunk.
pub(crate) const COLUMNS: usize = (CHUNK_SIZE * CHUNK_SIZE) as usize;

const BANDS: usize = 16;
/// Columns in a band: two rows.
const BAND: usize = COLUMNS / BANDS;

/// Clones share each band of rows until one of them writes to it, so an edit after a snapshot copies little.
#[derive(Clone, Debug)]
pub(crate) struct Columns<T: Copy> {
    bands: [Arc<Band<T>>; BANDS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    start: u32,
    len: u32,
}

/// Lists in a single allocation. One that outgrows its place moves to the end, so an edit costs only that list.
/// The holes that this leaves are closed when the allocation is full.
#[derive(Debug)]
struct Band<T> {
    items: Vec<T>,
    live: usize,
    extents: [Extent; BAND],
}

impl<T: Copy> Columns<T> {
    pub(crate) fn new() -> Self {
        let empty = Arc::new(Band { items: Vec::new(), live: 0, extents: [Extent::default(); BAND] });
        Self { bands: core::array::from_fn(|_| empty.clone()) }
    }

    /// Has `fill` append each column's list in turn.
    #[inline]
    pub(crate) fn build(capacity: usize, mut fill: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let band = |band: usize| {
            let (mut items, mut extents) = (Vec::with_capacity(capacity / BANDS), [Extent::default(); BAND]);
            for (column, extent) in (band * BAND..).zip(&mut extents) {
                let start = items.len();
                fill(column, &mut items);
                *extent = Extent { start: start as u32, len: (items.len() - start) as u32 };
            }
            if items.capacity() > items.len() + items.len() / 4 {
                items.shrink_to_fit();
            }
            Arc::new(Band { live: items.len(), items, extents })
        };
        Self { bands: core::array::from_fn(band) }
    }

    /// Copies lists that lie one after another: column n is `items[starts[n]..starts[n + 1]]`.
    pub(crate) fn packed(items: &[T], starts: &[u32]) -> Self {
        let band = |band: usize| {
            let starts = &starts[band * BAND..][..=BAND];
            let extent =
                |at: usize| Extent { start: starts[at] - starts[0], len: starts[at + 1] - starts[at] };
            let items = items[starts[0] as usize..starts[BAND] as usize].to_vec();
            Arc::new(Band { live: items.len(), items, extents: core::array::from_fn(extent) })
        };
        Self { bands: core::array::from_fn(band) }
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> &[T] {
        let band = &self.bands[column / BAND % BANDS];
        let Extent { start, len } = band.extents[column % BAND];
        &band.items[start as usize..start as usize + len as usize]
    }

    pub(crate) fn set(&mut self, column: usize, list: &[T]) {
        Arc::make_mut(&mut self.bands[column / BAND]).set(column % BAND, list);
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.bands.iter().zip(&other.bands).all(|(own, its)| Arc::ptr_eq(own, its))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bands.iter().all(|band| band.live == 0)
    }

    /// The length of all lists together.
    pub(crate) fn items(&self) -> usize {
        self.bands.iter().map(|band| band.live).sum()
    }

    /// The memory held, spare room included.
    pub(crate) fn bytes(&self) -> usize {
        let band = |band: &Arc<Band<T>>| {
            size_of::<(usize, usize, Band<T>)>() + band.items.capacity() * size_of::<T>()
        };
        size_of::<Self>() + self.bands.iter().map(band).sum::<usize>()
    }
}

impl<T: Copy> Band<T> {
    fn set(&mut self, column: usize, list: &[T]) {
        let old = self.extents[column];
        self.live = self.live - old.len as usize + list.len();
        if list.len() <= old.len as usize {
            self.items[old.start as usize..][..list.len()].copy_from_slice(list);
            self.extents[column].len = list.len() as u32;
            if self.items.capacity() > 2 * self.live + 64 {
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
        let mut items = Vec::with_capacity(self.live + (self.live / 8).max(24));
        for extent in &mut self.extents {
            let start = items.len() as u32;
            items.extend_from_slice(&self.items[extent.start as usize..][..extent.len as usize]);
            extent.start = start;
        }
        self.items = items;
    }
}

impl<T: Copy> Clone for Band<T> {
    /// Keeps the spare room: a copy is made only to be edited.
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.items.capacity());
        items.extend_from_slice(&self.items);
        Self { items, live: self.live, extents: self.extents }
    }
}
