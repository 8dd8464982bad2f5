//! Device profiles: what a kind of device has, and what a game does where that is too little.

use crate::components::{choice, component};
use glam::{UVec2, uvec2};

component! {
    /// What a kind of device has.
    Profile {
        /// What the editor and --profile know it by.
        name: String = "My device".into(),
        /// Its screen, as it is held.
        #[schemars(with = "[u32; 2]", inner(range(min = 64, max = 16384)), extend("x-parts" = ["W", "H"]))]
        screen: UVec2 = uvec2(1920, 1080),
        /// What a notch or round corners take at each side, and at the top and bottom. The game keeps within the rest.
        #[schemars(title = "Unsafe edges", with = "[u32; 2]", inner(range(min = 0, max = 1024)))]
        edges: UVec2 = UVec2::ZERO,
        /// It is played by touch. In a preview, the mouse is a finger.
        touch: bool = false,
        /// The longest side that a texture can have.
        #[schemars(range(min = 16, max = 16384), extend("x-unit" = " px"))]
        largest_texture: u32 = 16384,
        /// Full is 24 bits a pixel, and reduced is 16.
        #[schemars(title = "Colour depth")]
        color_depth: ColorDepth = ColorDepth::Full,
        /// The side of its largest shadow map, or 0 if it has no shadows. A game asks for up to 2048.
        #[schemars(range(min = 0, max = 2048), extend("x-unit" = " px"))]
        shadows: u32 = 2048,
        /// What it can play.
        sound: Speakers = Speakers::Stereo,
        /// Simple has four lamps at a time, and coarser models.
        #[schemars(title = "3D")]
        graphics_3d: Graphics3d = Graphics3d::Full,
        /// What the game's textures and meshes may take.
        #[schemars(range(min = 1, max = 1_000_000), extend("x-unit" = " MB"))]
        memory: u32 = 4096,
    }
}

choice!(ColorDepth { Full, Reduced });
choice!(Speakers { Stereo, Mono, None });
choice!(Graphics3d { Full, Simple, None });
choice!(Outcome {
    ScaleDown,
    LeaveOut,
    Stop
});

component! {
    /// What the game does where it asks for more than a device has.
    #[derive(Copy)]
    Shortfalls {
        /// The screen is smaller than the game's window. Scale down fits the picture to it; leave out cuts its edges off.
        screen: Outcome = Outcome::ScaleDown,
        /// An image is larger than a texture can be. Scale down halves it until it fits; leave out does not draw it.
        textures: Outcome = Outcome::ScaleDown,
        /// The screen has 16 bits a pixel. Scale down dithers the colours between; leave out shows bands.
        #[schemars(title = "Colours")]
        colors: Outcome = Outcome::ScaleDown,
        /// A sun casts finer shadows than the device can. Scale down makes them coarser.
        shadows: Outcome = Outcome::ScaleDown,
        /// The device has no stereo sound. Scale down plays in mono.
        sound: Outcome = Outcome::ScaleDown,
        /// The device has no full 3D. Scale down draws it simply; leave out shows only the screen UI of 3D scenes.
        #[schemars(title = "3D")]
        graphics_3d: Outcome = Outcome::ScaleDown,
        /// Textures and meshes take too much. Scale down halves the largest images; leave out does not draw them.
        memory: Outcome = Outcome::ScaleDown,
    }
}

impl Profile {
    pub(super) fn built_in() -> [Self; 3] {
        let phone = Self {
            name: "Phone".into(),
            screen: uvec2(2340, 1080),
            edges: uvec2(120, 0),
            touch: true,
            largest_texture: 4096,
            shadows: 1024,
            memory: 512,
            ..Self::default()
        };
        let low_end = Self {
            name: "Low-end phone".into(),
            screen: uvec2(854, 480),
            edges: UVec2::ZERO,
            largest_texture: 1024,
            color_depth: ColorDepth::Reduced,
            shadows: 0,
            sound: Speakers::Mono,
            graphics_3d: Graphics3d::Simple,
            memory: 64,
            ..phone.clone()
        };
        [
            Self {
                name: "Desktop".into(),
                ..Self::default()
            },
            phone,
            low_end,
        ]
    }

    /// One that lacks nothing, for a real device's own limits to be put on.
    pub fn unlimited() -> Self {
        Self {
            name: "this device".into(),
            screen: UVec2::splat(16384),
            memory: u32::MAX,
            ..Self::default()
        }
    }

    /// The part of its screen that the game has.
    pub fn safe_screen(&self) -> UVec2 {
        self.screen
            .saturating_sub(self.edges.saturating_mul(UVec2::splat(2)))
            .clamp(UVec2::splat(64), UVec2::splat(16384))
    }

    /// In any letter case, and with or without spaces and hyphens.
    pub(super) fn is_named(&self, name: &str) -> bool {
        let bare = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        bare(&self.name) == bare(name)
    }
}
