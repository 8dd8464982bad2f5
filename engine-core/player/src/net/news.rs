//! What a side of a network game reports: news while it lasts, and why it has ended.

use backlot_sim::Replay;
use std::net::SocketAddr;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// The port of an address that names none.
pub(super) const USUAL_PORT: u16 = 7777;

/// Why a network game could not begin, or go on. Those that begin with a capital are shown to players as they are.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    #[error("No address is given")]
    NoAddress,
    #[error("\"{0}\" is no known name, nor an address such as 192.168.1.5:{USUAL_PORT}")]
    UnknownAddress(String),
    #[error("Cannot listen at {0}: another program has that port")]
    PortTaken(SocketAddr),
    #[error("Cannot listen at {0}: that is no address of this machine")]
    ForeignAddress(SocketAddr),
    #[error("Cannot listen at {address}: {cause}")]
    CannotListen { address: SocketAddr, cause: std::io::Error },
    #[error("{0}")]
    Handshake(Cause),
    #[error("No host answers at {0}")]
    NoAnswer(SocketAddr),
    #[error("The game is full")]
    Full,
    /// In the host's words, since it may be of another version.
    #[error("{0}")]
    Refused(String),
    #[error("The connection to the host has failed: {0}")]
    ConnectionFailed(renet::DisconnectReason),
    #[error("The connection to the host is lost")]
    ConnectionLost,
    #[error("The host's game cannot be followed: {0}")]
    CannotFollow(Box<NetError>),
    #[error("{0}")]
    DamagedMessage(Cause),
    #[error("a turn is damaged")]
    DamagedTurn,
    #[error("it has sent no snapshot")]
    NoSnapshot,
    #[error("the host's snapshot is damaged: {0}")]
    DamagedSnapshot(std::io::Error),
    #[error("the game's snapshot is too large to send")]
    SnapshotTooLarge,
    /// The game could not be written as a snapshot, or made from one.
    #[error("{0}")]
    Snapshot(Cause),
    #[error("That seat is not free")]
    SeatTaken,
}

impl NetError {
    pub(super) fn snapshot(cause: impl Into<Cause>) -> Self {
        Self::Snapshot(cause.into())
    }
}

/// Why a side is over.
#[derive(Debug)]
pub(crate) enum Ending {
    /// In good order, with these words.
    Farewell(String),
    Failed(NetError),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Farewell(text) => text.fmt(formatter),
            Self::Failed(error) => error.fmt(formatter),
        }
    }
}

/// What whoever runs a side must attend to.
#[derive(Debug)]
pub(crate) enum News {
    Said(String),
    /// A player's game differed from the host's, after this input.
    Mismatch {
        player: u8,
        replay: Box<Replay>,
    },
    Over(Ending),
}
