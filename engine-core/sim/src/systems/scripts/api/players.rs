//! The functions for several players, at one machine or over the network.

use super::builder::{Builder, act, functions};
use crate::session::players;
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::{EntityRef, entity_or_unit};
use backlot_document::components::{Action, PlayerSlot};
use rhai::{Array, Dynamic, ImmutableString as Text};

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Players":
        "players()" "A list of the numbers of those who are in the game" => present;
        "player()" "The number of the player that the event concerns, or `()`" =>
            || in_game(|host| Ok(number_or_unit(host.sim.pending.player)));
        "entity.player()" "The number of the player that it belongs to, or `()`" =>
            |entity: EntityRef| in_game(|host| Ok(number_or_unit(players::owner(&host.sim, entity.0))));
        "character_of(number)" "A player's character, or `()`" => character_of;
        "set_players(count)" "Says how many play at this machine" =>
            |count: i64| act(&Action::SetPlayers { amount: count.clamp(1, PlayerSlot::MOST.into()) as i32 });
        "host(address, code)"
            "Lets others join, at an address such as `\"0.0.0.0:7777\"`. With `\"\"` for the code, it makes one" =>
            |address: Text, code: Text| act(&Action::Host { listen_at: address.into(), code: code.into() });
        "join(address, code)" "Joins a host's game" =>
            |address: Text, code: Text| act(&Action::Join { address: address.into(), code: code.into() });
        "leave()"
            "Takes the player that the event concerns out of a network game. For the host, or for no player, that ends \
             it" => || act(&Action::Leave {});
    }
}

fn number_or_unit(player: Option<u8>) -> Dynamic {
    player.map_or(Dynamic::UNIT, |player| Dynamic::from_int(player.into()))
}

fn present() -> RhaiResult<Array> {
    in_game(|host| {
        Ok(players::present(&host.sim)
            .iter()
            .map(Some)
            .map(number_or_unit)
            .collect())
    })
}

fn character_of(number: i64) -> RhaiResult<Dynamic> {
    let player = u8::try_from(number).ok();
    in_game(|host| {
        Ok(entity_or_unit(
            player.and_then(|player| players::character_of(&host.sim, player)),
        ))
    })
}
