//! Holds a game against a device: how it is drawn and heard there, and what it loses by that.

use super::problem::{Problem, ProblemKind};
use crate::assets::{Asset, Image, texel_bytes};
use crate::base::{AssetKind, AssetPath, Error, PROJECT_FILE, Result};
use crate::components::{Light, LightKind, Traits};
use crate::project::{ColorDepth, Document, Graphics3d, Outcome, Profile, Speakers};
use crate::scene::Entity;
use crate::search::used_part;
use glam::{UVec2, Vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// No image is halved below this to save memory.
const SMALLEST: u32 = 16;
const FULL_SHADOWS: u32 = 2048;

/// How a game is drawn and heard. It has no say in how the game plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// The picture's size for each pixel of the screen: above 1, its edges are cut off.
    overscan: Vec2,
    pub largest_texture: u32,
    /// By an image's key: its pixels along each texel, or 0 if it is left out.
    shrunk: BTreeMap<u64, u32>,
    pub color_depth: ColorDepth,
    pub dithers: bool,
    pub shadows: u32,
    pub sound: Speakers,
    pub graphics_3d: Graphics3d,
}

impl Default for Quality {
    fn default() -> Self {
        Self {
            overscan: Vec2::ONE,
            largest_texture: u32::MAX,
            shrunk: BTreeMap::new(),
            color_depth: ColorDepth::Full,
            dithers: false,
            shadows: FULL_SHADOWS,
            sound: Speakers::Stereo,
            graphics_3d: Graphics3d::Full,
        }
    }
}

impl Quality {
    /// An image's pixels along each texel, or `None` if it is left out.
    pub fn shrink(&self, image: &Image) -> Option<u32> {
        Some(self.shrunk.get(&image.key()).copied().unwrap_or(1)).filter(|shrink| *shrink > 0)
    }

    /// The size of the picture for a screen of this size. It is larger where its edges are cut off.
    pub fn picture(&self, screen: UVec2) -> UVec2 {
        let room = UVec2::splat(self.largest_texture.max(2048)).saturating_sub(screen) / 2;
        screen
            + 2 * (screen.as_vec2() * (self.overscan - 1.0) / 2.0)
                .round()
                .as_uvec2()
                .min(room)
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fit {
    pub quality: Arc<Quality>,
    /// Those that stop the game are marked as breaking it.
    pub losses: Vec<Problem>,
}

struct Fitting<'a> {
    game: &'a Document,
    device: &'a Profile,
    quality: Quality,
    losses: Vec<Problem>,
}

impl Fit {
    pub fn new(document: &Document, device: &Profile) -> Self {
        let game = used_part(document);
        let quality = Quality {
            largest_texture: device.largest_texture,
            ..Quality::default()
        };
        let mut fitting = Fitting {
            game: &game,
            device,
            quality,
            losses: Vec::new(),
        };
        fitting.screen();
        fitting.sound();
        fitting.spatial();
        fitting.textures();
        fitting.memory();
        fitting.touch();
        Self {
            quality: Arc::new(fitting.quality),
            losses: fitting.losses,
        }
    }

    /// Fails with why the game stops on the device.
    pub fn or_stop(self) -> Result<Self> {
        match self.losses.iter().find(|loss| loss.breaks) {
            Some(loss) => Err(Error::new(&loss.file, &loss.message).at(loss.place.clone())),
            None => Ok(self),
        }
    }
}

impl Fitting<'_> {
    /// `results` says what scaling down does, and what leaving out does.
    fn lose(&mut self, asset: Option<&AssetPath>, outcome: Outcome, cause: String, results: [&str; 2]) {
        let result = results.get(outcome as usize).unwrap_or(&"the game does not start");
        self.losses.push(Problem {
            remedy: None,
            kind: ProblemKind::Loss {
                device: self.device.name.clone(),
            },
            file: asset.map_or(PROJECT_FILE, AssetPath::as_str).into(),
            place: format!("on {}", self.device.name),
            message: format!("{cause}, so {result}"),
            asset: asset.cloned(),
            entity: None,
            breaks: outcome == Outcome::Stop,
        });
    }

    fn any_entity(&self, test: impl Fn(&Entity) -> bool) -> bool {
        self.game
            .scenes()
            .any(|(_, scene)| scene.entities().any(|entity| test(entity)))
    }

    fn screen(&mut self) {
        let settings = self.game.settings();
        let screen = self.device.safe_screen();
        let wanted = settings.window();
        let when = settings.shortfalls;
        // A phone can be turned.
        let is_turned = self.device.touch && (screen.x < screen.y) != (wanted.x < wanted.y);
        let screen = if is_turned {
            UVec2::new(screen.y, screen.x)
        } else {
            screen
        };
        if wanted.cmpgt(screen).any() {
            let cause = format!(
                "the game wants {}×{} pixels and has {}×{}",
                wanted.x, wanted.y, screen.x, screen.y
            );
            self.lose(
                None,
                when.screen,
                cause,
                ["its picture is scaled down", "the edges of its picture are cut off"],
            );
            if when.screen == Outcome::LeaveOut {
                self.quality.overscan = (wanted.as_vec2() / screen.as_vec2()).max(Vec2::ONE);
            }
        }
        if self.device.color_depth == ColorDepth::Reduced {
            self.quality.color_depth = ColorDepth::Reduced;
            self.quality.dithers = when.colors == Outcome::ScaleDown;
            let results = ["colours are dithered", "the colours between are left out"];
            self.lose(None, when.colors, "the screen has only 16 bits a pixel".into(), results);
        }
    }

    fn sound(&mut self) {
        let has = self.device.sound;
        let when = self.game.settings().shortfalls.sound;
        if has != Speakers::Stereo && self.game.paths(AssetKind::Sound).next().is_some() {
            self.quality.sound = if when == Outcome::ScaleDown {
                has
            } else {
                Speakers::None
            };
            let (cause, less) = match has {
                Speakers::Mono => ("there is no stereo sound", "the game plays in mono"),
                _ => ("there is no sound", "the game is silent"),
            };
            self.lose(None, when, cause.into(), [less, "the game is silent"]);
        }
    }

    fn spatial(&mut self) {
        const HIDDEN: &str = "3D scenes show only their screen UI";
        let Profile {
            graphics_3d: has,
            shadows,
            ..
        } = self.device;
        let when = self.game.settings().shortfalls;
        if *has != Graphics3d::Full && self.game.scenes().any(|(_, scene)| scene.is_spatial()) {
            self.quality.graphics_3d = if when.graphics_3d == Outcome::ScaleDown {
                *has
            } else {
                Graphics3d::None
            };
            let (cause, less) = match has {
                Graphics3d::Simple => (
                    "there is only simple 3D",
                    "models are coarser, and four lamps shine at a time",
                ),
                _ => ("there is no 3D", HIDDEN),
            };
            self.lose(None, when.graphics_3d, cause.into(), [less, HIDDEN]);
        }
        let casts = |entity: &Entity| {
            entity
                .get::<Light>()
                .is_some_and(|light| light.kind == LightKind::Directional && light.shadows)
        };
        if *shadows < FULL_SHADOWS && self.quality.graphics_3d != Graphics3d::None && self.any_entity(casts) {
            self.quality.shadows = if when.shadows == Outcome::ScaleDown {
                *shadows
            } else {
                0
            };
            let (cause, less) = match shadows {
                0 => ("there are no shadows".into(), "the sun casts none"),
                side => (
                    format!("shadow maps have at most {side} pixels a side"),
                    "shadows are coarser",
                ),
            };
            self.lose(None, when.shadows, cause, [less, "the sun casts none"]);
        }
    }

    fn images(game: &Document) -> impl Iterator<Item = (&AssetPath, &Image, UVec2)> {
        game.paths(AssetKind::Image)
            .filter_map(|path| Some((path, game.image(path)?, game.image(path)?.size()?)))
    }

    fn textures(&mut self) {
        let largest = self.device.largest_texture.max(1);
        let when = self.game.settings().shortfalls.textures;
        for (path, image, size) in Self::images(self.game).filter(|(.., size)| size.max_element() > largest) {
            let shrink = size.max_element().div_ceil(largest).next_power_of_two();
            self.quality
                .shrunk
                .insert(image.key(), if when == Outcome::ScaleDown { shrink } else { 0 });
            let cause = format!(
                "it has {}×{} pixels, and a texture at most {largest} a side",
                size.x, size.y
            );
            self.lose(
                Some(path),
                when,
                cause,
                [&format!("it is drawn at 1/{shrink} of that"), "it is left out"],
            );
        }
    }

    fn memory(&mut self) {
        let mut known = BTreeSet::new();
        let mut textures = Vec::new();
        for (_, image, size) in Self::images(self.game) {
            if known.insert(image.key())
                && let Some(shrink) = self.quality.shrink(image)
            {
                textures.push(Texture {
                    key: image.key(),
                    size,
                    shrink,
                });
            }
        }
        let asked = mesh_bytes(self.game) + textures.iter().map(Texture::bytes).sum::<u64>();
        let budget = u64::from(self.device.memory) * 1_000_000;
        if asked <= budget {
            return;
        }

        let when = self.game.settings().shortfalls.memory;
        let mut taken = asked;
        let mut changed = BTreeSet::new();
        while taken > budget {
            let shrinkable = textures.iter_mut().filter(|texture| texture.can_shrink());
            let Some(largest) = shrinkable.max_by_key(|texture| texture.bytes()) else {
                break;
            };
            taken -= largest.bytes();
            largest.shrink = if when == Outcome::ScaleDown {
                largest.shrink * 2
            } else {
                0
            };
            taken += largest.bytes();
            self.quality.shrunk.insert(largest.key, largest.shrink);
            changed.insert(largest.key);
        }

        let cause = format!(
            "textures and meshes take {:.1} MB of {} MB",
            asked as f64 / 1e6,
            self.device.memory
        );
        if taken > budget || when == Outcome::Stop {
            let result = "the game goes over that, even with less of its images";
            self.lose(None, when, cause.clone(), [result; 2]);
        }
        if when == Outcome::Stop {
            return;
        }
        for (path, image, _) in Self::images(self.game) {
            if changed.contains(&image.key()) {
                let less = format!(
                    "it is drawn at 1/{} of its size",
                    self.quality.shrink(image).unwrap_or(1)
                );
                self.lose(Some(path), when, cause.clone(), [&less, "it is left out"]);
            }
        }
    }

    fn touch(&mut self) {
        if self.device.touch
            && self.any_entity(|entity| entity.has_trait(Traits::CHARACTER))
            && !self.any_entity(|entity| entity.has_trait(Traits::TOUCH_CONTROL))
        {
            let result = "its character needs a gamepad; Add › Screen UI has a touch stick and buttons";
            self.lose(
                None,
                Outcome::LeaveOut,
                "the game has no touch controls".into(),
                [result; 2],
            );
        }
    }
}

/// An image as a device holds it.
struct Texture {
    key: u64,
    size: UVec2,
    /// The image's pixels along each texel, or 0 if it is left out.
    shrink: u32,
}

impl Texture {
    fn bytes(&self) -> u64 {
        texel_bytes(self.size)
            .checked_div(u64::from(self.shrink).pow(2))
            .unwrap_or(0)
    }

    fn can_shrink(&self) -> bool {
        self.shrink > 0 && self.size.max_element() / self.shrink > SMALLEST
    }
}

fn mesh_bytes(game: &Document) -> u64 {
    let mut bytes = 0;
    for (_, asset) in game.assets() {
        if let Asset::Model(model) = asset
            && let Ok(content) = model.content()
        {
            for geometry in content.part_names().filter_map(|name| content.geometry(name)) {
                bytes += size_of_val(geometry.vertices()) as u64 + geometry.triangles() * 12;
            }
        }
    }
    bytes
}
