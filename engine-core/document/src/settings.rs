//! The project's settings, kept in `backlot.json`.

use crate::components::component;
use crate::{AssetPath, CustomComponent, Tiles};
use glam::{UVec2, uvec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that the player can do, and the keys that do it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputAction {
    pub name: String,
    /// Physical keys by their W3C `code`, such as `KeyA` or `ArrowLeft`, so that WASD holds on any layout.
    #[serde(default)]
    pub keys: Vec<String>,
}

impl InputAction {
    /// The actions that a new Platformer component listens to.
    pub fn starters() -> Vec<Self> {
        let action = |name: &str, keys: &[&str]| Self {
            name: name.to_owned(),
            keys: keys.iter().map(|key| (*key).to_owned()).collect(),
        };
        vec![
            action("left", &["ArrowLeft", "KeyA"]),
            action("right", &["ArrowRight", "KeyD"]),
            action("jump", &["Space", "ArrowUp", "KeyW"]),
        ]
    }
}

component! {
    /// What belongs to the project as a whole.
    Settings {
        /// The title of the game's window, and the name of the exported file.
        name: String = String::new(),
        /// The scene that the game begins with.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        start_scene: Option<AssetPath> = None,
        /// The size of the game's window when it opens, in pixels.
        #[schemars(with = "[u32; 2]", inner(range(min = 64, max = 8192)))]
        window_size: UVec2 = uvec2(1280, 720),
        /// Steps of the simulation a second.
        #[schemars(range(min = 10, max = 480), extend("x-unit" = " Hz"))]
        tick_rate: u32 = 60,
        /// How fast falling speeds up.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " px/s²"))]
        gravity: f32 = 900.0,
        #[schemars(skip)]
        actions: Vec<InputAction> = Vec::new(),
        #[schemars(skip)]
        components: Vec<CustomComponent> = Vec::new(),
        /// The stamps that the designer has saved, each with its top left at cell 0, 0.
        #[schemars(skip)]
        stamps: Vec<Tiles> = Vec::new(),
    }
}

impl Settings {
    /// The length of a step in seconds.
    pub fn tick(&self) -> f32 {
        1.0 / self.tick_rate.clamp(10, 480) as f32
    }

    /// The game's window size, within what a screen can show.
    pub fn window(&self) -> UVec2 {
        self.window_size.clamp(UVec2::splat(64), UVec2::splat(8192))
    }
}
