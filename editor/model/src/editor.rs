//! One open project: its document and history, and the scene in view.

use crate::history::History;
use crate::picking::Index;
use crate::space::Chosen;
use crate::tools::Toolbox;
use crate::{Brush, Orbit, Placing, Play, Tweaks, ViewState};
use backlot_document::components::TileLayer;
use backlot_document::{AssetKind, AssetPath, Change, Document, Id, IdSource, NewIds, Patch, Scene};
use backlot_sim::World;
use glam::{Vec2, vec2};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// The scene in view.
pub(crate) struct Stage {
    pub world: World,
    pub index: Index,
    /// What the index has yet to hear of; it waits for a gesture to end. `None` means everything.
    unindexed: Option<BTreeSet<Id>>,
    pub chosen: OnceLock<Chosen>,
}

impl Stage {
    /// Its index is made at the first [`Stage::reindex`].
    pub(crate) fn unindexed(world: World) -> Self {
        Self {
            world,
            index: Index::default(),
            unindexed: None,
            chosen: OnceLock::new(),
        }
    }

    /// Takes note of the entities that have changed; with `None`, any may have.
    pub(crate) fn note(&mut self, touched: Option<Vec<Id>>) {
        self.chosen.take();
        match (touched, &mut self.unindexed) {
            _ if self.world.scene().is_spatial() => {}
            (Some(touched), Some(ids)) => ids.extend(touched),
            (_, all) => *all = None,
        }
    }

    pub(crate) fn reindex(&mut self) {
        match self.unindexed.replace(BTreeSet::new()) {
            Some(mut ids) => {
                // Their tiles follow values that other layers hold.
                ids.extend(
                    self.world
                        .ruled_layers()
                        .filter(|_| !ids.is_empty())
                        .collect::<Vec<_>>(),
                );
                self.index.update(&self.world, &ids);
            }
            None => self.index = Index::new(&self.world),
        }
    }
}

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
            .is_some_and(|scene| !scene.entities().any(|entity| crate::play::is_steered(entity)))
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
    pub view: ViewState,
    pub brush: Brush,
    pub placing: Placing,
    pub timeline: crate::Timeline,
    pub weights: crate::WeightBrush,
    /// The size of the viewport in points, which framing and the tools go by.
    pub viewport: Vec2,
    /// The bytes that a game may take for rewinding.
    pub rewind_budget: usize,
    pub(crate) history: History,
    pub(crate) ids: IdSource,
    /// For scenes and the items of lists, which get their ids on their way into the document.
    pub(crate) item_ids: RefCell<IdSource>,
    pub(crate) stage: Option<Stage>,
    pub(crate) selection: BTreeSet<Id>,
    pub(crate) tools: Toolbox,
    pub(crate) clipboard: crate::edits::Clipboard,
    pub(crate) play: Option<Play>,
    pub(crate) tweaks: Option<Tweaks>,
    /// Whether the viewport shows what the selected camera sees.
    pub(crate) looking_through: bool,
    /// Whether it shows the game's screen, to lay that out.
    pub(crate) laying_out: bool,
    /// What the games that were played here have saved. It lasts while the project is open.
    pub(crate) saves: backlot_sim::Saves,
    /// How often the stage has changed without the document.
    pub(crate) redrawn: u64,
    pub(crate) pane: usize,
    /// The view that decides what is drawn while the culling is frozen, with its size.
    pub(crate) frozen: Option<(Orbit, Vec2)>,
    pub(crate) navigating: crate::navigation::Navigating,
    /// Why the last thing that was asked for was not done.
    pub(crate) notice: Option<String>,
    pub(crate) comparison: Option<crate::Comparison>,
    pub(crate) revision: u64,
}

impl Editor {
    pub const USUAL_REWIND_BUDGET: usize = 256_000_000;

    pub fn new(document: Document, view: ViewState, ids: IdSource) -> Self {
        let first = view.current.clone().filter(|path| document.scene(path).is_some());
        let first = first
            .or_else(|| first_level(&document))
            .or(document.paths(AssetKind::Scene).next().cloned());
        let mut editor = Self {
            view,
            brush: Brush::default(),
            viewport: vec2(800.0, 500.0),
            history: History::new(document),
            item_ids: ids.beside().into(),
            ids,
            stage: None,
            selection: BTreeSet::new(),
            tools: Toolbox::default(),
            clipboard: Default::default(),
            play: None,
            tweaks: None,
            looking_through: false,
            laying_out: false,
            saves: Default::default(),
            redrawn: 0,
            rewind_budget: Self::USUAL_REWIND_BUDGET,
            placing: Placing::default(),
            timeline: Default::default(),
            weights: Default::default(),
            pane: 0,
            frozen: None,
            navigating: Default::default(),
            notice: None,
            comparison: None,
            revision: 0,
        };
        editor
            .view
            .tabs
            .retain(|path| editor.history.document().scene(path).is_some());
        if let Some(cell) = editor.view.kit_cell {
            (editor.placing.kit.cell, editor.placing.kit.measured) = (cell, true);
        }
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

    /// Rises with every change to what the stage shows, which in a game is not the document.
    pub fn picture_revision(&self) -> u64 {
        self.revision + self.redrawn
    }

    /// Why something was refused, if that has not been told yet.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// A source of ids for work on another thread.
    pub fn fork_ids(&mut self) -> IdSource {
        self.ids.fork()
    }

    pub fn set_ids(&mut self, ids: IdSource) {
        self.item_ids = ids.beside().into();
        self.ids = ids;
    }

    // Edits

    /// Makes one undo step of some patches.
    pub fn apply(&mut self, label: impl Into<String>, patches: Vec<Patch>) {
        self.preview(patches);
        self.commit(label);
    }

    /// Shows patches at once as part of a gesture, which [`Editor::commit`] or [`Editor::cancel`] ends.
    pub fn preview(&mut self, mut patches: Vec<Patch>) {
        for patch in &mut patches {
            patch.identify(&mut NewIds::Random(self.item_ids.get_mut()));
        }
        if self.play.is_some() {
            return self.preview_live(patches);
        }
        let changes = self.history.preview(patches);
        self.follow(&changes);
    }

    pub fn commit(&mut self, label: impl Into<String>) {
        self.follow_new_names();
        self.record(label);
    }

    /// The same for a gesture in which all references are already right.
    pub(crate) fn record(&mut self, label: impl Into<String>) {
        self.tools.gesture = None;
        self.timeline.let_go(true);
        let (label, done) = (label.into(), self.history.done());
        self.history.commit(label.clone());
        self.commit_live(label, self.history.done() != done);
        self.follow(&[]);
    }

    /// Takes back the open gesture.
    pub fn cancel(&mut self) {
        self.tools.wanted = None;
        if let Some(open) = self.tools.gesture.take() {
            (self.selection, self.brush.marked) = (open.selection, open.marked);
        }
        self.timeline.let_go(false);
        self.cancel_live();
        let changes = self.history.cancel();
        self.follow(&changes);
    }

    /// Whether Escape has something to take back: a gesture, or the wait for an entity to be picked.
    pub fn can_cancel(&self) -> bool {
        self.is_busy() || self.tools.wanted.is_some()
    }

    /// Whether a gesture is open.
    pub fn is_busy(&self) -> bool {
        self.history.is_open()
            || self.tools.gesture.is_some()
            || self.play.as_ref().is_some_and(|play| play.runner.is_editing())
    }

    pub(crate) fn follow(&mut self, changes: &[Change]) {
        self.revision += u64::from(!changes.is_empty());
        let (document, playing) = (self.history.document(), self.play.is_some());
        if let Some(stage) = self.play.as_mut().map_or(&mut self.stage, |play| &mut play.parked) {
            let touched = if changes.is_empty() {
                Some(Vec::new())
            } else {
                stage.world.follow(document, changes)
            };
            stage.note(touched);
            if !self.history.is_open() {
                stage.reindex();
                self.selection
                    .retain(|id| playing || stage.world.scene().get(*id).is_some());
            }
        }
        if changes.iter().any(|change| matches!(change, Change::Asset(_))) {
            self.follow_scenes(changes);
        }
        if !changes.is_empty() {
            self.follow_timeline();
        }
        self.follow_comparison();
        self.fit_tool_to_selection();
    }

    /// Closes the tabs of scenes that are gone. One that went as another came was renamed, and keeps its tab.
    fn follow_scenes(&mut self, changes: &[Change]) {
        let document = self.history.document();
        let exists = |path: &AssetPath| document.scenes().any(|(known, _)| known == path);
        let paths = changes.iter().filter_map(|change| {
            if let Change::Asset(path) = change {
                Some(path)
            } else {
                None
            }
        });
        let arrived = paths
            .filter(|path| exists(path))
            .find(|path| !self.view.tabs.contains(path));
        let mut current = self.view.current.clone();
        if let Some(new) = arrived
            && let Some(tab) = self.view.tabs.iter_mut().find(|tab| !exists(tab))
        {
            let old = std::mem::replace(tab, new.clone());
            let (eye, orbits) = (self.view.eyes.remove(&old), self.view.orbits.remove(&old));
            self.view.orbits.extend(orbits.map(|orbits| (new.clone(), orbits)));
            self.view.eyes.extend(eye.map(|eye| (new.clone(), eye)));
            let kept = self.view.grid_sizes.remove(&old);
            let grid = if current.as_ref() == Some(&old) {
                Some(self.view.grid_size)
            } else {
                kept
            };
            self.view.grid_sizes.extend(grid.map(|grid| (new.clone(), grid)));
            current = current.map(|current| if current == old { new.clone() } else { current });
        }
        self.view.tabs.retain(exists);
        let current = current.filter(exists).or(self.view.tabs.last().or(arrived).cloned());
        if current != self.view.current {
            self.show(current);
        }
    }

    /// Makes a few more of the automatic tiles that a large edit left waiting. Returns how many chunks still wait.
    pub fn run_rules(&mut self) -> usize {
        if self.world().is_none_or(|world| world.waiting_chunks() == 0) {
            return 0;
        }
        let centre = self.eye().centre;
        let Some(Stage { world, index, .. }) = &mut self.stage else {
            return 0;
        };
        world.run_rules(8, centre);
        index.update(world, &world.ruled_layers().collect());
        world.waiting_chunks()
    }

    // History

    /// How many steps are done, and how many there are with those undone. A game has a history of its own.
    pub fn steps(&self) -> (usize, usize) {
        self.play
            .as_ref()
            .map_or((self.history.done(), self.history.len()), Play::steps)
    }

    /// How many of the first steps can no longer be undone, since the history has outgrown its budget.
    pub fn first_step(&self) -> usize {
        if self.play.is_some() {
            0
        } else {
            self.history.forgotten()
        }
    }

    pub fn set_undo_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }

    pub fn step_label(&self, step: usize) -> Option<&str> {
        self.play
            .as_ref()
            .map_or(self.history.label(step), |play| play.step_label(step))
    }

    /// Undoes or redoes until `steps` are done, and shows the scene that changed. What comes back is selected, if nothing else is.
    pub fn go_to_step(&mut self, steps: usize) {
        self.cancel();
        if self.play.is_some() {
            return self.go_to_live_step(steps);
        }
        self.timeline.keys.clear();
        let changes = self.history.go_to(steps);
        let comes_back = |change: &Change| match change {
            Change::Entity(path, id) if Some(path) == self.scene_path() => {
                self.scene()?.get(*id).is_none().then_some(*id)
            }
            _ => None,
        };
        let mut back = BTreeSet::from_iter(changes.iter().filter_map(comes_back));
        self.follow(&changes);
        let is_top = |id: &Id| {
            self.scene()
                .and_then(|scene| scene.get(*id))
                .is_some_and(|entity| entity.parent.is_none_or(|parent| !back.contains(&parent)))
        };
        back = back.iter().copied().filter(is_top).collect();
        if self.selection.is_empty() && !back.is_empty() {
            self.select(back);
        }
        let scene = |change: &Change| {
            if let Change::Entity(scene, _) = change {
                Some(scene.clone())
            } else {
                None
            }
        };
        if let Some(scenes) = changes.iter().map(scene).collect::<Option<BTreeSet<_>>>()
            && let (1, Some(scene)) = (scenes.len(), scenes.first())
        {
            self.open_scene(scene);
        }
    }

    pub fn is_saved(&self) -> bool {
        self.history.is_saved()
    }

    pub fn is_scene_saved(&self, path: &AssetPath) -> bool {
        self.history.is_scene_saved(path)
    }

    pub fn set_saved(&mut self, saved: bool) {
        self.history.set_saved(saved);
    }

    // Scenes

    pub fn tabs(&self) -> &[AssetPath] {
        &self.view.tabs
    }

    pub fn scene_path(&self) -> Option<&AssetPath> {
        self.world().map(World::path)
    }

    /// The same, unless a game has begun in another scene.
    pub fn edited_scene(&self) -> Option<&AssetPath> {
        self.view.current.as_ref()
    }

    pub fn world(&self) -> Option<&World> {
        self.stage.as_ref().map(|stage| &stage.world)
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.world().map(World::scene)
    }

    pub fn open_scene(&mut self, path: &AssetPath) {
        if self.scene_path() != Some(path) && self.document().scene(path).is_some() && !self.refuses_while_playing() {
            self.cancel();
            self.show(Some(path.clone()));
        }
    }

    pub fn close_tab(&mut self, path: &AssetPath) {
        if self.refuses_while_playing() {
            return;
        }
        self.view.tabs.retain(|tab| tab != path);
        if self.scene_path() == Some(path) {
            self.cancel();
            self.show(self.view.tabs.last().cloned());
        }
    }

    fn show(&mut self, path: Option<AssetPath>) {
        let world = path.as_ref().and_then(|path| World::begin(self.document(), path));
        self.rest();
        self.stage = world.map(Stage::unindexed);
        self.stage.iter_mut().for_each(Stage::reindex);
        self.navigating.ends.clear();
        (self.frozen, self.laying_out, self.comparison) = (None, false, None);
        self.view
            .tabs
            .extend(path.clone().filter(|path| !self.view.tabs.contains(path)));
        // Each scene has its own grid, which starts as that of its tiles.
        self.view
            .grid_sizes
            .extend(self.view.current.take().map(|last| (last, self.view.grid_size)));
        let grid_size = path.as_ref().and_then(|path| self.view.grid_sizes.remove(path));
        let flat = self.scene().filter(|scene| !scene.is_spatial());
        let cells = flat.and_then(|scene| scene.descendants(None).find_map(|entity| entity.get::<TileLayer>()));
        self.view.grid_size = grid_size
            .or(cells.map(|layer| layer.cell_size.min_element()))
            .unwrap_or(self.view.grid_size);
        self.view.current = path;
        self.brush.marked = Default::default();
        self.select([]);
    }
}
