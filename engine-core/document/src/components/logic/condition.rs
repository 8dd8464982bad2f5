//! A test of a value, as transitions have.

use crate::Id;
use crate::components::{choice, component};

choice!(Test {
    On,
    Off,
    Equal,
    Above,
    Below
});

impl Test {
    pub fn holds(self, now: f32, value: f32) -> bool {
        match self {
            Self::On => now != 0.0,
            Self::Off => now == 0.0,
            Self::Equal => now == value,
            Self::Above => now > value,
            Self::Below => now < value,
        }
    }
}

component! {
    /// Something that must hold.
    #[schemars(title = "Condition")]
    Condition {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// A variable, an input action, or a value of the character that the entity is on or under.
        #[schemars(title = "If", extend("x-kind" = "parameter"))]
        parameter: String = String::new(),
        /// Anything but 0 is on.
        #[schemars(title = "Is")]
        test: Test = Test::On,
        /// What it is compared with.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "test": ["equal", "above", "below"] }))]
        value: f32 = 0.0,
    }
}

impl Condition {
    pub fn new(parameter: &str, test: Test, value: f32) -> Self {
        Self {
            id: None,
            parameter: parameter.into(),
            test,
            value,
        }
    }

    pub fn holds(&self, now: f32) -> bool {
        self.test.holds(now, self.value)
    }
}
