//! `serve --config`.

use std::fs;

use crate::harness::{Player, Server, assert_refused, folder_with_ground};

#[test]
fn every_sort_of_setting_comes_from_the_file_unless_a_flag_gives_it() {
    let folder = folder_with_ground();
    let settings = "# A comment\r\ndb: world.db\r\nTerrain: ../ground\r\nspawn: [20, 30]\r\nview: '1'\r\nfree: true\r\n\
        must-see: false\r\nallow: [attack, claim]\r\nreach: 9\r\nmax_pieces: 50\r\nrates: {placements: 0}\r\n\
        blueprint: [house]\r\nseed:\r\n";
    fs::create_dir(folder.path().join("etc")).unwrap();
    fs::write(folder.path().join("etc/serve.yml"), format!("\u{feff}{settings}")).unwrap();
    let server = Server::start(folder.path(), "--config etc/serve.yml --reach 12 --accept-terrain");
    let mut player = Player::join(&server, "1");
    let (rules, hero) = (player.shown.rules(), player.shown.entity(1).unwrap());
    assert_eq!((rules.attack, rules.dig, rules.claim, rules.must_see), (true, false, true, false));
    assert_eq!((rules.reach, rules.max_pieces, hero.at.y, hero.character.is_some()), (12, 50, 30, true));
    assert!(folder.path().join("etc/world.db").exists() && player.shown.offered("house").is_some());
    let block = wallwalk_core::sync::Request::place(
        wallwalk_core::KindId::from_index(0),
        [22, 30, 1].into(),
        Default::default(),
    );
    assert_eq!(
        player.replica.request(&mut player.shown, block),
        Err(wallwalk_core::Refusal::RateLimited.into())
    );
}

#[test]
fn a_wrong_setting_is_named() {
    let folder = folder_with_ground();
    for (text, cause) in [
        ("veiw: 2", "serve.yml: `veiw` is no setting"),
        ("view: 99", "serve.yml: invalid value '99' for '--view"),
        ("siege: perhaps", "serve.yml: `siege`: give true or false"),
        ("allow: [fly]", "invalid value 'fly'"),
        ("rates: {jumps: 3}", "--rates jumps=3: give a sort of request"),
        ("config: serve.yml", "`config` is no setting"),
        ("- view", "give each setting under its name"),
        ("view: [", "serve.yml"),
    ] {
        fs::write(folder.path().join("serve.yml"), text).unwrap();
        assert_refused(folder.path(), "--listen 127.0.0.1:0 --config serve.yml", cause);
    }
}
