//! A server that is killed again and again while players build, and one whose disk fills.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use fastrand::Rng;
use wallwalk_core::sync::{Notice, Request};
use wallwalk_core::{Catalogue, Direction, Door, Piece, PieceId, Turns, Voxel};

use crate::harness::{Player, Server, folder_with_ground};

const KILLS: usize = 50;
const PLAYERS: u64 = 8;

/// What the server has told anyone, over all its lives.
#[derive(Default)]
struct Ledger {
    standing: BTreeMap<PieceId, Piece>,
    gone: BTreeSet<PieceId>,
    /// Pieces whose removal was asked for: it may have been stored, and the server killed before it could say so.
    doubtful: BTreeSet<PieceId>,
    confirmed: usize,
}

impl Ledger {
    /// Notes what a player has had confirmed. One player may be a tick behind another.
    fn note(&mut self, player: &mut Player) {
        let world = player.replica.confirmed().world();
        for notice in player.notices.drain(..) {
            let Notice::Confirmed { piece, .. } = notice else { continue };
            self.confirmed += 1;
            assert!(piece.is_none_or(|id| !self.gone.contains(&id)), "{piece:?} was handed out twice");
        }
        for piece in world.pieces().filter(|piece| !self.gone.contains(&piece.id)) {
            let known = self.standing.entry(piece.id).or_insert(piece);
            *known = if piece.version > known.version { piece } else { *known };
        }
        // Its owner's view decides that a piece is gone: the owner has seen it, in order to remove it.
        let is_gone = |id: &PieceId, piece: &mut Piece| {
            self.doubtful.contains(id) && piece.owner == player.replica.player() && world.piece(*id).is_none()
        };
        self.gone.extend(self.standing.extract_if(.., is_gone).map(|(id, _)| id));
    }

    fn check(&self, player: &Player, kill: usize) {
        let world = player.replica.confirmed().world();
        assert_eq!(self.gone.iter().find_map(|&id| world.piece(id)), None, "back after kill {kill}");
        for known in self.standing.values() {
            match world.piece(known.id) {
                Some(now) if now.version > known.version => {
                    assert_eq!((now.origin, now.owner), (known.origin, known.owner))
                }
                None if self.doubtful.contains(&known.id) => {}
                now => assert_eq!(now, Some(*known), "lost in kill {kill}"),
            }
        }
    }
}

/// All pieces stand on the ground, so that none falls and only its owner changes it.
fn act(player: &mut Player, ledger: &mut Ledger, rng: &mut Rng) {
    let (id, catalogue) = (player.replica.player().unwrap(), player.shown.world().catalogue());
    let at = player.shown.entity(id).unwrap().at;
    let own = ledger.standing.values().filter(|piece| piece.owner == Some(id)).map(|piece| piece.id);
    let own = rng.choice(own.collect::<Vec<_>>());
    let request = match (rng.u8(..12), own) {
        (0, Some(piece)) => Request::Remove { piece },
        (1, Some(piece)) => Request::Rotate { piece, turns: Turns::new(rng.i32(0..4)) },
        (2, Some(piece)) => Request::Door { piece, door: Door { open: rng.bool(), ..Door::default() } },
        (3, Some(piece)) => Request::Upgrade { piece, material: catalogue.material_id("stone").unwrap() },
        (4, _) => Request::Step { direction: Direction::ALL[rng.usize(..8)] },
        _ => {
            let kind = catalogue.kind_id(["door", "tile", "ladder", "parapet"][rng.usize(..4)]).unwrap();
            Request::place(
                kind,
                Voxel::new(at.x + rng.i32(-6..=6), at.y + rng.i32(-6..=6), 1),
                Turns::new(rng.i32(0..4)),
            )
        }
    };
    if let (Ok(_), Request::Remove { piece }) = (player.replica.request(&mut player.shown, request), request)
    {
        ledger.doubtful.insert(piece);
    }
}

#[test]
fn after_sigkill_at_fifty_random_moments_everything_confirmed_is_there() {
    let (folder, mut ledger, mut rng) = (folder_with_ground(), Ledger::default(), Rng::with_seed(7));
    for kill in 0..=KILLS {
        let spawn = format!("{},{}", rng.i32(8..56), rng.i32(8..56));
        let server =
            Server::start(folder.path(), &format!("--db world.db --terrain ground --view 1 --spawn {spawn}"));
        let mut players: Vec<_> =
            (1..=PLAYERS).map(|id| Player::connect(&server, &id.to_string(), Catalogue::builtin())).collect();
        players.iter_mut().for_each(Player::update);
        players.iter_mut().for_each(|player| player.until(|player| player.replica.chunks().len() == 9));
        ledger.check(&players[0], kill);
        if kill == KILLS {
            break;
        }

        // The moment is counted from the first confirmation, so that no life is idle however slow the machine is.
        let (before, mut end) = (ledger.confirmed, None);
        while end.is_none_or(|end| Instant::now() < end) {
            for player in &mut players {
                if rng.u8(..10) == 0 {
                    act(player, &mut ledger, &mut rng);
                }
                player.update();
                assert!(!player.is_cut_off);
                ledger.note(player);
            }
            if ledger.confirmed > before && end.is_none() {
                end = Some(Instant::now() + Duration::from_micros(rng.u64(..200_000)));
            }
            std::thread::sleep(Duration::from_micros(500));
        }
        drop(server);
        for player in &mut players {
            player.read_to_end();
            ledger.note(player);
        }
    }
    println!(
        "{} confirmed, {} standing, {} removed",
        ledger.confirmed,
        ledger.standing.len(),
        ledger.gone.len()
    );
    assert!(ledger.confirmed >= KILLS && !ledger.standing.is_empty());
}

#[cfg(unix)]
#[test]
fn when_the_file_cannot_grow_that_is_told_and_nothing_confirmed_is_lost() {
    let (folder, mut ledger, mut rng) = (folder_with_ground(), Ledger::default(), Rng::with_seed(7));
    let flags = "--db world.db --terrain ground --view 1";
    // The limit counts blocks of 512 bytes. With its signal ignored, a write past it fails.
    let serve = crate::harness::wallwalk(folder.path(), &format!("serve --listen 127.0.0.1:0 {flags}"));
    let mut command = std::process::Command::new("sh");
    command.current_dir(&folder).args(["-c", "trap '' XFSZ; ulimit -f 300; exec \"$0\" \"$@\""]);
    command.arg(serve.get_program()).args(serve.get_args());
    let server = Server::of(command);
    let mut player = Player::join(&server, "1");
    player.until(|player| {
        act(player, &mut ledger, &mut rng);
        ledger.note(player);
        player.replica.status() == wallwalk_core::sync::Status::Stalled
            && server.get("/healthz").1.contains("cannot be written")
    });
    assert_eq!(server.get("/healthz").0, 503);
    drop(server);
    assert!(!ledger.standing.is_empty());
    ledger.check(&Player::join(&Server::start(folder.path(), flags), "1"), 0);
}
