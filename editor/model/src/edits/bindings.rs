//! The project's input actions and collision layers, which components refer to by name.

use crate::Editor;
use backlot_document::{Document, Entity, FieldKind, InputAction, Patch, Rename, Renamed, Settings, unique_name};
use std::sync::Arc;

pub(super) fn change_settings(document: &mut Document, edit: impl FnOnce(&mut Settings)) {
    let mut settings = document.settings().clone();
    edit(&mut settings);
    document.apply(&mut Patch::Settings(Arc::new(settings)));
}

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

    pub fn edit_actions(&mut self, label: impl Into<String>, edit: impl FnOnce(&mut Vec<InputAction>)) {
        self.edit_settings(label, Vec::new(), |settings| edit(&mut settings.actions));
    }

    /// Renames an input action, and every use of it. A name that is empty or taken is refused.
    pub fn rename_action(&mut self, old: &str, new: &str) {
        if new.is_empty()
            || self
                .document()
                .settings()
                .actions
                .iter()
                .any(|action| action.name == new)
        {
            return self.notice =
                Some(format!("There is already an action named \"{new}\"")).filter(|_| !new.is_empty());
        }
        if self.is_tested_as_action(old) && self.document().hides_action(new) {
            self.notice = Some(format!(
                "Conditions on {old} would read the variable or the character's value \"{new}\" instead; choose another name"
            ));
            return;
        }
        self.rename_everywhere(
            format!("Rename action to {new}"),
            Rename::new(Renamed::Action, old, new),
            |document| {
                change_settings(document, |settings| {
                    for action in settings.actions.iter_mut().filter(|action| action.name == old) {
                        new.clone_into(&mut action.name);
                    }
                });
            },
        );
    }

    /// A new component listens to the standard actions, and a pasted one to those of when it was copied. Either may have
    /// other names by now.
    pub(super) fn follow_action_renames(&self, entity: &mut Entity) {
        let settings = self.document().settings();
        if settings.renames.iter().any(|past| past.rename.of == Renamed::Action) {
            let present = |name: &str| Some(settings.present_action(name).into());
            entity.redirect(self.document().registry(), |kind| *kind == FieldKind::Action, present);
        }
    }

    /// Whether a condition reads the input action of this name.
    fn is_tested_as_action(&self, name: &str) -> bool {
        let document = self.document();
        let mut is_tested = false;
        for (_, asset) in document.assets() {
            document.each_reference(
                asset,
                |kind| *kind == FieldKind::Parameter,
                |found| is_tested |= found.name == name,
            );
        }
        is_tested && !document.hides_action(name)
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
            settings
                .layers
                .extend((settings.layers.len() + 1 < Settings::MOST_LAYERS).then_some(name));
        });
    }

    /// Renames a collision layer, and every use of it. With an empty name it is removed, and its colliders go to the default
    /// layer.
    pub fn rename_collision_layer(&mut self, old: &str, new: &str) {
        if self.document().settings().layers.iter().any(|layer| layer == new) {
            return self.notice = Some(format!("There is already a layer named \"{new}\""));
        }
        let label = if new.is_empty() {
            format!("Remove layer {old}")
        } else {
            format!("Rename layer to {new}")
        };
        self.rename_everywhere(label, Rename::new(Renamed::Layer, old, new), |document| {
            change_settings(document, |settings| {
                if new.is_empty() {
                    settings.layers.retain(|layer| layer != old);
                    settings.apart.retain(|pair| pair.iter().all(|layer| layer != old));
                }
                for layer in settings.layers.iter_mut().filter(|layer| *layer == old) {
                    new.clone_into(layer);
                }
            });
        });
    }

    pub fn set_layers_meet(&mut self, a: &str, b: &str, meet: bool) {
        self.edit_settings("Change which layers collide", Vec::new(), |settings| {
            settings.apart.retain(|pair| *pair != [a, b] && *pair != [b, a]);
            settings.apart.extend((!meet).then(|| [a.into(), b.into()]));
        });
    }
}
