//! Operations of blueprints and towns.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(build::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        zone::list! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
