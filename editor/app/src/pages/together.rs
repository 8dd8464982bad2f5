//! Play together: a network game with all its sides in view, over a network that can be made slow and lossy.

use crate::canvas;
use crate::context::{Cx, Page};
use crate::input::controls;
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::components::PlayerSlot;
use backlot_document::{Document, Error};
use backlot_model::{Editor, Ink};
use backlot_player::{Conditions, Rehearsal, Seat};
use backlot_sim::{Game, Heard, Note};
use backlot_world::World;
use egui::emath::GuiRounding;
use egui::{Align, Align2, Layout, Rect, Role, Sense, Ui, UiBuilder, vec2};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const MOST: u8 = 4;

#[derive(Debug, thiserror::Error)]
enum StartError {
    #[error(transparent)]
    Scene(Error),
    #[error(transparent)]
    Network(backlot_player::NetError),
}

pub struct TogetherPage {
    rehearsal: Result<Rehearsal, StartError>,
    players: u8,
    /// In milliseconds each way, and in per cent.
    delay: u32,
    loss: u32,
    /// The seat that has the left of the keyboard and the mouse, and that is heard.
    focus: usize,
}

/// In the scene in view if that has player slots, and otherwise where `--host` would.
fn begin(editor: &Editor, players: u8) -> Result<Rehearsal, StartError> {
    let has_slots = |world: &&World| {
        world.scene().properties.root.is_none() && world.scene().entities().any(|entity| entity.has::<PlayerSlot>())
    };
    let document = editor.document();
    let in_view = editor.world().filter(has_slots).map(World::path);
    let world = World::named(
        document,
        in_view
            .or(document.settings().network_scene.as_ref())
            .map(|path| path.as_str()),
    );
    let game = Game::new(world.map_err(StartError::Scene)?).in_project(document);
    Rehearsal::in_memory(game.seeded(RandomState::new().hash_one(players) >> 32), players).map_err(StartError::Network)
}

impl Page for TogetherPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Play together".into())
    }

    fn help(&self) -> &'static str {
        "network.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::strip(ui, |ui| self.options(ui, cx));
        let rehearsal = match &mut self.rehearsal {
            Ok(rehearsal) => rehearsal,
            Err(why) => {
                widgets::empty(ui, &why.to_string(), &[]);
                return;
            }
        };
        rehearsal.conditions = Conditions {
            delay: Duration::from_millis(self.delay.into()),
            loss: self.loss as f32 / 100.0,
        };
        let room = ui.available_rect_before_wrap();
        let count = usize::from(self.players);
        ui.painter().rect_filled(room, 0, colors(ui).window);
        let has_keys = !widgets::is_covered(ui) && !ui.ctx().text_edit_focused();
        let (events, seconds, is_pressing) =
            ui.input(|input| (input.events.clone(), input.stable_dt, input.pointer.any_down()));
        let places: Vec<_> = places(ui, cx, room, count).collect();
        for (at, (seat, place)) in rehearsal.seats_mut().iter_mut().zip(&places).enumerate() {
            let view = ui.interact(*place, egui::Id::unique(("side", at)), Sense::CLICK | Sense::DRAG);
            let view = widgets::named(view, Role::Canvas, &format!("Screen {}", at + 1));
            if view.is_pointer_button_down_on() || view.clicked() {
                self.focus = at;
            }
            let size = canvas::pixels(ui, cx, *place);
            let within = |position: egui::Pos2| {
                glam::Vec2::from(<[f32; 2]>::from((position - place.min) / place.size())) * size.as_vec2()
            };
            let pointer = if view.contains_pointer() {
                ui.ctx().pointer_latest_pos()
            } else {
                None
            };
            controls::feed(&mut seat.runner.controls, &events, has_keys, pointer.is_some());
            seat.runner
                .controls
                .point(pointer.map(|position| (within(position), size)));
        }
        let seats = rehearsal.seats_mut().iter_mut().enumerate();
        let mut all: Vec<_> = seats
            .map(|(at, seat)| {
                seat.runner.share = ((at + count - self.focus) % count, count);
                &mut seat.runner.controls
            })
            .collect();
        cx.pads.poll_for(&mut all);
        rehearsal.advance(seconds);
        for (at, place) in places.into_iter().enumerate() {
            side(ui, cx, rehearsal, at, place, at == self.focus);
        }
        if has_keys && !is_pressing && ui.rect_contains_pointer(room) {
            widgets::hold_game_keys(ui);
        }
        ui.ctx().request_repaint();
        cx.hint([
            "Click a screen: give it WASD and the mouse",
            "The next has a gamepad, or else the arrows, full stop and slash",
        ]);
    }
}

impl TogetherPage {
    pub fn new(editor: &Editor) -> Self {
        let players = editor.document().player_count().clamp(2, MOST);
        Self {
            rehearsal: begin(editor, players),
            players,
            delay: 0,
            loss: 0,
            focus: 0,
        }
    }

    pub fn seats(&self) -> &[Seat] {
        self.rehearsal.as_ref().map_or(&[], Rehearsal::seats)
    }

    pub fn sounds(&self) -> Vec<Heard> {
        let heard = self.seats().get(self.focus).filter(|seat| seat.notice().is_none());
        heard.map(|seat| seat.runner.game().sounds()).unwrap_or_default()
    }

    /// The host's, since every side has the same.
    pub fn take_notes(&mut self) -> Vec<Note> {
        let seats = self.rehearsal.iter_mut().flat_map(Rehearsal::seats_mut);
        seats
            .map(|seat| seat.runner.take_notes())
            .collect::<Vec<_>>()
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    fn options(&mut self, ui: &mut Ui, cx: &Cx) {
        let mut restarts = false;
        widgets::dim(ui, "Players");
        for count in 2..=MOST {
            let button = ui.selectable_label(self.players == count, count.to_string());
            widgets::relabel(&button, &format!("{count} players"));
            if button.clicked() {
                self.players = count;
                restarts = true;
            }
        }
        ui.spacing_mut().slider_width = 80.0;
        let sliders = [
            (
                "Delay",
                "How long each packet takes, either way",
                &mut self.delay,
                300,
                " ms",
            ),
            ("Loss", "How many of the packets never arrive", &mut self.loss, 50, "%"),
        ];
        for (name, tip, value, most, unit) in sliders {
            ui.add_space(theme::PAD);
            let label = widgets::dim(ui, name).on_hover_text(tip);
            ui.add(egui::Slider::new(value, 0..=most).suffix(unit).trailing_fill(true))
                .labelled_by(label.id);
        }
        ui.add_space(theme::PAD);
        if ui
            .button("Restart")
            .on_hover_text("Begin again, with the project as it is now")
            .clicked()
            || restarts
        {
            self.rehearsal = begin(cx.editor, self.players);
            self.focus = 0;
        }
        let advice = match (
            cx.editor.document().player_count(),
            self.rehearsal.as_ref().map_or(0, Rehearsal::mismatches),
        ) {
            (_, count @ 1..) => format!("Set right {count}×"),
            (slots, _) if slots < self.players => {
                format!("Add › Add player gives player {} a character", slots + 1)
            }
            _ => return,
        };
        ui.add(egui::Label::new(egui::RichText::new(advice).color(colors(ui).accent_text)).truncate());
    }
}

/// In the number of columns that makes the screens largest. Each has a row free above it.
fn places(ui: &Ui, cx: &Cx, room: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let shape = egui::Vec2::from(cx.editor.document().settings().window().as_vec2().to_array());
    let around = vec2(theme::PAD, theme::BUTTON + theme::GAP);
    let grid = |columns: usize| vec2(columns as f32, count.div_ceil(columns) as f32);
    let scale = |columns: usize| ((room.size() / grid(columns) - around) / shape).min_elem().max(0.01);
    let columns = (1..=count).max_by(|a, b| scale(*a).total_cmp(&scale(*b))).unwrap_or(1);
    let size = shape * scale(columns);
    let first = room.center() - (size + around) * grid(columns) / 2.0 + vec2(around.x / 2.0, theme::BUTTON);
    let corner = move |at: usize| first + (size + around) * vec2((at % columns) as f32, (at / columns) as f32);
    (0..count).map(move |at| Rect::from_min_size(corner(at), size).round_to_pixels(ui.pixels_per_point()))
}

/// One machine's screen, under what there is to know of its connection.
fn side(ui: &mut Ui, cx: &mut Cx, rehearsal: &mut Rehearsal, at: usize, place: Rect, has_focus: bool) {
    let Some(seat) = rehearsal.seats_mut().get_mut(at) else {
        return;
    };
    let size = canvas::pixels(ui, cx, place);
    ui.painter()
        .image(cx.pictures.draw(&seat.frame(size)), place, WHOLE, theme::UNTINTED);
    if let Some(notice) = seat.notice() {
        ui.painter().rect_filled(place, 0, HALO);
        widgets::paint_text(
            ui,
            place,
            Align2::CENTER_CENTER,
            &notice,
            theme::font(theme::TEXT),
            theme::ink(Ink::Hover),
        );
    }
    if has_focus {
        ui.painter()
            .rect_stroke(place, 0, (2.0, colors(ui).accent), egui::StrokeKind::Outside);
    }
    let above = Rect::from_x_y_ranges(place.x_range(), place.top() - theme::BUTTON..=place.top() - 2.0);
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .id_salt(at)
            .max_rect(above)
            .layout(Layout::left_to_right(Align::Center)),
    );
    widgets::strong(
        ui,
        seat.player()
            .map_or("Not in the game".into(), |player| format!("Player {player}")),
    );
    if seat.player().is_some() {
        let ahead = seat.runner.lead() as f32 * seat.runner.game().world().assets().settings().tick() * 1e3;
        widgets::dim(
            ui,
            format!("{}{ahead:.0} ms ahead", if at == 0 { "host, " } else { "" }),
        )
        .on_hover_text(
            "It shows the game so far past what all have agreed on, and takes that back when it guessed wrong",
        );
    }
    let is_in = seat.is_connected();
    if at > 0 {
        let button = widgets::from_right(ui, above.height(), |ui| ui.button(if is_in { "Leave" } else { "Join" }));
        widgets::relabel(
            &button,
            &format!("{} on screen {}", if is_in { "Leave" } else { "Join" }, at + 1),
        );
        if button.clicked() {
            if is_in {
                rehearsal.leave(at);
            } else if let Err(error) = rehearsal.join(at) {
                tracing::warn!("screen {} could not join: {error}", at + 1);
            }
        }
    }
}
