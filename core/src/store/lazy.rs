//! Derived data that the first reader builds, on any thread, and that edits then keep up to date.

use alloc::boxed::Box;

use once_cell::race::OnceBox;

/// `OnceBox` gives no mutable access, so the first edit moves what a reader built into `owned`.
#[derive(Debug)]
pub(crate) struct Lazy<T> {
    owned: Option<Box<T>>,
    shared: OnceBox<T>,
}

impl<T: Clone> Lazy<T> {
    pub(crate) const fn new() -> Self {
        Self { owned: None, shared: OnceBox::new() }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        self.owned.as_deref().or(self.shared.get())
    }

    #[inline]
    pub(crate) fn get_or_build(&self, build: impl FnOnce() -> T) -> &T {
        match self.get() {
            Some(built) => built,
            None => self.build(build),
        }
    }

    #[cold]
    #[inline(never)]
    fn build(&self, build: impl FnOnce() -> T) -> &T {
        self.shared.get_or_init(|| Box::new(build()))
    }

    /// The data to edit, if anyone has asked for it yet.
    #[inline]
    pub(crate) fn built_mut(&mut self) -> Option<&mut T> {
        if self.shared.get().is_some() {
            *self = self.clone();
        }
        self.owned.as_deref_mut()
    }
}

impl<T: Clone> Default for Lazy<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self { owned: self.get().map(|built| Box::new(built.clone())), shared: OnceBox::new() }
    }
}
