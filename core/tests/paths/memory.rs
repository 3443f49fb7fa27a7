//! A search's memory follows its budget, not the size of the world, and a free move needs none.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wallwalk_core::path::Outcome;
use wallwalk_core::walk::{Character, Input};
use wallwalk_core::{BodyId, Mover, Point, Tile};
use wallwalk_testkit::{Dice, flat_world};

use crate::scene::{Village, at, options, try_put};

thread_local! {
    /// This thread's bytes now, and at their most.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

fn count(change: isize) {
    let (now, most) = HELD.get();
    HELD.set((now + change, most.max(now + change)));
}

// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn memory_is_bounded_by_the_budget() {
    for pillars in [0, 20_000] {
        let (mut world, mut dice) = (flat_world(256, 0), Dice(1));
        for _ in 0..pillars {
            try_put(&mut world, "pillar", [dice.roll(-250..250), dice.roll(-250..250), 0].into(), 0);
        }
        world.chunks().into_iter().for_each(|chunk| world.warm(chunk));
        for budget in [10, 100, if pillars == 0 { 200 } else { 5000 }] {
            let options = options(|options| options.budget = budget);
            HELD.set((0, 0));
            let path = world.path(at(-255, -255), at(255, 100), &options).unwrap();
            let field = world.flow_field(at(-255, 0), &[], &options).unwrap();
            assert!(path.outcome == Outcome::OutOfBudget && !field.is_complete());
            // One expansion may overrun the budget by 256 units.
            assert!(HELD.get().1 < 1024 * (budget as isize + 256), "{budget}: {:?}", HELD.get());
        }
    }
}

#[test]
fn slides_and_strides_allocate_nothing() {
    let Village { world, mut dice, .. } = Village::new(3, Tile::new(0, 0));
    world.chunks().into_iter().for_each(|chunk| world.warm(chunk));
    let (walker, mut moved) = (world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap(), 0);
    HELD.set((0, 0));
    for _ in 0..2000 {
        let [from, by] = [(); 2]
            .map(|()| Point::new(dice.roll(-2500..2500), dice.roll(-2500..2500), dice.roll(-500..900)));
        let input = Input::toward(by.x.into(), by.y.into()).unwrap().climbing(dice.roll(-1..2) as i8);
        moved += u32::from(walker.slide(from, by).is_ok());
        moved += u32::from(walker.stride(Character::standing(from), input, 20).is_ok());
    }
    assert!(moved > 2000 && HELD.get() == (0, 0), "{moved} moves, {:?}", HELD.get());
}
