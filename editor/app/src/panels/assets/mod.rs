//! The Assets panel: the project's folders, and its scenes, images, models, sounds and all else, in a grid or a list.

mod commands;
mod folders;
mod items;
mod listing;
mod picture;
mod toolbar;
mod uses;

pub use commands::{commands, source_commands};
pub use picture::paint_asset;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo, SharedView};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::{self, colors, icons};
use crate::widgets;
use backlot_document::{AssetPath, Id};
use backlot_model::{Editor, Filter};
use egui::{Rect, Ui, UiBuilder};
use folders::FolderTree;
use items::Items;
use listing::Listing;

pub const ID: PanelId = PanelId::new("Assets");

/// From this width on, the folders stand beside the assets.
const WIDE: f32 = 400.0;
const TREE_WIDTH: std::ops::RangeInclusive<f32> = 150.0..=240.0;

#[derive(Default)]
pub struct Assets {
    filter: Filter,
    listing: Listing,
    tree: FolderTree,
    items: Items,
    /// Whether a narrow panel shows the folders, above the assets.
    shows_tree: bool,
    /// The count of selected entities and the first of them, to notice a new selection in the scene.
    scene_selection: (usize, Option<Id>),
}

register_panel!(Assets, 20);

impl Panel for Assets {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Assets".into(),
            icon: icons::ICON_FOLDER,
            place: Place::BottomLeft,
        }
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "assets.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.follow_selection(cx);
        widgets::padded(ui, |ui| {
            if cx.shared.library.uses_of.is_some() {
                return uses::show(ui, cx);
            }
            let is_wide = ui.available_width() >= WIDE;
            let shows_tree = (!is_wide).then_some(&mut self.shows_tree);
            toolbar::show(ui, cx, &mut self.filter, self.listing.len(), shows_tree);

            let mut room = ui.available_rect_before_wrap();
            if is_wide || self.shows_tree {
                let (tree, rest) = split(ui, room, is_wide);
                self.tree.show(&mut pane(ui, "folders", tree), cx);
                room = rest;
            }
            self.filter.folder.clone_from(&cx.shared.library.folder);
            if self
                .listing
                .follow(cx.editor.catalog(), &self.filter, &cx.shared.library)
            {
                self.items.scroll_to_top();
                // The toolbar has been drawn with the old count.
                ui.ctx().request_repaint();
            }
            self.items.show(&mut pane(ui, "items", room), cx, &self.listing);
        });
        folders::label_drag(ui, cx);
    }
}

impl Assets {
    /// Selects all that is listed.
    pub fn select_all(&mut self, shared: &mut SharedView) {
        let all = &mut shared.library.selection;
        *all = self.listing.entries(..).map(|entry| entry.path.clone()).collect();
        if shared.selected_asset.as_ref().is_none_or(|path| !all.contains(path)) {
            shared.selected_asset = all.first().cloned();
            self.items.keep_place(shared);
        }
    }

    /// Shows the folders, opened down to this one.
    pub fn reveal_folder(&mut self, folder: &AssetPath) {
        self.shows_tree = true;
        self.tree.reveal(folder);
    }

    /// Lets go of what is gone, and of all once something else is selected in the scene.
    fn follow_selection(&mut self, cx: &mut Cx) {
        let (document, catalog) = (cx.editor.document(), cx.editor.catalog());
        let selection = cx.editor.selection();
        let now = (selection.len(), selection.first().copied());
        let library = &mut cx.shared.library;
        let selected = &mut cx.shared.selected_asset;
        if std::mem::replace(&mut self.scene_selection, now) != now && now.0 > 0 {
            *selected = None;
            library.is_folder_selected = false;
        }
        if let Some(gone) = selected.take_if(|path| document.asset(path).is_none()) {
            *selected = Some(document.present_path(&gone)).filter(|moved| document.asset(moved).is_some());
            self.items.keep_place(cx.shared);
        }
        let library = &mut cx.shared.library;
        if (cx.shared.selected_asset.as_ref()).is_none_or(|path| !library.selection.contains(path)) {
            library.selection.clear();
        }
        if !self.listing.is_of(catalog) {
            library.selection.retain(|path| catalog.position(path).is_some());
        }
        while let Some(gone) = library.folder.take_if(|folder| !catalog.folders().contains(folder)) {
            library.folder = gone.parent();
            library.is_folder_selected = false;
        }
    }
}

/// The places of the folders and of the assets, with a line between them.
fn split(ui: &Ui, room: Rect, side_by_side: bool) -> (Rect, Rect) {
    let line = (1.0, colors(ui).line);
    if side_by_side {
        let width = (room.width() * 0.3).clamp(*TREE_WIDTH.start(), *TREE_WIDTH.end());
        let x = (room.left() + width).round();
        ui.painter().vline(x, room.y_range(), line);
        (room.with_max_x(x - theme::GAP), room.with_min_x(x + theme::PAD))
    } else {
        let y = (room.top() + room.height() * 0.45).round();
        ui.painter().hline(room.x_range(), y, line);
        (room.with_max_y(y - theme::GAP), room.with_min_y(y + theme::GAP))
    }
}

fn pane(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let rect = Rect::from_min_size(rect.min, rect.size().max(egui::Vec2::ZERO));
    let mut pane = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    pane.shrink_clip_rect(rect);
    pane
}
