//! The functions by which a script hears of events.

use backlot_document::components::Trigger;

pub(super) struct Handler {
    /// `None` for those of a tick.
    pub trigger: Option<Trigger>,
    pub name: &'static str,
    /// What it may be given, if anything.
    pub parameter: &'static str,
    pub doc: &'static str,
}

const fn on(trigger: Trigger, name: &'static str, parameter: &'static str, doc: &'static str) -> Handler {
    Handler {
        trigger: Some(trigger),
        name,
        parameter,
        doc,
    }
}

pub(super) const TICK: &str = "on_tick";
pub(super) const PAUSED_TICK: &str = "on_paused_tick";

pub(super) const HANDLERS: &[Handler] = &[
    on(
        Trigger::Start,
        "on_start",
        "",
        "The scene has begun, or the entity was spawned",
    ),
    Handler {
        trigger: None,
        name: TICK,
        parameter: "seconds",
        doc: "Each step, unless the world stands still",
    },
    Handler {
        trigger: None,
        name: PAUSED_TICK,
        parameter: "seconds",
        doc: "Each step while the world stands still, as it does behind a pause menu",
    },
    on(
        Trigger::Timer,
        "on_timer",
        "name",
        "The time given to `after` has passed",
    ),
    on(Trigger::Pressed, "on_pressed", "action", "An input action went down"),
    on(Trigger::Released, "on_released", "action", "An input action went up"),
    on(
        Trigger::Touched,
        "on_touched",
        "other",
        "Something began to touch it, or anything under it",
    ),
    on(Trigger::Untouched, "on_untouched", "other", "That touch ended"),
    on(
        Trigger::TouchedTile,
        "on_touched_tile",
        "other",
        "It began to touch a cell of a tile layer, or something began to touch one of its cells",
    ),
    on(Trigger::Shot, "on_shot", "other", "Fire or a projectile hit it"),
    on(
        Trigger::Clicked,
        "on_clicked",
        "",
        "It was clicked, or its button was pressed",
    ),
    on(Trigger::Hurt, "on_hurt", "other", "It lost Health"),
    on(Trigger::Died, "on_died", "", "It has no Health left"),
    on(
        Trigger::CameraChanged,
        "on_camera_changed",
        "camera",
        "The game looks through another camera",
    ),
    on(
        Trigger::ClipEvent,
        "on_clip_event",
        "name",
        "Its clip passed an event key",
    ),
    on(Trigger::ClipEnded, "on_clip_ended", "", "Its clip came to its end"),
    on(
        Trigger::VariableChanged,
        "on_variable_changed",
        "name",
        "A variable has another value",
    ),
    on(
        Trigger::Message,
        "on_message",
        "name, value",
        "A rule or a script sent a message",
    ),
    on(
        Trigger::StateEntered,
        "on_state_entered",
        "name",
        "Its Mind went into a state",
    ),
    on(
        Trigger::Blocked,
        "on_blocked",
        "",
        "Its Agent or its Grid mover cannot get on",
    ),
    on(
        Trigger::Stepped,
        "on_stepped",
        "pusher",
        "Its Grid mover has come into the next cell",
    ),
    on(
        Trigger::PlayerJoined,
        "on_player_joined",
        "number",
        "A player has come into the game",
    ),
    on(Trigger::PlayerLeft, "on_player_left", "number", "A player has gone"),
];
