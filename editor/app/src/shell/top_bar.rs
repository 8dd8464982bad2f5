//! The top bar: menus, the play buttons, command search and Export.

use crate::project::{Request, offered};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, menu_item, paint_icon, paint_text};
use crate::{App, icons};
use backlot_model::Action;
use egui::{Align, Align2, Layout, Rect, RichText, Role, Sense, Ui, UiBuilder, vec2};

pub fn show(app: &mut App, ui: &mut Ui) {
    let bar = ui.max_rect();
    let strip = |ui: &mut Ui, rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    let line = Rect::from_center_size(bar.center(), vec2(bar.width(), theme::ROW));
    let mut left = strip(ui, line, Layout::left_to_right(Align::Center));
    let menus_end = egui::MenuBar::new().ui(&mut left, |ui| menus(app, ui)).inner;
    let mut right = strip(ui, bar, Layout::right_to_left(Align::Center));
    if app.project.is_some() {
        let x = (bar.center().x - 58.0).max(menus_end + theme::PAD);
        transport(
            app,
            ui,
            Rect::from_min_size(
                egui::pos2(x, bar.center().y - theme::BUTTON / 2.0),
                vec2(116.0, theme::BUTTON),
            ),
        );
        if right
            .add(egui::Button::new("Export…").min_size(vec2(78.0, theme::BUTTON)))
            .on_hover_text(app.preferences.keys.tip(Action::Export))
            .clicked()
        {
            app.requests.push(Request::Do(Action::Export));
        }
    }
    search(app, &mut right);
}

/// Returns where the menus end.
fn menus(app: &mut App, ui: &mut Ui) -> f32 {
    ui.label(
        RichText::new("Backlot")
            .font(theme::bold(theme::TEXT + 1.5))
            .color(colors(ui).accent_text),
    );
    ui.add_space(theme::PAD);
    ui.spacing_mut().button_padding.x = 8.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    let title = |path: &'static str| path.split('/').next().unwrap_or(path);
    for sections in Action::SECTIONS.chunk_by(|a, b| title(a.0) == title(b.0)) {
        ui.menu_button(title(sections[0].0), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let sections = sections
                .iter()
                .map(|(path, actions)| (path, offered(app.editor(), actions)));
            let sections: Vec<_> = sections.filter(|(_, actions)| !actions.is_empty()).collect();
            for (index, (path, actions)) in sections.iter().enumerate() {
                let submenu = path.split_once('/').map(|(_, name)| name);
                if index > 0 && !(submenu.is_some() && sections[index - 1].0.contains('/')) {
                    ui.separator();
                }
                match submenu {
                    Some(name) => drop(ui.menu_button(name, |ui| items(app, ui, actions))),
                    None => items(app, ui, actions),
                }
            }
        });
    }
    ui.cursor().left()
}

fn items(app: &mut App, ui: &mut Ui, actions: &[Action]) {
    for action in actions.iter().copied() {
        let step = app.editor().and_then(|editor| match action {
            Action::Undo => editor.step_label(editor.steps().0.checked_sub(1)?),
            Action::Redo => editor.step_label(editor.steps().0),
            _ => None,
        });
        let label = step.map_or(action.label().to_owned(), |step| {
            format!("{} {}", action.label(), step.chars().take(40).collect::<String>())
        });
        if menu_item(
            ui,
            &label,
            &app.preferences.keys.text(action),
            app.is_on(action),
            app.can(action),
        )
        .clicked()
        {
            app.requests.push(Request::Do(action));
        }
    }
}

fn transport(app: &mut App, ui: &mut Ui, rect: Rect) {
    let colors = colors(ui);
    ui.painter().rect_filled(rect, theme::RADIUS, colors.field);
    let main = if app.can(Action::Stop) {
        Action::Stop
    } else {
        Action::PlayGame
    };
    let button = rect.with_max_x(rect.left() + 44.0);
    let response = widgets::named(
        ui.interact(button, ui.scope_id().with("play"), Sense::click()),
        Role::Button,
        main.label(),
    );
    ui.painter().rect_filled(
        button,
        theme::RADIUS,
        if response.hovered() {
            colors.accent.gamma_multiply(0.85)
        } else {
            colors.accent
        },
    );
    let (centre, ink) = (button.center(), colors.on_accent);
    ui.painter().add(match main {
        Action::Stop => egui::Shape::rect_filled(Rect::from_center_size(centre, vec2(11.0, 11.0)), 1, ink),
        _ => egui::Shape::convex_polygon(
            [(-4.0, -6.5), (7.0, 0.0), (-4.0, 6.5)]
                .map(|at| centre + egui::Vec2::from(at))
                .into(),
            ink,
            egui::Stroke::NONE,
        ),
    });
    let mut clicked = response
        .on_hover_text(app.preferences.keys.tip(main))
        .clicked()
        .then_some(main);
    let mut rest = ui.new_child(
        UiBuilder::new()
            .max_rect(rect.with_min_x(button.right() + 5.0))
            .layout(Layout::left_to_right(Align::Center)),
    );
    for action in [Action::Pause, Action::Step] {
        let button = IconButton::new(icons::of_action(action), action.label()).tip(app.preferences.keys.tip(action));
        if rest
            .add_enabled(app.can(action), button.on(app.is_on(action) == Some(true)).large())
            .clicked()
        {
            clicked = Some(action);
        }
    }
    app.requests.extend(clicked.map(Request::Do));
}

fn search(app: &mut App, ui: &mut Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(232.0, theme::BUTTON), Sense::click());
    let (colors, text) = (colors(ui), rect.shrink2(vec2(theme::PAD, 0.0)));
    ui.painter().rect_filled(
        rect,
        theme::RADIUS,
        if response.hovered() { colors.hover } else { colors.field },
    );
    paint_icon(
        ui.painter(),
        text.left_center() + vec2(6.0, 0.0),
        icons::ICON_SEARCH,
        theme::ICON,
        colors.dim,
    );
    paint_text(
        ui,
        text.with_min_x(text.left() + 20.0),
        Align2::LEFT_CENTER,
        "Search commands",
        theme::font(theme::TEXT),
        colors.dim,
    );
    paint_text(
        ui,
        text,
        Align2::RIGHT_CENTER,
        &app.preferences.keys.text(Action::Palette),
        theme::font(theme::SMALL),
        colors.dim,
    );
    if widgets::named(response, Role::Button, "Search commands").clicked() {
        app.requests.push(Request::Do(Action::Palette));
    }
}
