//! How the designer is looking at a project. It is kept under `.backlot/`, and is no part of the document.

pub(crate) mod orbit;
pub(crate) mod viewport;

use backlot_document::components::TileLayer;
use backlot_document::{
    AssetPath, Bounds, Change, Document, Result, Scene, parse_json, to_canonical_json, write_atomically,
};
use backlot_world::Shading;
use glam::Vec2;
use orbit::Orbit;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FILE: &str = ".backlot/view.json";
/// The zooms that the wheel and the keys step through above 100%, where only whole numbers keep pixels even.
const CLOSE_ZOOMS: [f32; 12] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 64.0];
const FAR_STEPS: i32 = 20;

/// The editor's camera for one scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eye {
    pub centre: Vec2,
    /// Points on the screen for each pixel of the scene.
    pub zoom: f32,
}

impl Eye {
    /// Shows all of `bounds` in a viewport of `size` points, at one of the usual zooms.
    pub(crate) fn framing(bounds: Bounds, size: Vec2) -> Self {
        let fit = (size / bounds.size().max(Vec2::splat(96.0))).min_element();
        Self {
            centre: bounds.centre(),
            zoom: zooms().rfind(|zoom| *zoom <= fit).or(zooms().next()).unwrap_or(1.0),
        }
    }

    /// Zooms so that the scene's point `about` stays where it is on the screen.
    pub fn zoom_to(&mut self, zoom: f32, about: Vec2) {
        let zoom = zoom.clamp(zooms().next().unwrap_or(1.0), zooms().next_back().unwrap_or(1.0));
        *self = Self {
            centre: about + (self.centre - about) * self.zoom / zoom,
            zoom,
        };
    }

    pub fn step_zoom(&mut self, closer: bool, about: Vec2) {
        let next = if closer {
            zooms().find(|zoom| *zoom > self.zoom * 1.01)
        } else {
            zooms().rfind(|zoom| *zoom < self.zoom / 1.01)
        };
        self.zoom_to(next.unwrap_or(self.zoom), about);
    }
}

fn zooms() -> impl DoubleEndedIterator<Item = f32> {
    (1..=FAR_STEPS)
        .rev()
        .map(|step| [1.0, 2.0 / 3.0][step as usize % 2] / 2f32.powi(step / 2))
        .chain(CLOSE_ZOOMS)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub(crate) tabs: Vec<AssetPath>,
    pub(crate) current: Option<AssetPath>,
    pub(crate) eyes: BTreeMap<AssetPath, Eye>,
    /// The grid sizes of the scenes that are not in view.
    pub(crate) grid_sizes: BTreeMap<AssetPath, u32>,
    /// The four views of each 3D scene.
    pub(crate) orbits: BTreeMap<AssetPath, [Orbit; 4]>,
    pub snap: bool,
    /// The spacing of the grid and of snapping, in pixels.
    pub grid_size: u32,
    pub(crate) show_grid: bool,
    pub(crate) show_cameras: bool,
    pub(crate) show_colliders: bool,
    pub show_minimap: bool,
    pub(crate) dim_layers: bool,
    /// A 2D scene is shown by its lights.
    pub(crate) show_lighting: bool,
    /// Animated tiles otherwise rest soon after the last input.
    pub always_animate: bool,
    /// The step of snapping in 3D.
    pub snap_metres: f32,
    /// The side of the cells that the grid brush last painted.
    pub(crate) kit_cell: Option<f32>,
    pub(crate) vertex_snap: bool,
    /// The handles follow the selection's own axes, and not the world's.
    pub(crate) local_axes: bool,
    pub four_views: bool,
    pub shading: Shading,
    pub(crate) show_fog: bool,
    pub show_statistics: bool,
    pub(crate) show_visibility: bool,
    pub(crate) show_navmesh: bool,
    /// Otherwise only those of the selected figure show.
    pub(crate) show_bones: bool,
    /// Whether the Timeline plays a clip over and over.
    pub(crate) loop_clip: bool,
    pub(crate) snap_frames: bool,
    pub onion_skin: bool,
    /// The device profile that the game and its screen are shown as on.
    pub profile: Option<String>,
    /// That device is held the other way.
    pub turned: bool,
    /// The code of the language that the game and its screen are shown in. With none, it is the one that they are written in.
    pub language: String,
    /// Assets are shown as a list, and not as a grid.
    pub lists_assets: bool,
    /// That of their thumbnails; `None` is the usual.
    pub thumbnail_side: Option<f32>,
}

impl ViewState {
    /// Whatever cannot be read is only a view, so the default stands in for it.
    pub fn load(project: &Path) -> Self {
        let read = backlot_document::read_file(&project.join(FILE))
            .ok()
            .and_then(|bytes| parse_json::<Self>(FILE, &bytes).ok());
        let mut view = read.unwrap_or_default();
        view.eyes
            .retain(|_, eye| eye.zoom > 1e-4 && eye.zoom.is_finite() && eye.centre.is_finite());
        view.orbits.retain(|_, orbits| orbits.iter().all(Orbit::is_usable));
        view.snap_metres = view.snap_metres.clamp(0.001, 1000.0);
        view
    }

    pub fn save(&self, project: &Path) -> Result<()> {
        let file = backlot_document::inside(project, FILE)?;
        write_atomically(&file.with_file_name(".gitignore"), b"*\n")?;
        write_atomically(&file, to_canonical_json(self).as_bytes())
    }

    /// Makes a scene the current one, with a tab and its own grid, which starts as that of its tiles.
    pub(crate) fn show(&mut self, path: Option<AssetPath>, scene: Option<&Scene>) {
        if let Some(path) = path.as_ref().filter(|path| !self.tabs.contains(path)) {
            self.tabs.push(path.clone());
        }
        if let Some(last) = self.current.take() {
            self.grid_sizes.insert(last, self.grid_size);
        }
        let kept = path.as_ref().and_then(|path| self.grid_sizes.remove(path));
        let flat = scene.filter(|scene| !scene.is_spatial());
        let cells = flat.and_then(|scene| scene.descendants(None).find_map(|entity| entity.get::<TileLayer>()));
        self.grid_size = kept
            .or(cells.map(|layer| layer.cell_size.min_element()))
            .unwrap_or(self.grid_size);
        self.current = path;
    }

    /// Closes the tabs of scenes that are gone. One that went as another came was renamed, and keeps its tab. Returns the scene
    /// that should now be in view.
    pub(crate) fn follow_scenes(&mut self, document: &Document, changes: &[Change]) -> Option<AssetPath> {
        let scenes: BTreeSet<&AssetPath> = document.scenes().map(|(path, _)| path).collect();
        let exists = |path: &AssetPath| scenes.contains(path);
        let mut arrivals = Vec::from_iter(changes.iter().filter_map(|change| match change {
            Change::Asset(path) if exists(path) && !self.tabs.contains(path) => Some(path),
            _ => None,
        }));
        let arrived = arrivals.first().copied();
        let mut current = self.current.clone();
        for tab in self.tabs.iter_mut().filter(|tab| !exists(tab)) {
            // Of several scenes that were moved at once, each keeps the end of its path.
            let shared_end = |path: &AssetPath| {
                let pairs = path.as_str().bytes().rev().zip(tab.as_str().bytes().rev());
                pairs.take_while(|(a, b)| a == b).count()
            };
            let Some(new) = arrivals.iter().copied().min_by_key(|path| Reverse(shared_end(path))) else {
                break;
            };
            arrivals.retain(|path| *path != new);
            let old = std::mem::replace(tab, new.clone());
            if let Some(eye) = self.eyes.remove(&old) {
                self.eyes.insert(new.clone(), eye);
            }
            if let Some(orbits) = self.orbits.remove(&old) {
                self.orbits.insert(new.clone(), orbits);
            }
            if let Some(grid_size) = self.grid_sizes.remove(&old) {
                self.grid_sizes.insert(new.clone(), grid_size);
            }
            if current == Some(old) {
                self.grid_sizes.insert(new.clone(), self.grid_size);
                current = Some(new.clone());
            }
        }
        self.tabs.retain(exists);
        current.filter(exists).or(self.tabs.last().or(arrived).cloned())
    }
}

impl Default for ViewState {
    fn default() -> Self {
        let (tabs, current, eyes, grid_sizes, orbits) = Default::default();
        Self {
            tabs,
            current,
            eyes,
            grid_sizes,
            orbits,
            snap: true,
            grid_size: 16,
            show_grid: true,
            show_cameras: true,
            show_colliders: false,
            show_minimap: true,
            dim_layers: false,
            show_lighting: true,
            always_animate: false,
            snap_metres: 0.25,
            kit_cell: None,
            vertex_snap: false,
            local_axes: false,
            four_views: false,
            shading: Shading::Lit,
            show_fog: true,
            show_statistics: false,
            show_visibility: false,
            show_navmesh: false,
            show_bones: false,
            loop_clip: true,
            snap_frames: true,
            onion_skin: false,
            profile: None,
            turned: false,
            language: String::new(),
            lists_assets: false,
            thumbnail_side: None,
        }
    }
}
