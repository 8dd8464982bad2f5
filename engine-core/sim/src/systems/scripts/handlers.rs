//! The functions by which a script hears of events.

use backlot_document::components::Trigger;
use backlot_document::{AssetKind, Id};
use backlot_world::World;

/// Whether one of an entity's scripts may have the function for a trigger. It is not compiled to find out.
pub(crate) fn handles(world: &World, id: Id, trigger: Trigger) -> bool {
    let components = world.scene().get(id).into_iter().flat_map(|entity| entity.components());
    let mut sources = components.filter_map(|component| world.assets().blob(&component.code(AssetKind::Script)?));
    sources.any(|source| {
        let mut handlers = HANDLERS.iter().filter(|handler| handler.trigger == Some(trigger));
        handlers.any(|handler| source.text().contains(handler.name))
    })
}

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
    on(
        Trigger::WhileTouching,
        "on_touching",
        "other",
        "Each step, for each thing that touches it",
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
    on(
        Trigger::PointerEntered,
        "on_pointer_entered",
        "",
        "The pointer came over it",
    ),
    on(
        Trigger::PointerLeft,
        "on_pointer_left",
        "",
        "The pointer is no longer over it",
    ),
    on(Trigger::Dragged, "on_dragged", "", "The player picked up its Draggable"),
    on(
        Trigger::Dropped,
        "on_dropped",
        "target",
        "The player let go of it, on a drop target or on `()`",
    ),
    on(
        Trigger::Received,
        "on_received",
        "other",
        "A Draggable was dropped on it",
    ),
    on(Trigger::Swung, "on_swung", "", "Its Melee attack began a swing"),
    on(Trigger::Hit, "on_hit", "other", "That swing hurt something"),
    on(
        Trigger::Struck,
        "on_struck",
        "other",
        "A Melee attack struck it, or one tile of its layer",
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
        Trigger::TweenEnded,
        "on_tween_ended",
        "name",
        "A tween of it, or of anything under it, came to its end",
    ),
    on(
        Trigger::TextEnded,
        "on_text_ended",
        "",
        "The last page of what it said is gone",
    ),
    on(
        Trigger::ConversationEnded,
        "on_conversation_ended",
        "",
        "A conversation that it began is over",
    ),
    on(
        Trigger::Arrived,
        "on_arrived",
        "target",
        "It got to what it was moving towards, or to an end of the path that it follows",
    ),
    on(
        Trigger::EnteredScreen,
        "on_entered_screen",
        "",
        "A part of it came into the camera's view",
    ),
    on(
        Trigger::LeftScreen,
        "on_left_screen",
        "",
        "All of it is out of that view",
    ),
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
