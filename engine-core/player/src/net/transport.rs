//! What packets travel on: a UDP socket, or memory between games in one process. Either can be made slow and lossy.

use super::news::{NetError, USUAL_PORT};
use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// What IPv4 and UDP add to each packet.
const HEADERS: u64 = 28;
/// More than so many packets wait for the next frame, so that a flood cannot hold one up.
const MOST_AT_ONCE: usize = 2000;

type Packet = (SocketAddr, Vec<u8>);

/// What a simulated network does to each packet, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub delay: Duration,
    /// The share that is lost, from 0 to 1.
    pub loss: f32,
}

/// The packets that wait at each address of a network in memory.
pub(super) type Mailboxes = Arc<Mutex<HashMap<SocketAddr, VecDeque<Packet>>>>;

enum Medium {
    Socket(UdpSocket),
    Memory(Mailboxes),
}

pub(crate) struct Transport {
    address: SocketAddr,
    conditions: Conditions,
    /// With their headers.
    bytes_sent: u64,
    bytes_received: u64,
    medium: Medium,
    now: Duration,
    delayed: VecDeque<(Duration, Packet)>,
    chance: fastrand::Rng,
}

impl Transport {
    /// Takes `NAME`, `NAME:PORT` or an address of either kind. Of several, one of IPv4 is taken first.
    pub(crate) fn resolve(text: &str) -> Result<SocketAddr, NetError> {
        if text.is_empty() {
            return Err(NetError::NoAddress);
        }
        let found = text.to_socket_addrs().or_else(|error| match error.kind() {
            ErrorKind::InvalidInput if !text.contains(':') || text.parse::<Ipv6Addr>().is_ok() => {
                (text, USUAL_PORT).to_socket_addrs()
            }
            _ => Err(error),
        });
        let first = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
        first.ok_or_else(|| NetError::UnknownAddress(text.into()))
    }

    pub(crate) fn listen(address: SocketAddr) -> Result<Self, NetError> {
        let open = || {
            let socket = UdpSocket::bind(address)?;
            socket.set_nonblocking(true)?;
            Ok(Self::on(socket.local_addr()?, Medium::Socket(socket)))
        };
        open().map_err(|cause: std::io::Error| match cause.kind() {
            ErrorKind::AddrInUse => NetError::PortTaken(address),
            ErrorKind::AddrNotAvailable => NetError::ForeignAddress(address),
            _ => NetError::CannotListen { address, cause },
        })
    }

    /// For a host on this machine, it is open to no other.
    pub(crate) fn towards(host: SocketAddr) -> Result<Self, NetError> {
        Self::listen(match host.ip() {
            address if address.is_loopback() => (address, 0).into(),
            address if address.is_ipv4() => (Ipv4Addr::UNSPECIFIED, 0).into(),
            _ => (Ipv6Addr::UNSPECIFIED, 0).into(),
        })
    }

    pub(super) fn in_memory(network: &Mailboxes, port: u16) -> Self {
        let address = (Ipv4Addr::LOCALHOST, port).into();
        network
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(address, VecDeque::new());
        Self::on(address, Medium::Memory(network.clone()))
    }

    fn on(address: SocketAddr, medium: Medium) -> Self {
        Self {
            address,
            conditions: Conditions::default(),
            bytes_sent: 0,
            bytes_received: 0,
            medium,
            now: Duration::ZERO,
            delayed: VecDeque::new(),
            chance: fastrand::Rng::with_seed(address.port().into()),
        }
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// The bytes that it has sent and received.
    pub(super) fn traffic(&self) -> [u64; 2] {
        [self.bytes_sent, self.bytes_received]
    }

    pub(super) fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        self.bytes_sent += bytes.len() as u64 + HEADERS;
        match &self.medium {
            // A packet that cannot be sent is one more that is lost.
            Medium::Socket(socket) => _ = socket.send_to(bytes, to),
            Medium::Memory(network) => {
                let mut network = network.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(waiting) = network.get_mut(&to)
                    && waiting.len() < MOST_AT_ONCE
                {
                    waiting.push_back((self.address, bytes.to_vec()));
                }
            }
        }
    }

    /// What has arrived in the time that has passed. A packet that is too long for the protocol is dropped.
    pub(super) fn receive(&mut self, passed: Duration) -> Vec<Packet> {
        let sent_at = self.now;
        self.now += passed;
        let mut buffer = [0; renetcode::NETCODE_MAX_PACKET_BYTES + 1];
        for _ in 0..MOST_AT_ONCE {
            let packet = match &self.medium {
                Medium::Socket(socket) => match socket.recv_from(&mut buffer) {
                    Ok((length, from)) if length < buffer.len() => Some((from, buffer[..length].to_vec())),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => None,
                    // Windows reports a long packet, and a closed port at the other end, as errors.
                    _ => continue,
                },
                Medium::Memory(network) => network
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .get_mut(&self.address)
                    .and_then(VecDeque::pop_front),
            };
            let Some(packet) = packet else { break };
            self.bytes_received += packet.1.len() as u64 + HEADERS;
            if self.chance.f32() >= self.conditions.loss {
                self.delayed.push_back((sent_at + passed / 2, packet));
            }
        }
        let due = self
            .delayed
            .partition_point(|(sent_at, _)| *sent_at + self.conditions.delay <= self.now);
        self.delayed.drain(..due).map(|(_, packet)| packet).collect()
    }
}
