//! Screen UI. Lengths are pixels of a screen that is as high as the project's settings say.

use crate::components::{Repeat, choice, component};
use crate::{AssetPath, Color, Expression, Expressions, Id};
use glam::{Vec2, vec2};

component! {
    /// A box on the game's screen, or within the box of its parent. Later ones are in front.
    #[schemars(title = "Screen box")]
    Widget {
        /// The point of the screen or the parent that it keeps to, as the window changes its shape.
        anchor: Anchor = Anchor::TopLeft,
        /// From there to the same point of the box, right and down.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.5))]
        offset: Vec2 = Vec2::ZERO,
        /// Its width and height.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 100_000)), extend("x-step" = 0.5))]
        size: Vec2 = vec2(80.0, 16.0),
        /// Fills the screen or the parent that way, with the offset as a margin on both sides.
        stretch: Repeat = Repeat::No,
        /// Grows that way from its size until its text, or all that it lays out, fits.
        #[schemars(title = "Fit content")]
        fits: Repeat = Repeat::No,
        /// The room that its text, or what it lays out, keeps from its sides and from its top and bottom.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 10_000)), extend("x-step" = 0.1))]
        padding: Vec2 = Vec2::ZERO,
        /// Fades it, and all within it.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        opacity: f32 = 1.0,
        /// It shows only while this variable is on. Leave it empty to show it always.
        #[schemars(extend("x-kind" = "variable", "x-condition" = true))]
        shown_when: String = String::new(),
        /// An expression that takes the place of Shown when, under that field's name.
        #[schemars(extend("x-fields" = ["shown_when"]))]
        expressions: Expressions = Expressions::default(),
        /// While it shows, the world stands still, as for a menu or a dialogue. Rules and scripts still hear of input.
        pauses: bool = false,
        /// While it shows, the buttons behind it cannot be chosen or pressed.
        modal: bool = false,
    }
}

choice!(Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Middle,
    Right,
    BottomLeft,
    Bottom,
    BottomRight
});

impl Anchor {
    /// How far across and down it is.
    pub fn share(self) -> Vec2 {
        vec2(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

impl Widget {
    /// The expression that says when it shows, if a variable does not.
    pub fn condition(&self) -> Option<&Expression> {
        self.expressions.get("shown_when")
    }

    pub fn is_always_shown(&self) -> bool {
        self.shown_when.is_empty() && self.condition().is_none()
    }
    /// What it covers within its parent's box.
    pub fn within(&self, parent: crate::Bounds) -> crate::Bounds {
        let stretch = self.stretch.axes();
        let min = parent.min + (parent.size() - self.size) * self.anchor.share() + self.offset;
        let min = Vec2::select(stretch, parent.min + self.offset, min);
        crate::Bounds {
            min,
            max: Vec2::select(stretch, parent.max - self.offset, min + self.size).max(min),
        }
    }

    /// What lies within its padding, where it covers `bounds`.
    pub fn inner(&self, bounds: crate::Bounds) -> crate::Bounds {
        let padding = self.padding.max(Vec2::ZERO).min(bounds.size() / 2.0);
        crate::Bounds {
            min: bounds.min + padding,
            max: bounds.max - padding,
        }
    }

    /// The same box so placed that it covers `wanted`.
    #[must_use]
    pub fn covering(&self, wanted: crate::Bounds, parent: crate::Bounds) -> Self {
        let stretch = self.stretch.axes();
        let free = (parent.size() - wanted.size()) * self.anchor.share();
        let offset = wanted.min - parent.min - Vec2::select(stretch, Vec2::ZERO, free);
        let tidy = |value: Vec2| (value * 10.0).round() / 10.0;
        Self {
            offset: tidy(offset),
            size: tidy(Vec2::select(stretch, self.size, wanted.size())),
            ..self.clone()
        }
    }
}

component! {
    /// Fills the box with a picture, a nine-slice panel or a plain colour.
    ScreenImage {
        /// Any but Own takes its look from the project's theme.
        style: ImageStyle = ImageStyle::Own,
        /// With none, the box is filled with the colour.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "style": ["own"] }))]
        image: Option<AssetPath> = None,
        /// Shows the image that this names, such as {portrait} or {item.icon}, and else nothing. coin:2 is a frame of one.
        #[schemars(extend("x-kind" = "template", "x-when" = { "style": ["own"] }))]
        named_by: String = String::new(),
        /// Which frame of a sliced image.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "style": ["own"] }))]
        frame: u32 = 0,
        /// Multiplies the picture's colours.
        #[schemars(title = "Colour", extend("x-when" = { "style": ["own"] }))]
        color: Color = Color::WHITE,
        /// So many pixels along each edge of the picture are not stretched, which makes a nine-slice panel.
        #[schemars(range(min = 0, max = 4096), extend("x-unit" = " px", "x-step" = 0.1, "x-when" = { "style": ["own"] }))]
        border: u32 = 0,
    }
}

choice!(ImageStyle {
    Own,
    Panel,
    Button,
    Field
});
choice!(TextStyle { Own, Body, Heading });

impl ScreenImage {
    /// Parts `coin:2` into the name of an image and one of its frames.
    pub fn name_and_frame(text: &str) -> (&str, u32) {
        let numbered = text
            .rsplit_once(':')
            .and_then(|(name, frame)| Some((name, frame.trim().parse().ok()?)));
        numbered.unwrap_or((text, 0))
    }
}

component! {
    /// Text within the box, wrapped at its sides.
    ScreenText {
        /// {coins} shows a variable, {said} what a rule says, and {table.row.column} a cell. \n begins a line.
        #[schemars(extend("x-kind" = "template"))]
        text: String = "Text".into(),
        /// Reads the tags [b], [i], [color=#ff0000], [img=coin] and [key=jump].
        #[schemars(title = "Rich text")]
        rich: bool = false,
        /// Any but Own takes its font and its colours from the project's theme.
        style: TextStyle = TextStyle::Own,
        /// Where in the box it stands. Left and right change places in a language that is written from right to left.
        align: Anchor = Anchor::TopLeft,
        /// The height of its letters. Pixel fonts are scaled by whole numbers.
        #[schemars(range(min = 1, max = 512), extend("x-unit" = " px", "x-step" = 0.1))]
        size: f32 = 8.0,
        /// The colour of the letters.
        #[schemars(title = "Colour", extend("x-when" = { "style": ["own"] }))]
        color: Color = Color::WHITE,
        /// The colour of a line round the letters; a clear one draws none.
        #[schemars(extend("x-when" = { "style": ["own"] }))]
        outline: Color = Color([0x22, 0x1c, 0x30, 0xff]),
        /// Letters a second at which a new text appears; 0 shows it at once.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.2))]
        typewriter: f32 = 0.0,
        /// A TrueType, OpenType or bitmap font. With none, and no sheet, it is the built-in pixel font.
        #[schemars(with = "Option<String>", extend("x-kind" = "font", "x-when" = { "style": ["own"] }))]
        font: Option<AssetPath> = None,
        /// A sliced image with a letter in each frame.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "font": [null], "style": ["own"] }))]
        sheet: Option<AssetPath> = None,
        /// The letters of the sheet's frames, in order. Leave it empty for ASCII from the space on.
        #[schemars(extend("x-when" = { "font": [null], "style": ["own"] }))]
        letters: String = String::new(),
    }
}

component! {
    /// Fills a share of the box, from the left, or from the bottom if it is taller than wide.
    Bar {
        /// The variable that it shows.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = "health".into(),
        /// The value that fills it.
        #[schemars(range(min = 0.001, max = 1_000_000), extend("x-step" = 0.1))]
        full: f32 = 3.0,
        /// The colour of what is filled.
        #[schemars(title = "Colour")]
        color: Color = Color([0xe8, 0x4a, 0x5f, 0xff]),
        /// The colour of the rest.
        rest: Color = Color([0x22, 0x1c, 0x30, 0xb0]),
        /// A picture that is repeated once for each 1, as a row of hearts.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        image: Option<AssetPath> = None,
    }
}

component! {
    /// Makes the box a button for the mouse, keys and gamepads. Its rules and scripts hear "clicked".
    Button {
        /// The colour of its screen image while it is pointed at or chosen, unless that has a style.
        hover: Color = Color([0xff, 0xc8, 0x60, 0xff]),
        /// The same while it is held down.
        pressed: Color = Color([0xc0, 0x80, 0x30, 0xff]),
        /// The frames of its image for those two looks, counted on from its own.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["Hover", "Down"]))]
        frames: glam::UVec2 = glam::UVec2::ZERO,
        /// The movement axes can choose it, and the use and jump actions press it. Turn this off for a button that shows during play.
        by_keys: bool = true,
        /// Makes it a field for text: once it is pressed, what is typed goes into this variable, until Enter.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "text"))]
        types_into: String = String::new(),
        /// It plays on a click.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

component! {
    /// Shows what a camera sees in the box, as for a map or a mirror.
    CameraView {
        /// Hide it, so that the game does not begin with it.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        camera: Option<Id> = None,
    }
}

component! {
    /// Makes the box a stick for a thumb. It shows once the screen has been touched, and not during a menu.
    TouchStick {
        /// The input axis that it moves right and left.
        #[schemars(extend("x-kind" = "action"))]
        across: String = "move_x".into(),
        /// The input axis that it moves up and down.
        #[schemars(extend("x-kind" = "action"))]
        up: String = "move_y".into(),
        /// The colour of its knob. A screen image takes the place of the disc behind that.
        #[schemars(title = "Colour")]
        color: Color = Color([0xff, 0xff, 0xff, 0x70]),
    }
}

component! {
    /// Makes the box a button that holds an input action. It shows once the screen has been touched, and not during a menu.
    TouchButton {
        /// The input action that it holds.
        #[schemars(extend("x-kind" = "action"))]
        action: String = "jump".into(),
        /// It pulls an axis to -1, as a button for left does.
        reverse: bool = false,
        /// The colour of its disc. A screen image takes the place of that.
        #[schemars(title = "Colour")]
        color: Color = Color([0xff, 0xff, 0xff, 0x70]),
    }
}
