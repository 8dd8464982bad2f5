//! The project's settings, kept in `backlot.json`.

use super::conflict::Conflict;
use super::controls::InputAction;
use super::profile::{Profile, Shortfalls};
use super::renames::{PastRename, Renamed};
use crate::base::{AssetPath, Cause, Error, Id, PROJECT_FILE, Result};
use crate::components::{Declaration, choice, component};
use crate::scene::CustomComponent;
use crate::tiles::Tiles;
use glam::{UVec2, uvec2};

component! {
    /// What belongs to the project as a whole.
    Settings {
        /// Players' saved games are kept under it, so it stays the same through every update of the game.
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// The folder in which a game of format 1 has saved, from where its players' files are taken over.
        #[schemars(extend("x-row" = false))]
        former_saves: String = String::new(),
        /// The title of the game's window, and the name of the exported file.
        name: String = String::new(),
        /// The scene that the game begins with.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        start_scene: Option<AssetPath> = None,
        /// The picture on the game's window, and on its tab in a browser.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        icon: Option<AssetPath> = None,
        /// The size of the game's window when it opens, in pixels.
        #[schemars(with = "[u32; 2]", inner(range(min = 64, max = 8192)))]
        window_size: UVec2 = uvec2(1280, 720),
        /// In a window of another shape: widen keeps the camera's height, expand shows all that it would and more, bars
        /// shows just that, between black bars, and whole does so at a whole multiple of the UI height, for pixel art.
        scaling: Scaling = Scaling::Widen,
        /// The exported game begins on the whole screen. Players can change this.
        full_screen: bool = false,
        /// Each picture waits for the screen, so that none is torn. Players can change this.
        vsync: bool = true,
        /// The exported game waits while another window has the keyboard.
        #[schemars(title = "Auto pause")]
        pause_unfocused: bool = true,
        /// Steps of the simulation a second.
        #[schemars(range(min = 10, max = 480), extend("x-unit" = " Hz"))]
        tick_rate: u32 = 60,
        /// The pixels of a 2D scene that count as a metre; as a rule, a tile. New characters and cameras are made to suit it.
        #[schemars(title = "A metre in 2D", range(min = 1, max = 1024), extend("x-unit" = " px"))]
        metre: f32 = 16.0,
        /// Scaled sprites and tiles keep hard pixels. Turn it off for painted art, which is then blended.
        pixel_art: bool = true,
        /// How fast falling speeds up in 2D scenes.
        #[schemars(title = "Gravity in 2D", range(min = 0, max = 100_000), extend("x-unit" = " px/s²"))]
        gravity: f32 = 900.0,
        /// How fast falling speeds up in 3D scenes. The Earth's 9.8 feels floaty in a game.
        #[schemars(title = "Gravity in 3D", range(min = 0, max = 1000), extend("x-unit" = " m/s²", "x-step" = 0.05))]
        gravity_3d: f32 = 18.0,
        /// The input action that goes on to the scene's next camera.
        #[schemars(extend("x-kind" = "action"))]
        next_camera: String = "camera".into(),
        /// How players at one machine see the game: each through a camera of their own, or all through one that follows their middle.
        #[schemars(title = "Split screen")]
        split: Split = Split::SideBySide,
        /// Where a game begins that is started with --host, past any lobby. With none, at the start scene.
        #[schemars(with = "Option<String>", extend("x-kind" = "scene"))]
        network_scene: Option<AssetPath> = None,
        /// Screen UI is laid out on a screen of this height, and scaled with the window.
        #[schemars(title = "UI height", range(min = 32, max = 8192), extend("x-unit" = " px"))]
        ui_height: f32 = 180.0,
        /// The look of all screen UI that has a style. With none, it is the built-in one.
        #[schemars(with = "Option<String>", extend("x-kind" = "theme"))]
        theme: Option<AssetPath> = None,
        /// TrueType or OpenType fonts that are tried in turn for the letters that a text's own font lacks.
        #[schemars(title = "Fallback fonts", with = "Vec<Option<String>>", extend("x-kind" = "fonts"))]
        fonts: Vec<Option<AssetPath>> = Vec::new(),
        /// The code of the language that the game's texts are written in, such as en or pt-BR.
        #[schemars(title = "Written in")]
        language: String = "en".into(),
        /// Those that it is translated into, in the order in which players are offered them.
        #[schemars(with = "Vec<Option<String>>", extend("x-kind" = "languages"))]
        languages: Vec<Option<AssetPath>> = Vec::new(),
        /// The input action that Esc, Start and the touch screen's menu button press, in place of opening the settings screen.
        #[schemars(extend("x-kind" = "action"))]
        own_menu: String = String::new(),
        /// The game's variables, which keep their values from scene to scene.
        #[schemars(extend("x-row" = false))]
        variables: Vec<Declaration> = Vec::new(),
        /// The variables that outlive a game, such as high scores.
        #[schemars(title = "Lasting values", extend("x-kind" = "variables"))]
        lasting: Vec<String> = Vec::new(),
        /// The volumes that groups of sounds begin with. A bus that is not listed has 1.
        buses: Vec<Bus> = ["effects", "music"].map(|name| Bus { name: name.into(), volume: 1.0 }).into(),
        /// The project's own device profiles.
        profiles: Vec<Profile> = Vec::new(),
        /// The device profile that the game keeps to wherever it runs. With none, it takes what the device has.
        #[schemars(extend("x-row" = false))]
        made_for: String = String::new(),
        #[schemars(extend("x-row" = false))]
        shortfalls: Shortfalls = Shortfalls::default(),
        /// The collision layers besides the default one, which has no name.
        #[schemars(extend("x-row" = false))]
        layers: Vec<String> = Vec::new(),
        /// The pairs of layers that pass through each other.
        #[schemars(extend("x-row" = false))]
        apart: Vec<[String; 2]> = Vec::new(),
        #[schemars(extend("x-row" = false))]
        actions: Vec<InputAction> = InputAction::starters(),
        #[schemars(extend("x-row" = false))]
        components: Vec<CustomComponent> = Vec::new(),
        /// The stamps that the designer has saved, each with its top left at cell 0, 0.
        #[schemars(extend("x-row" = false))]
        stamps: Vec<Tiles> = Vec::new(),
        /// The folders that the designer has made, which stay while they hold no assets.
        #[schemars(with = "Vec<String>", extend("x-row" = false))]
        folders: Vec<AssetPath> = Vec::new(),
        /// The assets and folders that an export holds even if nothing names them, as for a name that a script puts together.
        #[schemars(with = "Vec<String>", extend("x-row" = false))]
        always_export: Vec<AssetPath> = Vec::new(),
        /// An export holds every asset, whether or not the game needs it.
        #[schemars(extend("x-row" = false))]
        export_all: bool = false,
        /// What has been renamed, the oldest first. Saved games and input files that use an old name follow it.
        #[schemars(extend("x-row" = false))]
        renames: Vec<PastRename> = Vec::new(),
        /// Those of all the project's files, each of which is saved with its own.
        #[serde(skip)]
        conflicts: Vec<Conflict> = Vec::new(),
    }
}

component! {
    /// A group of sounds with one volume.
    #[schemars(title = "Bus volume")]
    Bus {
        /// What sounds name it by.
        name: String = String::new(),
        /// Multiplies the volume of each of its sounds.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01))]
        volume: f32 = 1.0,
    }
}

choice!(Scaling {
    Widen,
    Expand,
    Bars,
    Whole
});
choice!(Split {
    SideBySide,
    Stacked,
    Shared
});

impl Settings {
    /// How many collision layers there can be, with the default one.
    pub const MOST_LAYERS: usize = 32;

    /// `None` if the game never had format 1, or if what it names is no folder's name.
    pub fn former_saves_folder(&self) -> Option<&str> {
        let folder = self.former_saves.as_str();
        let is_plain = folder
            .chars()
            .all(|letter| !letter.is_ascii_punctuation() || "-_".contains(letter));
        (is_plain && !folder.is_empty()).then_some(folder)
    }

    /// What has the mark Always export: an asset or a folder itself, or a folder that it lies in.
    pub fn export_mark_of(&self, path: &AssetPath) -> Option<&AssetPath> {
        self.always_export.iter().find(|mark| path.is_within(mark))
    }

    pub(crate) fn without_conflicts(&self) -> Self {
        Self {
            conflicts: Vec::new(),
            ..self.clone()
        }
    }

    /// The names of the collision layers, the default one first.
    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        [""].into_iter()
            .chain(self.layers.iter().map(String::as_str))
            .take(Self::MOST_LAYERS)
    }

    pub fn layers_meet(&self, a: &str, b: &str) -> bool {
        !self.apart.iter().any(|pair| *pair == [a, b] || *pair == [b, a])
    }

    /// A scene's units in a metre.
    pub fn metre(&self, spatial: bool) -> f32 {
        if spatial { 1.0 } else { self.metre.clamp(1.0, 1024.0) }
    }

    /// The length of a step in seconds.
    #[inline]
    pub fn tick(&self) -> f32 {
        1.0 / self.tick_rate.clamp(10, 480) as f32
    }

    /// The game's window size, within what a screen can show.
    pub fn window(&self) -> UVec2 {
        self.window_size.clamp(UVec2::splat(64), UVec2::splat(8192))
    }

    /// The built-in profiles, and the project's own. One of those takes the place of a built-in one with its name.
    pub fn all_profiles(&self) -> Vec<Profile> {
        let is_kept = |profile: &Profile| !self.profiles.iter().any(|other| other.is_named(&profile.name));
        Profile::built_in()
            .into_iter()
            .filter(is_kept)
            .chain(self.profiles.iter().cloned())
            .collect()
    }

    /// The profile with this name, or with `None` the one that the game is made for, if any.
    pub fn profile(&self, name: Option<&str>) -> Result<Option<Profile>> {
        if name.is_none() && self.made_for.is_empty() {
            return Ok(None);
        }
        let name = name.unwrap_or(&self.made_for);
        let all = self.all_profiles();
        if let Some(profile) = all.iter().find(|profile| profile.is_named(name)) {
            return Ok(Some(profile.clone()));
        }
        let known = all.into_iter().map(|profile| profile.name).collect();
        Err(Error::of(
            PROJECT_FILE,
            Cause::UnknownProfile {
                wanted: name.to_owned(),
                known,
            },
        ))
    }

    /// What a name has become through all the renames of one kind of thing.
    pub fn last_name<'a>(&'a self, of: &Renamed, mut name: &'a str) -> &'a str {
        for PastRename { rename, .. } in &self.renames {
            if rename.of == *of && rename.from == name {
                name = &rename.to;
            }
        }
        name
    }

    /// What the input action that had this name is called now.
    pub fn present_action<'a>(&'a self, name: &'a str) -> &'a str {
        if self.actions.iter().any(|action| action.name == name) {
            name
        } else {
            self.last_name(&Renamed::Action, name)
        }
    }
}
