//! The characters that a player steers.

use super::{choice, component};
use crate::AssetPath;
use glam::{UVec2, Vec2};

component! {
    /// A character that runs, jumps and climbs. It returns to its start when it falls out of the level.
    Platformer {
        /// Top running speed.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px/s"))]
        speed: f32 = 110.0,
        /// How long it takes to reach top speed, or to stop.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01))]
        speed_up: f32 = 0.08,
        /// The height of a jump with the key held. Letting go early jumps lower.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px", "x-step" = 0.5))]
        jump_height: f32 = 56.0,
        /// How long a jump still works after running off a ledge.
        #[schemars(range(min = 0, max = 1), extend("x-unit" = " s", "x-step" = 0.005))]
        coyote_time: f32 = 0.1,
        /// How long an early press of jump waits for the ground.
        #[schemars(range(min = 0, max = 1), extend("x-unit" = " s", "x-step" = 0.005))]
        jump_buffer: f32 = 0.1,
        /// Its speed on a ladder.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px/s"))]
        climb_speed: f32 = 70.0,
        /// The steepest slope that it walks up.
        #[schemars(range(min = 0, max = 85), extend("x-unit" = "°"))]
        steepest: f32 = 53.0,
        /// What it weighs on a body, and about the most that it can push.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " kg"))]
        mass: f32 = 60.0,
        /// The input axis that runs.
        #[schemars(extend("x-kind" = "action"))]
        run: String = "move_x".into(),
        /// The input axis that climbs. Down with a jump drops through a one-way platform.
        #[schemars(extend("x-kind" = "action"))]
        climb: String = "move_y".into(),
        /// The input action that jumps.
        #[schemars(extend("x-kind" = "action"))]
        jump: String = "jump".into(),
        /// It plays as it leaves the ground.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        jump_sound: Option<AssetPath> = None,
    }
}

component! {
    /// A character seen from above, which walks any way and does not fall.
    #[schemars(title = "Top-down")]
    TopDown {
        /// Top walking speed.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px/s"))]
        speed: f32 = 90.0,
        /// How long it takes to reach top speed, or to stop.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01))]
        speed_up: f32 = 0.08,
        /// About the most that it can push.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " kg"))]
        mass: f32 = 60.0,
        /// The input axis that walks right.
        #[schemars(extend("x-kind" = "action"))]
        across: String = "move_x".into(),
        /// The input axis that walks up the screen.
        #[schemars(extend("x-kind" = "action"))]
        up: String = "move_y".into(),
    }
}

component! {
    /// A first- or third-person character: an upright capsule that stands on the entity's position and faces its negative
    /// z. It returns to its start when it falls out of the level.
    Walker {
        /// Top walking speed. It is halved in a crouch and doubled in flight.
        #[schemars(range(min = 0, max = 500), extend("x-unit" = " m/s", "x-step" = 0.05))]
        speed: f32 = 5.0,
        /// How long it takes to reach top speed, or to stop.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01))]
        speed_up: f32 = 0.12,
        /// The height of a jump with the key held.
        #[schemars(range(min = 0, max = 500), extend("x-unit" = " m", "x-step" = 0.02))]
        jump_height: f32 = 1.2,
        /// Its height as it stands.
        #[schemars(range(min = 0.1, max = 100), extend("x-unit" = " m", "x-step" = 0.01))]
        height: f32 = 1.8,
        /// Its height as it crouches.
        #[schemars(range(min = 0.1, max = 100), extend("x-unit" = " m", "x-step" = 0.01))]
        crouched: f32 = 1.1,
        /// How far it keeps from walls.
        #[schemars(range(min = 0.05, max = 50), extend("x-unit" = " m", "x-step" = 0.01))]
        radius: f32 = 0.35,
        /// The highest step that it walks up.
        #[schemars(range(min = 0, max = 50), extend("x-unit" = " m", "x-step" = 0.01))]
        step: f32 = 0.35,
        /// The steepest slope that it walks up.
        #[schemars(range(min = 0, max = 85), extend("x-unit" = "°"))]
        steepest: f32 = 50.0,
        /// How fast a stick held right over turns the view. The mouse turns it in proportion.
        #[schemars(range(min = 0, max = 3600), extend("x-unit" = "°/s"))]
        look_speed: f32 = 180.0,
        /// What it weighs on a body, and about the most that it can push.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " kg"))]
        mass: f32 = 60.0,
        /// It begins in flight, where nothing stops it; jump and crouch then go up and down.
        flying: bool = false,
        /// The project's settings say which layers meet.
        #[schemars(extend("x-kind" = "layer"))]
        layer: String = String::new(),
        /// The input axis that walks right.
        #[schemars(extend("x-kind" = "action"))]
        across: String = "move_x".into(),
        /// The input axis that walks forwards.
        #[schemars(extend("x-kind" = "action"))]
        forwards: String = "move_y".into(),
        /// The input axis that looks right.
        #[schemars(extend("x-kind" = "action"))]
        turn: String = "look_x".into(),
        /// The input axis that looks up.
        #[schemars(extend("x-kind" = "action"))]
        tilt: String = "look_y".into(),
        /// The input action that jumps.
        #[schemars(extend("x-kind" = "action"))]
        jump: String = "jump".into(),
        /// It plays as it leaves the ground.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        jump_sound: Option<AssetPath> = None,
        /// The input action that crouches while it is held.
        #[schemars(extend("x-kind" = "action"))]
        crouch: String = "crouch".into(),
        /// The input action that starts and ends flight.
        #[schemars(extend("x-kind" = "action"))]
        fly: String = "fly".into(),
    }
}

component! {
    /// Casts a ray the way that the entity faces, or through the crosshair of a first-person or orbit camera. It pushes
    /// the body that it hits, and hurts what has Health.
    Fire {
        /// The input action that fires.
        #[schemars(extend("x-kind" = "action"))]
        action: String = "fire".into(),
        /// How far the ray goes.
        #[schemars(range(min = 0, max = 1000), extend("x-unit" = " m", "x-step" = 0.2))]
        range: f32 = 50.0,
        /// The blow that it gives: 10 sends a body of 10 kg off at a metre a second.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-unit" = " N·s"))]
        push: f32 = 40.0,
        /// The time between shots while the action is held.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.01))]
        interval: f32 = 0.3,
        /// What a hit takes from Health.
        #[schemars(range(max = 1_000_000), extend("x-step" = 0.1))]
        damage: u32 = 1,
    }
}

component! {
    /// Picks the sprite frames of a character, an agent or a patrol by what it is doing.
    Poses {
        /// Mirrored takes frames that face right. Otherwise the sheet has a column or a row for each of four ways, and the
        /// frames below are counted along that.
        ways: Ways = Ways::Mirrored,
        /// The column or row that faces down, counted from 0.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "ways": ["columns", "rows"] }))]
        down: u32 = 0,
        /// The column or row that faces up, counted from 0.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "ways": ["columns", "rows"] }))]
        up: u32 = 1,
        /// The column or row that faces left, counted from 0.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "ways": ["columns", "rows"] }))]
        left: u32 = 2,
        /// The column or row that faces right, counted from 0.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "ways": ["columns", "rows"] }))]
        right: u32 = 3,
        /// The first and last frame while it stands.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["From", "To"]))]
        idle: UVec2 = UVec2::ZERO,
        /// The first and last frame while it runs.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["From", "To"]))]
        run: UVec2 = UVec2::ZERO,
        /// The frame while it rises.
        #[schemars(extend("x-step" = 0.1))]
        jump: u32 = 0,
        /// The frame while it falls.
        #[schemars(extend("x-step" = 0.1))]
        fall: u32 = 0,
        /// It has frames for the swing of a Melee attack.
        #[schemars(title = "Attack pose")]
        has_attack: bool = false,
        /// The first and last frame of a swing, which are spread over that.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["From", "To"], "x-when" = { "has_attack": [true] }))]
        attack: UVec2 = UVec2::ZERO,
        /// It has frames for the moment after it is hurt.
        #[schemars(title = "Hurt pose")]
        has_hurt: bool = false,
        /// The first and last frame of that moment.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["From", "To"], "x-when" = { "has_hurt": [true] }))]
        hurt: UVec2 = UVec2::ZERO,
        /// Frames a second while it runs; it idles at a quarter of that.
        #[schemars(range(min = 0, max = 120), extend("x-unit" = " fps", "x-step" = 0.1))]
        rate: f32 = 12.0,
    }
}

choice!(Ways {
    Mirrored,
    Columns,
    Rows
});

impl Poses {
    /// On a sheet of so many columns, the frame that is so far along those for a way. It also says whether to mirror that.
    pub fn facing(&self, way: Option<Vec2>, along: u32, columns: u32) -> (u32, Option<bool>) {
        let line = match way.unwrap_or(Vec2::Y) {
            Vec2 { x, y } if x.abs() + 0.01 >= y.abs() => {
                if x < 0.0 {
                    self.left
                } else {
                    self.right
                }
            }
            Vec2 { y, .. } => {
                if y < 0.0 {
                    self.up
                } else {
                    self.down
                }
            }
        };
        match self.ways {
            Ways::Columns => (along.saturating_mul(columns).saturating_add(line), Some(false)),
            Ways::Rows => (line.saturating_mul(columns).saturating_add(along), Some(false)),
            Ways::Mirrored => (along, None),
        }
    }
}
