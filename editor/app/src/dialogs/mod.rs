//! Modal dialogs. They stack: only the top one is shown.

mod assets;
mod browser;
mod encoding;
mod export;
mod help;
mod keep;
mod notices;
mod palette;
mod preferences;
mod retarget;
mod slice;
mod versions;

pub use assets::{DeleteAsset, RenameAsset};
pub use browser::Browser;
pub use encoding::ChooseEncoding;
pub use export::Export;
pub use help::{ScriptReference, Shortcuts};
pub use keep::Keep;
pub use notices::{Message, NewProject, NotSaved, Unsaved};
pub use palette::Palette;
pub use preferences::Preferences;
pub use retarget::Retarget;
pub use slice::Slice;
pub use versions::{Backups, Recover};

use crate::jobs::Kind;
use crate::{App, theme, widgets};
use egui::{Context, Key, Modal, Ui, vec2};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Then {
    Stay,
    Close,
}

pub trait Dialog {
    /// Empty for a dialog without a heading.
    fn title(&self) -> String;

    fn width(&self) -> f32 {
        440.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then;
}

pub fn show(app: &mut App, ctx: &Context) {
    let frame = egui::Frame::window(&ctx.global_style());
    let modal = |name: &str| {
        let id = egui::Id::unique(("dialog", name));
        // Anchored by its top, a dialog does not jump as its contents change.
        let top = vec2(0.0, (ctx.content_rect().height() * 0.12).round());
        Modal::new(id)
            .frame(frame)
            .area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, top))
    };
    for kind in [Kind::Reading, Kind::Asking] {
        if let Some(label) = app.jobs.slow(kind).map(str::to_owned) {
            if modal("job").show(ctx, |ui| progress(ui, &label, kind)).inner {
                app.jobs.cancel(kind);
            }
            return;
        }
    }
    let Some(mut dialog) = app.dialogs.pop() else { return };
    let (below, title, popup) = (app.dialogs.len(), dialog.title(), egui::Popup::is_any_open(ctx));
    let shown = modal(&title).show(ctx, |ui| {
        ui.set_width(dialog.width().min(ctx.content_rect().width() - 80.0));
        if !title.is_empty() {
            ui.heading(&title);
            ui.add_space(theme::PAD);
        }
        dialog.show(ui, app)
    });
    // Only the palette goes on a click beside it; the others may hold something typed.
    let dismissed = (title.is_empty() && shown.backdrop_response.clicked())
        || (!popup && ctx.input(|input| input.key_pressed(Key::Escape)));
    if shown.inner == Then::Stay && !dismissed {
        app.dialogs.insert(below.min(app.dialogs.len()), dialog);
    } else {
        ctx.request_repaint();
    }
}

/// Returns whether the job was cancelled.
fn progress(ui: &mut Ui, label: &str, kind: Kind) -> bool {
    ui.set_width(360.0);
    ui.horizontal(|ui| {
        if kind == Kind::Reading {
            ui.spinner();
        }
        ui.label(format!("{label}…"));
    });
    buttons(ui, |ui| secondary(ui, "Cancel"))
}

/// The row at the bottom of a dialog, laid out from the right.
fn buttons<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(theme::PAD + theme::GAP);
    widgets::from_right(ui, theme::BUTTON, contents)
}

fn secondary(ui: &mut Ui, text: &str) -> bool {
    ui.add(egui::Button::new(text).min_size(vec2(80.0, theme::BUTTON)))
        .clicked()
}

/// The usual two buttons. `confirm` is called if the first is clicked, or for Enter while no control has the keyboard.
fn confirm_or_cancel(ui: &mut Ui, verb: &str, enabled: bool, confirm: impl FnOnce()) -> Then {
    let (confirmed, cancelled) = buttons(ui, |ui| {
        (widgets::primary(ui, verb, enabled).clicked(), secondary(ui, "Cancel"))
    });
    let was_free =
        ui.data_mut(|data| data.get_temp::<u64>(ui.scope_id())) == ui.ctx().cumulative_frame_nr().checked_sub(1);
    let confirmed = confirmed || (enabled && !cancelled && was_free && ui.input(|input| input.key_pressed(Key::Enter)));
    // The Enter that has opened it, or has ended a field, is not meant.
    if ui.memory(|memory| memory.focused().is_none()) {
        let (id, frame) = (ui.scope_id(), ui.ctx().cumulative_frame_nr());
        ui.data_mut(|data| data.insert_temp(id, frame));
    }
    if confirmed {
        confirm();
    }
    if confirmed || cancelled {
        Then::Close
    } else {
        Then::Stay
    }
}

fn close_button(ui: &mut Ui, text: &str) -> Then {
    let closed =
        buttons(ui, |ui| widgets::primary(ui, text, true).clicked()) || ui.input(|input| input.key_pressed(Key::Enter));
    if closed { Then::Close } else { Then::Stay }
}

/// Whether Enter has just been pressed in a text field.
fn entered(response: &egui::Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}
