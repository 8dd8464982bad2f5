//! What the editor remembers between runs, whatever the project.

use crate::keys::Keymap;
use crate::shell::dock::Layout;
use backlot_document::{parse_json, write_atomically};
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
    pub layout: Layout,
}

impl Preferences {
    /// A file that is absent or cannot be read gives the defaults.
    pub fn load(folder: Option<&Path>) -> Self {
        let bytes = folder.and_then(|folder| std::fs::read(folder.join(FILE)).ok());
        let mut preferences: Self = bytes
            .and_then(|bytes| parse_json(FILE, &bytes).ok())
            .unwrap_or_default();
        preferences.recent.retain(|project| project.exists());
        if !preferences.layout.is_whole() {
            preferences.layout = Layout::default();
        }
        preferences
    }

    /// Losing these loses no work, so a failure is not worth interrupting anyone for.
    pub fn save(&self, folder: Option<&Path>) {
        if let Some((folder, bytes)) = folder.zip(serde_json::to_vec_pretty(self).ok()) {
            write_atomically(&folder.join(FILE), &bytes).ok();
        }
    }

    pub fn rewind_budget(&self) -> usize {
        self.rewind_memory
            .map_or(backlot_model::Editor::USUAL_REWIND_BUDGET, |mb| {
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
