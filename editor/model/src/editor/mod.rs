//! One open project: its document and history, the scene in view, and what the designer has in hand.
//!
//! Only this folder sees the fields. The document changes through patches alone, and the stage and the selection follow it.

pub(crate) mod command;
mod editing;
mod interaction;
pub(crate) mod keyframes;
pub(crate) mod live;
pub mod menus;
pub(crate) mod posing;
pub(crate) mod refusal;
pub(crate) mod renaming;
pub(crate) mod tool;
pub(crate) mod transaction;

use crate::state::catalog::Catalog;
use crate::state::clipboard::Clipboard;
use crate::state::comparison::Comparison;
use crate::state::history::History;
use crate::state::navigation::Navigating;
use crate::state::play::{self, Play, Playtests};
use crate::state::rules::RuleDesk;
use crate::state::stage::{Chosen, Stage};
use crate::state::timeline::Timeline;
use crate::state::tools::options::{Placing, WeightBrush};
use crate::state::tools::toolbox::Toolbox;
use crate::state::view::ViewState;
use crate::state::view::viewport::Viewport;
use crate::tiles::brush::Brush;
use backlot_document::components::Animator;
use backlot_document::{Animation, AssetKind, AssetPath, Document, Entity, Id, IdSource, Scene, unique_name};
use backlot_world::World;
use command::Commands;
use refusal::Refusal;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use tool::OpenGesture;

/// The start scene, or if that is a title screen, the level that its first button leads to.
fn first_level(document: &Document) -> Option<AssetPath> {
    let start = document.find_scene(None).ok()?;
    let is_scene = |kind: &backlot_document::FieldKind| *kind == backlot_document::FieldKind::Asset(AssetKind::Scene);
    let buttons = document
        .scene(start)?
        .descendants(None)
        .filter(|entity| entity.component("Button").is_some());
    let mut led_to = buttons
        .flat_map(|button| button.words(document.registry(), is_scene))
        .filter_map(|word| AssetPath::try_from(word).ok());
    let is_title = || {
        document
            .scene(start)
            .is_some_and(|scene| !scene.entities().any(|entity| play::is_steered(entity)))
    };
    led_to
        .find(|path| {
            document
                .scene(path)
                .is_some_and(|scene| scene.properties.root.is_none())
                && is_title()
        })
        .or(Some(start.clone()))
}

pub struct Editor {
    commands: Arc<Commands>,
    history: History,
    revision: u64,
    catalog: OnceCell<Arc<Catalog>>,
    /// Whether the open gesture has changed assets, so that the catalog is to be made anew at its end.
    is_catalog_stale: bool,
    ids: RefCell<IdSource>,
    /// For scenes and the items of lists, which get their ids on their way into the document.
    item_ids: RefCell<IdSource>,
    stage: Option<Stage>,
    /// How often the stage has changed without the document.
    redrawn: u64,
    selection: BTreeSet<Id>,
    gesture: Option<OpenGesture>,
    /// Why the last thing that was asked for was not done.
    notice: Option<String>,

    view: ViewState,
    viewport: Viewport,
    tools: Toolbox,
    brush: Brush,
    placing: Placing,
    weights: WeightBrush,
    timeline: Timeline,
    rule_desk: RuleDesk,
    clipboard: Clipboard,
    play: Option<Play>,
    playtests: Playtests,
    navigation: Navigating,
    comparison: Option<Comparison>,
}

impl Editor {
    /// `commands` are all that it can be told to do, and its tools.
    pub fn new(document: Document, mut view: ViewState, ids: IdSource, commands: impl Into<Arc<Commands>>) -> Self {
        let last_shown = view.current.clone().filter(|path| document.scene(path).is_some());
        let first = last_shown
            .or_else(|| first_level(&document))
            .or(document.paths(AssetKind::Scene).next().cloned());
        view.tabs.retain(|path| document.scene(path).is_some());
        let mut placing = Placing::default();
        if let Some(cell) = view.kit_cell {
            placing.kit.cell = cell;
            placing.kit.measured = true;
        }
        let mut editor = Self {
            commands: commands.into(),
            history: History::new(document),
            revision: 0,
            catalog: OnceCell::new(),
            is_catalog_stale: false,
            item_ids: ids.beside().into(),
            ids: ids.into(),
            stage: None,
            redrawn: 0,
            selection: BTreeSet::new(),
            gesture: None,
            notice: None,
            view,
            viewport: Viewport::default(),
            tools: Toolbox::default(),
            brush: Brush::default(),
            placing,
            weights: WeightBrush::default(),
            timeline: Timeline::default(),
            rule_desk: RuleDesk::default(),
            clipboard: Clipboard::default(),
            play: None,
            playtests: Playtests::default(),
            navigation: Navigating::default(),
            comparison: None,
        };
        editor.show(first);
        editor
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    /// Rises with every change to the document.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The assets as they are listed. It is the same one until an asset is added, changed or removed; an edit of entities leaves it.
    pub fn catalog(&self) -> &Arc<Catalog> {
        self.catalog.get_or_init(|| Arc::new(Catalog::new(self.document())))
    }

    /// Rises with every change to what the stage shows, which in a game is not the document.
    pub fn picture_revision(&self) -> u64 {
        self.revision + self.redrawn
    }

    /// Has the window say something to the designer.
    pub fn tell(&mut self, notice: impl Into<String>) {
        self.notice = Some(notice.into());
    }

    /// Why something was refused, if that has not been told yet.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    pub fn fresh_id(&self) -> Id {
        self.ids.borrow_mut().fresh()
    }

    pub(crate) fn with_ids<T>(&self, make: impl FnOnce(&mut IdSource) -> T) -> T {
        make(&mut self.ids.borrow_mut())
    }

    /// A source of ids for work on another thread.
    pub fn fork_ids(&self) -> IdSource {
        self.ids.borrow_mut().fork()
    }

    pub fn set_ids(&mut self, ids: IdSource) {
        self.item_ids = ids.beside().into();
        self.ids = ids.into();
    }

    pub(crate) fn free_entity_name(&self, wanted: &str) -> String {
        let names: HashSet<&str> = self
            .scene()
            .into_iter()
            .flat_map(|scene| scene.entities())
            .map(|entity| &*entity.name)
            .collect();
        unique_name(wanted, |name| names.contains(name))
    }

    pub fn tabs(&self) -> &[AssetPath] {
        &self.view.tabs
    }

    /// The same, unless a game has begun in another scene.
    pub fn edited_scene(&self) -> Option<&AssetPath> {
        self.view.current.as_ref()
    }

    pub fn scene_path(&self) -> Option<&AssetPath> {
        self.world().map(World::path)
    }

    pub fn has_scene(&self) -> bool {
        self.stage.is_some()
    }

    pub(crate) fn stage(&self) -> Option<&Stage> {
        self.stage.as_ref()
    }

    pub fn world(&self) -> Option<&World> {
        self.stage.as_ref().map(|stage| &stage.world)
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.world().map(World::scene)
    }

    pub fn is_spatial(&self) -> bool {
        self.scene().is_some_and(Scene::is_spatial)
    }

    pub(crate) fn chosen(&self) -> Option<&Chosen> {
        let stage = self.stage.as_ref()?;
        Some(stage.chosen.get_or_init(|| Chosen::of(&self.selection, &stage.world)))
    }

    pub fn playing(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    pub fn playing_mut(&mut self) -> Option<&mut Play> {
        self.play.as_mut()
    }

    pub fn is_playing(&self) -> bool {
        self.play.is_some()
    }

    /// Whether a game is playing and not paused.
    pub fn is_running(&self) -> bool {
        self.play.as_ref().is_some_and(|play| !play.paused)
    }

    /// For edits that must wait until the game has stopped.
    pub fn refuse_while_playing(&self) -> Result<(), Refusal> {
        if self.is_playing() {
            return Err(Refusal::Playing);
        }
        Ok(())
    }

    /// The entity whose clips the Timeline shows.
    pub fn animator(&self) -> Option<&Arc<Entity>> {
        self.world()?
            .at_rest(self.timeline.animator?)
            .filter(|entity| entity.has::<Animator>())
    }

    pub fn clips(&self) -> Vec<&AssetPath> {
        self.animator()
            .and_then(|entity| entity.get())
            .map(|animator| self.document().clips_of(animator))
            .unwrap_or_default()
    }

    pub fn clip(&self) -> Option<(&AssetPath, &Arc<Animation>)> {
        self.timeline
            .clip
            .as_ref()
            .and_then(|path| Some((path, self.document().clip(path)?)))
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        if self.is_playing() {
            None
        } else {
            self.comparison.as_ref()
        }
    }

    /// Marks what differs from another version of the scene in view, until another scene is shown. With `None`, that had no such scene.
    pub fn compare(&mut self, with: String, old: Option<Arc<Scene>>) {
        self.comparison = Some(Comparison::new(with, old.unwrap_or_default()));
        self.follow_comparison();
    }

    pub fn stop_comparing(&mut self) {
        self.comparison = None;
    }

    pub fn view(&self) -> &ViewState {
        &self.view
    }

    pub fn view_mut(&mut self) -> &mut ViewState {
        &mut self.view
    }

    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    pub fn viewport_mut(&mut self) -> &mut Viewport {
        &mut self.viewport
    }

    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    pub fn brush_mut(&mut self) -> &mut Brush {
        &mut self.brush
    }

    pub fn placing(&self) -> &Placing {
        &self.placing
    }

    pub fn placing_mut(&mut self) -> &mut Placing {
        &mut self.placing
    }

    pub fn weights(&self) -> &WeightBrush {
        &self.weights
    }

    pub fn weights_mut(&mut self) -> &mut WeightBrush {
        &mut self.weights
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn rule_desk(&self) -> &RuleDesk {
        &self.rule_desk
    }

    pub fn rule_desk_mut(&mut self) -> &mut RuleDesk {
        &mut self.rule_desk
    }

    pub fn playtests(&self) -> &Playtests {
        &self.playtests
    }

    pub fn playtests_mut(&mut self) -> &mut Playtests {
        &mut self.playtests
    }

    pub(crate) fn toolbox(&self) -> &Toolbox {
        &self.tools
    }

    pub(crate) fn toolbox_mut(&mut self) -> &mut Toolbox {
        &mut self.tools
    }

    pub(crate) fn clipboard(&self) -> &Clipboard {
        &self.clipboard
    }

    pub(crate) fn clipboard_mut(&mut self) -> &mut Clipboard {
        &mut self.clipboard
    }

    pub(crate) fn navigation(&self) -> &Navigating {
        &self.navigation
    }

    pub(crate) fn navigation_mut(&mut self) -> &mut Navigating {
        &mut self.navigation
    }
}
