//! Players at a border.

use std::fs;

use wallwalk_core::sync::{Farewell, Notice, Request, Status};
use wallwalk_core::{Block, Place, Refusal, Tile, Voxel};
use wallwalk_server::net::{Pass, Secret};

use super::traveller::Traveller;
use super::{Site, wait_for};

#[test]
fn players_see_across_a_border_and_build_only_on_their_own_side() {
    let Some(site) = Site::with_two_zones() else { return };
    let (west, east) = (site.run("west", "--spawn -2,0"), site.run("east", "--spawn 2,0"));
    let (mut ada, mut bo) = (Traveller::join(&west.address, "1"), Traveller::join(&east.address, "2"));
    let tower = [1, 2].map(|z| bo.insist(bo.block(0, 2, z)).unwrap());
    bo.insist(Request::Dig { at: Voxel::new(1, -2, 0) });
    ada.until(|ada| {
        bo.update();
        let world = ada.shown.world();
        world.piece(tower[1]).is_some()
            && world.block(Voxel::new(1, -2, 0)) == Some(Block::AIR)
            && ada.shown.entity(2).is_some()
    });

    let refused = [
        ada.block(0, 0, 1),
        ada.block(-1, 2, 2),
        Request::Remove { piece: tower[1] },
        Request::Attack { piece: tower[1] },
        Request::Dig { at: Voxel::new(0, 0, 0) },
        Request::Claim { from: Tile::new(-3, -3), to: Tile::new(0, -1), owner: None },
    ];
    for request in refused {
        assert_eq!(ada.replica.request(&mut ada.shown, request), Err(Refusal::Border.into()), "{request:?}");
    }
    let own = ada.insist(ada.block(-1, 2, 1)).unwrap();
    bo.insist(Request::Remove { piece: tower[1] });
    bo.until(|bo| bo.shown.world().piece(own).is_some());
    drop(bo);
    ada.until(|ada| ada.shown.world().piece(tower[1]).is_none() && ada.shown.entity(2).is_none());
    let rows = site
        .sql()
        .query("SELECT name FROM wallwalk.pieces JOIN wallwalk.zones USING (zone) ORDER BY x", &[])
        .unwrap();
    assert_eq!(rows.iter().map(|row| row.get(0)).collect::<Vec<String>>(), ["west", "east"]);
}

#[test]
fn a_player_walks_into_a_zone_that_would_not_take_their_token_and_is_found_there_from_then_on() {
    const SECRET: &str = "at least thirty-two bytes, kept from players";
    let Some(site) = Site::with_two_zones() else { return };
    fs::write(site.folder.path().join("secret"), SECRET).unwrap();
    let west = site.run("west", "--spawn -3,0 --secret-file secret --audience west");
    let sign = |audience: &str, pass: &Pass| {
        Secret::new(SECRET.as_bytes()).unwrap().with_audience(audience).sign(pass)
    };
    let mut pass = Pass::new(7, 3600);
    pass.groups = vec![70];
    let mut ada = Traveller::join(&west.address, &sign("west", &pass));

    // While the neighbour is down, she walks on in the strip.
    ada.walk_to(1);
    assert_eq!(
        site.admin("--secret-file secret --audience west --zone west players").unwrap()[0]["at"][0],
        1
    );
    let east = site.run("east", "--secret-file secret --audience east");
    ada.until(|ada| ada.is_on(&east.address));
    for (x, server) in [(-4, &west), (4, &east)] {
        ada.walk_to(x);
        ada.until(|ada| ada.is_on(&server.address));
        ada.insist(ada.block(x, 2, 1));
    }
    assert_eq!(ada.shown.mover(7).unwrap().groups, [70]);
    assert_eq!(
        ada.notices.iter().filter(|it| matches!(it, Notice::Joined { .. })).count(),
        1,
        "{:?}",
        ada.notices
    );

    // A token's `at` takes her home along.
    pass.at = Some(Place::new(-9, 9, 255));
    let mut again = Traveller::new(&east.address, &sign("east", &pass));
    again.until(|it| it.replica.status() == Status::Closed);
    assert!(
        again.is_on(&west.address)
            && matches!(again.notices[..], [Notice::Closed { why: Farewell::Token, .. }])
    );
    ada.until(|ada| matches!(ada.notices.last(), Some(Notice::Closed { why: Farewell::Replaced, .. })));
    assert_eq!(Traveller::join(&west.address, &sign("west", &pass)).at(), Place::new(-9, 9, 255));
}

#[test]
fn a_guest_is_the_same_player_at_any_zones_address_and_a_ban_finds_them() {
    let Some(site) = Site::with_two_zones() else { return };
    let (west, east) = (site.run("west", "--spawn -2,0"), site.run("east", "--spawn -2,0"));
    let mut guest = Traveller::join(&east.address, "");
    assert!(guest.is_on(&west.address), "the spawn is in the west");
    guest.walk_to(3);
    guest.until(|guest| guest.is_on(&east.address));
    guest.insist(guest.block(3, 2, 1));
    let (id, credential) = (guest.replica.player().unwrap(), guest.replica.credential().unwrap().to_owned());
    drop(guest);
    wait_for(|| site.admin("players").unwrap().is_empty());

    let mut thief = Traveller::new(&west.address, &id.to_string());
    thief.until(|it| matches!(it.notices[..], [Notice::Closed { why: Farewell::Token, .. }]));
    let mut back = Traveller::join(&west.address, &credential);
    assert_eq!((back.replica.player(), back.at().x, back.is_on(&east.address)), (Some(id), 3, true));
    assert_eq!(site.admin("history 3,2").unwrap()[0]["player"], id);
    assert!(site.admin(&format!("--zone west ban {id}")).unwrap_err().contains("is in the zone east"));
    assert_eq!(site.admin(&format!("ban {id}")).unwrap()[0]["zone"], "east");
    let is_banned =
        |it: &mut Traveller| matches!(it.notices.last(), Some(Notice::Closed { why: Farewell::Banned, .. }));
    back.until(is_banned);
    Traveller::new(&west.address, &credential).until(is_banned);
    let undone = site.admin(&format!("undo {id} --since 1h")).unwrap();
    assert_eq!(undone.iter().map(|row| row["undone"].as_u64()).collect::<Vec<_>>(), [Some(0), Some(1)]);

    // One who has never been here is kept out of every zone.
    site.admin("--zone east ban 99").unwrap();
    Traveller::new(&west.address, "99").until(is_banned);
}
