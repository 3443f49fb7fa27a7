//! Operations of the zone.

/// Adds this file's operations to `Op`, as `/// Summary. Variant(zone::Arguments) = "name",`.
macro_rules! list {
    ($($earlier:tt)*) => {
        sync::list! {
            $($earlier)*
        }
    };
}
pub(super) use list;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {}
