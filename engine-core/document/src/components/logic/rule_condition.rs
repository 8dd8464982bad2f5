//! What must hold for a rule to act.

use crate::components::{Subject, Test, choice, component};
use crate::{Expression, Id};

choice!(ConditionKind {
    Value,
    Compare,
    Expression,
    Chance,
    Distance,
    Overlap,
    Sight,
    HasTag,
    All,
    Any,
    None
});
choice!(Comparison {
    Equal,
    NotEqual,
    Below,
    AtMost,
    Above,
    AtLeast
});
choice!(Counterpart {
    Character,
    Other,
    Item,
    Entity,
    Tagged,
    This
});

component! {
    /// Something that must hold.
    #[schemars(title = "Condition")]
    RuleCondition {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What is tested.
        kind: ConditionKind = ConditionKind::Value,
        /// A variable, an input action, or a value of the character that the entity is on or under.
        #[schemars(title = "Name", extend("x-kind" = "parameter", "x-when" = { "kind": ["value"] }))]
        parameter: String = String::new(),
        /// Anything but 0 is on.
        #[schemars(title = "Is", extend("x-when" = { "kind": ["value"] }))]
        test: Test = Test::On,
        /// What it is compared with.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "kind": ["value"], "test": ["equal", "above", "below"] }))]
        value: f32 = 0.0,
        /// The first of the two values.
        #[schemars(title = "Value", extend("x-when" = { "kind": ["compare"] }))]
        left: Expression = "0".into(),
        /// Numbers and texts have an order. Any two values are equal or not.
        #[schemars(extend("x-when" = { "kind": ["compare"] }))]
        is: Comparison = Comparison::Equal,
        /// What it is compared with.
        #[schemars(title = "Other value", extend("x-when" = { "kind": ["compare"] }))]
        right: Expression = "0".into(),
        /// It holds unless it comes to false, 0 or nothing.
        #[schemars(extend("x-when" = { "kind": ["expression"] }))]
        expression: Expression = "true".into(),
        /// How many times in a hundred it holds.
        #[schemars(extend("x-when" = { "kind": ["chance"] }))]
        percent: Expression = "50".into(),
        /// What it is asked of.
        #[schemars(extend("x-when" = { "kind": ["distance", "overlap", "sight", "has_tag"] }))]
        who: Subject = Subject::This,
        /// The entity that it is asked of.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "kind": ["distance", "overlap", "sight", "has_tag"], "who": ["entity"] }))]
        entity: Option<Id> = None,
        /// The greatest distance from place to place, in pixels in 2D and in metres in 3D. It is an expression, so a variable or a parameter may give it.
        #[schemars(extend("x-when" = { "kind": ["distance"] }))]
        within: Expression = "3".into(),
        /// The second of the two. Of the characters, or of those with a tag, any one will do.
        #[schemars(extend("x-when" = { "kind": ["distance", "overlap", "sight"] }))]
        target: Counterpart = Counterpart::Character,
        /// The entity that is the second.
        #[schemars(title = "Which", with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "kind": ["distance", "overlap", "sight"], "target": ["entity"] }))]
        target_entity: Option<Id> = None,
        /// The tag that the second has.
        #[schemars(title = "Tag", extend("x-kind" = "tag", "x-when" = { "kind": ["distance", "overlap", "sight"], "target": ["tagged"] }))]
        target_tag: String = String::new(),
        /// One of its Tags.
        #[schemars(extend("x-kind" = "tag", "x-when" = { "kind": ["has_tag"] }))]
        tag: String = String::new(),
        /// It holds only when it otherwise would not.
        not: bool = false,
        /// The conditions of which all, any or none must hold.
        #[schemars(extend("x-kind" = "nested", "x-when" = { "kind": ["all", "any", "none"] }))]
        of: Vec<RuleCondition> = Vec::new(),
    }
}

impl RuleCondition {
    /// That a variable or an input action is on.
    pub fn on(parameter: &str) -> Self {
        Self {
            parameter: parameter.into(),
            ..Self::default()
        }
    }
}
