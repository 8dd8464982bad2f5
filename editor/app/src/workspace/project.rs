//! The open project: its editor, its folder, and what is known of both.

use super::sources::Linked;
use crate::checks::export::ExportKind;
use crate::context::{Findings, Inquiry, OpenEdit, Page, SharedView};
use crate::pages::TogetherPage;
use crate::recovery::{Journal, Watch};
use backlot_document::{Document, IdSource, Problem, Profile, Store};
use backlot_model::{Editor, Preview, ViewState};
use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// A revision of the document, with the device that is previewed.
#[derive(PartialEq)]
pub(super) struct Checked {
    pub revision: u64,
    pub device: Option<Profile>,
}

/// Where a project was last exported, and as what.
#[derive(Clone)]
pub(super) struct LastExport {
    pub kind: ExportKind,
    pub folder: PathBuf,
}

pub struct Project {
    pub editor: Editor,
    pub shared: SharedView,
    pub open_edit: Option<OpenEdit>,
    pub findings: Findings,
    serial: u64,
    /// `None` until it is first saved.
    pub(super) store: Option<Store>,
    /// What `findings` is, or is being found, for.
    pub(super) checked: Option<Checked>,
    pub(super) check_again_at: Option<Instant>,
    /// What has been, or is being, searched for, and at which revision.
    pub(super) searched: Option<(u64, Inquiry)>,
    /// Why the changes that were last made outside could not be read.
    pub(super) unreadable: Option<Problem>,
    pub(super) last_export: Option<LastExport>,
    /// Serves the last web export.
    pub(super) preview: Option<Preview>,
    pub(super) journal: Option<Journal>,
    pub(super) watch: Option<Watch>,
    /// `None` until the first frame that has the project.
    pub(super) linked: Option<Linked>,
    pub(super) was_playing: bool,
}

impl Project {
    /// One that has no folder until it is saved.
    pub fn unsaved(document: Document) -> Self {
        Self::new(document, None, ViewState::default())
    }

    /// With the view that it was left in.
    pub fn stored(store: Store, document: Document) -> Self {
        let view = ViewState::load(store.root());
        Self::new(document, Some(store), view)
    }

    fn new(document: Document, store: Option<Store>, view: ViewState) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Self {
            editor: Editor::new(document, view, IdSource::random(), backlot_model::builtin_commands()),
            shared: SharedView::default(),
            open_edit: None,
            findings: Findings::default(),
            serial: OPENED.fetch_add(1, Ordering::Relaxed),
            store,
            checked: None,
            check_again_at: None,
            searched: None,
            unreadable: None,
            last_export: None,
            preview: None,
            journal: None,
            watch: None,
            linked: None,
            was_playing: false,
        }
    }

    /// Tells it from every other project that has been open, so that none inherits another's view state.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn name(&self) -> &str {
        &self.editor.document().settings().name
    }

    pub fn root(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::root)
    }

    /// The open page, if it is of this type.
    pub fn page<T: Page>(&self) -> Option<&T> {
        let page: &dyn Any = self.shared.page.as_deref()?;
        page.downcast_ref()
    }

    pub fn together(&self) -> Option<&TogetherPage> {
        self.page()
    }

    pub fn together_mut(&mut self) -> Option<&mut TogetherPage> {
        let page: &mut dyn Any = self.shared.page.as_deref_mut()?;
        page.downcast_mut()
    }

    pub fn count_problems(&self) -> usize {
        self.findings.count(self.editor.document())
    }

    /// Records the edit that a widget has been showing as one undo step.
    pub fn finish_editing(&mut self) {
        if let Some(edit) = self.open_edit.take() {
            edit.commit(&mut self.editor);
        }
    }
}
