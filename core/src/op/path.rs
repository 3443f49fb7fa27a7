//! Operations of paths.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(path::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        elements::list! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
