//! Blueprints that an entity builds, that are only checked, and that hang in the air.

use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{Block, Place, Placement, Refusal, Tile, Voxel, VoxelBox, Zone};
use wallwalk_testkit::{catalogue_with_time, flat_world, flat_world_of, set};

fn house() -> Blueprint {
    Blueprint::shipped("house").unwrap()
}

fn with_builder(mut zone: Zone) -> Zone {
    zone.spawn(2, Spawn::new(Place::new(-2, -2, 255))).unwrap();
    zone
}

#[test]
fn a_check_gives_the_verdict_of_building_and_names_the_piece() {
    type Trouble = fn(&mut Zone);
    let troubles: [(Refusal, &str, Trouble); 5] = [
        (Refusal::Denied, "wall", |zone| _ = zone.claim(Claim::columns(Tile::new(8, 1), Tile::new(9, 1), 1))),
        (Refusal::Occupied, "floor", |zone| _ = zone.spawn(3, Spawn::new(Place::new(3, 3, 255)))),
        (Refusal::Taken, "stairs", |zone| {
            let block = zone.world().catalogue().kind_id("block").unwrap();
            zone.place(&Placement::new(block, Voxel::new(3, 5, 1)), None).unwrap();
        }),
        (Refusal::Blocked, "door", |zone| {
            let cliff = VoxelBox::new(Voxel::new(0, -1, 1), Voxel::new(9, -1, 5));
            zone.world_mut().edit_terrain(cliff, Block::SOLID).unwrap();
        }),
        (Refusal::Unloaded, "wall", |zone| {
            zone.world_mut().unload(Tile::new(8, 0), Tile::new(8, 0)).unwrap()
        }),
    ];
    let site = Site::at(Voxel::new(0, 0, 1));
    for (why, kind, trouble) in troubles {
        let mut zone = with_builder(Zone::new(flat_world(32, 255)));
        let before = zone.hash();
        let fits = zone.check_build(&house(), &site, Some(2)).unwrap();
        assert_eq!((zone.hash(), fits.ok()), (before, zone.clone().build(&house(), &site, 2).ok()));
        trouble(&mut zone);
        let objection = zone.check_build(&house(), &site, Some(2)).unwrap().unwrap_err();
        let named = &zone.world().catalogue().kind(objection.piece.unwrap().kind).unwrap().name;
        assert_eq!((objection.why, &**named), (why, kind));
        let listed = house().to_json().lines().nth(1 + objection.index.unwrap()).unwrap().to_owned();
        assert!(listed.contains(kind), "{listed}");
        assert_eq!(zone.build(&house(), &site, 2), Err(why.into()));
    }
}

#[test]
fn an_anchored_blueprint_hangs_in_the_air_and_is_not_for_players() {
    let (mut zone, high) = (with_builder(Zone::new(flat_world(32, 255))), Site::at(Voxel::new(0, 0, 60)));
    assert_eq!(zone.build(&house(), &Site::at(Voxel::new(0, 0, 1)).anchor(), 2), Err(Refusal::Denied.into()));
    assert_eq!(house().place(zone.world_mut(), &high), Err(Refusal::Blocked.into()));
    house().place(zone.world_mut(), &high.anchor()).unwrap();
    assert_eq!(
        (zone.tick().fell, zone.world().pieces().filter(|it| it.anchored).count()),
        (0, house().piece_count())
    );
}

#[test]
fn an_entitys_blueprint_is_told_of_as_the_games_is_after_what_came_before() {
    let told = |build: fn(&mut Zone, &Site)| {
        let mut zone = with_builder(Zone::new(flat_world(32, 255)));
        let stamp = zone.world().stamp();
        let block = Placement::new(zone.world().catalogue().kind_id("block").unwrap(), Voxel::new(-9, -9, 1));
        zone.place(&block, None).unwrap();
        build(&mut zone, &Site::on_ground(Tile::new(0, 0)).owned_by(2));
        let changes: Vec<_> = zone.world().changes_since(stamp).unwrap().collect();
        assert!(changes.len() > house().piece_count());
        assert_eq!(zone.world().changes_since(zone.world().stamp()).unwrap().len(), 0);
        (changes, zone.take_events(), zone.hash(), zone.pieces_owned(2))
    };
    assert_eq!(
        told(|zone, site| _ = zone.build(&house(), site, 2).unwrap()),
        told(|zone, site| _ = house().place(zone.world_mut(), site).unwrap())
    );
}

#[test]
fn an_entitys_blueprint_takes_its_materials_time_and_holds_only_itself_meanwhile() {
    let mut zone = with_builder(Zone::new(flat_world_of(catalogue_with_time(), 32, 255)));
    set(zone.world_mut(), |it| it.load = true);
    zone.build(&house(), &Site::on_ground(Tile::new(0, 0)), 2).unwrap();
    let count = zone.world().piece_count();
    let onto = Placement::new(zone.world().catalogue().kind_id("tile").unwrap(), Voxel::new(8, 0, 2));
    let sites = |zone: &Zone| zone.world().pieces().filter(|it| it.ticks_left > 0).count();
    let mut left = vec![sites(&zone)];
    for ticks in [49, 1, 149, 1] {
        assert_eq!(zone.world().check(&onto), Err(Refusal::Unsupported.into()));
        (0..ticks).for_each(|_| _ = zone.tick());
        left.push(sites(&zone));
    }
    assert!(
        left[0] == left[1] && left[1] > left[2] && left[2] == left[3] && left[3] > 0 && left[4] == 0,
        "{left:?}"
    );
    assert!(zone.world().check(&onto).is_ok());
    assert!(zone.world().pieces().filter(|it| it.hp == it.full_hp && !it.is_doomed()).count() == count);

    let by_the_game = house().place(zone.world_mut(), &Site::on_ground(Tile::new(-20, 0))).unwrap();
    assert!(sites(&zone) == 0 && !zone.world().piece(by_the_game.pieces[0]).unwrap().scaffolded);
}
