//! Operations of water, shelter and fire.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(elements::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        build::list! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
