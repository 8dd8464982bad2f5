//! Rules: what an entity does when something happens.

use super::{Effect, choice, component};
use crate::{AssetPath, Color, Condition, Id};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

component! {
    /// What the entity does when something happens.
    Rules {
        /// They are tried from the first to the last.
        rules: Vec<Reaction> = vec![Reaction::default()],
    }
}

component! {
    /// When something happens, and if all its conditions hold, a rule does its actions in order.
    #[schemars(title = "Rule")]
    Reaction {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What it waits for. Touches and shots count for all that is under the entity too.
        when: Trigger = Trigger::Touched,
        /// What must touch it, or stop touching it.
        #[schemars(extend("x-when" = { "when": ["touched", "untouched"] }))]
        by: Toucher = Toucher::Character,
        /// That entity, or anything under it.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "when": ["touched", "untouched"], "by": ["entity"] }))]
        entity: Option<Id> = None,
        /// Only a sensor counts, such as the spikes of a tile layer.
        #[schemars( extend("x-when" = { "when": ["touched", "untouched"] }))]
        sensors: bool = false,
        /// The time from the entity's start, and from each turn to the next.
        #[schemars(title = "Every", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02, "x-when" = { "when": ["timer"] }))]
        seconds: f32 = 1.0,
        /// The input action.
        #[schemars(extend("x-kind" = "action", "x-when" = { "when": ["pressed", "released"] }))]
        action: String = "fire".into(),
        /// The name of an event of the entity's clips.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "when": ["clip_event"] }))]
        event: String = String::new(),
        /// The variable that changes.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "when": ["variable_changed"] }))]
        variable: String = String::new(),
        /// What another rule has sent.
        #[schemars(extend("x-kind" = "message", "x-when" = { "when": ["message"] }))]
        message: String = String::new(),
        /// The state of its Mind.
        #[schemars(extend("x-kind" = "state", "x-when" = { "when": ["state_entered"] }))]
        state: String = String::new(),
        /// It does its actions only the first time.
        once: bool = false,
        /// The index that a Once rule had in format 1, by which the saved games of that format know it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        first_index: Option<u32> = None,
        /// All must hold.
        #[serde(rename = "if")]
        only_if: Vec<Condition> = Vec::new(),
        /// What it does.
        #[serde(rename = "do")]
        then: Vec<Deed> = vec![Deed::default()],
    }
}

impl Reaction {
    /// The key of that field in files.
    pub(crate) const FIRST_INDEX: &str = "first_index";
}

choice!(Trigger {
    Start,
    Timer,
    Pressed,
    Released,
    Touched,
    Untouched,
    Shot,
    Clicked,
    Hurt,
    Died,
    CameraChanged,
    ClipEvent,
    ClipEnded,
    VariableChanged,
    Message,
    StateEntered,
    Blocked,
    PlayerJoined,
    PlayerLeft
});
choice!(Toucher {
    Character,
    Anything,
    Entity
});

component! {
    /// One thing that a rule does.
    #[schemars(title = "Action")]
    Deed {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What is done.
        #[serde(rename = "do")]
        kind: DeedKind = DeedKind::AddToVariable,
        /// The other is what touched, shot or hurt the entity.
        #[schemars(title = "On", extend("x-when" = { "do": ["set_field", "show", "hide", "spawn", "destroy", "move", "teleport", "push", "play_clip", "enter_state", "switch_camera", "hurt", "burst", "play_sound", "stop_sound"] }))]
        who: Subject = Subject::This,
        /// The entity that it is done on.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "who": ["entity"], "do": ["set_field", "show", "hide", "spawn", "destroy", "move", "teleport", "push", "play_clip", "enter_state", "switch_camera", "hurt", "burst", "play_sound", "stop_sound"] }))]
        entity: Option<Id> = None,
        /// A variable starts at 0, and keeps its value from scene to scene. A # at the end of its name is the number of the player concerned.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "do": ["set_variable", "add_to_variable", "keep_highest"] }))]
        variable: String = "score".into(),
        /// The variable that it is raised to, if that is higher.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "do": ["keep_highest"] }))]
        of: String = "score".into(),
        /// For a variable, any but 0 counts as on. A negative hurt heals. For players, how many play at this machine.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "do": ["set_variable", "add_to_variable", "hurt", "burst", "set_players"] }))]
        amount: i32 = 1,
        /// A field of any component, and its new value.
        #[schemars(extend("x-kind" = "assignment", "x-when" = { "do": ["set_field"] }))]
        field: Assignment = Assignment::default(),
        /// The prefab to place where the entity is.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-when" = { "do": ["spawn"] }))]
        prefab: Option<AssetPath> = None,
        /// A length along the scene's axes, or for a push a speed.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "do": ["spawn", "move", "push"] }))]
        by: Vec3 = Vec3::ZERO,
        /// The entity whose place it takes.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "do": ["teleport"] }))]
        to: Option<Id> = None,
        /// It plays from its start. A state machine fades to the state that has it.
        #[schemars(with = "Option<String>", extend("x-kind" = "animation", "x-when" = { "do": ["play_clip"] }))]
        clip: Option<AssetPath> = None,
        /// A state of its Mind.
        #[schemars(extend("x-kind" = "state", "x-when" = { "do": ["enter_state"] }))]
        state: String = String::new(),
        /// {coins} shows a variable, and {table.row.column} a cell. A | begins another page.
        #[schemars(extend("x-kind" = "template", "x-when" = { "do": ["say"] }))]
        text: String = "Hello!".into(),
        /// With none, the entity's own Sound plays, or the music fades out.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound", "x-when" = { "do": ["play_sound", "play_music"] }))]
        sound: Option<AssetPath> = None,
        /// The bus whose volume is set.
        #[schemars(extend("x-kind" = "bus", "x-when" = { "do": ["set_volume"] }))]
        bus: String = "music".into(),
        /// The effect to bring in or take out, or that covers a change of scene.
        #[schemars(extend("x-when" = { "do": ["effect", "change_scene", "new_game"] }))]
        effect: Effect = Effect::Fade,
        /// What it fades to.
        #[schemars(title = "Colour", extend("x-when" = { "do": ["effect", "change_scene", "new_game"], "effect": ["fade"] }))]
        color: Color = Color::BLACK,
        /// The volume; or the strength that the effect goes to, where 0 takes it out. A shake dies away by itself.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01, "x-when" = { "do": ["play_sound", "play_music", "set_volume", "effect"] }))]
        level: f32 = 1.0,
        /// 2 is twice as fast, and an octave higher.
        #[schemars(range(min = 0.05, max = 8), extend("x-step" = 0.01, "x-when" = { "do": ["play_sound"] }))]
        pitch: f32 = 1.0,
        /// How long a page stays, or a fade takes. With 0, a page waits for the use action.
        #[schemars(title = "For", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.05, "x-when" = { "do": ["say", "play_music", "effect", "change_scene", "new_game"] }))]
        seconds: f32 = 1.0,
        /// The variable saved_ and this name is on while the slot holds a game.
        #[schemars(extend("x-kind" = "slot", "x-when" = { "do": ["save", "load"] }))]
        slot: String = "1".into(),
        /// With none, the present scene starts again.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-when" = { "do": ["change_scene"] }))]
        scene: Option<AssetPath> = None,
        /// The name of the entity there whose place the character takes.
        #[schemars(extend("x-kind" = "entity-name", "x-when" = { "do": ["change_scene"] }))]
        arrive_at: String = String::new(),
        /// Every rule of the scene that waits for it hears it.
        #[schemars(extend("x-kind" = "message", "x-when" = { "do": ["send_message"] }))]
        message: String = String::new(),
        /// The address and port to listen at. 0.0.0.0 lets every network in, and 127.0.0.1 only this machine.
        #[schemars(extend("x-when" = { "do": ["host"] }))]
        listen_at: String = "0.0.0.0:7777".into(),
        /// The host's name or address, and its port if that is not 7777. It may be a variable in braces.
        #[schemars(extend("x-when" = { "do": ["join"] }))]
        address: String = "{address}".into(),
        /// A word that the host and those who join must agree on. It may be a variable in braces. With none, the host makes one.
        #[schemars(title = "Join code", extend("x-when" = { "do": ["host", "join"] }))]
        code: String = String::new(),
    }
}

choice!(DeedKind {
    SetVariable,
    AddToVariable,
    KeepHighest,
    SetField,
    Show,
    Hide,
    Spawn,
    Destroy,
    Move,
    Teleport,
    Push,
    Hurt,
    Burst,
    PlayClip,
    EnterState,
    PlaySound,
    StopSound,
    PlayMusic,
    SetVolume,
    Effect,
    SwitchCamera,
    Say,
    SendMessage,
    ChangeScene,
    NewGame,
    Save,
    Load,
    SetPlayers,
    Host,
    Join,
    Leave
});
choice!(Subject { This, Other, Entity });

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct Assignment {
    pub component: String,
    pub field: String,
    pub value: serde_json::Value,
}
