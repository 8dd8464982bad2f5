//! The project's input actions and collision layers, which components refer to by name.

use crate::Editor;
use backlot_document::{FieldKind, InputAction, Patch, Settings, unique_name};
use std::sync::Arc;

impl Editor {
    /// Makes one undo step of some patches and a change to the settings.
    pub(super) fn edit_settings(
        &mut self,
        label: impl Into<String>,
        mut patches: Vec<Patch>,
        edit: impl FnOnce(&mut Settings),
    ) {
        let mut settings = self.document().settings().clone();
        edit(&mut settings);
        patches.push(Patch::Settings(Arc::new(settings)));
        self.apply(label, patches);
    }

    /// Patches that change a name in every field of a kind.
    fn renamed_everywhere(&self, kind: FieldKind, old: &str, new: &str) -> Vec<Patch> {
        self.changed_everywhere(|entity| {
            entity.redirect(self.document().registry(), |own| *own == kind, |name| (name == old).then(|| new.into()));
        })
    }

    pub fn edit_actions(&mut self, label: impl Into<String>, edit: impl FnOnce(&mut Vec<InputAction>)) {
        self.edit_settings(label, Vec::new(), |settings| edit(&mut settings.actions));
    }

    /// Renames an input action, and every use of it. A name that is empty or taken is refused.
    pub fn rename_action(&mut self, old: &str, new: &str) {
        if new.is_empty() || self.document().settings().actions.iter().any(|action| action.name == new) {
            return self.notice =
                Some(format!("There is already an action named \"{new}\"")).filter(|_| !new.is_empty());
        }
        self.edit_settings(
            format!("Rename action to {new}"),
            self.renamed_everywhere(FieldKind::Action, old, new),
            |settings| {
                let names =
                    settings.actions.iter_mut().map(|action| &mut action.name).chain([&mut settings.next_camera]);
                names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
            },
        );
    }

    /// Components that still listen to it show in Problems.
    pub fn remove_action(&mut self, name: &str) {
        self.edit_settings(format!("Remove action {name}"), Vec::new(), |settings| {
            settings.actions.retain(|action| action.name != name);
            if settings.next_camera == name {
                settings.next_camera.clear();
            }
        });
    }

    pub fn add_collision_layer(&mut self) {
        self.edit_settings("Add collision layer", Vec::new(), |settings| {
            let name = unique_name("layer", |name| settings.layers.iter().any(|layer| layer == name));
            settings.layers.extend((settings.layers.len() + 1 < Settings::MOST_LAYERS).then_some(name));
        });
    }

    /// Renames a collision layer, and every use of it. With an empty name it is removed, and its colliders go to the default
    /// layer.
    pub fn rename_collision_layer(&mut self, old: &str, new: &str) {
        if self.document().settings().layers.iter().any(|layer| layer == new) {
            return self.notice = Some(format!("There is already a layer named \"{new}\""));
        }
        let label = if new.is_empty() { format!("Remove layer {old}") } else { format!("Rename layer to {new}") };
        self.edit_settings(label, self.renamed_everywhere(FieldKind::Layer, old, new), |settings| {
            if new.is_empty() {
                settings.layers.retain(|layer| layer != old);
                settings.apart.retain(|pair| pair.iter().all(|layer| layer != old));
            }
            let names = settings.layers.iter_mut().chain(settings.apart.iter_mut().flatten());
            names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
        });
    }

    pub fn set_layers_meet(&mut self, a: &str, b: &str, meet: bool) {
        self.edit_settings("Change which layers collide", Vec::new(), |settings| {
            settings.apart.retain(|pair| *pair != [a, b] && *pair != [b, a]);
            settings.apart.extend((!meet).then(|| [a.into(), b.into()]));
        });
    }
}
