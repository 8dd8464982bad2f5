//! The open project, and what its panels are handed.

use crate::dialogs::Dialog;
use crate::keys::Keymap;
use crate::pages::Page;
use crate::panels::Panels;
use crate::pictures::Pictures;
use crate::shell::dock::Pane;
use crate::viewport::Viewport;
use backlot_document::{AssetPath, Document, IdSource, Problem, Profile, Remedy, Store};
use backlot_model::{Action, Editor, ViewState};
use backlot_player::Pads;
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Project {
    pub editor: Editor,
    /// `None` until it is first saved.
    pub store: Option<Store>,
    pub panels: Panels,
    pub viewport: Viewport,
    /// What the middle shows instead of the scene.
    pub page: Option<Page>,
    pub problems: Vec<Problem>,
    /// The revision of the document, and the device, that `problems` is or is being found for.
    pub checked: Option<(u64, Option<Profile>)>,
    pub check_again_at: Option<std::time::Instant>,
    /// Why the changes that were last made outside could not be read.
    pub unreadable: Option<Problem>,
    /// The label for an edit that a widget has begun, and the widget that had the keyboard then.
    pub editing: Option<(String, Option<egui::Id>)>,
    pub last_export: Option<(crate::exporting::Kind, PathBuf)>,
    /// Serves the last web export.
    pub preview: Option<backlot_model::Preview>,
    /// When the mouse or a key was last used, by egui's clock.
    pub last_input: f64,
    pub journal: Option<crate::keeping::Journal>,
    pub watch: Option<crate::keeping::Watch>,
    pub was_playing: bool,
    /// The assets that are referred to and are not there, as of `problems`.
    pub missing: BTreeSet<AssetPath>,
}

impl Project {
    pub fn new(document: Document, store: Option<Store>, view: ViewState) -> Self {
        Self {
            editor: Editor::new(document, view, IdSource::random()),
            store,
            panels: Panels::default(),
            viewport: Viewport::default(),
            page: None,
            problems: Vec::new(),
            checked: None,
            check_again_at: None,
            unreadable: None,
            editing: None,
            last_export: None,
            preview: None,
            last_input: 0.0,
            journal: None,
            watch: None,
            was_playing: false,
            missing: BTreeSet::new(),
        }
    }

    /// With the view that it was left in.
    pub fn stored((store, document): (Store, Document)) -> Self {
        let view = ViewState::load(store.root());
        Self::new(document, Some(store), view)
    }

    pub fn name(&self) -> &str {
        &self.editor.document().settings().name
    }

    pub fn root(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::root)
    }

    /// A page would cover it.
    pub fn open_code(&mut self, path: AssetPath, line: Option<usize>) {
        self.page = None;
        self.panels.code.go_to(path, line);
    }

    pub fn new_code(&mut self, kind: backlot_document::AssetKind) {
        let path = self.editor.new_code(kind);
        self.open_code(path, None);
    }

    pub fn together(&self) -> Option<&crate::pages::TogetherPage> {
        if let Some(Page::Together(page)) = &self.page {
            Some(page)
        } else {
            None
        }
    }

    /// With the conflicts.
    pub fn count_problems(&self) -> usize {
        self.problems.len() + self.editor.document().conflicts().count()
    }

    /// Records the edit that a widget has been showing as one undo step.
    pub fn finish_editing(&mut self) {
        if let Some((label, _)) = self.editing.take() {
            self.editor.commit(label);
        }
    }
}

/// What a panel asks of the app. It is done when the frame has been laid out.
pub enum Request {
    Do(Action),
    Show(Box<dyn Dialog>),
    /// Fills the middle with a page, or with `None` the scene.
    Page(Option<Page>),
    Reveal(Pane),
    /// Selects an asset, so that the Inspector shows it.
    Inspect(AssetPath),
    /// Opens a text in the code panel, maybe at a line.
    Code(AssetPath, Option<usize>),
    /// Asks for the file of a missing asset.
    Locate(AssetPath),
    /// Mends a problem of a file.
    Remedy(Remedy, String),
}

/// What every panel works with.
pub struct Cx<'a> {
    pub editor: &'a mut Editor,
    pub pictures: &'a mut Pictures,
    pub keys: &'a Keymap,
    pub pads: &'a mut LazyCell<Pads>,
    pub listening: &'a mut crate::listening::Listening,
    pub requests: &'a mut Vec<Request>,
    pub editing: &'a mut Option<(String, Option<egui::Id>)>,
    pub last_input: f64,
}

impl Cx<'_> {
    pub fn request(&mut self, action: Action) {
        self.requests.push(Request::Do(action));
    }

    pub fn show(&mut self, dialog: impl Dialog + 'static) {
        self.requests.push(Request::Show(Box::new(dialog)));
    }

    /// Names the edit that has just been previewed. It becomes one undo step when the drag or the typing ends.
    pub fn editing(&mut self, ui: &egui::Ui, label: impl Into<String>) {
        *self.editing = Some((label.into(), ui.memory(egui::Memory::focused)));
    }

    /// The time to show animations at. It stands still soon after the last input, so that an idle editor draws nothing.
    pub fn animation_time(&self, ui: &egui::Ui) -> f32 {
        const RESTS_AFTER: f64 = 2.0;
        let now = ui.input(|input| input.time);
        let rest = if self.editor.view.always_animate {
            f64::MAX
        } else {
            self.last_input + RESTS_AFTER
        };
        if now < rest {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        now.min(rest) as f32
    }

    /// An icon that does an action, lit while that is on.
    pub fn action_button(&mut self, ui: &mut egui::Ui, action: Action) {
        let on = self.editor.is_on(action).unwrap_or(false);
        let button = crate::widgets::IconButton::new(crate::icons::of_action(action), action.label())
            .tip(self.keys.tip(action))
            .on(on);
        if ui.add_enabled(self.editor.can(action), button.large()).clicked() {
            self.request(action);
        }
    }

    /// What an empty panel says, with a button for each of the actions.
    pub fn invite(&mut self, ui: &mut egui::Ui, text: &str, actions: &[Action]) {
        let labels = Vec::from_iter(actions.iter().map(|action| action.label()));
        if let Some(index) = crate::widgets::empty(ui, text, &labels) {
            self.request(actions[index]);
        }
    }

    pub fn menu_items(&mut self, ui: &mut egui::Ui, actions: &[Action]) {
        for action in offered(Some(self.editor), actions) {
            let item = crate::widgets::menu_item(
                ui,
                action.label(),
                &self.keys.text(action),
                self.editor.is_on(action),
                self.editor.can(action),
            );
            if item.clicked() {
                self.request(action);
            }
        }
    }
}

/// Those of some actions that have a place in the menus, with the scene that is in view.
pub fn offered(editor: Option<&Editor>, actions: &[Action]) -> Vec<Action> {
    let kind = editor
        .and_then(Editor::scene)
        .map(|scene| scene.kind)
        .unwrap_or_default();
    actions.iter().copied().filter(|action| action.suits(kind)).collect()
}
