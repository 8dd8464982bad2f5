//! The running game: its time and its controls, and its own view at the shape of its window.

mod settings;
pub mod time_bar;

use super::{device, overlay};
use crate::canvas::Lens;
use crate::context::{Cx, PanelHost};
use crate::input::controls;
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::components::CursorShape;
use backlot_document::{FieldKind, InputAction};
use backlot_model::overlays::gameplay;
use backlot_model::play::playtest;
use backlot_model::viewport::screen;
use backlot_model::{Editor, Ink};
use backlot_world::View;
use egui::{Align2, CursorIcon, Key, Rect, Role, Sense, Ui, vec2};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// The part of each frame that goes to working out the trail.
const SCOUTING: Duration = Duration::from_millis(10);

/// The scene, and the count of undo steps, that input actions were found for.
type Heard = (Option<backlot_document::AssetPath>, (usize, usize));

#[derive(Default)]
pub struct GameView {
    /// Whether the trail is still being worked out.
    pub scouting: bool,
    /// The pointer is hidden and kept in the window, while the mouse turns the view.
    holds_mouse: bool,
    /// The widget that had the keyboard in the last frame.
    focus: Option<egui::Id>,
    /// Whether the game has been given its time in this frame, and in the last.
    ran: [bool; 2],
    /// The input actions that the scene listens to.
    heard: Option<(Heard, BTreeSet<String>)>,
    /// Where the game's picture last lay, and its size in pixels.
    shown: Option<(Rect, glam::UVec2)>,
    /// On a device with touch, the mouse is down as a finger.
    touches: bool,
}

impl GameView {
    /// Returns whether the game holds the mouse.
    pub fn end_frame(&mut self) -> bool {
        self.ran = [false, self.ran[0]];
        if !self.ran[1] {
            self.holds_mouse = false;
            self.scouting = false;
            self.heard = None;
        }
        self.holds_mouse
    }

    /// Where the pointer is in the game's picture, with the size of that.
    fn pointer(&self, ui: &Ui) -> Option<(glam::Vec2, glam::UVec2)> {
        let (rect, size) = self.shown?;
        let at = if self.holds_mouse {
            rect.center()
        } else if self.touches || ui.rect_contains_pointer(rect) {
            ui.ctx().pointer_latest_pos()?
        } else {
            return None;
        };
        let share = (at - rect.min) / rect.size();
        Some((glam::vec2(share.x, share.y) * size.as_vec2(), size))
    }

    /// Gives the game this frame's input and time. `room` is where it shows.
    pub(super) fn run(&mut self, ui: &Ui, host: &mut PanelHost, room: Rect) {
        let ctx = ui.ctx();
        let spatial = host.editor.is_spatial();
        let by_touch = screen::device(host.editor).is_some_and(|profile| profile.touch);
        let Some(play) = host.editor.playing_mut() else { return };
        play.runner.by_touch = by_touch;
        let covered = widgets::is_covered(ui);
        let (events, seconds) = ui.input(|input| (input.events.clone(), input.stable_dt));
        let own_view = !play.shows_tools() && !covered;
        let wants_mouse = play.runner.game().wants_mouse() && !by_touch && !host.shared.settings_screen.is_open();
        let over = own_view && ui.rect_contains_pointer(room.with_min_y(room.top() + time_bar::HEIGHT));
        let flying = spatial && play.shows_tools() && ui.input(|input| input.pointer.secondary_down());
        // Keys that went up while a page was in front were not heard.
        if !self.ran[1] {
            play.runner.release_all();
        }
        let mouse = self.holds_mouse || (over && !wants_mouse && !by_touch);
        let has_keys = !(covered || flying || ctx.text_edit_focused());
        let shows_settings = host.shared.settings_screen.is_open();
        // Escape is then for getting the mouse back.
        let has_menu_keys = has_keys && own_view && !self.holds_mouse;
        controls::feed(&mut play.runner.controls, &events, has_keys, mouse);
        if has_keys && play.runner.game().is_typing() {
            ask_for_input_method(ctx, room);
        }
        // A click that comes in one frame with the move to it must land where that ends.
        let pointer = if own_view { self.pointer(ui) } else { None };
        if by_touch {
            let (pressed, down) =
                ui.input(|input| (input.pointer.primary_pressed() && over, input.pointer.primary_down()));
            self.touches |= pressed;
            if self.touches {
                play.runner.touch(0, pointer);
            }
            if !down && std::mem::take(&mut self.touches) {
                play.runner.touch(0, None);
            }
        } else {
            play.runner.controls.point(pointer);
        }
        let pad = host.pads.poll(&mut play.runner.controls).filter(|_| own_view);
        let has_typed = events.iter().any(|event| controls::physical(event).is_some());
        play.runner.by_pad = pad.is_some() || (play.runner.by_pad && !has_typed);
        for rumble in play.runner.take_rumbles() {
            host.pads.rumble(&rumble);
        }
        let (clicked, left) = ui.input(|input| {
            (
                input.pointer.any_pressed(),
                input.key_pressed(Key::Escape) || !input.focused,
            )
        });
        self.holds_mouse = own_view && wants_mouse && !left && (self.holds_mouse || (over && clicked));
        self.ran[0] = true;
        // A field that has just been given the keyboard shows itself to be one for text only in the next frame.
        let focus = ui.memory(egui::Memory::focused);
        let settled = std::mem::replace(&mut self.focus, focus) == focus || focus.is_none();
        let is_pressing = ui.input(|input| input.pointer.any_down()) && !over;
        if !(play.is_paused() || is_pressing || covered || ctx.text_edit_focused()) && settled {
            widgets::hold_game_keys(ui);
        }

        let start = Instant::now();
        self.scouting = play.is_paused();
        while self.scouting && start.elapsed() < SCOUTING {
            self.scouting = play.runner.look_ahead(4);
        }
        if self.scouting || !play.is_paused() {
            ctx.request_repaint();
        }
        let heard = settings::Heard {
            events: &events,
            pad,
            has_keys: has_menu_keys,
            pointer,
        };
        let is_open = settings::work(&mut host.shared.settings_screen, host.editor, heard);
        if host.shared.settings_screen.has_quit() {
            playtest::stop(host.editor);
        } else if !(is_open || shows_settings) {
            playtest::advance(host.editor, seconds);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let fit = &cx.findings.fit;
        heading(ui, cx);
        let room = ui.available_rect_before_wrap();
        widgets::named(
            ui.interact(room, egui::Id::unique("game"), Sense::CLICK | Sense::DRAG),
            Role::Canvas,
            "Game",
        );
        ui.painter().rect_filled(room, 0, colors(ui).window);
        let (rect, size) = device::screen(ui, cx, room, cx.editor.document().settings().window());
        let size = (size
            / if cx.pictures.drafts && cx.editor.is_spatial() {
                2
            } else {
                1
            })
        .max(glam::UVec2::ONE);
        let Some(mut frame) =
            playtest::game_frame(cx.editor, fit.quality.picture(size)).map(|frame| frame.on_device(&fit.quality, size))
        else {
            return;
        };
        if let Some(play) = cx.editor.playing() {
            cx.shared.settings_screen.draw(&mut frame, &play.runner);
        }
        ui.painter()
            .image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);
        let size = frame.view.size;
        let whole = device::uncut(&frame, rect);
        self.shown = Some((whole, size));
        let view = if frame.spatial.is_some() {
            View {
                centre: size.as_vec2() / 2.0,
                zoom: 1.0,
                size,
            }
        } else {
            frame.view
        };
        overlay::paint(
            ui,
            &ui.painter_at(rect),
            cx.editor,
            Lens::of_view(view, whole),
            &gameplay::game_overlay(cx.editor, &frame),
        );
        device::stop_notice(ui, fit, rect);
        if self.holds_mouse {
            cover(ui.ctx());
        } else if let Some(play) = cx.editor.playing()
            && ui.rect_contains_pointer(rect)
        {
            ui.ctx().set_cursor_icon(icon_of(play.runner.game().cursor()));
        }
        if cx
            .editor
            .playing()
            .is_some_and(|play| play.runner.game().wants_mouse() && !play.runner.by_touch)
        {
            banner(
                ui,
                rect,
                if self.holds_mouse {
                    "Esc frees the mouse"
                } else {
                    "Click here to look with the mouse"
                },
            );
        }
        let keys = [("Stop", "stop"), ("Pause", "pause and edit")];
        let mut hint = keys
            .map(|(action, what)| format!("{}: {what}", cx.keys.text(action)))
            .to_vec();
        let now = (cx.editor.scene_path().cloned(), cx.editor.steps());
        let heard = self.heard.take().filter(|(then, _)| *then == now);
        let (_, heard) = self
            .heard
            .insert(heard.unwrap_or_else(|| (now, heard_actions(cx.editor))));
        let actions = cx
            .editor
            .document()
            .settings()
            .actions
            .iter()
            .filter(|action| heard.contains(&action.name));
        let is_shared = cx
            .editor
            .playing()
            .is_some_and(|play| play.runner.game().players().iter().count() > 1);
        hint.extend(actions.map(|action| keys_hint(action, is_shared)));
        hint.dedup();
        cx.hint(hint);
    }
}

fn ask_for_input_method(ctx: &egui::Context, room: Rect) {
    let output = egui::output::IMEOutput {
        purpose: Default::default(),
        rect: Rect::from_center_size(room.center(), vec2(1.0, theme::ROW)),
        cursor_rect: Rect::from_center_size(room.center(), vec2(1.0, theme::ROW)),
        should_interrupt_composition: false,
    };
    ctx.output_mut(|platform| platform.ime = Some(output));
}

/// Such as "A D: move"; for a keyboard that two share, "A D | Left Right: move".
fn keys_hint(action: &InputAction, is_shared: bool) -> String {
    let label = |control: &String| {
        if control.starts_with("MouseX") || control.starts_with("MouseY") {
            "Mouse".into()
        } else {
            InputAction::label(control)
        }
    };
    let first = |wanted: &dyn Fn(&str) -> bool| {
        let sides = action.negative.iter().chain([&action.keys]);
        let mut labels: Vec<_> = sides
            .filter_map(|side| side.iter().find(|control| wanted(control)))
            .map(label)
            .collect();
        labels.dedup();
        labels.join(" ")
    };
    let mut keys = if is_shared {
        vec![
            first(&|control| !InputAction::is_right_key(control)),
            first(&InputAction::is_right_key),
        ]
    } else {
        vec![first(&|_| true)]
    };
    keys.retain(|key| !key.is_empty());
    format!(
        "{}: {}",
        keys.join(" | "),
        action
            .name
            .trim_end_matches("_x")
            .trim_end_matches("_y")
            .replace('_', " ")
    )
}

fn icon_of(cursor: CursorShape) -> CursorIcon {
    match cursor {
        CursorShape::Arrow | CursorShape::Image => CursorIcon::Default,
        CursorShape::Hand => CursorIcon::PointingHand,
        CursorShape::Crosshair => CursorIcon::Crosshair,
        CursorShape::Grab => CursorIcon::Grab,
        CursorShape::Grabbing => CursorIcon::Grabbing,
        CursorShape::Text => CursorIcon::Text,
        CursorShape::Forbidden => CursorIcon::NotAllowed,
        CursorShape::Hidden => CursorIcon::None,
    }
}

/// The hidden pointer roams the whole window, and must click nothing there.
fn cover(ctx: &egui::Context) {
    egui::Area::new(egui::Id::unique("held mouse"))
        .order(egui::Order::Foreground)
        .fixed_pos(egui::Pos2::ZERO)
        .show(ctx, |ui| {
            ui.allocate_exact_size(ctx.content_rect().size(), Sense::CLICK | Sense::DRAG);
        });
    ctx.set_cursor_icon(egui::CursorIcon::None);
}

fn banner(ui: &Ui, view: Rect, text: &str) {
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), theme::font(theme::SMALL), theme::ink(Ink::Hover));
    let rect = Align2::CENTER_BOTTOM.anchor_size(view.center_bottom() - vec2(0.0, theme::PAD), galley.size());
    ui.painter()
        .rect_filled(rect.expand2(vec2(8.0, 4.0)), theme::RADIUS, HALO);
    ui.painter().galley(rect.min, galley, theme::ink(Ink::Hover));
}

fn heading(ui: &mut Ui, cx: &mut Cx) {
    widgets::strip(ui, |ui| {
        device::picker(ui, cx);
        device::language_picker(ui, cx);
        let Some(game) = cx.editor.playing().map(|play| play.runner.game()) else {
            return;
        };
        ui.add_space(theme::GAP);
        widgets::strong(ui, format!("Playing {}", game.world().scene().properties.name));
        ui.spacing_mut().item_spacing.x = 16.0;
        if cx.editor.playing().is_some_and(|play| play.runner.is_replaying()) {
            ui.colored_label(
                colors(ui).accent_text,
                "A replay steers; your keys take over at its end",
            );
        }
        if cx.editor.edited_scene() != cx.editor.scene_path()
            && cx.editor.document().find_scene(None).ok() == cx.editor.scene_path()
        {
            let advice = format!(
                "This is the start scene; {} plays the one that you are editing",
                cx.keys.text("PlayScene")
            );
            ui.colored_label(colors(ui).accent_text, advice);
        }
        let short = |value: &backlot_sim::Variable| {
            value
                .to_string()
                .replace('\n', " ")
                .chars()
                .take(16)
                .collect::<String>()
        };
        for (name, value) in game.variables().iter().take(16) {
            ui.weak(format!("{name} = {}", short(value)));
        }
    });
}

fn heard_actions(editor: &Editor) -> BTreeSet<String> {
    use backlot_document::components::Traits;
    let document = editor.document();
    let entities = || editor.scene().into_iter().flat_map(|scene| scene.entities());
    let names = entities().flat_map(|entity| entity.words(document.registry(), |kind| *kind == FieldKind::Action));
    let second_camera = entities().filter(|entity| entity.has_trait(Traits::CAMERA)).nth(1);

    names
        .chain(second_camera.map(|_| document.settings().next_camera.clone()))
        .collect()
}
