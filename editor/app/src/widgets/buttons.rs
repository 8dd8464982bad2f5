//! Buttons, tabs, menu items and cards.

use super::{WHOLE, named, paint_icon, paint_text, paint_texture};
use crate::media::Pictures;
use crate::theme::icons::{ICON_ADD, ICON_CHECK, ICON_DEPLOYED_CODE, ICON_EXPAND_MORE, Icon};
use crate::theme::{self, colors};
use backlot_model::Template;
use egui::{
    Align2, Button, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind, TextureId, Ui, Vec2, Widget, WidgetInfo,
    vec2,
};

pub struct IconButton<'a> {
    icon: Icon,
    name: &'a str,
    tip: Option<String>,
    on: bool,
    large: bool,
}

impl<'a> IconButton<'a> {
    /// The name is also the tooltip, unless another is given.
    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self {
            icon,
            name,
            tip: None,
            on: false,
            large: false,
        }
    }

    pub fn tip(self, tip: String) -> Self {
        Self { tip: Some(tip), ..self }
    }

    pub fn on(self, on: bool) -> Self {
        Self { on, ..self }
    }

    pub fn large(self) -> Self {
        Self { large: true, ..self }
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (side, size) = if self.large {
            (theme::BUTTON, theme::TOOL_ICON)
        } else {
            (theme::ROW, theme::ICON)
        };
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
        let colors = colors(ui);
        let (fill, ink) = match (self.on, response.hovered() || response.has_focus()) {
            (true, _) => (Some(colors.selected), colors.accent_text),
            (false, true) => (Some(colors.hover), colors.text),
            (false, false) => (None, colors.dim),
        };
        if let Some(fill) = fill {
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }
        paint_icon(ui.painter(), rect.center(), self.icon, size, ink);
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), self.on, self.name));
        let tip = self.tip.as_deref().unwrap_or(self.name);
        response.on_hover_text(tip).on_disabled_hover_text(tip)
    }
}

/// The button that a dialog is there for.
pub fn primary(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    let text = RichText::new(text)
        .font(theme::bold(theme::TEXT))
        .color(colors(ui).on_accent);
    ui.add_enabled(
        enabled,
        Button::new(text)
            .fill(colors(ui).accent)
            .min_size(vec2(80.0, theme::BUTTON)),
    )
}

/// A flat button that opens a menu. An empty text leaves just the icon and the arrow.
pub fn dropdown(ui: &mut Ui, icon: Icon, name: &str, text: &str, contents: impl FnOnce(&mut Ui)) {
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), theme::font(theme::TEXT), colors(ui).text);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 46.0, theme::BUTTON), Sense::click());
    super::row_background(ui, rect, false, response.hovered());
    paint_icon(
        ui.painter(),
        rect.left_center() + vec2(14.0, 0.0),
        icon,
        theme::ICON,
        colors(ui).text,
    );
    paint_icon(
        ui.painter(),
        rect.right_center() - vec2(10.0, 0.0),
        ICON_EXPAND_MORE,
        theme::ICON,
        colors(ui).dim,
    );
    ui.painter().galley(
        rect.left_center() + vec2(26.0, -galley.size().y / 2.0),
        galley,
        colors(ui).text,
    );
    let response = named(response, Role::Button, name).on_hover_text(name);
    egui::Popup::menu(&response)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(contents);
}

/// `check` is whether it is on, for an item that is a switch.
pub fn menu_item(ui: &mut Ui, label: &str, keys: &str, check: Option<bool>, enabled: bool) -> Response {
    let mark =
        RichText::new(if check == Some(true) { ICON_CHECK.codepoint } else { "" }).font(theme::icon_font(theme::ICON));
    let button = Button::new((
        label,
        egui::Atom::grow(),
        mark.color(colors(ui).accent_text),
        RichText::new(keys).weak(),
    ));
    let response = ui.add_enabled(
        enabled,
        button
            .min_size(vec2(220.0, theme::ROW))
            .wrap_mode(egui::TextWrapMode::Extend),
    );
    super::relabel(&response, label);
    response
}

/// A tab with an underline while it is active. `room` is left free at its right end.
pub fn tab(ui: &mut Ui, id: egui::Id, text: &str, active: bool, sense: Sense, room: f32) -> Response {
    let font = theme::bold(theme::TEXT);
    let colors = colors(ui);
    let width = ui
        .painter()
        .layout_no_wrap(text.to_owned(), font.clone(), colors.text)
        .size()
        .x
        .min(200.0);
    let (_, rect) = ui.allocate_space(vec2(width + 2.0 * theme::PAD + room, theme::TAB_BAR));
    let response = ui.interact(rect, id, sense);
    let label = Rect::from_min_size(rect.min + vec2(theme::PAD, 0.0), vec2(width + 1.0, rect.height()));
    let (font, color) = if active {
        (font, colors.text)
    } else {
        (
            theme::font(theme::TEXT),
            if response.hovered() { colors.text } else { colors.dim },
        )
    };
    paint_text(ui, label, Align2::CENTER_CENTER, text, font, color);
    if active {
        ui.painter()
            .rect_filled(label.with_min_y(rect.bottom() - 2.0), 1, colors.accent);
    }
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, active, text));
    response
}

/// A picture with a title and up to two lines below it, as on the start screen.
pub fn card(
    ui: &mut Ui,
    picture: Option<TextureId>,
    icon: Option<Icon>,
    title: &str,
    detail: &str,
    width: f32,
) -> Response {
    let height = (width * 9.0 / 16.0).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, height + 68.0), Sense::click());
    let colors = colors(ui);
    let top = rect.with_max_y(rect.top() + height);
    ui.painter().rect_filled(rect, theme::RADIUS, colors.field);
    if let Some(picture) = picture {
        paint_texture(ui, picture, top, WHOLE);
    }
    if let Some(icon) = icon {
        paint_icon(ui.painter(), top.center(), icon, 3.0 * theme::ICON, colors.dim);
    }
    let text = rect.with_min_y(top.bottom()).shrink(theme::PAD - 1.0);
    paint_text(ui, text, Align2::LEFT_TOP, title, theme::bold(theme::TEXT), colors.text);
    let mut job = egui::text::LayoutJob::simple(detail.into(), theme::font(theme::SMALL), colors.dim, text.width());
    job.wrap.max_rows = 2;
    ui.painter()
        .galley(text.min + vec2(0.0, 20.0), ui.painter().layout_job(job), colors.dim);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            rect,
            theme::RADIUS,
            Stroke::new(2.0, colors.accent),
            StrokeKind::Outside,
        );
    }
    named(response, Role::Button, title).on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// A card for each template, the empty ones first. Returns the one that was clicked.
pub fn template_cards(ui: &mut Ui, pictures: &mut Pictures, width: f32) -> Option<Template> {
    let mut clicked = None;
    let mut templates = Template::ALL.to_vec();
    templates.sort_by_key(|template| !matches!(template, Template::Empty | Template::Empty3d));
    for template in templates {
        let icon = match template {
            Template::Empty => Some(ICON_ADD),
            Template::Empty3d => Some(ICON_DEPLOYED_CODE),
            _ => None,
        };
        if card(
            ui,
            pictures.template_cover(template),
            icon,
            template.title(),
            template.summary(),
            width,
        )
        .clicked()
        {
            clicked = Some(template);
        }
    }
    clicked
}
