//! The Input page: the project's actions and axes, their bindings, and a meter on each that follows the controls.

use crate::context::{Cx, Page};
use crate::input::controls;
use crate::theme::icons::{ICON_ADD, ICON_CLOSE, ICON_DELETE, ICON_TUNE};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dim};
use backlot_document::{Document, InputAction, unique_name};
use backlot_model::edits::project::bindings;
use backlot_model::edits::settings;
use backlot_sim::{Controls, Input};
use egui::{Align2, Event, Rect, RichText, Role, Sense, Ui, vec2};

const NAME: f32 = 116.0;

/// Where the next control that is pressed goes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    action: usize,
    negative: bool,
    /// The binding that it replaces.
    index: Option<usize>,
}

#[derive(Default)]
pub struct InputPage {
    listening: Option<Slot>,
    controls: Controls,
    /// The control that went down in this frame: a key or a gamepad's.
    pressed: Option<String>,
    /// How many actions there were as one was added, until the name of that has been given the keyboard.
    count_before: Option<usize>,
}

fn side(action: &mut InputAction, negative: bool) -> &mut Vec<String> {
    if negative {
        action.negative.get_or_insert_default()
    } else {
        &mut action.keys
    }
}

impl Page for InputPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Input".into())
    }

    fn help(&self) -> &'static str {
        "cameras-and-input.md#input"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let actions = cx.editor.document().settings().actions.clone();
        let input = self.read(ui, cx, &actions);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Frame::NONE.inner_margin(2.0 * theme::PAD).show(ui, |ui| {
                ui.set_max_width(ui.available_width().min(860.0));
                // A new action goes first, so the slot would be another action's.
                if toolbar(ui, cx) {
                    self.listening = None;
                    self.count_before = Some(actions.len());
                }
                let pads = Some(cx.pads.names().join(", ")).filter(|names| !names.is_empty());
                dim(
                    ui,
                    format!(
                        "Click a binding to replace it, or + to add one. \
                     Try the controls now: the bar under each name follows them. \
                     Keys go by their place, so WASD holds on any layout. Gamepad: {}.",
                        pads.as_deref().unwrap_or("none found")
                    ),
                );
                for (index, action) in actions.iter().enumerate() {
                    ui.add_space(theme::GAP);
                    widgets::rule(ui);
                    ui.add_space(theme::GAP);
                    let level = input.axis(&action.name);
                    ui.push_id(index, |ui| {
                        ui.horizontal_top(|ui| self.action(ui, cx, index, &actions, level))
                    });
                }
            });
        });
    }

    fn takes_keys(&self) -> bool {
        self.listening.is_some()
    }
}

impl InputPage {
    fn read(&mut self, ui: &Ui, cx: &mut Cx, actions: &[InputAction]) -> Input {
        let (events, seconds) = ui.input(|input| (input.events.clone(), input.stable_dt.max(1e-3)));
        controls::feed(
            &mut self.controls,
            &events,
            !ui.ctx().text_edit_focused(),
            ui.rect_contains_pointer(ui.max_rect()),
        );
        let key = events
            .iter()
            .filter_map(controls::physical)
            .find(|(_, down)| *down)
            .map(|(code, _)| code);
        self.pressed = cx.pads.poll(&mut self.controls).or(key);
        let input = self.controls.take_input(actions, seconds);
        // Gamepads do not wake the window, and a meter must fall again after a tap.
        if self.listening.is_some() || input != Input::default() || !cx.pads.names().is_empty() {
            ui.ctx().request_repaint_after_secs(0.03);
        }
        input
    }

    fn action(&mut self, ui: &mut Ui, cx: &mut Cx, index: usize, all: &[InputAction], level: f32) {
        let action = &all[index];
        ui.allocate_ui(vec2(NAME, theme::ROW), |ui| {
            ui.vertical(|ui| {
                let is_new = self.count_before.take_if(|count| *count < all.len()).is_some();
                let name = widgets::name_with_focus(ui, &action.name, &format!("Name of action {}", index + 1), is_new);
                if let Some(name) = name {
                    let old = action.name.clone();
                    cx.edit(move |editor| editor.attempt(|editor| bindings::rename_action(editor, &old, &name)));
                }
                meter(ui, action, level);
            });
        });
        let width = ui.available_width() - 2.0 * (theme::ROW + ui.spacing().item_spacing.x);
        ui.allocate_ui(vec2(width, theme::ROW), |ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                for (keys, negative) in [(Some(&action.keys), false), (action.negative.as_ref(), true)] {
                    let slot = Slot {
                        action: index,
                        negative,
                        index: None,
                    };
                    if let Some(keys) = keys {
                        ui.horizontal_wrapped(|ui| self.bindings(ui, cx, slot, all, keys));
                    }
                }
                for control in action.controls().collect::<std::collections::BTreeSet<_>>() {
                    let others = action.conflicts(control, all).join(", ");
                    if !others.is_empty() {
                        ui.colored_label(
                            colors(ui).error,
                            format!("{} is also bound to {others}", InputAction::label(control)),
                        );
                    }
                }
                if let Some(slot) = self.listening
                    && slot.action == index
                {
                    self.listen(ui, cx, slot);
                }
            });
        });
        let options = ui.add(IconButton::new(ICON_TUNE, &format!("Dead zone of {}", action.name)));
        egui::Popup::menu(&options)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| dead_zone(ui, cx, index));
        if ui
            .add(IconButton::new(
                ICON_DELETE,
                &format!("Remove the action {}", action.name),
            ))
            .clicked()
        {
            self.listening = None;
            let name = action.name.to_owned();
            cx.edit(move |editor| editor.submit(bindings::remove_action(editor, &name)));
        }
    }

    fn bindings(&mut self, ui: &mut Ui, cx: &mut Cx, slot: Slot, all: &[InputAction], keys: &[String]) {
        let action = &all[slot.action];
        let name = format!("{}{}", action.name, if slot.negative { " negative" } else { "" });
        if action.negative.is_some() {
            let sign = egui::Label::new(RichText::new(if slot.negative { "−1" } else { "+1" }).color(colors(ui).dim));
            ui.add_sized(vec2(18.0, theme::ROW), sign);
        }
        for (index, control) in keys.iter().enumerate() {
            let control_slot = Slot {
                index: Some(index),
                ..slot
            };
            let clashes = !action.conflicts(control, all).is_empty();
            match chip(
                ui,
                &InputAction::label(control),
                &name,
                self.listening == Some(control_slot),
                clashes,
            ) {
                (true, _) => self.listening = Some(control_slot),
                (_, true) => {
                    self.listening = None;
                    let control = control.clone();
                    let label = format!("Unbind {}", InputAction::label(&control));
                    cx.edit(move |editor| {
                        editor.submit(bindings::edit_actions(editor, label, |actions| {
                            side(&mut actions[slot.action], slot.negative).retain(|other| *other != control);
                        }))
                    });
                }
                _ => {}
            }
        }
        if ui
            .add(IconButton::new(ICON_ADD, &format!("Bind a control to {name}")).on(self.listening == Some(slot)))
            .clicked()
        {
            self.listening = Some(slot);
        }
    }

    /// Takes the next key or gamepad control, a click or the wheel in its box, or one that is picked from those under it.
    fn listen(&mut self, ui: &mut Ui, cx: &mut Cx, slot: Slot) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * theme::ROW), Sense::click_and_drag());
        let text = "Press a key or a gamepad control, or click or scroll here";
        ui.painter().rect(
            rect,
            theme::RADIUS,
            colors(ui).selected,
            (1.0, colors(ui).accent),
            egui::StrokeKind::Inside,
        );
        widgets::paint_text(
            ui,
            rect,
            Align2::CENTER_CENTER,
            text,
            theme::font(theme::TEXT),
            colors(ui).text,
        );
        let response = widgets::named(response, Role::Button, text);
        if !response.has_focus() {
            response.scroll_to_me(None);
        }
        widgets::hold_keyboard(&response);
        let of_mouse = |event: &Event| match event {
            Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                Some(if delta.y > 0.0 { "WheelUp" } else { "WheelDown" }.to_owned())
            }
            event => controls::button(event).filter(|(_, down)| *down).map(|(name, _)| name),
        };
        let mut control = None;
        if response.contains_pointer() {
            control = ui.input(|input| input.events.iter().find_map(of_mouse));
        }
        ui.horizontal_wrapped(|ui| {
            for way in ["MouseX+", "MouseX-", "MouseY+", "MouseY-"] {
                if ui.button(InputAction::label(way)).clicked() {
                    control = Some(way.to_owned());
                }
            }
            egui::Popup::menu(&ui.button("Gamepad…")).show(|ui| {
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for name in InputAction::pad_controls() {
                        if widgets::menu_item(ui, &InputAction::label(&name), "", None, true).clicked() {
                            control = Some(name);
                        }
                    }
                });
            });
            if ui.button("Cancel").clicked() {
                control = Some("Escape".to_owned());
            }
        });
        let Some(control) = self.pressed.take().or(control) else {
            return;
        };
        self.listening = None;
        if control != "Escape" {
            let label = format!("Bind {}", InputAction::label(&control));
            cx.edit(move |editor| {
                editor.submit(bindings::edit_actions(editor, label, |actions| {
                    let keys = side(&mut actions[slot.action], slot.negative);
                    match slot.index.filter(|index| *index < keys.len()) {
                        _ if keys.contains(&control) => {}
                        Some(index) => keys[index] = control,
                        None => keys.push(control),
                    }
                }))
            });
        }
    }
}

/// Returns whether an action was added.
fn toolbar(ui: &mut Ui, cx: &mut Cx) -> bool {
    let mut added = false;
    ui.horizontal(|ui| {
        ui.heading("Input");
        widgets::from_right(ui, theme::ROW, |ui| {
            egui::Popup::menu(&ui.button("Presets")).show(|ui| {
                for (title, preset) in InputAction::presets() {
                    let item = widgets::menu_item(ui, title, "", None, true);
                    if item
                        .on_hover_text("Rebinds the standard actions, and leaves your own")
                        .clicked()
                    {
                        let label = format!("Use the preset {title}");
                        cx.edit(move |editor| {
                            editor.submit(bindings::edit_actions(editor, label, |actions| {
                                InputAction::rebind(actions, preset)
                            }))
                        });
                    }
                }
            });
            for (kind, axis) in [("axis", true), ("action", false)] {
                if ui.button(format!("Add {kind}")).clicked() {
                    added = true;
                    let label = format!("Add input {kind}");
                    cx.edit(move |editor| {
                        editor.submit(bindings::edit_actions(editor, label, |actions| {
                            let name = unique_name(kind, |name| actions.iter().any(|action| action.name == name));
                            actions.insert(0, InputAction::new(name, axis));
                        }))
                    });
                }
            }
        });
    });
    added
}

fn dead_zone(ui: &mut Ui, cx: &mut Cx, index: usize) {
    let mut settings = cx.editor.document().settings().clone();
    let Some(action) = settings.actions.get_mut(index) else {
        return;
    };
    let tip = "The share of a stick's or a trigger's travel that counts as nothing.";
    if widgets::row(ui, "Dead zone", tip, |ui| {
        widgets::number(&mut action.dead_zone, "Dead zone", 0.0..=0.95, 0.005).show(ui, 70.0)
    })
    .changed()
    {
        cx.edit(move |editor| settings::preview_settings(editor, settings));
        cx.editing(ui, "Change a dead zone");
    }
}

/// An axis fills its bar from the middle.
fn meter(ui: &mut Ui, action: &InputAction, level: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    let rest = if action.negative.is_some() {
        rect.center().x
    } else {
        rect.left()
    };
    let end = rest + (rect.right() - rest) * level.clamp(-1.0, 1.0);
    ui.painter().rect_filled(rect, 3, colors(ui).field);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(rest.min(end)..=rest.max(end), rect.y_range()),
        3,
        colors(ui).accent,
    );
    widgets::named(
        response,
        Role::ProgressIndicator,
        &format!("{} is at {level}", action.name),
    );
}

/// Returns whether it was clicked, and whether its cross was.
fn chip(ui: &mut Ui, label: &str, action: &str, chosen: bool, clashes: bool) -> (bool, bool) {
    let colors = colors(ui);
    let galley = ui.painter().layout_no_wrap(
        label.to_owned(),
        theme::font(theme::TEXT),
        if clashes { colors.error } else { colors.text },
    );
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 30.0, theme::ROW), Sense::click());
    let cross = ui.interact(
        rect.with_min_x(rect.right() - 20.0),
        response.id.with("cross"),
        Sense::click(),
    );
    let fill = if response.hovered() { colors.hover } else { colors.field };
    ui.painter()
        .rect_filled(rect, theme::RADIUS, if chosen { colors.selected } else { fill });
    ui.painter().galley(
        rect.left_center() + vec2(8.0, -galley.size().y / 2.0),
        galley,
        colors.text,
    );
    widgets::paint_icon(
        ui.painter(),
        cross.rect.center(),
        ICON_CLOSE,
        theme::TEXT,
        if cross.hovered() { colors.text } else { colors.dim },
    );
    let named = |response, name: String| {
        widgets::named(response, Role::Button, &name)
            .on_hover_text(name)
            .clicked()
    };
    (
        named(response, format!("Replace {label} of {action}")),
        named(cross, format!("Unbind {label} from {action}")),
    )
}
