//! A client that goes wherever its replica says, as the manual has a game do. Nothing in it waits.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::handshake::MidHandshake;
use tungstenite::{ClientHandshake, Error, HandshakeError, Message, WebSocket};
use wallwalk_core::sync::{Notice, Replica, ReplicaOptions, Request, Status};
use wallwalk_core::{Catalogue, Direction, PieceId, Place, Turns, Voxel, World, Zone};

use crate::harness::PATIENCE;

enum Line {
    Opening(MidHandshake<ClientHandshake<TcpStream>>),
    Open(WebSocket<TcpStream>),
    Lost,
    /// Until then.
    Waiting(Instant),
}

type Handshake = Result<
    (WebSocket<TcpStream>, tungstenite::handshake::client::Response),
    HandshakeError<ClientHandshake<TcpStream>>,
>;

impl From<Handshake> for Line {
    fn from(outcome: Handshake) -> Self {
        match outcome {
            Ok((socket, _)) => Self::Open(socket),
            Err(HandshakeError::Interrupted(rest)) => Self::Opening(rest),
            Err(_) => Self::Lost,
        }
    }
}

fn open(url: &str) -> Line {
    let Ok(stream) = TcpStream::connect(url.trim_start_matches("ws://").trim_end_matches("/ws")) else {
        return Line::Lost;
    };
    stream.set_nonblocking(true).and(stream.set_nodelay(true)).unwrap();
    tungstenite::client(url, stream).into()
}

pub struct Traveller {
    pub replica: Replica,
    pub shown: Zone,
    pub notices: Vec<Notice>,
    /// The address of its latest connection.
    pub address: String,
    first: String,
    line: Line,
    start: Instant,
}

impl Traveller {
    pub fn new(address: &str, token: &str) -> Self {
        let (catalogue, mut options, first) =
            (Catalogue::builtin(), ReplicaOptions::default(), format!("ws://{address}/ws"));
        options.token = token.into();
        let (replica, shown) = (Replica::new(&catalogue, options).unwrap(), Zone::new(World::new(catalogue)));
        Self {
            replica,
            shown,
            notices: Vec::new(),
            address: first.clone(),
            line: open(&first),
            first,
            start: Instant::now(),
        }
    }

    /// One that holds its nine chunks.
    pub fn join(address: &str, token: &str) -> Self {
        let mut own = Self::new(address, token);
        own.until(Self::is_ready);
        own
    }

    pub fn is_ready(&mut self) -> bool {
        self.replica.status() == Status::Live && self.replica.chunks().len() >= 9
    }

    pub fn is_on(&self, address: &str) -> bool {
        self.address == format!("ws://{address}/ws")
    }

    /// Whether it would go there first if it lost its link.
    pub fn falls_back_on(&self, address: &str) -> bool {
        let mut replica = self.replica.clone();
        replica.lose(&mut self.shown.clone());
        replica.address() == Some(&format!("ws://{address}/ws"))
    }

    pub fn at(&self) -> Place {
        self.shown.entity(self.replica.player().unwrap()).unwrap().at
    }

    /// One frame.
    pub fn update(&mut self) {
        self.line = match std::mem::replace(&mut self.line, Line::Lost) {
            Line::Opening(rest) => rest.handshake().into(),
            Line::Waiting(until) if Instant::now() >= until => {
                self.address = self.replica.address().unwrap_or(&self.first).into();
                self.replica.rejoin(&mut self.shown);
                open(&self.address)
            }
            line => line,
        };
        while let Line::Open(socket) = &mut self.line {
            match socket.read() {
                Ok(Message::Binary(bytes)) => self.replica.receive(&bytes).unwrap(),
                Ok(_) => {}
                Err(Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => break,
                Err(_) => self.line = Line::Lost,
            }
        }
        let message = self.replica.update(&mut self.shown, self.start.elapsed().as_millis() as u64);
        match (&mut self.line, message) {
            (Line::Open(socket), Some(bytes)) => _ = socket.send(Message::binary(bytes)),
            (Line::Lost, _) => self.replica.lose(&mut self.shown),
            _ => {}
        }
        if let Some(wait) = self.replica.retry_after().filter(|_| !matches!(self.line, Line::Waiting(_))) {
            self.line = Line::Waiting(Instant::now() + Duration::from_millis(wait));
        }
        self.notices.extend(self.replica.take_notices());
        self.shown.take_events();
    }

    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened: {:?}", self.notices);
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }

    /// Asks as soon as the rules and the rates let it, and again until it is confirmed. It gives the new piece, if any.
    #[track_caller]
    pub fn insist(&mut self, request: Request) -> Option<PieceId> {
        let (mut asked, mut answer) = (None, None);
        self.until(|own| {
            let confirmed = |notice: &Notice| match *notice {
                Notice::Confirmed { request, piece } if Some(request) == asked => Some(piece),
                _ => None,
            };
            answer = own.notices.iter().find_map(confirmed);
            if answer.is_none() && own.replica.pending() == 0 {
                own.notices.retain(|notice| !matches!(notice, Notice::Confirmed { .. }));
                asked = own.replica.request(&mut own.shown, request).ok().map(|it| it.request).or(asked);
            }
            answer.is_some()
        });
        answer.flatten()
    }

    pub fn block(&self, x: i32, y: i32, z: i32) -> Request {
        Request::place(
            self.shown.world().catalogue().kind_id("block").unwrap(),
            Voxel::new(x, y, z),
            Turns::new(0),
        )
    }

    /// Walks east or west with no wait for answers, until it is confirmed to be there.
    #[track_caller]
    pub fn walk_to(&mut self, x: i32) {
        self.until(|own| {
            let direction = if own.at().x < x { Direction::East } else { Direction::West };
            if own.at().x != x {
                _ = own.replica.request(&mut own.shown, Request::Step { direction });
            }
            own.at().x == x && own.replica.pending() == 0
        });
    }
}
