//! The measured zone's clients. They speak the protocol with no replica, which would take the cores from the zones.

use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tungstenite::{Message, WebSocket};
use wallwalk_core::sync::wire::{Coder, Delta, Report, Resume, ToClient, ToServer};
use wallwalk_core::sync::{PROTOCOL_VERSION, Request};
use wallwalk_core::{Catalogue, Direction, PieceId, Tile, Turns, Voxel};

use crate::{PLAYERS, post};

/// A player takes a step in each, and builds and removes a piece once in so many.
const FRAME: Duration = Duration::from_millis(200);
pub const BUILDS_EVERY: usize = 25;
/// So many stand at the border, and step over it once a second. That is as often as a zone's players would all cross it.
pub const COMMUTERS: usize = 5;

#[derive(Default)]
pub struct Tally {
    pub joined: AtomicUsize,
    pub placements: AtomicUsize,
    /// From being sent on until the other zone's first batch, in nanoseconds.
    pub hand_overs: Mutex<Vec<f64>>,
    pub is_over: AtomicBool,
}

struct Walker {
    number: usize,
    socket: WebSocket<TcpStream>,
    applied: u64,
    batch: Vec<u8>,
    coder: Coder,
    resume: Option<Resume>,
    /// Since when it waits for a zone.
    waiting: Option<Instant>,
    next_request: u32,
    piece: Option<PieceId>,
    steps: usize,
}

impl Walker {
    fn join(address: &str, number: usize, resume: Option<Resume>, catalogue: &Catalogue) -> Self {
        let waiting = Some(Instant::now());
        let stream = TcpStream::connect(address.trim_start_matches("ws://").trim_end_matches("/ws")).unwrap();
        stream.set_nodelay(true).unwrap();
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(16 << 10);
        let (mut socket, _) = tungstenite::client::client_with_config(address, stream, Some(config)).unwrap();
        let (catalogue, token) = (catalogue.fingerprint(), &number.to_string());
        socket
            .send(Message::binary(
                ToServer::Hello { version: PROTOCOL_VERSION, catalogue, token, resume }.encode(),
            ))
            .unwrap();
        socket.get_ref().set_nonblocking(true).unwrap();
        let (batch, coder) = Default::default();
        Self {
            number,
            socket,
            applied: 0,
            batch,
            coder,
            resume,
            waiting,
            next_request: 1,
            piece: None,
            steps: 0,
        }
    }

    fn read(&mut self, catalogue: &Catalogue, tally: &Tally) {
        while let Ok(message) = self.socket.read().map(Message::into_data) {
            let Ok(ToClient::Part { number, last, bytes, .. }) = ToClient::decode(&message) else { continue };
            self.batch.extend_from_slice(bytes);
            if !last {
                continue;
            }
            self.applied = number + 1;
            let batch = std::mem::take(&mut self.batch);
            let mut rest = &batch[..];
            while !rest.is_empty() {
                match self.coder.read(&mut rest, catalogue).unwrap() {
                    Delta::Start { .. } => match (self.waiting.take(), self.resume) {
                        (Some(since), Some(_)) => {
                            tally.hand_overs.lock().unwrap().push(since.elapsed().as_nanos() as f64)
                        }
                        (Some(_), None) => _ = tally.joined.fetch_add(1, Relaxed),
                        (None, _) => panic!("a client has fallen behind"),
                    },
                    Delta::Route { permit, .. } => self.resume = Some(Resume { permit, keeps_world: true }),
                    Delta::Confirmed { pieces: Some((piece, _)), .. } => {
                        self.piece = Some(piece);
                        tally.placements.fetch_add(1, Relaxed);
                    }
                    Delta::Onward { addresses } => {
                        *self = Self {
                            steps: self.steps,
                            ..Self::join(&addresses[0], self.number, self.resume, catalogue)
                        };
                        break;
                    }
                    _ => {}
                }
            }
        }
    }

    fn act(&mut self, frame: usize, catalogue: &Catalogue) {
        let (is_commuter, mut requests) = (self.number < COMMUTERS, Vec::new());
        if !is_commuter || (frame + self.number).is_multiple_of(5) {
            let ways = if is_commuter { [Direction::West, Direction::East] } else { [Direction::North; 2] };
            let direction =
                if !is_commuter && self.steps % 8 >= 4 { Direction::South } else { ways[self.steps % 2] };
            requests.push(Request::Step { direction });
            self.steps += 1;
        }
        if !is_commuter && (frame + self.number).is_multiple_of(BUILDS_EVERY) {
            let Tile { x, y } = post(self.number);
            requests.extend(self.piece.take().map(|piece| Request::Remove { piece }));
            requests.push(Request::place(
                catalogue.kind_id("block").unwrap(),
                Voxel::new(x + 2, y + 2, 1),
                Turns::new(0),
            ));
        }
        let first = self.next_request;
        self.next_request += requests.len() as u32;
        let requests = requests.into_iter().map(|request| (request, 0)).collect();
        let report = Report { applied: self.applied, first, requests, ..Report::default() };
        _ = self.socket.send(Message::binary(ToServer::Report(report).encode()));
    }
}

pub fn play(address: &str, tally: &Tally) {
    let catalogue = Catalogue::builtin();
    let mut walkers: Vec<_> =
        (0..PLAYERS).map(|number| Walker::join(address, number, None, &catalogue)).collect();
    let mut due = Instant::now();
    for frame in (0..).take_while(|_| !tally.is_over.load(Relaxed)) {
        for number in 0..PLAYERS {
            walkers[number].read(&catalogue, tally);
            walkers[number % COMMUTERS].read(&catalogue, tally);
            if walkers[number].waiting.is_none() {
                walkers[number].act(frame, &catalogue);
            }
            due += FRAME / PLAYERS as u32;
            sleep(due.saturating_duration_since(Instant::now()));
        }
    }
}
