//! Operations of replication.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(sync::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        operations! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
