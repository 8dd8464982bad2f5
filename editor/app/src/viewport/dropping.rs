//! An asset that is dragged from Assets into the viewport.

use super::input;
use crate::canvas::Lens;
use crate::context::Cx;
use crate::dialogs::Retarget;
use crate::widgets::DraggedAsset;
use backlot_model::edits::animation::retarget;
use backlot_model::edits::dropping;
use backlot_model::{Editor, Landing, Pointer};
use egui::{Response, Ui};
use std::sync::Arc;

/// The asset over the viewport, and the pointer. It is dropped there if the button has just gone up.
pub fn dragged(ui: &Ui, cx: &mut Cx, response: &Response, lens: Lens) -> Option<(Arc<DraggedAsset>, Pointer)> {
    let asset = response.dnd_hover_payload::<DraggedAsset>()?;
    let pointer = input::pointer(lens, ui.ctx().pointer_latest_pos()?, ui.input(|input| input.modifiers));
    if response.dnd_release_payload::<DraggedAsset>().is_some() {
        // A 3D motion goes into a 2D scene by being flattened.
        let is_motion = || {
            retarget::available_motions(cx.editor)
                .iter()
                .any(|motion| [&motion.clip, &motion.prefab].contains(&&asset.path))
        };
        if !cx.editor.is_spatial() && is_motion() {
            cx.show(Retarget::new(cx.editor, Some(&asset.path)));
        } else {
            cx.edit(move |editor| {
                editor.attempt(|editor| dropping::drop_asset(editor, &asset.path, asset.frame, pointer))
            });
        }
        ui.ctx().request_repaint();
        return None;
    }
    Some((asset, pointer))
}

/// The same, with what a drop would do.
pub fn follow(ui: &Ui, cx: &mut Cx, response: &Response, lens: Lens) -> Option<Landing> {
    dragged(ui, cx, response, lens)
        .map(|(asset, pointer)| dropping::landing(cx.editor, &asset.path, asset.frame, pointer))
}

/// In a 2D scene.
pub fn image_hint(editor: &Editor, image: &DraggedAsset, pointer: Pointer) -> Vec<String> {
    let target = dropping::takes_picture(editor, &image.path, pointer).and_then(|id| editor.scene()?.get(id));
    target.map_or_else(placing_hint, |entity| {
        vec![
            format!("Release to make it the picture of {}", entity.name),
            "Shift: a new sprite instead".into(),
            "Esc: cancel".into(),
        ]
    })
}

fn placing_hint() -> Vec<String> {
    ["Release to place", "Ctrl: invert snap", "Esc: cancel"]
        .map(str::to_owned)
        .into()
}

pub fn hint(editor: &Editor, landing: &Landing) -> Vec<String> {
    match landing {
        Landing::Place(..) => placing_hint(),
        Landing::Paint(id) => {
            let name = editor
                .scene()
                .and_then(|scene| scene.get(*id))
                .map_or("", |entity| &entity.name);
            vec![
                format!("Release to put it on {name}"),
                "Shift with an image, a model or a sound: place it instead".into(),
                "Esc: cancel".into(),
            ]
        }
        Landing::Refused(why) => vec![why.to_string()],
    }
}
