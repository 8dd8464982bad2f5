//! Renaming and deleting an asset.

use super::{confirm_or_cancel, entered};
use crate::context::{Dialog, DialogCx, Request, Then};
use crate::widgets;
use backlot_document::{AssetPath, Document};
use backlot_model::Editor;
use backlot_model::edits::assets::library;
use egui::Ui;

pub struct RenameAsset {
    path: AssetPath,
    name: String,
    fresh: bool,
}

impl RenameAsset {
    pub fn new(document: &Document, path: AssetPath) -> Self {
        Self {
            name: document.asset(&path).map_or("", |asset| asset.name(&path)).to_owned(),
            path,
            fresh: true,
        }
    }
}

impl Dialog for RenameAsset {
    fn title(&self) -> String {
        format!("Rename {}", self.path.file_name())
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if cx.editor.is_none() {
            return Then::Close;
        }
        let field = widgets::text(ui, &mut self.name, "New name", "");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.fresh) {
            widgets::focus_all(&field, &self.name);
        }
        widgets::dim(
            ui,
            "Everything that uses it will follow: scenes, texts, scripts and players' saved games.",
        );
        let mut confirmed = entered(&field);
        let then = confirm_or_cancel(ui, "Rename", !self.name.trim().is_empty(), || confirmed = true);
        if !confirmed {
            return then;
        }
        let path = self.path.clone();
        let name = self.name.clone();
        cx.edit_and_request(move |editor, requests| {
            requests.push(library::rename_asset(editor, &path, &name).map_or(Request::DeselectAsset, Request::Inspect));
        });
        Then::Close
    }
}

pub struct DeleteAsset {
    path: AssetPath,
    users: Vec<AssetPath>,
}

impl DeleteAsset {
    pub fn new(editor: &Editor, path: AssetPath) -> Self {
        Self {
            users: library::users_of(editor, &path),
            path,
        }
    }
}

impl Dialog for DeleteAsset {
    fn title(&self) -> String {
        format!("Delete {}?", self.path.file_name())
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if cx.editor.is_none() {
            return Then::Close;
        }
        ui.label(match &self.users[..] {
            [] => "Nothing uses it.".to_owned(),
            users => {
                format!(
                    "It is used by {}.",
                    users.iter().map(AssetPath::file_name).collect::<Vec<_>>().join(", ")
                )
            }
        });
        widgets::dim(ui, "Its file goes at the next save. Undo brings it back.");
        confirm_or_cancel(ui, "Delete", true, || {
            let path = self.path.clone();
            cx.edit(move |editor| editor.submit(library::delete_asset(editor, &path)));
        })
    }
}
