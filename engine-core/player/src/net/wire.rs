//! What packets travel on: a UDP socket, or memory between games in one process. Either can be made slow and lossy.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const USUAL_PORT: u16 = 7777;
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

pub(crate) struct Wire {
    pub address: SocketAddr,
    pub(super) conditions: Conditions,
    /// The bytes that it has sent and received, with their headers.
    pub(super) traffic: [u64; 2],
    medium: Medium,
    now: Duration,
    delayed: VecDeque<(Duration, Packet)>,
    chance: fastrand::Rng,
}

impl Wire {
    /// Takes `NAME`, `NAME:PORT` or an address of either kind. Of several, one of IPv4 is taken first.
    pub(crate) fn resolve(text: &str) -> Result<SocketAddr, String> {
        if text.is_empty() {
            return Err("No address is given".into());
        }
        let found = text.to_socket_addrs().or_else(|error| match error.kind() {
            ErrorKind::InvalidInput if !text.contains(':') || text.parse::<Ipv6Addr>().is_ok() => {
                (text, USUAL_PORT).to_socket_addrs()
            }
            _ => Err(error),
        });
        let first = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
        first.ok_or_else(|| format!("\"{text}\" is no known name, nor an address such as 192.168.1.5:{USUAL_PORT}"))
    }

    pub(crate) fn listen(address: SocketAddr) -> Result<Self, String> {
        let open = || {
            let socket = UdpSocket::bind(address)?;
            socket.set_nonblocking(true)?;
            Ok(Self::on(socket.local_addr()?, Medium::Socket(socket)))
        };
        open().map_err(|error: std::io::Error| match error.kind() {
            ErrorKind::AddrInUse => format!("Cannot listen at {address}: another program has that port"),
            ErrorKind::AddrNotAvailable => format!("Cannot listen at {address}: that is no address of this machine"),
            _ => format!("Cannot listen at {address}: {error}"),
        })
    }

    /// For a host on this machine, it is open to no other.
    pub(crate) fn towards(host: SocketAddr) -> Result<Self, String> {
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
        let ((conditions, traffic, now, delayed), chance) =
            (Default::default(), fastrand::Rng::with_seed(address.port().into()));
        Self {
            address,
            conditions,
            traffic,
            medium,
            now,
            delayed,
            chance,
        }
    }

    pub(super) fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        self.traffic[0] += bytes.len() as u64 + HEADERS;
        match &self.medium {
            // A packet that cannot be sent is one more that is lost.
            Medium::Socket(socket) => _ = socket.send_to(bytes, to),
            Medium::Memory(network) => {
                let mut network = network.lock().unwrap_or_else(PoisonError::into_inner);
                let open = network.get_mut(&to).filter(|waiting| waiting.len() < MOST_AT_ONCE);
                open.into_iter()
                    .for_each(|waiting| waiting.push_back((self.address, bytes.to_vec())));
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
            self.traffic[1] += packet.1.len() as u64 + HEADERS;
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
