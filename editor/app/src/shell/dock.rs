//! Draws the registered panels and the viewport where the layout has them, with their tabs.

use crate::context::{Panel, PanelHost, PanelInfo, Request};
use crate::media::Sounds;
use crate::preferences::layout::{LEAST_WIDTH, LowerTabs, PanelId};
use crate::theme::icons::{ICON_CLOSE_FULLSCREEN, ICON_EXPAND_LESS, ICON_EXPAND_MORE, ICON_OPEN_IN_FULL};
use crate::theme::{self, Colors, colors};
use crate::viewport::Viewport;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use crate::{panels, widgets};
use backlot_player::Pads;
use egui::{Color32, Response, Sense, Stroke, Ui, Visuals};
use egui_tiles::{Behavior, ResizeState, SimplificationOptions, TabState, TileId, Tiles, UiResponse};
use std::any::Any;
use std::cell::LazyCell;

/// The view state of one project's panels, and of its viewport.
pub struct Dock {
    /// The serial of that project.
    project: Option<u64>,
    panels: Vec<(PanelInfo, Box<dyn Panel>)>,
    pub viewport: Viewport,
    /// What the mouse does just now, for the status bar.
    pub hint: Vec<String>,
}

impl Dock {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            project: workspace.project.as_ref().map(Project::serial),
            panels: workspace.startup.panels.create_all(),
            viewport: Viewport::default(),
            hint: Vec::new(),
        }
    }

    /// Starts afresh if another project has been opened.
    pub fn follow(&mut self, workspace: &Workspace) {
        if self.project != workspace.project.as_ref().map(Project::serial) {
            *self = Self::new(workspace);
        }
    }

    pub fn panel(&self, id: &PanelId) -> Option<&dyn Panel> {
        self.panels
            .iter()
            .find(|(info, _)| info.id == *id)
            .map(|(_, panel)| &**panel)
    }

    pub fn panel_mut<T: Panel>(&mut self) -> Option<&mut T> {
        self.panels
            .iter_mut()
            .find_map(|(_, panel)| (&mut **panel as &mut dyn Any).downcast_mut())
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        sounds: &mut Sounds,
        pads: &mut LazyCell<Pads>,
    ) {
        let Some(project) = &mut workspace.project else { return };
        let layout = &mut workspace.preferences.layout;
        let host = PanelHost {
            ctx: &workspace.ctx,
            editor: &mut project.editor,
            open_edit: &mut project.open_edit,
            findings: &project.findings,
            keys: &workspace.preferences.keys,
            shared: &mut project.shared,
            pictures: &mut workspace.pictures,
            sounds,
            pads,
            log: &mut workspace.log,
            requests: &mut workspace.requests,
            hint: Vec::new(),
        };
        self.hint.clear();
        let mut tabs = DockBehavior {
            dock: self,
            host,
            viewport: layout.tile_of(&PanelId::VIEWPORT),
            assets: layout.tile_of(&panels::assets::ID),
            is_expanded: layout.is_expanded(),
            lower: layout.lower_tabs(ui),
            fold: None,
            colors: colors(ui),
        };
        layout.show(ui, &mut tabs);
        if let Some(folded) = tabs.fold {
            layout.set_folded(folded);
        }
    }
}

struct DockBehavior<'a> {
    dock: &'a mut Dock,
    host: PanelHost<'a>,
    viewport: Option<TileId>,
    assets: Option<TileId>,
    is_expanded: bool,
    lower: Option<LowerTabs>,
    /// Is set when the designer folds or unfolds the lower tabs.
    fold: Option<bool>,
    colors: &'static Colors,
}

impl Behavior<PanelId> for DockBehavior<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, id: &mut PanelId) -> UiResponse {
        if ui.max_rect().height() < 2.0 {
            return UiResponse::None;
        }
        ui.painter().rect_filled(
            ui.max_rect(),
            egui::CornerRadius {
                sw: theme::RADIUS,
                se: theme::RADIUS,
                nw: 0,
                ne: 0,
            },
            self.colors.panel,
        );
        let panel = self
            .dock
            .panels
            .iter_mut()
            .find(|(info, _)| info.id == *id)
            .map(|(_, panel)| panel);
        let pointed_at = ui.rect_contains_pointer(ui.max_rect());
        if pointed_at && ui.input(|input| input.pointer.any_pressed()) {
            self.host.editor.timeline_mut().focused = *id == panels::timeline::ID;
            self.host.editor.rule_desk_mut().focused = *id == panels::rules::ID;
            self.host.shared.library.is_folder_selected = false;
            if panel.as_ref().is_none_or(|panel| panel.works_on_scene()) {
                self.host.shared.selected_asset = None;
            }
        }
        // A panel that is squeezed further is cut off, since its rows would have less than no room.
        let least = egui::Rect::from_min_size(ui.max_rect().min, egui::vec2(LEAST_WIDTH, 0.0));
        ui.shrink_clip_rect(ui.max_rect());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().union(least)));
        match panel {
            Some(panel) => self.host.draw(|cx| panel.show(ui, cx)),
            None => self.dock.viewport.show(ui, &mut self.host),
        }
        // The viewport's hint stands unless the pointer is over a panel that has one.
        let hint = std::mem::take(&mut self.host.hint);
        if !hint.is_empty() && (pointed_at || (*id == PanelId::VIEWPORT && self.dock.hint.is_empty())) {
            self.dock.hint = hint;
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, id: &PanelId) -> egui::WidgetText {
        let Some((info, panel)) = self.dock.panels.iter().find(|(info, _)| info.id == *id) else {
            return "Viewport".into();
        };
        match panel.badge(self.host.editor, self.host.findings) {
            0 => info.title.to_string().into(),
            count => format!("{} ({count})", info.title).into(),
        }
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<PanelId>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let is_folded = self
            .lower
            .as_ref()
            .is_some_and(|lower| lower.is_folded && lower.tabs.contains(&tile));
        let title = self.tab_title_for_tile(tiles, tile);
        let tab = widgets::tab(
            ui,
            id,
            title.text(),
            state.active && !is_folded,
            Sense::click_and_drag(),
            0.0,
        );
        if is_folded && tab.clicked() {
            self.fold = Some(false);
        }
        tab
    }

    fn top_bar_right_ui(
        &mut self,
        _: &Tiles<PanelId>,
        ui: &mut Ui,
        tile: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        if tabs.active == self.assets {
            let (icon, name) = if self.is_expanded {
                (ICON_CLOSE_FULLSCREEN, "Shrink Assets")
            } else {
                (ICON_OPEN_IN_FULL, "Expand Assets")
            };
            ui.add_space(theme::PAD);
            if ui.add(widgets::IconButton::new(icon, name)).clicked() {
                self.host.requests.push(Request::Do("ExpandAssets"));
            }
        }
        let Some(lower) = self.lower.as_ref().filter(|lower| lower.group == tile) else {
            return;
        };
        let folded = lower.is_folded;
        let (icon, name) = if folded {
            (ICON_EXPAND_LESS, "Unfold the panel")
        } else {
            (ICON_EXPAND_MORE, "Fold the panel away")
        };
        if ui.add(widgets::IconButton::new(icon, name)).clicked() {
            self.fold = Some(!folded);
        }
    }

    /// The viewport has a bar of its own, with the scenes' tabs.
    fn is_tab_bar_visible(&self, _: TileId, tabs: &egui_tiles::Tabs) -> bool {
        tabs.children.len() > 1 || tabs.children.first() != self.viewport.as_ref()
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        theme::TAB_BAR
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.colors.panel
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::new(1.0, self.colors.line)
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        theme::GAP
    }

    fn min_size(&self) -> f32 {
        2.5 * theme::TAB_BAR
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        if matches!(state, ResizeState::Idle) {
            Stroke::NONE
        } else {
            Stroke::new(2.0, style.visuals.selection.stroke.color)
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..SimplificationOptions::default()
        }
    }
}
