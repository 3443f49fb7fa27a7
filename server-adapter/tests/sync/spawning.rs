//! Where a player appears.

use std::collections::BTreeSet;

use wallwalk_core::sync::Status;
use wallwalk_core::{
    Access, Block, Body, BodyId, Door, Insertion, Place, Placement, Side, Tile, Turns, Voxel, VoxelBox,
    World, Zone,
};
use wallwalk_server::host::{Game, Player};
use wallwalk_testkit::flat_world;

use crate::rig::{Link, Rig, SPAWN, host, kind, view};

const BUILDER: u64 = 9;

struct Only(Player);

impl Game for Only {
    fn admit(&mut self, _: &Zone, _: &str) -> Result<Player, String> {
        Ok(self.0.clone())
    }
}

fn appears(world: &World, player: Player) -> Place {
    let rig = Rig::new(host(Zone::new(world.clone()), Only(player), view(1))).with(1);
    rig.host.zone().entities().next().unwrap().at
}

fn newcomer(world: &World) -> Place {
    appears(world, Player::new(1, SPAWN))
}

fn ground(x: i32, y: i32) -> Place {
    Place::new(x, y, 255)
}

fn put(world: &mut World, name: &str, at: Voxel, turns: i32, access: Access) {
    let mut piece =
        Insertion::from(Placement::new(kind(name), at).turned(Turns::new(turns)).owned_by(BUILDER).anchor());
    piece.door = Door { open: false, access };
    world.insert(&piece).unwrap();
}

/// Walls round the tiles between two corners, with a door in the south-west tile's south side if it has an access.
fn pen(world: &mut World, [west, south]: [i32; 2], [east, north]: [i32; 2], door: Option<Access>) {
    let area = VoxelBox::new(Voxel::new(west, south, 1), Voxel::new(east, north, 1));
    for (tile, turns) in area.tiles().flat_map(|tile| (0..4).map(move |turns| (tile, turns))) {
        let side = Side::East.turned(Turns::new(turns));
        let (at, beyond) = (Voxel::new(tile.x, tile.y, 1), tile.beside(side));
        if !area.contains(Voxel::new(beyond.x, beyond.y, 1)) && world.is_loaded(beyond) {
            let door = door.filter(|_| at == area.min && side == Side::South);
            put(
                world,
                if door.is_some() { "door" } else { "narrow-wall" },
                at,
                turns,
                door.unwrap_or(Access::Public),
            );
        }
    }
}

fn penned(reach: i32, from: [i32; 2], to: [i32; 2], door: Option<Access>) -> World {
    let mut world = flat_world(reach, 255);
    pen(&mut world, from, to, door);
    world
}

/// Fills the columns between two corners from the ground's top voxel 4 m down.
fn dig(world: &mut World, [west, south]: [i32; 2], [east, north]: [i32; 2], with: Block) {
    world.edit_terrain(VoxelBox::new(Voxel::new(west, south, -3), Voxel::new(east, north, 0)), with).unwrap();
}

#[test]
fn five_pieces_round_the_spawn_do_not_box_a_newcomer_in() {
    assert_eq!(newcomer(&flat_world(64, 255)), SPAWN);
    let mut world = penned(64, [8, 8], [8, 8], None);
    put(&mut world, "tile", Voxel::new(8, 8, 4), 0, Access::Public);
    assert_eq!((world.piece_count(), newcomer(&world)), (5, ground(8, 7)));
    assert_eq!(appears(&world, Player::new(1, Place::new(8, 8, 5 * 255))), ground(8, 7), "from its roof");
}

#[test]
fn a_large_pen_a_nest_of_pens_and_one_against_the_edge_of_the_world_are_left() {
    assert_eq!(newcomer(&penned(128, [-100, -90], [120, 120], None)), ground(8, -91));
    assert_eq!(newcomer(&penned(32, [-30, -30], [29, 30], None)), ground(30, 8), "larger than the rest");
    assert_eq!(newcomer(&penned(32, [-20, -25], [31, 31], None)), ground(-21, 8));
    let mut world = penned(64, [7, 7], [9, 9], None);
    pen(&mut world, [0, -1], [20, 20], None);
    pen(&mut world, [-40, -40], [50, 60], None);
    assert_eq!(newcomer(&world), ground(51, 8));
    world.unload(Tile::new(9, 9), Tile::new(9, 9)).unwrap();
    assert_eq!(newcomer(&world), ground(51, 8), "a missing column is no way out");
}

#[test]
fn a_door_is_a_way_out_only_for_whoever_may_open_it() {
    let locked = penned(64, [6, 5], [12, 12], Some(Access::Owner));
    assert_eq!(newcomer(&locked), ground(5, 8));
    assert_eq!(appears(&locked, Player::new(BUILDER, SPAWN)), SPAWN);
    let mut friend = Player::new(1, SPAWN);
    friend.spawn.groups = vec![BUILDER];
    assert_eq!(appears(&locked, friend.clone()), SPAWN);
    friend.spawn.opens_doors = false;
    assert_eq!(appears(&locked, friend), ground(5, 8));
    assert_eq!(newcomer(&penned(64, [6, 5], [12, 12], Some(Access::Public))), SPAWN);
}

#[test]
fn a_wide_body_is_not_left_behind_a_narrow_door() {
    let (mut world, mut wide) = (penned(64, [6, 4], [14, 14], Some(Access::Public)), Body::default());
    wide.width = 2;
    let mut ogre = Player::new(1, SPAWN);
    ogre.spawn.body = world.register_body(wide).unwrap();
    assert_eq!(appears(&world, ogre), ground(4, 8));
}

#[test]
fn leaving_a_pen_does_not_put_a_stranger_in_the_base_round_it() {
    for door in [None, Some(Access::Owner), Some(Access::Public)] {
        let mut world = penned(64, [8, 8], [8, 8], None);
        pen(&mut world, [2, 0], [20, 20], door);
        assert_eq!(newcomer(&world), ground(1, 8), "{door:?}");
    }
    // From the top of a stump one could jump down into the base, as well as out of it.
    let (mut world, mut jumper) = (penned(64, [8, 8], [8, 8], None), Body::default());
    pen(&mut world, [2, 0], [20, 20], None);
    put(&mut world, "pillar", Voxel::new(2, 8, 1), 0, Access::Public);
    jumper.drop = 5 * 255;
    let mut player = Player::new(1, SPAWN);
    player.spawn.body = world.register_body(jumper).unwrap();
    assert_eq!(appears(&world, player), ground(1, 8));
}

#[test]
fn a_pit_is_left_unless_a_ladder_leads_out_and_so_are_a_ledge_and_a_lake() {
    let mut world = flat_world(64, 255);
    world.edit_terrain(VoxelBox::new(Voxel::new(-64, -64, 1), Voxel::new(63, 63, 3)), Block::SOLID).unwrap();
    world.edit_terrain(VoxelBox::new(Voxel::new(5, 0, 1), Voxel::new(30, 30, 3)), Block::AIR).unwrap();
    assert_eq!(newcomer(&world), Place::new(4, 8, 4 * 255));
    put(&mut world, "ladder", Voxel::new(30, 30, 1), 0, Access::Public);
    assert_eq!(newcomer(&world), SPAWN);

    let mut world = flat_world(64, 255);
    put(&mut world, "pillar", Voxel::new(8, 8, 1), 0, Access::Public);
    assert_eq!(newcomer(&world), ground(8, 7));
    let mut world = flat_world(64, 255);
    dig(&mut world, [-12, -20], [40, 40], Block::WATER);
    assert_eq!(newcomer(&world), ground(-13, 8));
}

#[test]
fn an_island_is_not_left_for_the_mainland_but_a_pen_on_it_is_left_for_the_island() {
    let mut world = flat_world(96, 255);
    dig(&mut world, [-40, -40], [45, 45], Block::WATER);
    dig(&mut world, [-35, -35], [40, 40], Block::SOLID);
    pen(&mut world, [20, 20], [30, 30], Some(Access::Owner));
    assert_eq!(newcomer(&world), SPAWN);

    let mut world = flat_world(96, 255);
    dig(&mut world, [-96, -96], [95, 95], Block::WATER);
    dig(&mut world, [-60, -60], [60, 60], Block::SOLID);
    pen(&mut world, [-30, -40], [50, 50], None);
    assert_eq!(newcomer(&world), ground(-31, 8));
    pen(&mut world, [8, 8], [8, 8], None);
    assert_eq!(newcomer(&world), ground(-31, 8));
}

#[test]
fn joins_that_take_long_searches_are_spread_over_ticks_in_turn() {
    let mut rig = Rig::on(penned(96, [-70, -70], [70, 70], None), view(1));
    (1..=6).for_each(|player| rig.join(&player.to_string(), Link::default()));
    rig.run(1);
    let first: Vec<_> = rig.host.players().map(|(_, player)| player).collect();
    assert_eq!(first, [1, 2]);
    rig.run(8);
    assert!(rig.peers.iter().all(|peer| peer.replica.status() == Status::Live && peer.at() == ground(71, 8)));
}

#[test]
fn solid_players_appear_beside_each_other_and_not_in_a_base() {
    struct Solid(BodyId);
    impl Game for Solid {
        fn admit(&mut self, _: &Zone, token: &str) -> Result<Player, String> {
            let mut player = Player::new(token.parse().unwrap(), SPAWN);
            player.spawn.body = self.0;
            Ok(player)
        }
    }
    let (mut world, mut body) = (penned(64, [9, 8], [10, 9], Some(Access::Public)), Body::default());
    body.solid = true;
    let game = Solid(world.register_body(body).unwrap());
    let rig = Rig::new(host(Zone::new(world), game, view(1))).with(20);
    let places: BTreeSet<_> = rig.host.zone().entities().map(|it| (it.at.x, it.at.y)).collect();
    assert_eq!(places.len(), 20);
    assert!(places.iter().all(|(x, y)| !((9..=10).contains(x) && (8..=9).contains(y))), "{places:?}");
}
