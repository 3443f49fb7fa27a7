//! A growing array whose clone is free, and whose first write after a clone copies one page.

use alloc::sync::Arc;
use alloc::vec::Vec;

const PAGE: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    pages: Arc<Vec<Arc<[T; PAGE]>>>,
    len: usize,
}

impl<T: Copy> Paged<T> {
    pub fn new() -> Self {
        Self { pages: Arc::default(), len: 0 }
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pages, &other.pages)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.pages)[index / PAGE])[index % PAGE]
    }

    pub fn push(&mut self, value: T) {
        if self.len.is_multiple_of(PAGE) {
            Arc::make_mut(&mut self.pages).push(Arc::new([value; PAGE]));
        } else {
            *self.get_mut(self.len) = value;
        }
        self.len += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter()).take(self.len)
    }

    /// The indices at which `other` has another value or none. Pages that the two share are not read.
    pub fn unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize>
    where
        T: PartialEq,
    {
        let is_shared =
            |page: usize| other.pages.get(page).is_some_and(|its| Arc::ptr_eq(its, &self.pages[page]));
        let pages = if Arc::ptr_eq(&self.pages, &other.pages) && self.len == other.len {
            0
        } else {
            self.pages.len()
        };
        (0..pages)
            .filter(move |&page| !is_shared(page) || (page + 1) * PAGE > other.len)
            .flat_map(|page| page * PAGE..self.len.min((page + 1) * PAGE))
            .filter(|&index| index >= other.len || self.get(index) != other.get(index))
    }

    pub fn bytes(&self) -> usize {
        self.pages.len() * (size_of::<[T; PAGE]>() + 3 * size_of::<usize>())
    }
}
