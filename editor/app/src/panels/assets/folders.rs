//! The tree of folders. Assets and other folders are dropped on its rows.

use crate::context::{Cx, Request};
use crate::theme::{self, colors, icons};
use crate::widgets::DraggedAsset;
use crate::widgets::{self, paint_icon, paint_text};
use backlot_document::AssetPath;
use backlot_model::edits::assets::organising;
use backlot_model::{Catalog, CommandId};
use egui::{Align2, DragAndDrop, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

const MENU: &[CommandId] = &["NewFolder", "RenameFolder", "DeleteFolder"];

struct DraggedFolder(AssetPath);

struct Row {
    /// `None` is the whole project.
    folder: Option<AssetPath>,
    depth: usize,
    has_children: bool,
}

#[derive(Default)]
pub struct FolderTree {
    catalog: Arc<Catalog>,
    open: BTreeSet<AssetPath>,
    /// Empty while they are to be worked out again.
    rows: Vec<Row>,
    /// The one to scroll to.
    wanted: Option<AssetPath>,
}

impl FolderTree {
    pub fn reveal(&mut self, folder: &AssetPath) {
        self.open
            .extend(std::iter::successors(folder.parent(), AssetPath::parent));
        self.wanted = Some(folder.clone());
        self.rows.clear();
    }

    /// A folder that an import brings waits until the pointer has left, so that no row shifts under it.
    fn follow(&mut self, catalog: &Arc<Catalog>, is_pointed_at: bool) {
        if !Arc::ptr_eq(&self.catalog, catalog) {
            let has_grown = catalog.entries().len() > self.catalog.entries().len();
            if !(is_pointed_at && has_grown) {
                self.rows.clear();
            }
        }
        if !self.rows.is_empty() {
            return;
        }
        self.catalog = catalog.clone();
        self.rows.push(Row {
            folder: None,
            depth: 0,
            has_children: false,
        });
        let folders = catalog.folders();
        let mut closed: Option<&AssetPath> = None;
        for (index, folder) in folders.iter().enumerate() {
            if closed.is_some_and(|closed| folder.is_within(closed)) {
                continue;
            }
            closed = (!self.open.contains(folder)).then_some(folder);
            self.rows.push(Row {
                folder: Some(folder.clone()),
                depth: folder.as_str().matches('/').count(),
                has_children: folders.get(index + 1).is_some_and(|next| next.is_within(folder)),
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let is_pointed_at = ui.rect_contains_pointer(ui.max_rect());
        self.follow(cx.editor.catalog(), is_pointed_at);
        if is_pointed_at {
            cx.hint([
                "Click: show what is in a folder",
                "Drag assets or a folder onto it to move them",
            ]);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(wanted) = self.wanted.take()
            && let Some(place) = self.rows.iter().position(|row| row.folder.as_ref() == Some(&wanted))
        {
            let bottom = (place + 1) as f32 * theme::ROW;
            area = area.vertical_scroll_offset((bottom - ui.available_height()).max(0.0));
        }
        let mut toggled = None;
        area.show_rows(ui, theme::ROW, self.rows.len(), |ui, shown| {
            for row in &self.rows[shown] {
                let is_open = row.folder.as_ref().is_some_and(|folder| self.open.contains(folder));
                if row.show(ui, cx, is_open) {
                    toggled.clone_from(&row.folder);
                }
            }
        });
        if let Some(folder) = toggled {
            if !self.open.remove(&folder) {
                self.open.insert(folder);
            }
            self.rows.clear();
            ui.ctx().request_repaint();
        }
    }
}

impl Row {
    /// Returns whether it is to be opened or closed.
    fn show(&self, ui: &mut Ui, cx: &mut Cx, is_open: bool) -> bool {
        let colors = colors(ui);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let id = egui::Id::unique(("folder", &self.folder));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        let is_shown = cx.shared.library.folder == self.folder;
        widgets::row_background(ui, rect, is_shown, response.hovered());

        let arrow = rect.left_center() + vec2(8.0 + self.depth as f32 * theme::INDENT, 0.0);
        let (icon, name, at) = match &self.folder {
            Some(folder) => (icons::ICON_FOLDER, folder.file_name(), arrow + vec2(17.0, 0.0)),
            None => (icons::ICON_INVENTORY_2, "All assets", arrow + vec2(6.0, 0.0)),
        };
        let ink = if is_shown { colors.accent_text } else { colors.dim };
        paint_icon(ui.painter(), at, icon, theme::ICON, ink);
        let mut room = rect.with_min_x(at.x + 13.0);
        let marks = &cx.editor.document().settings().always_export;
        let is_marked = self.folder.as_ref().is_some_and(|folder| marks.contains(folder));
        if is_marked {
            room.max.x -= theme::ROW;
            let spot = room.right_center() + vec2(theme::ROW / 2.0, 0.0);
            paint_icon(ui.painter(), spot, icons::ICON_KEEP, theme::TEXT, colors.accent_text);
        }
        paint_text(
            ui,
            room,
            Align2::LEFT_CENTER,
            name,
            theme::font(theme::TEXT),
            colors.text,
        );
        let label = self
            .folder
            .as_ref()
            .map_or(name.to_owned(), |it| format!("{it} (folder)"));
        let response = widgets::named(response, Role::ListItem, &label);

        let mut is_toggled = self.has_children && response.double_clicked();
        if self.has_children {
            let (icon, verb) = if is_open {
                (icons::ICON_EXPAND_MORE, "Collapse")
            } else {
                (icons::ICON_CHEVRON_RIGHT, "Expand")
            };
            paint_icon(ui.painter(), arrow, icon, theme::ICON, colors.dim);
            let spot = Rect::from_center_size(arrow, vec2(theme::ICON, theme::ROW));
            let arrow = ui.interact(spot, id.with("arrow"), Sense::click());
            is_toggled |= widgets::named(arrow, Role::Button, &format!("{verb} {label}")).clicked();
        }
        if response.clicked() || response.secondary_clicked() {
            cx.shared.library.folder.clone_from(&self.folder);
            cx.shared.library.is_folder_selected = true;
            cx.shared.selected_asset = None;
        }
        if let Some(folder) = &self.folder {
            response.dnd_set_drag_payload(DraggedFolder(folder.clone()));
        }
        self.take_drop(ui, cx, &response);
        response.context_menu(|ui| {
            let offered = if self.folder.is_some() { MENU } else { &MENU[..1] };
            for id in offered {
                if widgets::menu_item(ui, cx.label(id), "", None, !cx.editor.is_playing()).clicked() {
                    cx.request(id);
                }
            }
            if self.folder.is_some() && widgets::menu_item(ui, "Always export", "", Some(is_marked), true).clicked() {
                cx.request("AlwaysExport");
            }
        });
        is_toggled
    }

    fn take_drop(&self, ui: &Ui, cx: &mut Cx, response: &Response) {
        let target = self.folder.clone();
        let asset = response.dnd_hover_payload::<DraggedAsset>();
        let folder = response.dnd_hover_payload::<DraggedFolder>();
        let folder = folder.filter(|dragged| !target.as_ref().is_some_and(|it| it.is_within(&dragged.0)));
        if asset.is_none() && folder.is_none() {
            return;
        }
        let outline = (1.5, colors(ui).accent);
        ui.painter()
            .rect_stroke(response.rect, theme::RADIUS, outline, StrokeKind::Inside);
        if !ui.input(|input| input.pointer.any_released()) {
            return;
        }
        DragAndDrop::clear_payload(ui.ctx());
        if let Some(asset) = asset {
            let paths = dragged_assets(cx, &asset);
            cx.edit(move |editor| editor.attempt(|editor| organising::move_assets(editor, &paths, target.as_ref())));
        } else if let Some(dragged) = folder {
            let from = dragged.0.clone();
            let to = from.in_folder(target.as_ref());
            let shown = cx.shared.library.folder.as_ref().and_then(|it| it.moved(&from, &to));
            cx.edit_and_request(move |editor, requests| {
                editor.attempt(|editor| {
                    organising::move_folder(editor, &from, &to)?;
                    requests.push(shown.map_or(Request::RevealFolder(to), Request::ShowFolder));
                    Ok(())
                });
            });
        }
    }
}

/// One of several selected assets takes the others along.
fn dragged_assets(cx: &Cx, dragged: &DraggedAsset) -> BTreeSet<AssetPath> {
    let listed = cx.editor.catalog().entry(&dragged.path);
    let path = listed.map_or(&dragged.path, |entry| &entry.path);
    if cx.shared.library.selection.contains(path) {
        cx.shared.selected_assets()
    } else {
        BTreeSet::from([path.clone()])
    }
}

/// Names what is dragged beside the pointer, while that is over the panel. The viewport has its own preview.
pub fn label_drag(ui: &Ui, cx: &Cx) {
    let ctx = ui.ctx();
    let Some(at) = ctx.pointer_latest_pos().filter(|at| ui.clip_rect().contains(*at)) else {
        return;
    };
    let text = match (DragAndDrop::payload(ctx), DragAndDrop::payload::<DraggedFolder>(ctx)) {
        (Some(asset), _) => organising::describe(&dragged_assets(cx, &asset)),
        (_, Some(folder)) => folder.0.file_name().to_owned(),
        _ => return,
    };
    let colors = colors(ui);
    let painter = ctx.layer_painter(egui::LayerId::new(
        egui::Order::Tooltip,
        egui::Id::unique("dragged assets"),
    ));
    let galley = painter.layout_no_wrap(text, theme::font(theme::SMALL), colors.text);
    let rect = Rect::from_min_size(at + Vec2::splat(theme::ICON), galley.size());
    painter.rect_filled(rect.expand(theme::GAP), theme::RADIUS, colors.hover);
    painter.galley(rect.min, galley, colors.text);
}
