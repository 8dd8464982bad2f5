//! What the editor remembers between runs, whatever the project.

pub mod layout;

use crate::input::keys::Keymap;
use backlot_document::{parse_json, write_atomically};
use layout::DockLayout;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "preferences.json";
const RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub light: bool,
    pub has_toured: bool,
    pub backend: backlot_render::Backend,
    pub keys: Keymap,
    /// In megabytes; `None` is the usual.
    pub rewind_memory: Option<u32>,
    /// Projects, the latest first.
    pub recent: Vec<PathBuf>,
    pub layout: DockLayout,
    /// Where they are stored; without one nothing is remembered.
    #[serde(skip)]
    folder: Option<PathBuf>,
}

impl Preferences {
    /// A file that is absent or cannot be read gives the defaults.
    pub fn load(folder: Option<&Path>) -> Self {
        let bytes = folder.and_then(|folder| std::fs::read(folder.join(FILE)).ok());
        let mut preferences: Self = bytes
            .and_then(|bytes| parse_json(FILE, &bytes).ok())
            .unwrap_or_default();
        preferences.recent.retain(|project| project.exists());
        preferences.folder = folder.map(Path::to_owned);

        preferences
    }

    /// Losing these loses no work, so a failure is not worth interrupting anyone for.
    pub fn save(&self) {
        let Some(folder) = &self.folder else { return };
        let Ok(bytes) = serde_json::to_vec_pretty(self) else {
            return;
        };
        if let Err(error) = write_atomically(&folder.join(FILE), &bytes) {
            tracing::warn!("the preferences were not saved: {error}");
        }
    }

    pub fn rewind_budget(&self) -> usize {
        self.rewind_memory
            .map_or(backlot_model::Playtests::USUAL_REWIND_BUDGET, |mb| {
                (mb.max(1) as usize).saturating_mul(1_000_000)
            })
    }

    pub fn remember(&mut self, project: &Path) {
        let project = std::path::absolute(project).unwrap_or(project.to_owned());
        self.recent.retain(|other| *other != project);
        self.recent.insert(0, project);
        self.recent.truncate(RECENT);
    }
}
