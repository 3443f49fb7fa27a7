//! A growing array whose clone is cheap, and whose first write after a clone copies one page and one book's index.

use alloc::sync::Arc;
use alloc::vec::Vec;

/// Values in a page, pages in a book, and values in a book.
const PAGE: usize = 64;
const PAGES: usize = 64;
const BOOK: usize = PAGES * PAGE;

type Page<T> = Arc<[T; PAGE]>;

#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    /// The last book's pages that are not in use yet are all one page.
    books: Vec<Arc<[Page<T>; PAGES]>>,
    len: usize,
}

impl<T: Copy> Paged<T> {
    pub(crate) fn new() -> Self {
        Self { books: Vec::new(), len: 0 }
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.len == other.len && self.books.iter().zip(&other.books).all(|(own, its)| Arc::ptr_eq(own, its))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn page(&self, index: usize) -> &Page<T> {
        &self.books[index / BOOK][index / PAGE % PAGES]
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &T {
        &self.page(index)[index % PAGE]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        let book = Arc::make_mut(&mut self.books[index / BOOK]);
        &mut Arc::make_mut(&mut book[index / PAGE % PAGES])[index % PAGE]
    }

    pub(crate) fn push(&mut self, value: T) {
        if self.len.is_multiple_of(BOOK) {
            let blank = Arc::new([value; PAGE]);
            self.books.push(Arc::new(core::array::from_fn(|_| blank.clone())));
        }
        *self.get_mut(self.len) = value;
        self.len += 1;
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|index| self.get(index))
    }

    /// The indices at which `other` has another value or none. Pages that the two share are not read.
    pub(crate) fn unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize>
    where
        T: PartialEq,
    {
        let len = if self.is_shared_with(other) { 0 } else { self.len };
        (0..len)
            .step_by(PAGE)
            .filter(|&first| first + PAGE > other.len || !Arc::ptr_eq(self.page(first), other.page(first)))
            .flat_map(move |first| first..len.min(first + PAGE))
            .filter(|&index| index >= other.len || self.get(index) != other.get(index))
    }

    pub(crate) fn bytes(&self) -> usize {
        let counts = size_of::<[usize; 2]>();
        self.len.div_ceil(PAGE) * (counts + size_of::<[T; PAGE]>())
            + self.books.len() * (counts + size_of::<[Page<T>; PAGES + 1]>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_keeps_its_values_and_tells_where_it_differs() {
        let mut paged = Paged::new();
        (0..BOOK + 100).for_each(|value| paged.push(value));
        let before = paged.clone();
        assert!(paged.is_shared_with(&before));
        [3, BOOK - 1, BOOK + 64].into_iter().for_each(|index| *paged.get_mut(index) = 0);
        paged.push(7);
        assert!(before.iter().copied().eq(0..BOOK + 100) && !paged.is_shared_with(&before));
        assert_eq!(paged.unlike(&before).collect::<Vec<_>>(), [3, BOOK - 1, BOOK + 64, BOOK + 100]);
    }
}
