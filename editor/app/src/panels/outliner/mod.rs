//! The Outliner: the scene's tree, to select, rename, reorder, reparent, hide and lock.

mod menus;

pub use menus::selection_menu;

use super::register_panel;
use crate::context::{Cx, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{
    self, ICON_ADD, ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE, ICON_LOCK, ICON_LOCK_OPEN, ICON_VISIBILITY,
    ICON_VISIBILITY_OFF, Icon,
};
use crate::theme::{self, ROW, colors};
use crate::widgets::{self, IconButton, paint_icon, paint_text};
use backlot_document::{AssetKind, AssetPath, Entity, Id, Scene};
use backlot_model::edits::entities::tree;
use backlot_model::{Drop, Editor};
use egui::{Align2, DragAndDrop, Key, Rect, Response, Role, Sense, Ui, pos2, vec2};
use menus::{add_menu, entity_menu};
use std::collections::HashSet;
use std::sync::Arc;

/// The payload while the selected rows are dragged.
struct DraggedRows;

/// An entity, and how deep in the tree it is.
type Row = (Id, usize);

/// All that the rows depend on: the scene, the editor's revision, the filter, how many rows are expanded, and for a
/// game how many entities there are.
type Basis = (Option<AssetPath>, u64, String, [usize; 2]);

pub const ID: PanelId = PanelId::new("Outliner");

#[derive(Default)]
pub struct Outliner {
    filter: String,
    expanded: HashSet<Id>,
    /// Where a Shift+click range starts.
    anchor: Option<Id>,
    renaming: Option<(Id, String, bool)>,
    /// The entity that the tree was last opened and scrolled to.
    revealed: Option<Id>,
    /// A row has just been clicked, so the new selection needs no scrolling to.
    chose_here: bool,
    parent: Option<Id>,
    /// Kept between frames, since a scene may have a hundred thousand.
    rows: (Basis, Arc<Vec<Row>>),
}

register_panel!(Outliner, 10);

impl Panel for Outliner {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Outliner".into(),
            icon: icons::ICON_ACCOUNT_TREE,
            place: Place::TopLeft,
        }
    }

    fn works_on_scene(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(scene) = cx.editor.scene() else {
            return cx.invite(ui, "No scene is open.", &["NewScene", "NewScene3d"]);
        };
        let first = if cx.editor.is_dragging() {
            None
        } else {
            cx.editor.selection().first().copied()
        };
        let parent = first.and_then(|id| scene.get(id)?.parent);
        if std::mem::take(&mut self.chose_here) {
            self.revealed = first;
        }
        let reveal = first.filter(|id| self.revealed != Some(*id) || self.parent != parent);
        self.parent = parent;
        self.revealed = first;
        self.expanded.extend(
            reveal
                .into_iter()
                .flat_map(|id| scene.lineage(id).skip(1))
                .map(|above| above.id),
        );
        let basis = (
            cx.editor.scene_path().cloned(),
            cx.editor.revision(),
            self.filter.clone(),
            [self.expanded.len(), scene.entities().len()],
        );
        // A drag changes the document with every frame, and hardly ever the tree.
        if self.rows.0 != basis && !(cx.editor.is_busy() && self.rows.0.0 == basis.0) {
            self.rows = (basis, Arc::new(self.rows(scene)));
        }
        let rows = self.rows.1.clone();
        let name = scene.properties.name.clone();

        widgets::padded(ui, |ui| {
            widgets::from_right(ui, ROW, |ui| {
                egui::Popup::menu(&ui.add(IconButton::new(ICON_ADD, "Add an entity"))).show(|ui| add_menu(ui, cx));
                widgets::search(ui, &mut self.filter, "Filter");
            });
        });
        egui::Frame::NONE.inner_margin(vec2(theme::GAP, 0.0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let top = widgets::list_row(ui, icons::of_asset(AssetKind::Scene), colors(ui).dim, &name, false);
            let rest = ui.interact(
                ui.available_rect_before_wrap(),
                ui.scope_id().with("rest"),
                Sense::CLICK,
            );
            let rest = widgets::named(rest, Role::Canvas, "Below the last row");
            rest.context_menu(|ui| add_menu(ui, cx));
            if top.clicked() || rest.clicked() {
                cx.edit(move |editor| editor.select([]));
            }
            if top.clicked() {
                cx.shared.selected_asset = None;
            }
            if top.double_clicked() {
                cx.request("Rename");
            }
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show_rows(ui, ROW, rows.len(), |ui, shown| {
                    if let Some(index) = reveal.and_then(|id| rows.iter().position(|row| row.0 == id)) {
                        let y = ui.cursor().top() + (index as f32 - shown.start as f32) * ROW;
                        ui.scroll_to_rect(Rect::from_min_size(pos2(ui.cursor().left(), y), vec2(1.0, ROW)), None);
                        ui.ctx().request_repaint();
                    }
                    for index in shown {
                        self.row(ui, cx, &rows, index);
                    }
                });
            // A row under the pointer has taken the drop by now.
            if top
                .dnd_release_payload::<DraggedRows>()
                .or(rest.dnd_release_payload())
                .is_some()
            {
                cx.edit(move |editor| editor.submit(tree::reparent(editor, Drop::Into(None))));
            }
        });
    }
}

impl Outliner {
    pub fn start_renaming(&mut self, editor: &Editor) {
        self.renaming = editor
            .selected()
            .next()
            .map(|entity| (entity.id, entity.name.clone(), true));
        self.revealed = None;
    }

    /// A filter lists its matches flat.
    fn rows(&self, scene: &Scene) -> Vec<Row> {
        let wanted = self.filter.trim().to_lowercase();
        if !wanted.is_empty() {
            return scene
                .descendants(None)
                .filter(|entity| entity.name.to_lowercase().contains(&wanted))
                .map(|entity| (entity.id, 0))
                .collect();
        }
        let mut rows = Vec::new();
        let mut stack: Vec<_> = scene.child_ids(None).rev().map(|id| (id, 0)).collect();
        while let Some((id, depth)) = stack.pop() {
            rows.push((id, depth));
            if self.expanded.contains(&id) {
                stack.extend(scene.child_ids(Some(id)).rev().map(|child| (child, depth + 1)));
            }
        }
        rows
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Cx, rows: &[Row], index: usize) {
        let (id, depth) = rows[index];
        let colors = colors(ui);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let Some((scene, entity)) = cx
            .editor
            .scene()
            .and_then(|scene| Some((scene, scene.get(id)?.clone())))
        else {
            return;
        };
        let has_children = scene.has_children(id) && self.filter.trim().is_empty();
        let entity = &*entity;
        let from_prefab = entity.prefab.is_some() || entity.part.is_some();
        let response = widgets::named(
            ui.interact(rect, ui.scope_id().with(id), Sense::click_and_drag()),
            Role::TreeItem,
            &entity.name,
        );
        let selected = cx.editor.selection().contains(&id);
        let hovered = response.contains_pointer();
        widgets::row_background(ui, rect, selected, hovered);
        let slot = |left: f32| Rect::from_min_size(pos2(left, rect.top()), vec2(ROW - 4.0, ROW));
        let left = rect.left() + 4.0 + indent(depth).min(rect.width() * 0.36);

        let open = self.expanded.contains(&id);
        let (arrow, verb) = if open {
            (ICON_EXPAND_MORE, "Collapse")
        } else {
            (ICON_CHEVRON_RIGHT, "Expand")
        };
        if has_children
            && small_button(ui, id, slot(left), arrow, format!("{verb} {}", entity.name), true)
            && !self.expanded.remove(&id)
        {
            self.expanded.insert(id);
        }
        let faint = cx.editor.scene().is_some_and(|scene| scene.is_hidden(id));
        let icon = icons::of_entity(entity, has_children);
        paint_icon(
            ui.painter(),
            slot(left + 19.0).center(),
            icon,
            theme::ICON,
            if selected {
                colors.accent_text
            } else if from_prefab {
                colors.prefab
            } else {
                colors.dim
            },
        );
        let label = rect.with_min_x(left + 43.0).with_max_x(rect.right() - 46.0);
        if !self.rename(ui, cx, id, label.with_min_x(label.left() - 4.0)) {
            paint_text(
                ui,
                label,
                Align2::LEFT_CENTER,
                &entity.name,
                theme::font(theme::TEXT),
                if faint {
                    colors.dim
                } else if entity.part.is_some() {
                    colors.prefab
                } else {
                    colors.text
                },
            );
        }
        lock_and_hide(
            ui,
            cx,
            entity,
            [46.0, 25.0].map(|inset| slot(rect.right() - inset)),
            hovered,
        );
        self.click(ui, cx, &response, rows, index);
        self.drop_on(ui, cx, &response, id, has_children, left);
    }

    /// Returns whether this row is being renamed.
    fn rename(&mut self, ui: &mut Ui, cx: &mut Cx, id: Id, rect: Rect) -> bool {
        let Some((_, name, fresh)) = self.renaming.as_mut().filter(|(renamed, ..)| *renamed == id) else {
            return false;
        };
        let response = widgets::text(
            &mut ui.new_child(egui::UiBuilder::new().max_rect(rect).id_salt(id)),
            name,
            "New name",
            "",
        );
        if std::mem::take(fresh) {
            widgets::focus_all(&response, name);
        } else if !response.has_focus() {
            if !ui.input(|input| input.key_pressed(Key::Escape)) && !name.trim().is_empty() {
                let name = name.clone();
                cx.edit(move |editor| editor.submit(tree::rename(editor, &[id], &name)));
            }
            self.renaming = None;
        }
        true
    }

    fn click(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, rows: &[Row], index: usize) {
        let id = rows[index].0;
        let modifiers = ui.input(|input| input.modifiers);

        let grabbed = (response.drag_started() || response.secondary_clicked()) && !cx.editor.selection().contains(&id);

        if response.double_clicked() && self.anchor == Some(id) && !modifiers.any() {
            self.start_renaming(cx.editor);
        } else if response.clicked() || grabbed {
            match self
                .anchor
                .and_then(|anchor| rows.iter().position(|row| row.0 == anchor))
            {
                Some(from) if modifiers.shift => {
                    let ids: Vec<_> = rows[from.min(index)..=from.max(index)]
                        .iter()
                        .map(|row| row.0)
                        .collect();
                    cx.edit(move |editor| editor.select(ids));
                }
                _ if modifiers.command => {
                    let mut selection = cx.editor.selection().clone();
                    if !selection.remove(&id) {
                        selection.insert(id);
                    }
                    cx.edit(move |editor| editor.select(selection));
                }
                _ => cx.edit(move |editor| editor.choose(id)),
            }
            if !modifiers.shift || self.anchor.is_none() {
                self.anchor = Some(id);
            }
            self.chose_here = true;
            cx.close_page();
        }
        response.dnd_set_drag_payload(DraggedRows);
        response.context_menu(|ui| entity_menu(ui, cx));
    }

    /// The top and bottom of a row drop beside it; its middle drops into it.
    fn drop_on(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, id: Id, has_children: bool, left: f32) {
        let Some(pointer) = response
            .dnd_hover_payload::<DraggedRows>()
            .and(ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let rect = response.rect;
        let stroke = egui::Stroke::new(2.0, colors(ui).accent);
        let drop = match (pointer.y - rect.top()) / ROW {
            ..0.28 => Drop::Before(id),
            0.72.. if !(has_children && self.expanded.contains(&id)) => Drop::After(id),
            _ => Drop::Into(Some(id)),
        };
        let allowed = tree::can_drop(cx.editor, drop);
        match drop {
            _ if !allowed => {}
            Drop::Before(_) => {
                ui.painter().hline(left + 19.0..=rect.right(), rect.top(), stroke);
            }
            Drop::After(_) => {
                ui.painter().hline(left + 19.0..=rect.right(), rect.bottom(), stroke);
            }
            Drop::Into(_) => {
                ui.painter()
                    .rect_stroke(rect, theme::RADIUS, stroke, egui::StrokeKind::Inside);
            }
        }
        if ui.input(|input| input.pointer.any_released())
            && DragAndDrop::take_payload::<DraggedRows>(ui.ctx()).is_some()
        {
            cx.edit(move |editor| editor.submit(tree::reparent(editor, drop)));
            self.revealed = None;
        }
    }
}

/// The steps shrink after the second, so that a skeleton's deep bones keep their names.
fn indent(depth: usize) -> f32 {
    (depth.min(2) as f32 + depth.saturating_sub(2) as f32 * 0.5) * theme::INDENT
}

/// Returns whether it was clicked.
fn small_button(ui: &Ui, id: Id, at: Rect, icon: Icon, name: String, shown: bool) -> bool {
    let response = ui.interact(at, ui.scope_id().with((id, at.left() as i32)), Sense::click());
    let response = widgets::named(response, Role::Button, &name);
    if shown {
        let ink = if response.hovered() {
            colors(ui).text
        } else {
            colors(ui).dim
        };
        paint_icon(ui.painter(), at.center(), icon, theme::ICON, ink);
    }
    response.on_hover_text(name).clicked()
}

fn lock_and_hide(ui: &Ui, cx: &mut Cx, entity: &Entity, places: [Rect; 2], hovered: bool) {
    let &Entity { id, locked, hidden, .. } = entity;
    let (icon, verb) = if locked {
        (ICON_LOCK, "Unlock")
    } else {
        (ICON_LOCK_OPEN, "Lock")
    };
    if small_button(
        ui,
        id,
        places[0],
        icon,
        format!("{verb} {}", entity.name),
        locked || hovered,
    ) {
        cx.edit(move |editor| editor.submit(tree::set_locked(editor, &[id], !locked)));
    }
    let (icon, verb) = if hidden {
        (ICON_VISIBILITY_OFF, "Show")
    } else {
        (ICON_VISIBILITY, "Hide")
    };
    if small_button(ui, id, places[1], icon, format!("{verb} {}", entity.name), true) {
        cx.edit(move |editor| editor.submit(tree::set_hidden(editor, &[id], !hidden)));
    }
}
