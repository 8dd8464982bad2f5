//! An action as files and the Inspector have it: one record with the fields of all kinds, of which each kind uses a few.
//!
//! A designer who changes an action's kind finds the values still there, and a prefab's overrides apply in any order.

use super::moves::*;
use crate::components::{ActionKind, CellOrigin, Effect, NamedValue, RuleAction, RuleCondition, choice, component};
use crate::{AnyValue, AssetPath, Color, Expressions, Id};
use glam::{Vec2, Vec3};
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
        /// The field goes to the value, or up or down by it, or begins there and comes back to what it was.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("how") }))]
        how: TweenMode = TweenMode::To,
        /// The shape of its way. Back overshoots, Elastic springs, and Bounce lands like a ball.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("curve") }))]
        curve: Curve = Curve::Quad,
        /// Which end of the way has that shape: In starts slowly, and Out arrives slowly.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("easing") }))]
        easing: Easing = Easing::Out,
        /// Each way takes the whole time. Loop and Ping pong go on until they are stopped.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("repeats") }))]
        repeats: TweenRepeat = TweenRepeat::Once,
        /// What Tween ended and Stop tween know it by. Stop tween with no name stops all of the entity's.
        #[schemars(title = "Name", extend("x-when" = { "do": ActionKind::taking("tween") }))]
        tween: String = String::new(),
        /// It goes out of sight, and is not coloured.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("blink") }))]
        blink: bool = false,
        /// The sprites of the entity and of all under it are filled with this. Tiles and models are tinted.
        #[schemars(title = "Colour", extend("x-when" = { "do": ActionKind::taking("tint"), "blink": [false] }))]
        tint: Color = Color([0xff, 0x40, 0x40, 0xff]),
        /// How many flashes there are in that time.
        #[schemars(range(min = 1, max = 100), extend("x-step" = 0.1, "x-when" = { "do": ActionKind::taking("flashes") }))]
        flashes: i32 = 1,
        /// The share of its speed at which the world runs. 0 freezes it, as for a hit stop.
        #[schemars(title = "Speed", range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "do": ActionKind::taking("time_scale") }))]
        time_scale: f32 = 0.0,
        /// How hard the gamepad shakes.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "do": ActionKind::taking("strength") }))]
        strength: f32 = 0.7,
        /// In real time, however slow the world is. With 0, slowed time stays so until it is set again.
        #[schemars(title = "For", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.01, "x-when" = { "do": ActionKind::taking("lasts") }))]
        lasts: f32 = 0.15,
        /// The player concerned is the one who did it, or who has the entity or the Other. Where there is none, it is all.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("players") }))]
        players: WhichPlayers = WhichPlayers::Concerned,
        /// An input action that still gets through, such as one that pauses the game or skips a cutscene.
        #[schemars(extend("x-kind" = "action", "x-when" = { "do": ActionKind::taking("except") }))]
        except: String = String::new(),
        /// What the mouse looks like over the game, until the scene ends.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("cursor") }))]
        cursor: CursorShape = CursorShape::Hand,
        /// It is as large as it would be in the screen UI.
        #[schemars(title = "Image", with = "Option<String>", extend("x-kind" = "image", "x-when" = { "do": ActionKind::taking("cursor_image"), "cursor": ["image"] }))]
        cursor_image: Option<AssetPath> = None,
        /// The point of the image that points: 0, 0 is its top left and 1, 1 its bottom right.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01, "x-when" = { "do": ActionKind::taking("hotspot"), "cursor": ["image"] }))]
        hotspot: Vec2 = Vec2::ZERO,
        /// What it goes to, aims at, or is knocked away from. The player is the nearest character, and Tagged the nearest with a tag.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("target") }))]
        target: Target = Target::Player,
        /// The entity that is the target.
        #[schemars(title = "Target entity", with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "do": ActionKind::taking("target_entity"), "target": ["entity"] }))]
        target_entity: Option<Id> = None,
        /// The nearest entity with this tag is the target.
        #[schemars(title = "Tag", extend("x-kind" = "tag", "x-when" = { "do": ActionKind::taking("target_tag"), "target": ["tagged"] }))]
        target_tag: String = String::new(),
        /// The point of the scene that is the target.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "do": ActionKind::taking("place"), "target": ["place"] }))]
        place: Vec3 = Vec3::ZERO,
        /// An agent walks or runs, whichever is nearer to this.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m/s", "x-step" = 0.05, "x-when" = { "do": ActionKind::taking("speed") }))]
        speed: f32 = 3.0,
        /// It has arrived once it is this near.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m", "x-step" = 0.02, "x-when" = { "do": ActionKind::taking("stop_at") }))]
        stop_at: f32 = 0.0,
        /// It stops after so long. With 0 it goes on until it arrives.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02, "x-when" = { "do": ActionKind::taking("give_up") }))]
        give_up: f32 = 0.0,
        /// Nothing stops its collider. A character, an agent and a dynamic body always keep out of walls.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("through_walls") }))]
        through_walls: bool = false,
        /// It turns no further than this, so a rule of every tick turns it slowly. With 0 it turns all the way.
        #[schemars(title = "At most", range(min = 0, max = 180), extend("x-unit" = "°", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("most_turn") }))]
        most_turn: f32 = 0.0,
        /// It pays no heed to how much higher or lower the target is. In 2D, what is aimed is then mirrored and not turned.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("stays_level") }))]
        stays_level: bool = false,
        /// How fast it is thrown back.
        #[schemars(title = "Speed", range(min = 0, max = 100), extend("x-unit" = " m/s", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("knockback") }))]
        knockback: f32 = 8.0,
        /// The prefab to place.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-prefab" = true, "x-required" = [], "x-when" = { "do": ActionKind::taking("prefab") }))]
        prefab: Option<AssetPath> = None,
        /// Where it appears, before By is added: at the entity, the scene's origin, the pointer, or the point of the touch or the hit.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("at") }))]
        at: SpawnPlace = SpawnPlace::Entity,
        /// A length along the scene's axes, or for a push a speed.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "do": ActionKind::taking("by") }))]
        by: Vec3 = Vec3::ZERO,
        /// The way that it faces and flies: as the entity faces, towards something, or along a vector.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("direction") }))]
        direction: SpawnDirection = SpawnDirection::None,
        /// Along the scene's axes. Its length does not matter.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-step" = 0.02, "x-when" = { "do": ActionKind::taking("way"), "direction": ["way"] }))]
        way: Vec3 = Vec3::X,
        /// How fast it sets off. With 0 a projectile has its own speed, and anything else stays where it is.
        #[schemars(title = "Speed", range(min = 0, max = 1000), extend("x-unit" = " m/s", "x-step" = 0.1, "x-when" = { "do": ActionKind::taking("launch_speed"), "direction": ["ahead", "player", "other", "pointer", "way"] }))]
        launch_speed: f32 = 0.0,
        /// Variables of the new entity, which are set before its Start.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("values") }))]
        values: Vec<NamedValue> = Vec::new(),
        /// Fields of the new entity, which are set before its Start.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("fields") }))]
        fields: Vec<FieldValue> = Vec::new(),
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
        /// How long a page stays, or a fade or a tween takes. With 0, a page waits for the use action.
        #[schemars(title = "For", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.05, "x-when" = { "do": ActionKind::taking("seconds") }))]
        seconds: f32 = 1.0,
        /// The Ink file that holds the conversation.
        #[schemars(with = "Option<String>", extend("x-kind" = "dialogue", "x-required" = [], "x-when" = { "do": ActionKind::taking("dialogue") }))]
        dialogue: Option<AssetPath> = None,
        /// Where in that it begins. With none, at the top.
        #[schemars(title = "From", extend("x-kind" = "knot", "x-when" = { "do": ActionKind::taking("knot") }))]
        knot: String = String::new(),
        /// The rule's next action is done once the conversation has ended.
        #[schemars(title = "Wait for its end", extend("x-when" = { "do": ActionKind::taking("waits") }))]
        waits: bool = true,
        /// Which of the conversation's choices, counted from 1. With 0, that of the List's row which was last pressed.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.1, "x-when" = { "do": ActionKind::taking("choice") }))]
        choice: i32 = 0,
        /// The variable saved_ and this name is on while the slot holds a game.
        #[schemars(extend("x-kind" = "slot", "x-when" = { "do": ActionKind::taking("slot") }))]
        slot: String = "1".into(),
        /// With none, the present scene starts again.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene", "x-when" = { "do": ActionKind::taking("scene") }))]
        scene: Option<AssetPath> = None,
        /// The name of the entity there whose place the character takes.
        #[schemars(extend("x-kind" = "entity-name", "x-when" = { "do": ActionKind::taking("arrive_at") }))]
        arrive_at: String = String::new(),
        /// The rules and scripts that wait for it hear it: all of the scene, or with Send message to, those of one entity.
        #[schemars(extend("x-kind" = "message", "x-when" = { "do": ActionKind::taking("message") }))]
        message: String = String::new(),
        /// What a message carries, which those who hear it read as message_value(); or the item to take out of a list.
        #[schemars(extend("x-when" = { "do": ActionKind::taking("value") }))]
        value: AnyValue = AnyValue::default(),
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
