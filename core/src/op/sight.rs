//! Operations of sight, perception and the ghost.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(sight::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        path::list! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
