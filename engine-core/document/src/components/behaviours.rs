//! Ready behaviours: what most games need, without a rule.

use super::Effect;
use super::{choice, component};
use crate::AssetPath;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

component! {
    /// Lets Damage, Fire, projectiles and falls out of the level hurt the entity.
    Health {
        /// What it begins with, and the most that it can have.
        #[schemars(range(min = 1, max = 1_000_000), extend("x-step" = 0.1))]
        full: u32 = 3,
        /// A variable to hold what is left, so that a bar can show it, a pickup can add to it, and it lasts from scene to scene.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = String::new(),
        /// How long nothing can hurt it again. It blinks meanwhile.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.02))]
        grace: f32 = 1.0,
        /// What becomes of it when none is left. It respawns at its start, or at the last checkpoint.
        at_zero: Fate = Fate::Vanish,
        /// A variable that counts those that have none left.
        #[schemars(extend("x-kind" = "variable"))]
        tally: String = String::new(),
        /// A variable that becomes true when all that name it have none left.
        #[schemars(extend("x-kind" = "variable"))]
        when_all: String = String::new(),
        /// It plays when the entity is hurt.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

choice!(Fate {
    Vanish,
    Respawn,
    RestartScene,
    Stay
});

component! {
    /// Hurts what has Health and touches it, or anything under it. Of a tile layer, only the sensor tiles hurt.
    Damage {
        /// What it takes from Health.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        amount: u32 = 1,
        /// How fast a character is thrown back.
        #[schemars(range(min = 0, max = 100), extend("x-unit" = " m/s", "x-step" = 0.1))]
        knockback: f32 = 8.0,
        /// It hurts only characters, so that enemies leave each other alone.
        #[schemars(title = "Players only")]
        only_characters: bool = true,
        /// A character that lands on it bounces off unhurt, and takes 1 from this entity's own Health.
        stompable: bool = false,
    }
}

component! {
    /// Disappears when a character touches it, and adds to a variable.
    Pickup {
        /// The variable that counts it. It starts at 0.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = "coins".into(),
        /// How much it adds.
        #[schemars(extend("x-step" = 0.1))]
        amount: i32 = 1,
        /// It is not there again when the scene is next entered.
        stays_taken: bool = false,
        /// It plays as the pickup is taken.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

component! {
    /// A character that has touched it comes back here after a fall, or to respawn.
    Checkpoint {
        /// It plays as this becomes the last checkpoint.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

component! {
    /// Sets a variable when a character touches it. A goal is a switch that sets "won", and a Door waits for one.
    Switch {
        /// The variable to set. It starts as false.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = "switch".into(),
        /// It stays on once it is on, flips each time, or is on only while a character or a body is on it.
        kind: SwitchKind = SwitchKind::StaysOn,
        /// An input action that must be pressed during the touch. With none, the touch is enough.
        #[schemars(extend("x-kind" = "action"))]
        action: String = String::new(),
        /// It plays as the variable changes.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

choice!(SwitchKind {
    StaysOn,
    Flips,
    WhileTouched
});

component! {
    /// Slides open while a variable is on, as a kinematic body.
    Door {
        /// That of a Switch, or of the Pickup that is its key.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = "switch".into(),
        /// It opens for good when a character touches it, which takes 1 from the variable.
        needs_a_key: bool = false,
        /// Where it is when open, in its own space. With 0, that is two metres up.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        to: Vec3 = Vec3::ZERO,
        /// How long it takes to open.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.02))]
        travel: f32 = 0.5,
        /// It plays as the door begins to move.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

component! {
    /// Goes to and fro as a kinematic body, facing its way, and turns at walls. Draw its sprite facing right, or give it Poses.
    Patrol {
        /// How fast it goes.
        #[schemars(range(min = 0, max = 500), extend("x-unit" = " m/s", "x-step" = 0.05))]
        speed: f32 = 2.0,
        /// The far end, in its own space. With 0 it goes along x, and turns at ledges too.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        to: Vec3 = Vec3::ZERO,
    }
}

component! {
    /// Places copies of a prefab. A projectile flies the way that the spawner faces.
    Spawner {
        /// What it places.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        prefab: Option<AssetPath> = None,
        /// The time from each to the next.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.02))]
        every: f32 = 2.0,
        /// It waits while so many of its own are there.
        #[schemars(range(min = 1, max = 10_000), extend("x-step" = 0.1))]
        at_most: u32 = 10,
        /// An input action that must be held, which makes it a gun. With none, it runs by itself.
        #[schemars(extend("x-kind" = "action"))]
        action: String = String::new(),
        /// It runs only while this variable is on. Leave it empty to run always.
        #[schemars(extend("x-kind" = "variable"))]
        only_when: String = String::new(),
        /// Where they appear, in its own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        offset: Vec3 = Vec3::ZERO,
        /// It plays for each one.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

component! {
    /// Flies straight on, and is gone at the first solid thing, which it hurts and counts as having shot.
    Projectile {
        /// How fast it goes.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m/s", "x-step" = 0.1))]
        speed: f32 = 12.0,
        /// The share of the scene's gravity that pulls it.
        #[schemars(range(min = -10, max = 10), extend("x-step" = 0.01))]
        gravity: f32 = 0.0,
        /// It is gone after so long.
        #[schemars(range(min = 0, max = 600), extend("x-unit" = " s", "x-step" = 0.02))]
        life: f32 = 3.0,
        /// What a hit takes from Health.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        damage: u32 = 1,
    }
}

component! {
    /// Leads to another scene when a character touches it.
    SceneExit {
        /// With none, the present scene starts again.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        scene: Option<AssetPath> = None,
        /// The name of the entity there whose place the character takes. With none, it is where it was placed.
        #[schemars(extend("x-kind" = "entity-name"))]
        arrive_at: String = String::new(),
        /// It works only while this variable is on. Leave it empty to work always.
        #[schemars(extend("x-kind" = "variable"))]
        only_when: String = String::new(),
        /// The effect that covers the change.
        transition: Effect = Effect::Fade,
        /// How long that takes, in and out.
        #[schemars(title = "Takes", range(min = 0, max = 30), extend("x-unit" = " s", "x-step" = 0.02))]
        seconds: f32 = 0.5,
    }
}
