//! A game that is playing inside the editor.

use super::stage::Stage;
use super::tweaks::Tweaks;
use super::view::orbit::Orbit;
use super::view::{Eye, ViewState};
use backlot_document::components::{Body, BodyKind, Traits};
use backlot_document::{AssetPath, Entity, Id, Scene};
use backlot_sim::{Edit, Runner};
use std::collections::{BTreeMap, BTreeSet};

pub struct Play {
    pub runner: Runner,
    /// The share of real time at which it runs.
    pub speed: f32,
    pub(crate) paused: bool,
    /// It runs on its recorded input, and pauses where that ends.
    pub(crate) watching: bool,
    /// It was doing so as a breakpoint halted it.
    pub(crate) resumes_watching: bool,
    /// The editor's own camera and tools show while it runs too.
    pub(crate) free_camera: bool,
    /// The stage of the document's scene, which goes on following the document.
    pub(crate) parked: Option<Stage>,
    pub(crate) eyes_before: BTreeMap<AssetPath, Eye>,
    pub(crate) orbits_before: BTreeMap<AssetPath, [Orbit; 4]>,
    /// Where the editor's view was last put to match the game's; `None` once the designer has moved it.
    pub(crate) followed: Option<(Eye, Orbit)>,
    pub(crate) steps: Vec<Step>,
    pub(crate) done: usize,
    /// The tick up to which shots have been reported.
    pub(crate) reported: u64,
}

impl Play {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the viewport shows the editor's view of the game, and not the game's own.
    pub fn shows_tools(&self) -> bool {
        self.paused || self.free_camera
    }

    pub(crate) fn has_free_camera(&self) -> bool {
        self.free_camera
    }

    pub(crate) fn blend(&self) -> f32 {
        if self.paused || self.runner.is_editing() {
            1.0
        } else {
            self.runner.blend()
        }
    }

    pub(crate) fn steps(&self) -> (usize, usize) {
        (self.done, self.steps.len())
    }

    pub(crate) fn step_label(&self, step: usize) -> Option<&str> {
        self.steps.get(step).map(|step| step.label.as_str())
    }

    pub(crate) fn new(runner: Runner, parked: Option<Stage>, view: &ViewState) -> Self {
        Self {
            runner,
            speed: 1.0,
            paused: false,
            watching: false,
            resumes_watching: false,
            free_camera: false,
            parked,
            eyes_before: view.eyes.clone(),
            orbits_before: view.orbits.clone(),
            followed: None,
            steps: Vec::new(),
            done: 0,
            reported: 0,
        }
    }
}

pub(crate) fn is_steered(entity: &Entity) -> bool {
    entity.has_trait(Traits::CHARACTER)
}

pub(crate) fn first_steered(scene: &Scene) -> Option<Id> {
    scene
        .descendants(None)
        .find(|entity| is_steered(entity))
        .map(|entity| entity.id)
}

/// Whether what it does depends on the game, so that a trail tells something.
pub(crate) fn roams(entity: &Entity) -> bool {
    is_steered(entity) || entity.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic)
}

/// What one undo takes back while the game plays.
pub(crate) struct Step {
    pub(crate) label: String,
    /// The scene that the game was in.
    pub scene: backlot_document::AssetPath,
    pub edits: Vec<Edit>,
    /// Whether the document's history has a step for it too.
    pub(crate) in_document: bool,
    /// Whether the document has its edits of entities already, so that there is nothing to ask when the game ends.
    pub(crate) is_kept: bool,
}

/// What lasts from one game to the next while the project is open.
pub struct Playtests {
    /// The bytes that a game may take for rewinding.
    pub rewind_budget: usize,
    /// The changes of the last game that had any, until they are kept or dropped.
    pub tweaks: Option<Tweaks>,
    /// By the paths that the scripts had as those were set.
    pub(crate) breakpoints: backlot_sim::Breakpoints,
    /// The assets that the games have asked for by name.
    pub named_assets: BTreeSet<AssetPath>,
    /// What the games have saved.
    pub(crate) saves: backlot_sim::Saves,
}

impl Playtests {
    pub const USUAL_REWIND_BUDGET: usize = 256_000_000;
}

impl Default for Playtests {
    fn default() -> Self {
        Self {
            rewind_budget: Self::USUAL_REWIND_BUDGET,
            tweaks: None,
            breakpoints: BTreeMap::new(),
            named_assets: BTreeSet::new(),
            saves: Default::default(),
        }
    }
}
