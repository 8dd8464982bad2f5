//! Sounds, particles, and effects on the whole picture.

use crate::components::{choice, component};
use crate::{AssetPath, Color, Id};
use glam::{Vec2, Vec3, vec2};

component! {
    /// Plays a sound from the entity.
    Sound {
        /// A WAV or Ogg Vorbis file.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
        /// It begins with the entity. Otherwise a rule or a script plays it.
        autoplay: bool = true,
        /// Music is streamed, goes on from scene to scene, and cross-fades with the music before it.
        music: bool = false,
        /// 1 is as it was recorded.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01))]
        volume: f32 = 1.0,
        /// 2 is twice as fast, and an octave higher.
        #[schemars(range(min = 0.05, max = 8), extend("x-step" = 0.01))]
        pitch: f32 = 1.0,
        /// How far into the sound it begins.
        #[schemars(title = "Start at", range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.01))]
        offset: f32 = 0.0,
        /// How many times it plays; 0 is without end. Music plays without end.
        #[schemars(range(min = 0, max = 100_000), extend("x-step" = 0.1, "x-when" = { "music": [false] }))]
        times: u32 = 1,
        /// It grows fainter up to this distance from the camera, and comes from its side. With 0 it is heard everywhere. In 2D, 16
        /// pixels are a metre.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " m", "x-step" = 0.1, "x-when" = { "music": [false] }))]
        range: f32 = 0.0,
        /// How long the cross-fade takes.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.02, "x-when" = { "music": [true] }))]
        fade: f32 = 1.0,
        /// Its volume is multiplied by that of this bus. Music is on the bus "music".
        #[schemars(extend("x-kind" = "bus", "x-when" = { "music": [false] }))]
        bus: String = "effects".into(),
    }
}

component! {
    /// Sends out small pictures that fly and fade.
    Particles {
        /// Turned off, it sends out only the bursts that rules ask for.
        emitting: bool = true,
        /// How many it sends out in a second.
        #[schemars(range(min = 0, max = 2000), extend("x-step" = 0.2))]
        rate: f32 = 30.0,
        /// How many more it sends out as it begins.
        #[schemars(range(min = 0, max = 2000), extend("x-step" = 0.2))]
        burst: u32 = 0,
        /// How long each lasts.
        #[schemars(range(min = 0.01, max = 30), extend("x-unit" = " s", "x-step" = 0.01))]
        life: f32 = 1.0,
        /// How fast the fastest leave.
        #[schemars(range(min = 0, max = 500), extend("x-unit" = " m/s", "x-step" = 0.02))]
        speed: f32 = 3.0,
        /// How far they stray from the entity's own up; 180 is every way.
        #[schemars(range(min = 0, max = 180), extend("x-unit" = "°", "x-step" = 0.5))]
        spread: f32 = 25.0,
        /// The share of the scene's gravity that pulls them.
        #[schemars(range(min = -10, max = 10), extend("x-step" = 0.005))]
        gravity: f32 = 0.0,
        /// They begin anywhere in a box that reaches to here and as far the other way, in the entity's own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        area: Vec3 = Vec3::ZERO,
        /// Their height in metres, as they begin and as they end.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 1000)), extend("x-step" = 0.01, "x-parts" = ["From", "To"]))]
        size: Vec2 = vec2(0.4, 0.1),
        /// Their colour as they begin.
        #[schemars(title = "Colour")]
        color: Color = Color([0xff, 0xd0, 0x60, 0xff]),
        /// Their colour as they end.
        #[schemars(title = "Last colour")]
        last_color: Color = Color([0xff, 0x50, 0x20, 0x00]),
        /// How fast the fastest turn.
        #[schemars(range(min = 0, max = 3600), extend("x-unit" = "°/s", "x-step" = 1))]
        spin: f32 = 0.0,
        /// They add light to what is behind them, as flames and sparks do.
        glow: bool = false,
        /// In 2D they are drawn over the whole scene. Turned off, they take the entity's place in the drawing order.
        #[schemars(extend("x-scene" = "2d"))]
        on_top: bool = true,
        /// With none, each is a soft dot.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        image: Option<AssetPath> = None,
        /// Which frame of a sliced image.
        #[schemars(extend("x-step" = 0.1))]
        frame: u32 = 0,
    }
}

component! {
    /// Changes the game's whole picture but for the screen UI. Key its fields in the Timeline. A shader on its entity is a screen shader.
    ScreenEffect {
        /// How much the colour covers.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        fade: f32 = 0.0,
        /// What it fades to.
        #[schemars(title = "Colour")]
        color: Color = Color::BLACK,
        /// How much colour is taken out.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        grey: f32 = 0.0,
        /// 1 blurs over a twentieth of the screen's height.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        blur: f32 = 0.0,
        /// 1 shakes by a twentieth of the screen's height.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        shake: f32 = 0.0,
    }
}

choice!(Effect {
    None,
    Fade,
    Grey,
    Blur,
    Shake
});

component! {
    /// Makes a camera draw onto an image, at the image's size. Every sprite, material and screen image with that then shows it.
    Monitor {
        /// Hide it, so that the game does not begin with it.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        camera: Option<Id> = None,
        /// The image whose place the camera's picture takes. The file stays as it is.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        image: Option<AssetPath> = None,
    }
}

impl ScreenEffect {
    /// The strength of one kind of effect.
    pub fn level_mut(&mut self, kind: Effect) -> Option<&mut f32> {
        match kind {
            Effect::None => None,
            Effect::Fade => Some(&mut self.fade),
            Effect::Grey => Some(&mut self.grey),
            Effect::Blur => Some(&mut self.blur),
            Effect::Shake => Some(&mut self.shake),
        }
    }
}
