//! Shows the top dialog, or the job that the designer waits for.

use super::CommandStatus;
use crate::context::{Dialog, DialogCx, EditQueue, Then};
use crate::dialogs::{buttons, secondary};
use crate::theme;
use crate::workspace::Workspace;
use crate::workspace::jobs::JobKind;
use egui::{Align2, Context, Key, Modal, Ui, vec2};

fn modal(ctx: &Context, name: &str) -> Modal {
    let id = egui::Id::unique(("dialog", name));
    // Anchored by its top, a dialog does not jump as its contents change.
    let top = vec2(0.0, (ctx.content_rect().height() * 0.12).round());
    Modal::new(id)
        .frame(egui::Frame::window(&ctx.global_style()))
        .area(Modal::default_area(id).anchor(Align2::CENTER_TOP, top))
}

pub fn show(workspace: &mut Workspace, ctx: &Context, commands: &dyn CommandStatus) {
    for kind in [JobKind::Reading, JobKind::Asking] {
        if let Some(label) = workspace.jobs.slow(kind) {
            if modal(ctx, "job").show(ctx, |ui| progress(ui, label, kind)).inner {
                workspace.jobs.cancel(kind);
            }
            return;
        }
    }
    let Some(mut dialog) = workspace.dialogs.pop() else {
        return;
    };
    let project = workspace.project.as_ref();
    let mut edits = EditQueue::default();
    let mut cx = DialogCx {
        editor: project.map(|project| &project.editor),
        commands: &workspace.commands,
        can: &|id| commands.can(project, id),
        preferences: &mut workspace.preferences,
        pictures: &mut workspace.pictures,
        requests: &mut workspace.requests,
        edits: &mut edits,
    };
    match draw(&mut *dialog, ctx, &mut cx) {
        Then::Stay => workspace.dialogs.push(dialog),
        Then::Close => ctx.request_repaint(),
    }
    if let Some(project) = &mut workspace.project {
        edits.apply(
            ctx,
            &mut project.editor,
            &mut project.open_edit,
            &mut workspace.requests,
        );
    }
    workspace.take_answers();
}

fn draw(dialog: &mut dyn Dialog, ctx: &Context, cx: &mut DialogCx) -> Then {
    let title = dialog.title();
    let had_popup = egui::Popup::is_any_open(ctx);
    let shown = modal(ctx, &title).show(ctx, |ui| {
        ui.set_width(dialog.width().min(ctx.content_rect().width() - 80.0));
        if !title.is_empty() {
            ui.heading(&title);
            ui.add_space(theme::PAD);
        }
        dialog.show(ui, cx)
    });
    // Only the palette goes on a click beside it; the others may hold something typed.
    let dismissed = (title.is_empty() && shown.backdrop_response.clicked())
        || (!had_popup && ctx.input(|input| input.key_pressed(Key::Escape)));
    if dismissed { Then::Close } else { shown.inner }
}

/// Returns whether the job was cancelled.
fn progress(ui: &mut Ui, label: &str, kind: JobKind) -> bool {
    ui.set_width(360.0);
    ui.horizontal(|ui| {
        if kind == JobKind::Reading {
            ui.spinner();
        }
        ui.label(format!("{label}…"));
    });
    buttons(ui, |ui| secondary(ui, "Cancel"))
}
