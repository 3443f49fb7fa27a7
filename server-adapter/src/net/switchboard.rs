//! Joins sockets to a host's clients, on the thread that ticks. Nothing here waits.

use std::collections::HashMap;

use tokio::sync::mpsc::{self, error::TrySendError};

use super::socket::Incoming;
use crate::host::{ClientId, Host, Outgoing};

pub(super) struct Switchboard {
    incoming: mpsc::Receiver<(u64, Incoming)>,
    clients: HashMap<u64, ClientId>,
    sockets: HashMap<ClientId, (u64, mpsc::Sender<Vec<u8>>)>,
    /// Those that opened while there was no host.
    waiting: HashMap<u64, mpsc::Sender<Vec<u8>>>,
}

impl Switchboard {
    pub fn new(incoming: mpsc::Receiver<(u64, Incoming)>) -> Self {
        Self { incoming, clients: HashMap::new(), sockets: HashMap::new(), waiting: HashMap::new() }
    }

    /// Hands the host what had come by now, in the order that it came.
    pub fn deliver(&mut self, host: &mut Host) {
        std::mem::take(&mut self.waiting)
            .into_iter()
            .for_each(|(socket, sender)| self.connect(host, socket, sender));
        for _ in 0..self.incoming.len() {
            let Ok((socket, incoming)) = self.incoming.try_recv() else { return };
            match (incoming, self.clients.get(&socket).copied()) {
                (Incoming::Opened(sender), _) => self.connect(host, socket, sender),
                (Incoming::Message(bytes), Some(client)) => host.receive(client, &bytes),
                (Incoming::Closed, Some(client)) => self.hang_up(host, client),
                (_, None) => {}
            }
        }
    }

    fn connect(&mut self, host: &mut Host, socket: u64, sender: mpsc::Sender<Vec<u8>>) {
        let client = host.connect();
        self.clients.insert(socket, client);
        self.sockets.insert(client, (socket, sender));
    }

    /// With no host: keeps the sockets that open, or sends their clients to some addresses. A client repeats its hello.
    #[cfg(feature = "postgres")]
    pub fn stand_by(&mut self, addresses: Option<Vec<String>>) {
        for _ in 0..self.incoming.len() {
            match self.incoming.try_recv() {
                Ok((socket, Incoming::Opened(sender))) => _ = self.waiting.insert(socket, sender),
                Ok((socket, Incoming::Closed)) => _ = self.waiting.remove(&socket),
                _ => {}
            }
        }
        if let Some(addresses) = addresses.filter(|_| !self.waiting.is_empty()) {
            let message = wallwalk_core::sync::wire::ToClient::Redirect { addresses }.encode();
            self.waiting.drain().for_each(|(_, sender)| _ = sender.try_send(message.clone()));
        }
    }

    #[cfg(feature = "postgres")]
    pub fn hang_up_all(&mut self, host: &mut Host) {
        self.sockets
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|client| self.hang_up(host, client));
    }

    pub fn send(&mut self, host: &mut Host, messages: Vec<Outgoing>) {
        for Outgoing { client, bytes, close, .. } in messages {
            let Some((_, sender)) = self.sockets.get(&client) else { continue };
            let sent = sender.try_send(bytes);
            if matches!(sent, Err(TrySendError::Full(_))) {
                metrics::counter!("wallwalk_closed_total", "why" => "not_reading").increment(1);
            }
            if close || sent.is_err() {
                self.hang_up(host, client);
            }
        }
    }

    fn hang_up(&mut self, host: &mut Host, client: ClientId) {
        if let Some((socket, _)) = self.sockets.remove(&client) {
            self.clients.remove(&socket);
        }
        host.disconnect(client);
    }
}

#[cfg(test)]
mod tests {
    use wallwalk_core::Place;
    use wallwalk_core::sync::PROTOCOL_VERSION;
    use wallwalk_core::sync::wire::ToServer;

    use super::*;
    use crate::host::{Guests, HostOptions};
    use crate::{Zone, ZoneOptions};

    #[test]
    fn a_client_whose_queue_fills_is_dropped_and_one_that_reads_stays() {
        let world = wallwalk_testkit::flat_world(32, 255);
        let catalogue = world.catalogue().fingerprint();
        let zone = Zone::new(wallwalk_core::Zone::new(world), ZoneOptions::default()).unwrap();
        let mut host = Host::new(zone, Guests::at(Place::new(0, 0, 255)), HostOptions::default()).unwrap();
        let (incoming, receiver) = mpsc::channel(4);
        let mut board = Switchboard::new(receiver);
        let [mut reads, deaf] = [(1, "1"), (2, "2")].map(|(socket, token)| {
            let (sender, receiver) = mpsc::channel(8);
            let hello =
                ToServer::Hello { version: PROTOCOL_VERSION, catalogue, token, resume: None }.encode();
            for what in [Incoming::Opened(sender), Incoming::Message(hello)] {
                assert!(incoming.try_send((socket, what)).is_ok());
            }
            receiver
        });
        for _ in 0..40 {
            board.deliver(&mut host);
            host.tick();
            let messages = host.take_outgoing();
            board.send(&mut host, messages);
            while reads.try_recv().is_ok() {}
        }
        assert_eq!(host.players().map(|(_, player)| player).collect::<Vec<_>>(), [1]);
        assert!(deaf.is_closed() && host.zone().entity(2).is_none());
    }
}
