//! One WebSocket: it carries messages between a client and the thread that ticks.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

/// The most messages that wait for one client. One that lets more pile up is not reading, and is dropped.
const QUEUED_MESSAGES: usize = 256;
const SEND_WITHIN: Duration = Duration::from_secs(10);
/// A client is not read past this many messages in a second. A replica sends about 50 at the default rates.
const MESSAGES_PER_SECOND: u32 = 250;
/// Godot drops unread packets when the close frame comes, so the last message gets this long to be read.
pub(super) const LINGER: Duration = Duration::from_millis(500);

/// What a socket tells the thread that ticks.
pub(super) enum Incoming {
    /// The socket closes once this sender is dropped.
    Opened(mpsc::Sender<Vec<u8>>),
    Message(Vec<u8>),
    Closed,
}

pub(super) async fn carry(mut socket: WebSocket, number: u64, incoming: mpsc::Sender<(u64, Incoming)>) {
    let (sender, mut outgoing) = mpsc::channel(QUEUED_MESSAGES);
    let tell = async |what| incoming.send((number, what)).await.is_ok();
    let (mut second_ends, mut read) = (Instant::now(), 0);
    let mut is_open = tell(Incoming::Opened(sender)).await;
    while is_open {
        is_open = tokio::select! {
            bytes = outgoing.recv() => match bytes {
                Some(bytes) => matches!(timeout(SEND_WITHIN, socket.send(Message::binary(bytes))).await, Ok(Ok(()))),
                None => return close(socket).await,
            },
            () = sleep_until(second_ends), if read >= MESSAGES_PER_SECOND => {
                read = 0;
                true
            }
            message = socket.recv(), if read < MESSAGES_PER_SECOND => {
                if Instant::now() >= second_ends {
                    (second_ends, read) = (Instant::now() + Duration::from_secs(1), 0);
                }
                read += 1;
                // Once the server is stopping nobody listens, but the last messages must still go out.
                match message {
                    Some(Ok(Message::Binary(bytes))) => tell(Incoming::Message(bytes.into())).await || incoming.is_closed(),
                    // No message is empty, so the host calls this garbage, and says so.
                    Some(Ok(Message::Text(_))) => tell(Incoming::Message(Vec::new())).await || incoming.is_closed(),
                    Some(Ok(_)) => true,
                    Some(Err(_)) | None => false,
                }
            }
        };
    }
    tell(Incoming::Closed).await;
}

async fn close(mut socket: WebSocket) {
    let drain = async |socket: &mut WebSocket| while let Some(Ok(_)) = socket.recv().await {};
    if timeout(LINGER, drain(&mut socket)).await.is_err() {
        let frame = Message::Close(Some(CloseFrame { code: close_code::NORMAL, reason: "".into() }));
        let goodbye = async {
            if socket.send(frame).await.is_ok() {
                drain(&mut socket).await;
            }
        };
        let _ = timeout(LINGER, goodbye).await;
    }
}
