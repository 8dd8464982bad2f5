//! Panels and pages, and the context that they draw with.

use super::log::Log;
use super::{Dialog, EditQueue, Findings, LibraryView, OpenEdit, Request, offered};
use crate::input::keys::Keymap;
use crate::media::{Pictures, Sounds};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, Icon};
use crate::widgets;
use backlot_document::{AssetPath, Document};
use backlot_model::{CommandId, Editor};
use backlot_player::Pads;
use egui::{Context, Ui};
use std::any::Any;
use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// All that is known of a panel without opening it.
#[derive(Clone)]
pub struct PanelInfo {
    pub id: PanelId,
    pub title: Cow<'static, str>,
    pub icon: Icon,
    pub place: Place,
}

/// A docked panel. The value is its view state, which lasts as long as the project is open.
pub trait Panel: Any {
    fn info() -> PanelInfo
    where
        Self: Sized;

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx);

    /// A count to show in its tab, unless it is 0.
    fn badge(&self, _editor: &Editor, _findings: &Findings) -> usize {
        0
    }

    /// Whether a click in it makes commands mean the scene again, rather than the selected asset.
    fn works_on_scene(&self) -> bool {
        false
    }

    /// The place in the manual that F1 opens over it.
    fn help(&self, _editor: &Editor, _page: Option<&dyn Page>) -> &'static str {
        "editing.md#panels"
    }
}

/// What takes the viewport's place, under a tab of its own. What it changes undoes like any other edit.
pub trait Page: Any + Send {
    /// `None` once what it shows is gone, which closes it.
    fn title(&self, document: &Document) -> Option<String>;

    /// The place in the manual that F1 opens over it.
    fn help(&self) -> &'static str;

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx);

    /// Whether the Inspector shows [`Page::details`] rather than the selection.
    fn has_details(&self) -> bool {
        false
    }

    fn details(&mut self, _ui: &mut Ui, _cx: &mut Cx) {}

    /// Whether the next key is for the page, and no shortcut.
    fn takes_keys(&self) -> bool {
        false
    }
}

/// The view state that belongs to no single panel.
#[derive(Default)]
pub struct SharedView {
    /// While there is one, the Inspector shows it, and Rename and Delete mean it.
    pub selected_asset: Option<AssetPath>,
    /// How the source of each link is on this machine, by the link's id.
    pub sources: std::collections::BTreeMap<backlot_document::Id, backlot_import::SourceState>,
    pub library: LibraryView,
    /// What the middle shows instead of the scene.
    pub page: Option<Box<dyn Page>>,
    /// Whether the code panel is in view.
    pub shows_code: bool,
    /// That of the game which is playing.
    pub settings_screen: backlot_player::SettingsScreen,
    /// When the mouse or a key was last used, by egui's clock.
    pub last_input: f64,
}

impl SharedView {
    /// The selected asset, with those that are selected beside it.
    pub fn selected_assets(&self) -> BTreeSet<AssetPath> {
        match &self.selected_asset {
            Some(path) if self.library.selection.contains(path) => self.library.selection.clone(),
            path => path.iter().cloned().collect(),
        }
    }
}

/// What every panel and page works with.
pub struct Cx<'a> {
    pub editor: &'a Editor,
    pub findings: &'a Findings,
    pub keys: &'a Keymap,
    pub shared: &'a mut SharedView,
    pub pictures: &'a mut Pictures,
    pub sounds: &'a mut Sounds,
    pub pads: &'a mut LazyCell<Pads>,
    pub log: &'a mut Log,
    pub requests: &'a mut Vec<Request>,
    hint: &'a mut Vec<String>,
    edits: EditQueue,
}

impl Cx<'_> {
    /// Queues a change of the editor. `self.editor` does not show it until the next frame.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Editor) + 'static) {
        self.edits.edit(|editor, _| edit(editor));
    }

    /// The same, for a change whose result decides what is to be requested.
    pub fn edit_and_request(&mut self, edit: impl FnOnce(&mut Editor, &mut Vec<Request>) + 'static) {
        self.edits.edit(edit);
    }

    /// Names the preview that has just been queued. It becomes one undo step when the drag or the typing ends.
    pub fn editing(&mut self, ui: &Ui, label: impl Into<String>) {
        self.edits.open(ui, label.into());
    }

    /// Ends that step sooner.
    pub fn finish_editing(&mut self) {
        self.edits.commit();
    }

    /// That of a command.
    pub fn label(&self, id: CommandId) -> &'static str {
        self.editor.commands()[id].label
    }

    pub fn request(&mut self, id: CommandId) {
        self.requests.push(Request::Do(id));
    }

    pub fn show(&mut self, dialog: impl Dialog) {
        self.requests.push(Request::Show(Box::new(dialog)));
    }

    pub fn open_page(&mut self, page: Box<dyn Page>) {
        self.requests.push(Request::Page(Some(page)));
    }

    pub fn close_page(&mut self) {
        self.requests.push(Request::Page(None));
    }

    /// Lends out the open page, if there is one, to be drawn.
    pub fn with_page(&mut self, draw: impl FnOnce(&mut dyn Page, &mut Self)) {
        if let Some(mut page) = self.shared.page.take() {
            draw(&mut *page, self);
            self.shared.page = Some(page);
        }
    }

    /// Says what the mouse does here, for the status bar.
    pub fn hint<T: ToString>(&mut self, parts: impl IntoIterator<Item = T>) {
        *self.hint = parts.into_iter().map(|part| part.to_string()).collect();
    }

    /// The time to show animations at. It stands still soon after the last input, so that an idle editor draws nothing.
    pub fn animation_time(&self, ui: &Ui) -> f32 {
        const RESTS_AFTER: f64 = 2.0;
        let now = ui.input(|input| input.time);
        let rest = if self.editor.view().always_animate {
            f64::MAX
        } else {
            self.shared.last_input + RESTS_AFTER
        };
        if now < rest {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        now.min(rest) as f32
    }

    /// An icon that does a command, lit while that is on.
    pub fn command_button(&mut self, ui: &mut Ui, id: CommandId) {
        let on = self.editor.is_on(id).unwrap_or(false);
        let button = widgets::IconButton::new(icons::of_command(id), self.label(id))
            .tip(self.keys.tip(id))
            .on(on);
        if ui.add_enabled(self.editor.can(id), button.large()).clicked() {
            self.request(id);
        }
    }

    /// What an empty panel says, with a button for each of the commands.
    pub fn invite(&mut self, ui: &mut Ui, text: &str, ids: &[CommandId]) {
        let labels: Vec<_> = ids.iter().map(|id| self.label(id)).collect();
        if let Some(index) = widgets::empty(ui, text, &labels) {
            self.request(ids[index]);
        }
    }

    pub fn menu_items(&mut self, ui: &mut Ui, ids: &[CommandId]) {
        for id in offered(self.editor.commands(), Some(self.editor), ids) {
            let item = widgets::menu_item(
                ui,
                self.label(id),
                &self.keys.text(id),
                self.editor.is_on(id),
                self.editor.can(id),
            );
            if item.clicked() {
                self.request(id);
            }
        }
    }
}

/// Lends a [`Cx`] to whatever draws, and applies what that has queued.
///
/// Panels never see it. The viewport does, since its tools and its game must change the editor before it draws.
pub struct PanelHost<'a> {
    pub ctx: &'a Context,
    pub editor: &'a mut Editor,
    pub open_edit: &'a mut Option<OpenEdit>,
    pub findings: &'a Findings,
    pub keys: &'a Keymap,
    pub shared: &'a mut SharedView,
    pub pictures: &'a mut Pictures,
    pub sounds: &'a mut Sounds,
    pub pads: &'a mut LazyCell<Pads>,
    pub log: &'a mut Log,
    pub requests: &'a mut Vec<Request>,
    /// What the mouse does in the panel that is being drawn.
    pub hint: Vec<String>,
}

impl PanelHost<'_> {
    pub fn draw<R>(&mut self, draw: impl FnOnce(&mut Cx) -> R) -> R {
        let mut cx = Cx {
            editor: self.editor,
            findings: self.findings,
            keys: self.keys,
            shared: self.shared,
            pictures: self.pictures,
            sounds: self.sounds,
            pads: self.pads,
            log: self.log,
            requests: self.requests,
            hint: &mut self.hint,
            edits: EditQueue::default(),
        };
        let result = draw(&mut cx);
        let edits = cx.edits;
        edits.apply(self.ctx, self.editor, self.open_edit, self.requests);
        result
    }
}
