//! Every colour, size and font of the editor.
#![allow(clippy::disallowed_methods, reason = "this is where colours are named")]

pub mod icons;

use backlot_model::Ink;
use egui::epaint::text::VariationCoords;
use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Ui, vec2};

pub const ROW: f32 = 24.0;
pub const BUTTON: f32 = 28.0;
pub const TAB_BAR: f32 = 32.0;
pub const TOP_BAR: f32 = 40.0;
pub const STATUS_BAR: f32 = 26.0;
pub const GAP: f32 = 4.0;
pub const PAD: f32 = 10.0;
pub const INDENT: f32 = 14.0;
pub const RADIUS: u8 = 5;
pub const LABEL_COLUMN: f32 = 96.0;
pub const THUMBNAIL: f32 = 58.0;
/// An image with more frames is a sheet of many things, and is shown as that rather than as a button for each.
pub const MOST_BUTTONS: u32 = 64;
pub const TEXT: f32 = 13.0;
pub const SMALL: f32 = 11.5;
pub const HEADING: f32 = 17.0;
pub const TITLE: f32 = 34.0;
pub const ICON: f32 = 16.0;
pub const TOOL_ICON: f32 = 19.0;

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const AXES: [Color32; 3] = [hex(0xf2585b), hex(0x46b957), hex(0x4d94ff)];
/// Outlines what is drawn over a scene, so that it shows on any art.
pub const HALO: Color32 = Color32::from_black_alpha(150);
/// Behind the thumbnail of a model, in both themes.
pub const BACKDROP: Color32 = hex(0x3a404e);
pub const UNTINTED: Color32 = Color32::WHITE;

pub struct Colors {
    pub window: Color32,
    pub panel: Color32,
    pub field: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    pub dim: Color32,
    pub accent: Color32,
    /// The accent as the colour of text and thin lines.
    pub accent_text: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub error: Color32,
    /// Instances of prefabs, and what they override.
    pub prefab: Color32,
}

const DARK: Colors = Colors {
    window: hex(0x14161b),
    panel: hex(0x1c1f26),
    field: hex(0x282c36),
    hover: hex(0x343a48),
    line: hex(0x303542),
    text: hex(0xe3e6ec),
    dim: hex(0x8d95a5),
    accent: hex(0xffb02e),
    accent_text: hex(0xffb02e),
    on_accent: hex(0x14161b),
    selected: hex(0x3a3424),
    error: hex(0xff8a7a),
    prefab: hex(0x7cb8ff),
};

const LIGHT: Colors = Colors {
    window: hex(0xdfe2e8),
    panel: hex(0xf7f8fa),
    field: hex(0xe8eaef),
    hover: hex(0xd8dce4),
    line: hex(0xcdd2db),
    text: hex(0x1c1f26),
    dim: hex(0x5f6878),
    accent: hex(0xffb02e),
    accent_text: hex(0xa86400),
    on_accent: hex(0x14161b),
    selected: hex(0xffe9bf),
    error: hex(0xb93422),
    prefab: hex(0x1f66c0),
};

pub fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// Inks lie over the game's art, so they are the same in both themes.
pub fn ink(ink: Ink) -> Color32 {
    match ink {
        Ink::Selection => DARK.accent,
        Ink::Hover => hex(0xf4f6fa),
        Ink::AxisX => AXES[0],
        Ink::AxisY => AXES[1],
        Ink::AxisZ => AXES[2],
        Ink::Light => hex(0xffe9a8),
        Ink::Guide => Color32::from_white_alpha(110),
        Ink::Camera => hex(0xcfe6ff),
        Ink::Solid => hex(0x2fe0d0),
        Ink::Sensor => hex(0xd98cff),
        Ink::Contact => hex(0xff6a3d),
        Ink::Past => hex(0xf4f6fa),
        Ink::Future => hex(0xffe14d),
        Ink::Posed => hex(0x6cc8ff),
        Ink::Erase => DARK.error,
        Ink::Added => hex(0x6dff8a),
        Ink::Conflict => hex(0xff5ce1),
        Ink::Own(backlot_document::Color([r, g, b, a])) => Color32::from_rgba_unmultiplied(r, g, b, a),
        Ink::Grid => Color32::from_rgba_premultiplied(22, 22, 24, 40),
    }
}

#[derive(Clone, Copy)]
pub enum Syntax {
    Plain,
    Comment,
    Keyword,
    Call,
    Number,
    Text,
}

pub fn syntax(ui: &Ui, kind: Syntax) -> Color32 {
    let either = |dark, light| hex(if ui.visuals().dark_mode { dark } else { light });
    match kind {
        Syntax::Plain => colors(ui).text,
        Syntax::Comment => colors(ui).dim,
        Syntax::Keyword => either(0xd9a0ff, 0x8a35c8),
        Syntax::Call => colors(ui).prefab,
        Syntax::Number => colors(ui).accent_text,
        Syntax::Text => either(0x9ad88a, 0x2a7a2a),
    }
}

pub fn code_font() -> FontId {
    FontId::monospace(12.5)
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn install(ctx: &Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    for (name, weight, family) in [
        ("inter", 420.0, FontFamily::Proportional),
        ("inter-bold", 620.0, bold(TEXT).family),
    ] {
        let mut data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        data.tweak.coords = VariationCoords::new([(b"wght", weight)]);
        fonts.font_data.insert(name.into(), data.into());
        fonts
            .families
            .insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    // Icons have a family of their own: Inter has glyphs at some of their code points.
    let mut icons = egui_material_icons::font_insert().data;
    icons.tweak.y_offset_factor = 0.0;
    fonts.font_data.insert("icons".into(), icons.into());
    fonts
        .families
        .insert(icon_font(ICON).family, vec!["icons".into(), "inter".into()]);
    ctx.set_fonts(fonts);
    ctx.style_mut_of(egui::Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(egui::Theme::Light, |style| apply(style, &LIGHT));
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A slow press is still a click, and so is one that a slow frame falls into.
        options.input_options.max_click_duration = 5.0;
    });
}

fn apply(style: &mut egui::Style, colors: &Colors) {
    style.text_styles.extend([
        (TextStyle::Body, font(TEXT)),
        (TextStyle::Button, font(TEXT)),
        (TextStyle::Small, font(SMALL)),
        (TextStyle::Heading, bold(HEADING)),
    ]);
    style.drag_value_text_style = TextStyle::Body;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    style.animation_time = 0.0;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, GAP);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(18);
    spacing.icon_width = 16.0;
    spacing.icon_width_inner = 9.0;
    spacing.tooltip_width = 320.0;
    spacing.combo_height = 360.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = colors.window;
    visuals.window_fill = colors.panel;
    visuals.faint_bg_color = colors.field;
    visuals.extreme_bg_color = colors.window;
    visuals.text_edit_bg_color = Some(colors.field);
    visuals.weak_text_color = Some(colors.dim);
    visuals.hyperlink_color = colors.accent_text;
    visuals.warn_fg_color = colors.accent_text;
    visuals.error_fg_color = colors.error;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.accent_text);
    visuals.window_stroke = Stroke::new(1.0, colors.line);
    visuals.window_corner_radius = CornerRadius::same(2 * RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.popup_shadow = Shadow {
        offset: [0, 4],
        blur: 14,
        spread: 0,
        color: Color32::from_black_alpha(70),
    };
    visuals.window_shadow = visuals.popup_shadow;
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, colors.accent_text);
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, colors.panel),
        (&mut widgets.inactive, colors.field),
        (&mut widgets.hovered, colors.hover),
        (&mut widgets.active, colors.hover),
        (&mut widgets.open, colors.hover),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.2, colors.text);
        widget.corner_radius = RADIUS.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors.line);
}

pub fn set_light(ctx: &Context, light: bool) {
    ctx.set_theme(if light { egui::Theme::Light } else { egui::Theme::Dark });
}
