//! Sight, rays, blasts, perception and the ghost.

mod blast;
mod brute;
mod ghost;
mod perception;
mod rays;
mod scene;

#[test]
fn the_outside_cases_pass() {
    wallwalk_testkit::assert_cases(&["sight-", "real-sight", "ghost", "place-on-uneven-ground"]);
}
