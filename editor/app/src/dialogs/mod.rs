//! Modal dialogs. One that is asked a question answers through a `Reply`, and so knows nothing of what follows.

mod assets;
mod browser;
mod encoding;
pub mod export;
mod font;
mod keep;
mod notices;
mod palette;
mod preferences;
mod retarget;
mod shortcuts;
mod slice;
mod versions;

pub use assets::{DeleteAssets, MoveAssets, NameFolder, RenameAsset, ReplaceAsset};
pub use browser::{Browser, Question, Wanted};
pub use encoding::ChooseEncoding;
pub use font::ChooseFont;
pub use keep::Keep;
pub use notices::{Message, NewProject, NotSaved, SaveTo, ScriptReference, Unsaved, UnsavedChoice};
pub use palette::Palette;
pub use preferences::Preferences;
pub use retarget::Retarget;
pub use shortcuts::Shortcuts;
pub use slice::Slice;
pub use versions::{BackupUse, Backups, ChosenBackup, Recover};

use crate::context::Then;
use crate::{theme, widgets};
use egui::{Key, Ui, vec2};

/// The row at the bottom of a dialog, laid out from the right.
pub fn buttons<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(theme::PAD + theme::GAP);
    widgets::from_right(ui, theme::BUTTON, contents)
}

pub fn secondary(ui: &mut Ui, text: &str) -> bool {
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
        let id = ui.scope_id();
        let frame = ui.ctx().cumulative_frame_nr();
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

/// A row of buttons, the first of them primary. Returns the value of the one that was clicked.
fn choose_button<T: Copy>(ui: &mut Ui, offered: &[(&str, T)]) -> Option<T> {
    buttons(ui, |ui| {
        let mut chosen = None;
        for (index, (label, value)) in offered.iter().enumerate() {
            let clicked = if index == 0 {
                widgets::primary(ui, label, true).clicked()
            } else {
                secondary(ui, label)
            };
            if clicked {
                chosen = Some(*value);
            }
        }
        chosen
    })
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
