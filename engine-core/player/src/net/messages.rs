//! What a guest and its host tell each other, on one reliable and ordered channel each way.

use super::news::NetError;
use super::values::Changes;
use flate2::{Compression, read::DeflateDecoder, read::DeflateEncoder};
use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::time::Duration;

/// It stays the same in every version, so that one can tell another why it is refused.
pub(super) const PROTOCOL: u64 = u64::from_le_bytes(*b"BKLTPLAY");
pub(super) const CHANNEL: u8 = 0;
/// A side that has not been heard of for this long is gone.
pub(super) const TIMEOUT: Duration = Duration::from_secs(8);
/// The time between one side's packets. Each costs some fifty bytes, whatever it holds.
pub(super) const SEND_INTERVAL: Duration = Duration::from_millis(30);
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// In bytes: a guest's message, all that waits to reach one guest, and a snapshot before it is compressed.
pub(super) const LONGEST_UP: usize = 1024;
pub(super) const MOST_DOWN: usize = 32 << 20;
const LARGEST_SNAPSHOT: u64 = 256 << 20;

/// From a guest. None names a player, so it cannot speak for another.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Up {
    Hello {
        version: String,
        game: u64,
        code: String,
    },
    /// For a tick, as changes to its last input.
    Input(u64, Changes),
    /// Its hash was not the host's.
    Astray,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Down {
    /// It is refused, or dropped, for this reason.
    Refused(String),
    /// The game is over for it, in good order.
    Farewell(String),
    Waiting {
        joined: u8,
        wanted: u8,
    },
    /// The game to go on from, and the input of all the players that later changes are to.
    Snapshot {
        player: u8,
        deflated: Vec<u8>,
        values: Vec<i32>,
    },
    /// Someone else has been sent a snapshot.
    Renew,
    /// Who is in the game from now on.
    Players(Vec<u8>),
    /// How far the host's own clock is past the tick, if it keeps time; and the changes to the input of all the players.
    Turn(Option<u8>, Changes),
    /// Of the game after the last turn.
    Hash(u64),
    /// For the next turn: each slot that the host could not write, and whether an earlier game is still in it.
    Unsaved(Vec<(String, bool)>),
}

pub(super) fn bytes(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).unwrap_or_default()
}

/// What has not been acknowledged is sent again long before that could have come, since every later message waits for it.
pub(super) fn channels() -> ConnectionConfig {
    let channel = |max_memory_usage_bytes, millis| {
        let send_type = SendType::ReliableOrdered {
            resend_time: Duration::from_millis(millis),
        };
        vec![ChannelConfig {
            channel_id: CHANNEL,
            max_memory_usage_bytes,
            send_type,
        }]
    };
    ConnectionConfig {
        available_bytes_per_tick: 60_000,
        server_channels_config: channel(MOST_DOWN, 90),
        client_channels_config: channel(256 << 10, 60),
    }
}

pub(super) fn deflate(snapshot: &str) -> Result<Vec<u8>, NetError> {
    let mut bytes = Vec::new();
    let mut encoder = DeflateEncoder::new(snapshot.as_bytes(), Compression::fast());
    encoder.read_to_end(&mut bytes).map_err(NetError::snapshot)?;
    if bytes.len() >= MOST_DOWN / 2 || snapshot.len() as u64 >= LARGEST_SNAPSHOT {
        return Err(NetError::SnapshotTooLarge);
    }
    Ok(bytes)
}

pub(super) fn inflate(bytes: &[u8]) -> Result<String, NetError> {
    let mut text = String::new();
    let mut decoder = DeflateDecoder::new(bytes).take(LARGEST_SNAPSHOT);
    decoder.read_to_string(&mut text).map_err(NetError::DamagedSnapshot)?;
    Ok(text)
}

/// Another machine's words, as they are safe to show and to print.
pub(super) fn plain(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(200).collect()
}
