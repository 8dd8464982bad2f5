//! The host's connections: it takes packets from anyone, and hands on the messages of those who have connected.

use crate::net::messages::{
    CHANNEL, Down, LONGEST_UP, MOST_DOWN, PROTOCOL, SEND_INTERVAL, TIMEOUT, Up, bytes, channels,
};
use crate::net::transport::Transport;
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

struct Connection {
    id: u64,
    allowance: Allowance,
}

pub(super) struct Connections {
    netcode: NetcodeServer,
    channels: RenetServer,
    known: BTreeMap<SocketAddr, Connection>,
    strangers: Allowance,
    unsent: Duration,
}

impl Connections {
    pub(super) fn new() -> Self {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: MOST_CONNECTIONS,
            protocol_id: PROTOCOL,
            public_addresses: Vec::new(),
            authentication: ServerAuthentication::Unsecure,
        });
        Self {
            netcode,
            channels: RenetServer::new(channels()),
            known: BTreeMap::new(),
            strangers: Allowance(PACKETS),
            unsent: Duration::ZERO,
        }
    }

    pub(super) fn ids(&self) -> Vec<u64> {
        self.known.values().map(|connection| connection.id).collect()
    }

    pub(super) fn receive(&mut self, transport: &mut Transport, passed: Duration) {
        self.netcode.update(passed);
        self.channels.update(passed);
        self.unsent += passed;
        self.strangers.earn(passed);
        for connection in self.known.values_mut() {
            connection.allowance.earn(passed);
        }
        for (from, mut packet) in transport.receive(passed) {
            let allowance = match self.known.get_mut(&from) {
                Some(connection) => &mut connection.allowance,
                None => &mut self.strangers,
            };
            if !allowance.spend() {
                continue;
            }
            // Both libraries index by what a packet says. Neither has changed anything by then that the next one needs.
            guarded(|| {
                let result = self.netcode.process_packet(from, &mut packet);
                Self::follow(result, transport, &mut self.channels, &mut self.known);
            });
        }
        for id in self.ids() {
            // A guest chooses its own timeout, and may choose none.
            let is_silent = self
                .netcode
                .time_since_last_received_packet(id)
                .is_none_or(|silence| silence > TIMEOUT);
            if is_silent || !self.channels.is_connected(id) {
                self.disconnect(transport, id);
            } else {
                let result = self.netcode.update_client(id);
                Self::follow(result, transport, &mut self.channels, &mut self.known);
            }
        }
        while self.channels.get_event().is_some() {}
    }

    fn follow(
        result: ServerResult,
        transport: &mut Transport,
        channels: &mut RenetServer,
        known: &mut BTreeMap<SocketAddr, Connection>,
    ) {
        match result {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => transport.send(addr, payload),
            ServerResult::Payload { client_id, payload } => _ = channels.process_packet_from(payload, client_id),
            ServerResult::ClientConnected {
                client_id,
                addr,
                payload,
                ..
            } => {
                channels.add_connection(client_id);
                known.insert(
                    addr,
                    Connection {
                        id: client_id,
                        allowance: Allowance(PACKETS),
                    },
                );
                transport.send(addr, payload);
            }
            ServerResult::ClientDisconnected {
                client_id,
                addr,
                payload,
            } => {
                channels.remove_connection(client_id);
                known.remove(&addr);
                if let Some(payload) = payload {
                    transport.send(addr, payload);
                }
            }
        }
    }

    pub(super) fn disconnect(&mut self, transport: &mut Transport, id: u64) {
        Self::follow(
            self.netcode.disconnect(id),
            transport,
            &mut self.channels,
            &mut self.known,
        );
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

    pub(super) fn send(&mut self, transport: &mut Transport) {
        if self.unsent < SEND_INTERVAL {
            return;
        }
        self.unsent = Duration::ZERO;
        for id in self.ids() {
            for payload in self.channels.get_packets_to_send(id).unwrap_or_default() {
                if let Ok((to, packet)) = self.netcode.generate_payload_packet(id, &payload) {
                    transport.send(to, packet);
                }
            }
        }
    }
}
