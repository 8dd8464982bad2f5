//! An action as files and the Inspector have it: one record with the fields of all kinds, of which each kind uses a few.
//!
//! A designer who changes an action's kind finds the values still there, and a prefab's overrides apply in any order.

use super::{ActionKind, CellOrigin, Effect, RuleAction, RuleCondition, choice, component};
use crate::{AssetPath, Color, Expressions, Id};
use glam::Vec3;
use serde::{Deserialize, Serialize};

component! {
    /// One thing that a rule does.
    #[schemars(title = "Action", rename = "Action")]
    ActionRecord {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What is done.
        #[serde(rename = "do")]
        kind: ActionKind = ActionKind::AddToVariable,
        /// The other is what touched, shot or hurt the entity. The item is the one that a For each has come to.
        #[schemars(title = "On", extend("x-when" = { "do": ActionKind::on_a_subject() }))]
        who: Subject = Subject::This,
        /// The entity that it is done on.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "who": ["entity"], "do": ActionKind::on_a_subject() }))]
        entity: Option<Id> = None,
        /// The entity's own if that declares it, or else the scene's or the game's. A # at the end of its name is the number of the player concerned.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "count", "x-when" = { "do": ActionKind::taking("variable") }))]
        variable: String = "score".into(),
        /// The variable that it is raised to, if that is higher.
        #[schemars(extend("x-kind" = "variable", "x-when" = { "do": ActionKind::taking("of") }))]
        of: String = "score".into(),
        /// For a variable, any but 0 counts as on. A negative hurt heals. For players, how many play at this machine.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "do": ActionKind::taking("amount") }))]
        amount: f32 = 1.0,
        /// Expressions that take the place of values, by the names of those fields.
        expressions: Expressions = Expressions::default(),
        /// A field of any component, and its new value.
        #[schemars(extend("x-kind" = "assignment", "x-when" = { "do": ActionKind::taking("field") }))]
        field: Assignment = Assignment::default(),
        /// The prefab to place where the entity is.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-when" = { "do": ActionKind::taking("prefab") }))]
        prefab: Option<AssetPath> = None,
        /// A length along the scene's axes, or for a push a speed.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "do": ActionKind::taking("by") }))]
        by: Vec3 = Vec3::ZERO,
        /// The entity whose place it takes.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "do": ActionKind::taking("to") }))]
        to: Option<Id> = None,
        /// A tile, a value or a terrain. With nothing, the cell is erased.
        #[schemars(extend("x-kind" = "tile", "x-when" = { "do": ActionKind::taking("tile") }))]
        tile: String = String::new(),
        /// With none, it is the layer of the contact, or the entity itself, or the front one that has such tiles.
        #[schemars(title = "Layer", with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "do": ActionKind::taking("tile_layer") }))]
        tile_layer: Option<Id> = None,
        /// The cell that counts as 0, 0: that of the touch, shot or step, or without one the entity's; always the entity's; or the layer's own.
        #[schemars(title = "From", extend("x-when" = { "do": ActionKind::taking("counted_from") }))]
        counted_from: CellOrigin = CellOrigin::Contact,
        /// The entity whose cell counts as 0, 0. With none, the cell is the layer's own.
        #[schemars(title = "To", with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "do": ActionKind::taking("walk_to") }))]
        walk_to: Option<Id> = None,
        /// So many columns right and rows down from there.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("cell") }))]
        cell: Vec3 = Vec3::ZERO,
        /// The columns and rows that are filled, rightwards and downwards from that cell.
        #[schemars(title = "Size", with = "[f32; 3]", extend("x-kind" = "place", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("cells") }))]
        cells: Vec3 = Vec3::new(3.0, 3.0, 0.0),
        /// It steps into the cell that lies most nearly this way: 1, 0 is right, and 0, 1 down.
        #[schemars(title = "Direction", with = "[f32; 3]", extend("x-kind" = "place", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("grid_way") }))]
        grid_way: Vec3 = Vec3::X,
        /// It plays from its start. A state machine fades to the state that has it.
        #[schemars(with = "Option<String>", extend("x-kind" = "animation", "x-when" = { "do": ActionKind::taking("clip") }))]
        clip: Option<AssetPath> = None,
        /// A state of its Mind.
        #[schemars(extend("x-kind" = "state", "x-when" = { "do": ActionKind::taking("state") }))]
        state: String = String::new(),
        /// {coins} shows a variable, and {table.row.column} a cell. A | begins another page.
        #[schemars(extend("x-kind" = "template", "x-when" = { "do": ActionKind::taking("text") }))]
        text: String = "Hello!".into(),
        /// With none, the entity's own Sound plays, or the music fades out.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound", "x-when" = { "do": ActionKind::taking("sound") }))]
        sound: Option<AssetPath> = None,
        /// The bus whose volume is set.
        #[schemars(extend("x-kind" = "bus", "x-when" = { "do": ActionKind::taking("bus") }))]
        bus: String = "music".into(),
        /// The effect to bring in or take out, or that covers a change of scene.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("effect") }))]
        effect: Effect = Effect::Fade,
        /// What it fades to.
        #[schemars(title = "Colour", extend("x-when" = { "do": ActionKind::taking("color"), "effect": ["fade"] }))]
        color: Color = Color::BLACK,
        /// The volume; or the strength that the effect goes to, where 0 takes it out. A shake dies away by itself.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01, "x-when" = { "do": ActionKind::taking("level") }))]
        level: f32 = 1.0,
        /// 2 is twice as fast, and an octave higher.
        #[schemars(range(min = 0.05, max = 8), extend("x-step" = 0.01, "x-when" = { "do": ActionKind::taking("pitch") }))]
        pitch: f32 = 1.0,
        /// How long a page stays, or a fade takes. With 0, a page waits for the use action.
        #[schemars(title = "For", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.05, "x-when" = { "do": ActionKind::taking("seconds") }))]
        seconds: f32 = 1.0,
        /// The variable saved_ and this name is on while the slot holds a game.
        #[schemars(extend("x-kind" = "slot", "x-when" = { "do": ActionKind::taking("slot") }))]
        slot: String = "1".into(),
        /// With none, the present scene starts again.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-when" = { "do": ActionKind::taking("scene") }))]
        scene: Option<AssetPath> = None,
        /// The name of the entity there whose place the character takes.
        #[schemars(extend("x-kind" = "entity-name", "x-when" = { "do": ActionKind::taking("arrive_at") }))]
        arrive_at: String = String::new(),
        /// Every rule of the scene that waits for it hears it.
        #[schemars(extend("x-kind" = "message", "x-when" = { "do": ActionKind::taking("message") }))]
        message: String = String::new(),
        /// One of the entity's Tags.
        #[schemars(extend("x-kind" = "tag", "x-when" = { "do": ActionKind::taking("tag") }))]
        tag: String = String::new(),
        /// How often. Expressions read the turn as index, which counts from 0.
        #[schemars(range(min = 0), extend("x-step" = 0.1, "x-when" = { "do": ActionKind::taking("times") }))]
        times: i32 = 3,
        /// What the entities have that it goes through, in the Outliner's order.
        #[schemars(title = "With a", extend("x-when" = { "do": ActionKind::taking("among") }))]
        among: Among = Among::Tag,
        /// The tag that each has.
        #[schemars(title = "Tag", extend("x-kind" = "tag", "x-when" = { "do": ActionKind::taking("with_tag"), "among": ["tag"] }))]
        with_tag: String = String::new(),
        /// The component that each has.
        #[schemars(title = "Component", extend("x-kind" = "component", "x-when" = { "do": ActionKind::taking("with_component"), "among": ["component"] }))]
        with_component: String = "Health".into(),
        /// All must hold: for the wait to end, for the branch or the next turn to be taken, or for an item to count.
        #[serde(rename = "if")]
        #[schemars(extend("x-when" = { "do": ActionKind::TESTING }))]
        only_if: Vec<RuleCondition> = Vec::new(),
        /// What it does if they hold, or in each turn.
        #[schemars(extend("x-kind" = "nested", "x-when" = { "do": ActionKind::BLOCKS }))]
        then: Vec<RuleAction> = Vec::new(),
        /// What it does if they do not.
        #[serde(rename = "else")]
        #[schemars(extend("x-kind" = "nested", "x-when" = { "do": ["if"] }))]
        otherwise: Vec<RuleAction> = Vec::new(),
        /// The address and port to listen at. 0.0.0.0 lets every network in, and 127.0.0.1 only this machine.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("listen_at") }))]
        listen_at: String = "0.0.0.0:7777".into(),
        /// The host's name or address, and its port if that is not 7777. It may be a variable in braces.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("address") }))]
        address: String = "{address}".into(),
        /// A word that the host and those who join must agree on. It may be a variable in braces. With none, the host makes one.
        #[schemars(title = "Join code", extend("x-when" = { "do": ActionKind::taking("code") }))]
        code: String = String::new(),
    }
}

choice!(Subject {
    This,
    Other,
    Entity,
    Item
});
choice!(Among { Tag, Component });

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct Assignment {
    pub component: String,
    pub field: String,
    pub value: serde_json::Value,
}
