//! Renaming, moving, replacing and deleting assets and folders.

use super::{close_button, confirm_or_cancel, entered};
use crate::context::{Dialog, DialogCx, Request, Then};
use crate::theme::colors;
use crate::widgets;
use backlot_document::{AssetPath, Document, Match, same_name};
use backlot_model::edits::assets::{library, organising};
use backlot_model::{Editor, Refusal};
use egui::Ui;
use std::collections::BTreeSet;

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

/// Asks for the name of a new folder, or for a folder's new name.
pub struct NameFolder {
    parent: Option<AssetPath>,
    old: Option<AssetPath>,
    name: String,
    fresh: bool,
    refusal: Option<Refusal>,
}

impl NameFolder {
    pub fn new_in(parent: Option<AssetPath>) -> Self {
        Self {
            parent,
            old: None,
            name: String::new(),
            fresh: true,
            refusal: None,
        }
    }

    pub fn renaming(folder: AssetPath) -> Self {
        Self {
            name: folder.file_name().to_owned(),
            old: Some(folder.clone()),
            ..Self::new_in(folder.parent())
        }
    }

    fn path(&self, document: &Document) -> Result<AssetPath, Refusal> {
        let path = organising::folder_named(self.parent.as_ref(), &self.name)?;
        if !self
            .old
            .as_ref()
            .is_some_and(|old| same_name(old.as_str(), path.as_str()))
        {
            document.folders_with(&path)?;
        }
        Ok(path)
    }
}

impl Dialog for NameFolder {
    fn title(&self) -> String {
        match (&self.old, &self.parent) {
            (Some(old), _) => format!("Rename {old}"),
            (None, Some(parent)) => format!("New folder in {parent}"),
            (None, None) => "New folder".into(),
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let Some(editor) = cx.editor else { return Then::Close };
        let field = widgets::text(ui, &mut self.name, "Folder name", "Name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.fresh) {
            widgets::focus_all(&field, &self.name);
        }
        if let Some(refusal) = &self.refusal {
            ui.colored_label(colors(ui).error, refusal.to_string());
        }
        let verb = if self.old.is_some() { "Rename" } else { "Create" };
        let mut confirmed = entered(&field);
        let then = confirm_or_cancel(ui, verb, !self.name.trim().is_empty(), || confirmed = true);
        if !confirmed {
            return then;
        }
        let path = match self.path(editor.document()) {
            Ok(path) => path,
            Err(refusal) => {
                self.refusal = Some(refusal);
                self.fresh = true;
                return Then::Stay;
            }
        };
        let old = self.old.clone();
        cx.edit_and_request(move |editor, requests| match old {
            Some(old) => {
                editor.attempt(|editor| organising::move_folder(editor, &old, &path));
                requests.push(Request::ShowFolder(path));
            }
            // The assets that are to go into it stay in view.
            None => {
                editor.submit(organising::new_folder(editor, &path));
                requests.push(Request::RevealFolder(path));
            }
        });
        Then::Close
    }
}

pub struct MoveAssets {
    paths: BTreeSet<AssetPath>,
    /// `None` is the project's own.
    folder: Option<AssetPath>,
}

impl MoveAssets {
    pub fn new(paths: BTreeSet<AssetPath>) -> Self {
        Self {
            folder: paths.first().and_then(AssetPath::parent),
            paths,
        }
    }
}

impl Dialog for MoveAssets {
    fn title(&self) -> String {
        format!("Move {}", organising::describe(&self.paths))
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let Some(editor) = cx.editor else { return Then::Close };
        let label = |folder: &Option<AssetPath>| {
            folder
                .as_ref()
                .map_or("The project's folder".into(), |it| it.to_string())
        };
        let options = || {
            let folders = editor.catalog().folders().iter().cloned().map(Some);
            Vec::from_iter([None].into_iter().chain(folders).map(|it| (it.clone(), label(&it))))
        };
        if let Some(folder) = widgets::choice(ui, "To folder", &label(&self.folder), options) {
            self.folder = folder;
        }
        widgets::dim(ui, "Everything that uses it will follow.");
        confirm_or_cancel(ui, "Move", true, || {
            let (paths, folder) = (self.paths.clone(), self.folder.clone());
            cx.edit(move |editor| editor.attempt(|editor| organising::move_assets(editor, &paths, folder.as_ref())));
        })
    }
}

pub struct ReplaceAsset {
    old: AssetPath,
    candidates: Vec<AssetPath>,
    new: Option<AssetPath>,
}

impl ReplaceAsset {
    pub fn new(editor: &Editor, old: AssetPath) -> Self {
        let paths = editor.catalog().entries().iter().map(|entry| &entry.path);
        let candidates = paths.filter(|new| organising::can_replace(editor, &old, new));
        Self {
            candidates: candidates.cloned().collect(),
            old,
            new: None,
        }
    }
}

impl Dialog for ReplaceAsset {
    fn title(&self) -> String {
        format!("Replace {} everywhere", self.old.file_name())
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if self.candidates.is_empty() {
            ui.label("The project has no other asset of its kind. Import or make one first.");
            return close_button(ui, "Close");
        }
        let options = || Vec::from_iter(self.candidates.iter().map(|path| (path.clone(), path.to_string())));
        let current = self.new.as_ref().map_or("Choose an asset", AssetPath::as_str);
        if let Some(new) = widgets::choice(ui, "Replace with", current, options) {
            self.new = Some(new);
        }
        widgets::dim(
            ui,
            "All that uses it will use this one instead. Both stay in the project.",
        );
        confirm_or_cancel(ui, "Replace", self.new.is_some(), || {
            let Some(new) = self.new.clone() else { return };
            let old = self.old.clone();
            cx.edit(move |editor| editor.attempt(|editor| organising::replace_everywhere(editor, &old, &new)));
        })
    }
}

pub struct DeleteAssets {
    pub paths: BTreeSet<AssetPath>,
    /// The one that holds them, if that is to go too.
    pub folder: Option<AssetPath>,
    pub uses: Vec<Match>,
}

impl Dialog for DeleteAssets {
    fn title(&self) -> String {
        let what = organising::describe(&self.paths);
        match &self.folder {
            Some(folder) if self.paths.is_empty() => format!("Delete the empty folder {folder}?"),
            Some(folder) => format!("Delete {folder}, with {what}?"),
            None => format!("Delete {what}?"),
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if cx.editor.is_none() {
            return Then::Close;
        }
        let (subject, object) = if self.paths.len() > 1 {
            ("They are", "them")
        } else {
            ("It is", "it")
        };
        ui.label(match self.uses.len() {
            0 => format!("Nothing uses {object}."),
            1 => format!("{subject} used in one place:"),
            count => format!("{subject} used in {count} places:"),
        });
        if let Some(found) = widgets::use_list(ui, &self.uses, 228.0) {
            cx.requests.push(Request::GoToUse(found.clone()));
            return Then::Close;
        }
        widgets::dim(ui, format!("Files go at the next save. Undo brings {object} back."));
        confirm_or_cancel(ui, "Delete", true, || {
            let (paths, folder) = (self.paths.clone(), self.folder.clone());
            cx.edit(move |editor| {
                editor.submit(match &folder {
                    Some(folder) => organising::delete_folder(editor, folder),
                    None => organising::delete_assets(editor, &paths),
                });
            });
        })
    }
}
