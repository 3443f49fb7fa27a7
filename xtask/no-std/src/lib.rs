//! If core or any of its dependencies links std, std's panic handler clashes with this one.

#![no_std]

pub use wallwalk_core;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
