//! The functions that send messages, and that tell of the event which a script or a rule answers.

use super::builder::{Builder, act, act_on, functions};
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::{EntityRef, from_variable, to_variable};
use backlot_document::components::Action;
use rhai::{Dynamic, ImmutableString as Text};

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Messages":
        "send(message, value)" "Tells every rule and script of the scene. The value may be left out" =>
            |message: Text| send(message, Dynamic::UNIT),
            send;
        "entity.send(message, value)" "Tells only the rules and scripts of one entity. The value may be left out" =>
            |entity: EntityRef, message: Text| send_to(entity, message, Dynamic::UNIT),
            send_to;
        "message_value()" "The value of the message that is being answered, or `()`" => message_value;
        "touched_sensor()" "Whether one of the two is a sensor, in the touch that is being answered" =>
            || in_game(|host| Ok(host.sim.pending.event.as_ref().is_some_and(|event| event.sensor)));
    }
}

fn send(message: Text, value: Dynamic) -> RhaiResult<()> {
    act(&Action::SendMessage {
        message: message.into(),
        value: to_variable(value)?.into(),
    })
}

fn send_to(entity: EntityRef, message: Text, value: Dynamic) -> RhaiResult<()> {
    let action = Action::SendMessageTo {
        message: message.into(),
        value: to_variable(value)?.into(),
    };
    act_on(entity, &action)
}

fn message_value() -> RhaiResult<Dynamic> {
    in_game(|host| {
        let event = host.sim.pending.event.as_ref();
        Ok(event.map_or(Dynamic::UNIT, |event| from_variable(&event.value)))
    })
}
