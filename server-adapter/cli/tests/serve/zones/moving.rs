//! Defining zones, and moving a store in and out.

use std::fs;
use std::path::Path;

use serde_json::json;
use wallwalk_core::zone::Claim;
use wallwalk_core::{Block, Catalogue, Insertion, Place, Placement, Tile, Voxel, VoxelBox, World, Zone};
use wallwalk_server::store::{SCHEMA_VERSION, Store};
use wallwalk_testkit::chunk_files;

use super::Site;
use super::traveller::Traveller;

fn read(path: &Path) -> Zone {
    let mut zone = Zone::new(World::new(Catalogue::builtin()));
    Store::read(path, &mut zone).unwrap();
    zone
}

/// All but the claims.
fn contents(zone: &Zone) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut pieces: Vec<_> = zone.world().pieces().collect();
    pieces.sort_by_key(|piece| piece.id);
    let profiles: Vec<_> = zone.profiles().map(|(id, profile)| (id, profile.clone())).collect();
    (pieces, zone.world().edits().collect::<Vec<_>>(), profiles)
}

#[test]
fn zones_do_not_overlap_and_one_that_holds_something_only_grows() {
    let Some(site) = Site::with_two_zones() else { return };
    let refused = |line: &str, cause: &str| assert!(site.admin(line).unwrap_err().contains(cause), "{line}");
    refused("define north -1,1 0,2", "would overlap the zone west");
    refused("define a;b 9,9 9,9", "a zone's name has");
    refused("define far 0,200000 0,200001", "out of range");
    let west = site.run("west", "--spawn -2,0");
    let mut ada = Traveller::join(&west.address, "1");
    ada.insist(ada.block(-2, 2, 1));
    refused("define west -3,-2 -1,1", "the zone west runs");
    let listed = site.admin("zones").unwrap();
    assert_eq!((&listed[0]["runs"], &listed[0]["addresses"]), (&json!(true), &json!([ada.address])));
    assert_eq!(
        listed[1],
        json!({"zone": "east", "from": [0, -2], "to": [1, 1], "runs": false, "addresses": []})
    );

    // Its ground is loaded only as far as zones go, and the zone that runs takes a new neighbour in.
    site.admin("undefine east").unwrap();
    ada.until(|ada| ada.is_ready() && !ada.shown.world().is_loaded(Tile::new(0, 0)));
    site.admin("define east 0,-2 0,1").unwrap();
    ada.until(|ada| ada.is_ready() && ada.shown.world().is_loaded(Tile::new(0, 0)));
    drop(west);
    super::wait_for(|| site.admin("define WEST -3,-2 -1,1").is_ok());
    refused("define west -2,-2 -1,1", "holds pieces, so it can only grow");
    refused("undefine west", "holds pieces");
    site.admin("undefine west --discard").unwrap();
    assert_eq!(site.admin("zones").unwrap().len(), 1);
}

#[test]
fn a_store_is_shared_out_among_zones_and_comes_back_whole() {
    let Some(site) = Site::with_two_zones() else { return };
    let (path, mut zone) = (site.folder.path().join("in.db"), Zone::new(World::new(Catalogue::builtin())));
    for (address, bytes) in chunk_files(&site.folder.path().join("ground")) {
        zone.world_mut().load_chunk(address, &bytes, 0).unwrap();
    }
    let mut place = |kind: &str, x, y, z| {
        let kind = zone.world().catalogue().kind_id(kind).unwrap();
        zone.place(&Placement::new(kind, Voxel::new(x, y, z)).owned_by(u64::MAX), None).unwrap().id
    };
    let (door, _) = (place("door", -9, 5, 1), [place("block", 0, 3, 1), place("block", 0, 3, 2)]);
    let at_border = [place("block", -1, 3, 2), place("floor", -1, 9, 1)];
    zone.world_mut().damage(door, 7, wallwalk_core::Cause::Blast).unwrap();
    zone.claim(Claim::columns(Tile::new(-4, -9), Tile::new(4, -5), 7)).unwrap();
    zone.edit_profile(7, |it| (it.bytes, it.left) = (vec![0, 255], Some((Place::new(5, 5, 255), door))))
        .unwrap();
    let mut store = Store::open(&path, &mut zone).unwrap();
    zone.world_mut()
        .edit_terrain(VoxelBox::new(Voxel::new(-2, 20, 0), Voxel::new(1, 20, 0)), Block::AIR)
        .unwrap();
    wallwalk_server::host::Storage::save(&mut store, &zone);
    assert!(site.admin("move-in in.db").unwrap_err().contains("another server is using it"));
    drop(store);
    let bytes = fs::read(&path).unwrap();

    assert!(site.admin("move-in in.db").unwrap_err().contains("2 pieces lie across a border or lean"));
    let moved = site.admin("move-in in.db --clear-borders").unwrap();
    assert_eq!(moved, [json!({"zones": 2, "pieces": 3, "players": 1, "left_out": 2})]);
    assert!(
        site.admin("move-in in.db --clear-borders")
            .unwrap_err()
            .contains("holds pieces, which would be replaced")
    );
    site.admin("move-in in.db --zone whole").unwrap();
    assert_eq!(fs::read(&path).unwrap(), bytes);

    site.admin("move-out whole.db --zone whole").unwrap();
    let (mut before, whole) = (read(&path), read(&site.folder.path().join("whole.db")));
    assert_eq!(contents(&whole), contents(&before));
    assert!(whole.claims().eq(before.claims()));
    site.admin("move-out out.db").unwrap();
    assert!(site.admin("move-out out.db").unwrap_err().contains("cannot make"));
    at_border.into_iter().for_each(|id| _ = before.world_mut().remove(id).unwrap());
    let after = read(&site.folder.path().join("out.db"));
    assert_eq!(contents(&after), contents(&before));
    assert_eq!(
        after.claims().map(|(_, it)| (it.area.min.x, it.area.max.x)).collect::<Vec<_>>(),
        [(-4, -1), (0, 4)]
    );

    let (west, east) = (site.run("west", ""), site.run("east", ""));
    let mut seven = Traveller::join(&west.address, "7");
    assert!(seven.is_on(&east.address) && seven.at() == Place::new(5, 5, 255));
    seven.until(|it| {
        it.shown.world().piece(door).is_some_and(|it| Insertion::from(&it).hp == Some(it.full_hp - 7))
    });
    let new = seven.insist(seven.block(5, 7, 1)).unwrap();
    assert!(new > at_border[1]);
    site.admin("move-out later.db").unwrap();
    let server = crate::harness::Server::start(site.folder.path(), "--db later.db --terrain ground --view 1");
    assert!(Traveller::join(&server.address, "7").shown.world().piece(new).is_some());
}

#[test]
fn a_store_of_each_released_version_moves_in_and_out() {
    let Some(site) = Site::new() else { return };
    for version in 1..=SCHEMA_VERSION {
        let sample =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/sync/version-{version}.db"));
        let [old, new] = ["old", "new"].map(|name| site.folder.path().join(format!("{name}-{version}.db")));
        fs::copy(sample, &old).unwrap();
        site.admin(&format!("move-in old-{version}.db --zone all --replace")).unwrap();
        site.admin(&format!("move-out new-{version}.db")).unwrap();
        assert!(read(&old).world().piece_count() > 0);
        assert_eq!(contents(&read(&new)), contents(&read(&old)), "version {version}");
    }
}
