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

    pub fn bytes(&self) -> usize {
        self.pages.len() * (size_of::<[T; PAGE]>() + 3 * size_of::<usize>())
    }
}
