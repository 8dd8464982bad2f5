//! A theme: the look of all screen UI that has a style.

use crate::base::{AssetPath, Color};
use crate::components::component;

component! {
    /// The colours, pictures and font of every screen image and screen text that has a style.
    Theme {
        /// With none, it is the built-in pixel font.
        #[schemars(with = "Option<String>", extend("x-kind" = "font"))]
        font: Option<AssetPath> = None,
        /// The colour of letters.
        text: Color = Color::WHITE,
        /// The colour of headings, of the chosen tab, and of what is filled or ticked.
        accent: Color = Color([0xff, 0xc8, 0x60, 0xff]),
        /// The colour of a line round the letters; a clear one draws none.
        outline: Color = Color([0x22, 0x1c, 0x30, 0xff]),
        /// The colour of panels. It multiplies their picture.
        panel: Color = Color([0x22, 0x1c, 0x30, 0xf2]),
        /// With none, a panel is filled with its colour.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        panel_image: Option<AssetPath> = None,
        /// So many pixels along each edge of that are not stretched.
        #[schemars(range(min = 0, max = 4096), extend("x-unit" = " px", "x-step" = 0.1))]
        panel_border: u32 = 4,
        /// The colour of buttons. It multiplies their picture.
        button: Color = Color([0x4a, 0x55, 0x8c, 0xff]),
        /// The same while one is pointed at or chosen.
        hover: Color = Color([0x7a, 0x88, 0xd0, 0xff]),
        /// The same while it is held down.
        pressed: Color = Color([0x35, 0x3c, 0x68, 0xff]),
        /// With none, a button is filled with its colour.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        button_image: Option<AssetPath> = None,
        /// So many pixels along each edge of that are not stretched.
        #[schemars(range(min = 0, max = 4096), extend("x-unit" = " px", "x-step" = 0.1))]
        button_border: u32 = 4,
        /// The colour of text fields, of a slider's track and of a toggle's box.
        field: Color = Color([0x10, 0x0c, 0x18, 0xff]),
        /// It plays as a button is pressed that has no sound of its own.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        click: Option<AssetPath> = None,
    }
}
