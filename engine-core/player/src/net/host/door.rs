//! The host's connections: it takes packets from anyone, and hands on the messages of those who have connected.

use crate::net::messages::{CHANNEL, Down, LONGEST_UP, MOST_DOWN, PROTOCOL, Up, bytes, channels};
use crate::net::{SENDING, TIMEOUT, Wire};
use backlot_document::guarded;
use renet::RenetServer;
use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

/// More than there are players, so that a full game can say so.
const MOST_CONNECTIONS: usize = 24;
/// The packets that are read in a second from one connection, and from all strangers together. A guest sends 70.
const PACKETS: f32 = 300.0;

/// How many more packets are read just now.
struct Allowance(f32);

impl Allowance {
    fn earn(&mut self, passed: Duration) {
        self.0 = (self.0 + PACKETS * passed.as_secs_f32()).min(PACKETS);
    }

    fn spend(&mut self) -> bool {
        let has = self.0 >= 1.0;
        self.0 -= f32::from(has);
        has
    }
}

pub(super) struct Door {
    netcode: NetcodeServer,
    channels: RenetServer,
    known: BTreeMap<SocketAddr, (u64, Allowance)>,
    strangers: Allowance,
    unsent: Duration,
}

impl Door {
    pub(super) fn new() -> Self {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: MOST_CONNECTIONS,
            protocol_id: PROTOCOL,
            public_addresses: Vec::new(),
            authentication: ServerAuthentication::Unsecure,
        });
        let (known, strangers) = (BTreeMap::new(), Allowance(PACKETS));
        Self {
            netcode,
            channels: RenetServer::new(channels()),
            known,
            strangers,
            unsent: Duration::ZERO,
        }
    }

    pub(super) fn connections(&self) -> Vec<u64> {
        self.known.values().map(|(id, _)| *id).collect()
    }

    pub(super) fn receive(&mut self, wire: &mut Wire, passed: Duration) {
        self.netcode.update(passed);
        self.channels.update(passed);
        self.unsent += passed;
        self.known
            .values_mut()
            .map(|(_, allowance)| allowance)
            .chain([&mut self.strangers])
            .for_each(|allowance| allowance.earn(passed));
        for (from, mut packet) in wire.receive(passed) {
            if self
                .known
                .get_mut(&from)
                .map_or(&mut self.strangers, |(_, allowance)| allowance)
                .spend()
            {
                // Both libraries index by what a packet says. Neither has changed anything by then that the next one needs.
                guarded(|| {
                    Self::follow(
                        self.netcode.process_packet(from, &mut packet),
                        wire,
                        &mut self.channels,
                        &mut self.known,
                    )
                });
            }
        }
        for id in self.connections() {
            // A guest chooses its own timeout, and may choose none.
            let is_silent = self
                .netcode
                .time_since_last_received_packet(id)
                .is_none_or(|silence| silence > TIMEOUT);
            match is_silent || !self.channels.is_connected(id) {
                true => self.shut(wire, id),
                false => Self::follow(
                    self.netcode.update_client(id),
                    wire,
                    &mut self.channels,
                    &mut self.known,
                ),
            }
        }
        while self.channels.get_event().is_some() {}
    }

    fn follow(
        result: ServerResult,
        wire: &mut Wire,
        channels: &mut RenetServer,
        known: &mut BTreeMap<SocketAddr, (u64, Allowance)>,
    ) {
        match result {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => wire.send(addr, payload),
            ServerResult::Payload { client_id, payload } => _ = channels.process_packet_from(payload, client_id),
            ServerResult::ClientConnected {
                client_id,
                addr,
                payload,
                ..
            } => {
                channels.add_connection(client_id);
                known.insert(addr, (client_id, Allowance(PACKETS)));
                wire.send(addr, payload);
            }
            ServerResult::ClientDisconnected {
                client_id,
                addr,
                payload,
            } => {
                channels.remove_connection(client_id);
                known.remove(&addr);
                payload.into_iter().for_each(|payload| wire.send(addr, payload));
            }
        }
    }

    pub(super) fn shut(&mut self, wire: &mut Wire, id: u64) {
        Self::follow(self.netcode.disconnect(id), wire, &mut self.channels, &mut self.known);
    }

    /// Leaves out those that are too long, or that are no message.
    pub(super) fn messages(&mut self, id: u64) -> Vec<Up> {
        let all = std::iter::from_fn(|| self.channels.receive_message(id, CHANNEL));
        all.filter(|message| message.len() <= LONGEST_UP)
            .filter_map(|message| postcard::from_bytes(&message).ok())
            .collect()
    }

    pub(super) fn tell(&mut self, id: u64, message: &Down) {
        self.channels.send_message(id, CHANNEL, bytes(message));
    }

    pub(super) fn has_delivered(&self, id: u64) -> bool {
        self.channels.channel_available_memory(id, CHANNEL) == MOST_DOWN
    }

    pub(super) fn send(&mut self, wire: &mut Wire) {
        if self.unsent < SENDING {
            return;
        }
        self.unsent = Duration::ZERO;
        for id in self.connections() {
            for payload in self.channels.get_packets_to_send(id).unwrap_or_default() {
                self.netcode
                    .generate_payload_packet(id, &payload)
                    .into_iter()
                    .for_each(|(to, packet)| wire.send(to, packet));
            }
        }
    }
}
