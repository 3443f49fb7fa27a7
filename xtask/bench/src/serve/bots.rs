//! The benchmark's clients. They speak the protocol and follow a plan, with no replica: a hundred of those would
//! take the cores that the server is being timed on.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tungstenite::{Error, Message, WebSocket};
use wallwalk_core::sync::wire::{Coder, Delta, Report, ToClient, ToServer};
use wallwalk_core::sync::{PROTOCOL_VERSION, Request, predicted_id};
use wallwalk_core::walk::Input;
use wallwalk_core::zone::Spawn;
use wallwalk_core::{BodyId, Catalogue, Mover, PieceId, Place, Tile, Turns, Voxel, VoxelBox, Zone};

/// A bot builds one hut while it takes the other down, and then swaps them.
const HUT_PIECES: usize = 20;
const FRAME: Duration = Duration::from_millis(100);
const CHUNKS_IN_VIEW: usize = 81;

pub struct Plan {
    pub player: u64,
    pub at: Place,
    huts: [Vec<Request>; 2],
}

/// Finds plots in rings round the castle, and on each two huts that hold up nothing else.
pub fn plan(zone: &Zone, castle: VoxelBox, clients: usize) -> Vec<Plan> {
    let (mut trial, mut rules) = (zone.clone(), zone.rules());
    rules.keep_apart = true;
    trial.set_rules(rules).unwrap();
    let ring = |out: i32| {
        let (low, high) = (castle.min.tile().offset(-out, -out), castle.max.tile().offset(out, out));
        let across =
            (low.x..high.x).step_by(12).flat_map(move |x| [Tile::new(x, low.y), Tile::new(x, high.y)]);
        across.chain(
            (low.y + 12..high.y).step_by(12).flat_map(move |y| [Tile::new(low.x, y), Tile::new(high.x, y)]),
        )
    };
    let plots = (1..20).flat_map(|number| ring(12 * number - 4)).zip(1_u64..);
    // Ids of the full 64 bits are the dearest to send.
    let plans =
        plots.filter_map(|(tile, number)| plot(&mut trial, tile, number.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let plans: Vec<_> = plans.take(clients).collect();
    assert_eq!(plans.len(), clients, "there is no room for so many");
    plans
}

fn plot(trial: &mut Zone, tile: Tile, player: u64) -> Option<Plan> {
    let ground = trial.world().walker(BodyId::DEFAULT, Mover::ANYONE).ok()?.surfaces(tile).ok()?.next()?;
    let at = Place::new(tile.x, tile.y, ground.height);
    let kinds =
        ["narrow-wall", "block", "tile", "door"].map(|name| trial.world().catalogue().kind_id(name).unwrap());
    let [west, east] = [(player, -3), (player ^ 1, 3)].map(|(builder, side)| {
        trial.spawn(builder, Spawn::new(at)).unwrap();
        let corner = Voxel::new(tile.x + side, tile.y, at.height.div_euclid(255));
        let origins = (0..6)
            .flat_map(|z| (-2..3).flat_map(move |y| [0, side.signum()].map(|x| corner.offset(x, y, z))));
        let requests = origins
            .zip(kinds.iter().cycle())
            .map(|(origin, &kind)| Request::place(kind, origin, Turns::new(0)));
        requests
            .filter(|request| request.perform(trial, builder, 0).is_ok())
            .take(HUT_PIECES)
            .collect::<Vec<_>>()
    });
    (west.len() + east.len() == 2 * HUT_PIECES).then_some(Plan { player, at, huts: [west, east] })
}

/// What came once everyone had joined.
#[derive(Default)]
pub struct Traffic {
    pub bytes: usize,
    pub longest_placement: usize,
}

struct Bot {
    plan: Plan,
    socket: WebSocket<TcpStream>,
    applied: u64,
    batch: Vec<u8>,
    coder: Coder,
    chunks: usize,
    next_request: u32,
    standing: [Vec<PieceId>; 2],
}

impl Bot {
    fn join(address: SocketAddr, plan: Plan, catalogue: &Catalogue) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(16 << 10);
        let (mut socket, _) =
            tungstenite::client::client_with_config(format!("ws://{address}/ws"), stream, Some(config))
                .unwrap();
        let token = &plan.player.to_string();
        let hello = ToServer::Hello {
            version: PROTOCOL_VERSION,
            catalogue: catalogue.fingerprint(),
            token,
            resume: None,
        };
        socket.send(Message::binary(hello.encode())).unwrap();
        socket.get_ref().set_nonblocking(true).unwrap();
        let (batch, coder, standing) = Default::default();
        Self { plan, socket, applied: 0, batch, coder, chunks: 0, next_request: 1, standing }
    }

    /// Reads what has come, and hands each delta and its length to `watch`. False once the server has closed.
    fn read(
        &mut self,
        decode: Option<&Catalogue>,
        bytes: &mut usize,
        mut watch: impl FnMut(&Delta<'_>, usize),
    ) -> bool {
        loop {
            let message = match self.socket.read() {
                Ok(message) => message.into_data(),
                Err(error) => {
                    return matches!(error, Error::Io(cause) if cause.kind() == ErrorKind::WouldBlock);
                }
            };
            *bytes += message.len();
            match ToClient::decode(&message) {
                Ok(ToClient::Part { number, last, bytes, .. }) => {
                    self.batch.extend_from_slice(bytes);
                    if last {
                        self.applied = number + 1;
                        let batch = std::mem::take(&mut self.batch);
                        let mut rest = &batch[..];
                        while let Some(catalogue) = decode.filter(|_| !rest.is_empty()) {
                            let (before, delta) =
                                (rest.len(), self.coder.read(&mut rest, catalogue).unwrap());
                            self.chunks += usize::from(matches!(delta, Delta::Chunk { .. }));
                            watch(&delta, before - rest.len());
                        }
                    }
                }
                Ok(ToClient::Pulse { .. }) => {}
                _ => return false,
            }
        }
    }

    /// Reports, with 5 placements, 20 inputs and 3 attacks a second, and 10 removals while there is a hut to remove.
    fn act(&mut self, frame: Option<usize>) {
        let mut requests = Vec::new();
        if let Some(frame) = frame {
            let hut = frame / (2 * HUT_PIECES) % 2;
            if frame % 2 == 0 {
                requests.push(self.plan.huts[hut][frame / 2 % HUT_PIECES]);
                self.standing[hut].push(predicted_id(self.next_request));
            }
            requests.extend(self.standing[1 - hut].pop().map(|piece| Request::Remove { piece }));
            let struck = self.standing[hut].last().filter(|_| frame % 3 == 0);
            requests.extend(struck.map(|&piece| Request::Attack { piece }));
            // It runs 2 m north and back, between its huts.
            let input = Input::toward(0.0, if (frame + 2) % 8 < 4 { 1.0 } else { -1.0 }).unwrap();
            requests.extend([Request::Input { input }; 2]);
        }
        let first = self.next_request;
        self.next_request += requests.len() as u32;
        let requests = requests.into_iter().map(|request| (request, 0)).collect();
        let report = Report { applied: self.applied, first, requests, ..Report::default() };
        // If the server has closed, the next read says so.
        let _ = self.socket.send(Message::binary(ToServer::Report(report).encode()));
    }
}

/// Joins all bots at once, sets `joined` when each has its chunks, and builds until the server stops.
pub fn play(address: SocketAddr, plans: Vec<Plan>, joined: &AtomicBool) -> Traffic {
    let catalogue = Catalogue::builtin();
    let mut bots: Vec<_> = plans.into_iter().map(|plan| Bot::join(address, plan, &catalogue)).collect();
    let (mut traffic, mut seen, count) = (Traffic::default(), HashSet::new(), bots.len() as u32);
    let (mut due, mut frame) = (Instant::now(), None);
    loop {
        for (index, bot) in bots.iter_mut().enumerate() {
            let watch = |delta: &Delta<'_>, length| match delta {
                Delta::Piece(piece) if index == 0 && seen.insert(piece.id) && frame.is_some() => {
                    traffic.longest_placement = traffic.longest_placement.max(length);
                }
                _ => {}
            };
            if !bot.read((index == 0 || frame.is_none()).then_some(&catalogue), &mut traffic.bytes, watch) {
                return traffic;
            }
            bot.act(frame);
            due += FRAME / count;
            sleep(due.saturating_duration_since(Instant::now()));
        }
        frame = frame.map(|frame| frame + 1);
        if frame.is_none() && bots.iter().all(|bot| bot.chunks >= CHUNKS_IN_VIEW) {
            (frame, traffic.bytes) = (Some(0), 0);
            joined.store(true, Relaxed);
        }
    }
}
