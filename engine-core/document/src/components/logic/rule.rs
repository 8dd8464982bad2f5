//! Rules: what an entity does when something happens.

use crate::components::{RuleAction, RuleCondition, choice, component};
use crate::{Expressions, Id};

component! {
    /// What the entity does when something happens.
    Rules {
        /// They are tried from the first to the last.
        rules: Vec<Rule> = vec![Rule::default()],
    }
}

component! {
    /// Words by which rules and scripts find the entity, and tell it from others.
    Tags {
        /// Such as enemy or grass. A tag exists by being named.
        #[schemars(extend("x-kind" = "tags"))]
        tags: Vec<String> = vec![String::new()],
    }
}

component! {
    /// When something happens, and if all its conditions hold, a rule does its actions in order.
    #[schemars(title = "Rule")]
    Rule {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What it waits for. Touches and shots count for all that is under the entity too.
        when: Trigger = Trigger::Touched,
        /// What must touch it, or stop touching it.
        #[schemars(extend("x-when" = { "when": ["touched", "while_touching", "untouched", "touched_tile"] }))]
        by: Toucher = Toucher::Character,
        /// That entity, or anything under it.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "when": ["touched", "while_touching", "untouched", "touched_tile"], "by": ["entity"] }))]
        entity: Option<Id> = None,
        /// The tag that it has, or that anything has which it is under.
        #[schemars(extend("x-kind" = "tag", "x-when" = { "when": ["touched", "while_touching", "untouched", "touched_tile"], "by": ["tagged"] }))]
        tag: String = String::new(),
        /// Only this tile counts, or any tile of this terrain.
        #[schemars(title = "With tile", extend("x-kind" = "tile", "x-when" = { "when": ["touched_tile", "shot", "struck", "stepped", "blocked", "clicked"] }))]
        with_tile: String = String::new(),
        /// Only a sensor counts, such as the spikes of a tile layer.
        #[schemars( extend("x-when" = { "when": ["touched", "while_touching", "untouched"] }))]
        sensors: bool = false,
        /// The time from the entity's start, and from each turn to the next.
        #[schemars(title = "Every", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02, "x-when" = { "when": ["timer"] }))]
        seconds: f32 = 1.0,
        /// Expressions that take the place of values, by the names of those fields.
        #[schemars(extend("x-fields" = ["seconds"]))]
        expressions: Expressions = Expressions::default(),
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
        /// The name that the tween was given, if any.
        #[schemars(title = "Name", extend("x-when" = { "when": ["tween_ended"] }))]
        tween: String = String::new(),
        /// It does its actions only the first time.
        once: bool = false,
        /// What happens if it is set off while it is still waiting from the last time.
        #[schemars(title = "If waiting")]
        if_waiting: IfWaiting = IfWaiting::RunAgain,
        /// It tests its conditions after the earlier rules of the same event have acted, and not before any has.
        #[schemars(title = "Test in turn")]
        in_turn: bool = false,
        /// What the Rules panel and the Console call it.
        name: String = String::new(),
        /// It is turned off, and does nothing.
        off: bool = false,
        /// The index that a Once rule had in format 1, by which the saved games of that format know it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        first_index: Option<u32> = None,
        /// All must hold.
        #[serde(rename = "if")]
        only_if: Vec<RuleCondition> = Vec::new(),
        /// What it does.
        #[serde(rename = "do")]
        then: Vec<RuleAction> = vec![RuleAction::default()],
        /// What it does if they do not all hold.
        #[serde(rename = "else")]
        otherwise: Vec<RuleAction> = Vec::new(),
    }
}

impl Rule {
    /// The key of that field in files.
    pub(crate) const FIRST_INDEX: &str = "first_index";

    /// The one tile that it answers to, if its event can be about a tile.
    pub fn awaited_tile(&self) -> Option<&str> {
        use Trigger::{Blocked, Clicked, Shot, Stepped, Struck, TouchedTile};
        let has_one = !self.with_tile.is_empty()
            && matches!(self.when, TouchedTile | Shot | Struck | Stepped | Blocked | Clicked);
        has_one.then_some(&self.with_tile)
    }

    /// What the designer calls it, given its place in its list.
    pub fn title(&self, index: usize) -> String {
        if self.name.is_empty() {
            format!("Rule {}", index + 1)
        } else {
            self.name.clone()
        }
    }

    /// All that it may do, however deep in loops and branches.
    pub fn actions(&self) -> Vec<&RuleAction> {
        let mut all: Vec<&RuleAction> = self.then.iter().chain(&self.otherwise).collect();
        let mut next = 0;
        while let Some(&listed) = all.get(next) {
            all.extend(listed.steps());
            next += 1;
        }
        all
    }
}

impl Tags {
    pub fn has(&self, tag: &str) -> bool {
        !tag.is_empty() && self.tags.iter().any(|known| known == tag)
    }
}

choice!(IfWaiting {
    RunAgain,
    Ignore,
    Restart
});

choice!(Trigger {
    Start,
    Timer,
    Pressed,
    Released,
    Touched,
    WhileTouching,
    Untouched,
    TouchedTile,
    Shot,
    Swung,
    Hit,
    Struck,
    Clicked,
    PointerEntered,
    PointerLeft,
    Dragged,
    Dropped,
    Received,
    Hurt,
    Died,
    CameraChanged,
    ClipEvent,
    ClipEnded,
    TweenEnded,
    TextEnded,
    ConversationEnded,
    Arrived,
    EnteredScreen,
    LeftScreen,
    VariableChanged,
    Message,
    StateEntered,
    Blocked,
    Stepped,
    PlayerJoined,
    PlayerLeft
});
choice!(Toucher {
    Character,
    Anything,
    Entity,
    Tagged
});
