//! What a rule does. A script's functions do the same actions.

use super::action_record::ActionRecord;
use super::action_value::{ActionValue, KeptAs};
use super::moves::*;
use crate::components::{Among, Assignment, CellOrigin, Effect, NamedValue, RuleCondition, Subject, choice};
use crate::{AnyValue, AssetPath, Color, Expressions, Id, Variable};
use glam::{Vec2, Vec3};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Declares each kind of action with the fields of [`ActionRecord`] that it takes. One that is done `on subject` has the
/// fields `who` and `entity` besides.
///
/// An expression may give any field, and an action is performed with all of them worked out. A field that holds a value of any
/// type is an [`AnyValue`](crate::AnyValue), and several of those are a `Vec` of [`NamedValue`](crate::components::NamedValue).
macro_rules! actions {
    ($($kind:ident $(on $subject:ident)? { $($field:ident: $type:ty),* },)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Action {
            $($kind { $($field: $type),* },)*
        }

        choice!(ActionKind { $($kind),* });

        impl ActionKind {
            /// Each kind, with the names of its fields.
            const FIELDS: &[(Self, &[&str])] = &[$((Self::$kind, &[$(stringify!($subject),)? $(stringify!($field)),*]),)*];
        }

        impl Action {
            pub fn kind(&self) -> ActionKind {
                match self {
                    $(Self::$kind { .. } => ActionKind::$kind,)*
                }
            }

            /// Calls a function with each of its fields, until that fails.
            pub fn try_each_field<E>(
                &mut self,
                mut visit: impl FnMut(&'static str, &mut dyn ActionValue) -> Result<(), E>,
            ) -> Result<(), E> {
                match self {
                    $(Self::$kind { $($field),* } => { $(visit(stringify!($field), $field)?;)* })*
                }
                Ok(())
            }

            /// Whether one of its fields has a type.
            pub fn has_field_of<T: 'static>(&self) -> bool {
                let wanted = std::any::TypeId::of::<T>();
                match self {
                    $(Self::$kind { .. } => false $(|| std::any::TypeId::of::<$type>() == wanted)*,)*
                }
            }

            fn from_record(record: &ActionRecord) -> Self {
                match record.kind {
                    $(ActionKind::$kind => Self::$kind { $($field: KeptAs::from_kept(&record.$field)),* },)*
                }
            }

            fn write_into(&self, record: &mut ActionRecord) {
                record.kind = self.kind();
                match self {
                    $(Self::$kind { $($field),* } => { $(record.$field = KeptAs::to_kept($field);)* })*
                }
            }
        }
    };
}

actions! {
    SetVariable on subject { variable: String, amount: Variable },
    AddToVariable on subject { variable: String, amount: Variable },
    RemoveFromList on subject { variable: String, value: AnyValue },
    Toggle on subject { variable: String },
    KeepHighest on subject { variable: String, of: String },
    SetField on subject { field: Assignment },
    Tween on subject {
        field: Assignment, how: TweenMode, seconds: f32, curve: Curve, easing: Easing, repeats: TweenRepeat, tween: String
    },
    StopTween on subject { tween: String },
    Flash on subject { blink: bool, tint: Color, lasts: f32, flashes: i32 },
    Show on subject {},
    Hide on subject {},
    AddTag on subject { tag: String },
    RemoveTag on subject { tag: String },
    Spawn on subject {
        prefab: Option<AssetPath>, at: SpawnPlace, by: Vec3, direction: SpawnDirection, way: Vec3, launch_speed: f32,
        values: Vec<NamedValue>, fields: Vec<FieldValue>
    },
    Destroy on subject {},
    Move on subject { by: Vec3 },
    Teleport on subject { to: Option<Id> },
    MoveTowards on subject {
        target: Target, target_entity: Option<Id>, target_tag: String, place: Vec3, speed: f32, stop_at: f32, give_up: f32,
        through_walls: bool, stays_level: bool
    },
    StopMoving on subject {},
    AimAt on subject {
        target: Target, target_entity: Option<Id>, target_tag: String, place: Vec3, most_turn: f32, stays_level: bool
    },
    KnockBack on subject { target: Target, target_entity: Option<Id>, target_tag: String, place: Vec3, knockback: f32 },
    Attack on subject {},
    DropLoot on subject {},
    Push on subject { by: Vec3 },
    Hurt on subject { amount: f32 },
    Burst on subject { amount: i32 },
    SetTile on subject { tile: String, tile_layer: Option<Id>, counted_from: CellOrigin, cell: Vec3 },
    FillTiles on subject { tile: String, tile_layer: Option<Id>, counted_from: CellOrigin, cell: Vec3, cells: Vec3 },
    StepOnGrid on subject { grid_way: Vec3 },
    WalkToCell on subject { walk_to: Option<Id>, cell: Vec3 },
    PlayClip on subject { clip: Option<AssetPath> },
    EnterState on subject { state: String },
    PlaySound on subject { sound: Option<AssetPath>, level: f32, pitch: f32 },
    StopSound on subject {},
    PlayMusic { sound: Option<AssetPath>, level: f32, seconds: f32 },
    SetVolume { bus: String, level: f32 },
    Effect { effect: Effect, color: Color, level: f32, seconds: f32 },
    SlowTime { time_scale: f32, lasts: f32 },
    TakeControl { players: WhichPlayers, except: String },
    GiveControl { players: WhichPlayers },
    Rumble { strength: f32, lasts: f32, players: WhichPlayers },
    SetCursor { cursor: CursorShape, cursor_image: Option<AssetPath>, hotspot: Vec2 },
    SwitchCamera on subject {},
    Say { text: String, seconds: f32 },
    Talk { dialogue: Option<AssetPath>, knot: String, waits: bool },
    Choose { choice: i32 },
    EndConversation {},
    OpenSettings {},
    SendMessage { message: String, value: AnyValue },
    SendMessageTo on subject { message: String, value: AnyValue },
    Wait { seconds: f32 },
    WaitUntil {},
    If {},
    Repeat { times: i32 },
    While {},
    ForEach { among: Among, with_tag: String, with_component: String },
    EndRule {},
    ChangeScene { scene: Option<AssetPath>, arrive_at: String, effect: Effect, color: Color, seconds: f32 },
    NewGame { effect: Effect, color: Color, seconds: f32 },
    Save { slot: String },
    Load { slot: String },
    Quit {},
    SetPlayers { amount: i32 },
    Host { listen_at: String, code: String },
    Join { address: String, code: String },
    Leave {},
}

impl ActionKind {
    /// The kinds that have conditions.
    pub(crate) const TESTING: [Self; 4] = [Self::WaitUntil, Self::If, Self::While, Self::ForEach];
    /// The kinds that hold other actions.
    pub(super) const BLOCKS: [Self; 4] = [Self::If, Self::Repeat, Self::While, Self::ForEach];

    /// The kinds that have a field.
    pub(super) fn taking(field: &str) -> Vec<Self> {
        let takers = Self::FIELDS.iter().filter(|(_, fields)| fields.contains(&field));
        takers.map(|(kind, _)| *kind).collect()
    }

    /// The kinds that are done on an entity.
    pub(crate) fn on_a_subject() -> Vec<Self> {
        Self::taking("subject")
    }
}

impl Action {
    /// With the values that a new one has in the Inspector.
    pub fn of_kind(kind: ActionKind) -> Self {
        Self::from_record(&ActionRecord {
            kind,
            ..ActionRecord::default()
        })
    }
}

/// An action in the list of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "ActionRecord", into = "ActionRecord")]
pub struct RuleAction {
    pub id: Option<Id>,
    pub action: Action,
    /// What it is done on, if it is of a kind that needs an entity.
    pub who: Subject,
    pub entity: Option<Id>,
    /// These three are for the kinds that wait, branch or loop.
    pub only_if: Vec<RuleCondition>,
    pub then: Vec<RuleAction>,
    pub otherwise: Vec<RuleAction>,
    /// What takes the place of the action's values, or of `entity`.
    pub expressions: Expressions,
    /// The values that it was given while it was of other kinds.
    unused: Option<Arc<ActionRecord>>,
}

impl RuleAction {
    pub fn on(who: Subject, action: Action) -> Self {
        Self {
            id: None,
            action,
            who,
            entity: None,
            only_if: Vec::new(),
            then: Vec::new(),
            otherwise: Vec::new(),
            expressions: Expressions::default(),
            unused: None,
        }
    }

    /// The actions directly in it. Those that it kept from when it was of another kind are left out.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Self> {
        let kind = self.action.kind();
        let then: &[Self] = if ActionKind::BLOCKS.contains(&kind) {
            &self.then
        } else {
            &[]
        };
        let otherwise: &[Self] = if kind == ActionKind::If { &self.otherwise } else { &[] };
        then.iter().chain(otherwise)
    }
}

impl JsonSchema for RuleAction {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        ActionRecord::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        ActionRecord::json_schema(generator)
    }
}

impl From<Action> for RuleAction {
    fn from(action: Action) -> Self {
        Self::on(Subject::This, action)
    }
}

impl Default for RuleAction {
    fn default() -> Self {
        ActionRecord::default().into()
    }
}

impl From<ActionRecord> for RuleAction {
    fn from(mut record: ActionRecord) -> Self {
        let only_if = std::mem::take(&mut record.only_if);
        let then = std::mem::take(&mut record.then);
        let otherwise = std::mem::take(&mut record.otherwise);
        let expressions = std::mem::take(&mut record.expressions);
        let action = Action::from_record(&record);
        let ActionRecord {
            id, who, entity, kind, ..
        } = record;
        let blank = ActionRecord::default();
        let mut unused = ActionRecord {
            id: None,
            who: blank.who,
            entity: None,
            ..record
        };
        Action::of_kind(kind).write_into(&mut unused);
        unused.kind = blank.kind;
        let unused = (unused != blank).then(|| Arc::new(unused));
        Self {
            id,
            action,
            who,
            entity,
            only_if,
            then,
            otherwise,
            expressions,
            unused,
        }
    }
}

impl From<RuleAction> for ActionRecord {
    fn from(listed: RuleAction) -> Self {
        let RuleAction {
            id,
            action,
            who,
            entity,
            only_if,
            then,
            otherwise,
            expressions,
            unused,
        } = listed;
        let unused = unused.map(Arc::unwrap_or_clone).unwrap_or_default();
        let mut record = Self {
            id,
            who,
            entity,
            only_if,
            then,
            otherwise,
            expressions,
            ..unused
        };
        action.write_into(&mut record);
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_action_keeps_the_values_that_its_kind_does_not_use() {
        let stored = json!({ "do": "hide", "amount": 7, "text": "Halt!" });
        let hide: RuleAction = serde_json::from_value(stored).unwrap();
        assert_eq!(hide.action, Action::Hide {});

        let mut written = serde_json::to_value(hide).unwrap();
        written["do"] = "hurt".into();
        assert_eq!(written["text"], "Halt!");
        let hurt: RuleAction = serde_json::from_value(written).unwrap();
        assert_eq!(hurt.action, Action::Hurt { amount: 7.0 });
    }
}
