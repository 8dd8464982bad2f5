//! The docked panels, and their registry.
//!
//! To add one, implement [`Panel`] in a module here and call [`register_panel`], as `history` does.

pub mod assets;
pub mod console;
pub mod history;
pub mod inspector;
pub mod outliner;
pub mod problems;
pub mod rules;
pub mod states;
pub mod timeline;
pub mod variables;

use crate::context::{Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};

/// One of Backlot's own panels, as [`register_panel`] hands it in.
struct Entry {
    position: u16,
    info: fn() -> PanelInfo,
    add: fn(&mut PanelRegistry),
}

impl Entry {
    const fn of<T: Panel + Default>(position: u16) -> Self {
        Self {
            position,
            info: T::info,
            add: PanelRegistry::add::<T>,
        }
    }
}

inventory::collect!(Entry);

/// Gives every window a panel. Among the tabs of one place, lower positions come first.
macro_rules! register_panel {
    ($panel:ty, $position:expr) => {
        inventory::submit!($crate::panels::Entry::of::<$panel>($position));
    };
}
use register_panel;

struct Registered {
    info: PanelInfo,
    create: Box<dyn Fn() -> Box<dyn Panel>>,
}

/// The panels that the dock has. Those with the same place have their tabs in this order.
pub struct PanelRegistry(Vec<Registered>);

impl Default for PanelRegistry {
    /// Backlot's own panels.
    fn default() -> Self {
        let mut entries: Vec<&Entry> = inventory::iter::<Entry>.into_iter().collect();
        entries.sort_by_cached_key(|entry| (entry.position, (entry.info)().title));
        let mut panels = Self(Vec::new());
        for entry in entries {
            (entry.add)(&mut panels);
        }
        panels
    }
}

impl PanelRegistry {
    pub fn add<T: Panel + Default>(&mut self) {
        self.add_with(T::info(), || Box::new(T::default()));
    }

    /// For a panel that is described as the editor runs. It takes the place of any other with its id.
    pub fn add_with(&mut self, info: PanelInfo, create: impl Fn() -> Box<dyn Panel> + 'static) {
        self.0.retain(|other| other.info.id != info.id);
        self.0.push(Registered {
            info,
            create: Box::new(create),
        });
    }

    pub fn infos(&self) -> impl Iterator<Item = &PanelInfo> {
        self.0.iter().map(|panel| &panel.info)
    }

    pub(crate) fn places(&self) -> Vec<(PanelId, Place)> {
        self.infos().map(|info| (info.id.clone(), info.place)).collect()
    }

    /// Fresh view state for each.
    pub(crate) fn create_all(&self) -> Vec<(PanelInfo, Box<dyn Panel>)> {
        self.0
            .iter()
            .map(|panel| (panel.info.clone(), (panel.create)()))
            .collect()
    }
}
