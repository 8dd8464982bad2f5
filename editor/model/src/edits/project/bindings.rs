//! The project's input actions and collision layers, which components refer to by name.

use crate::editor::refusal::Refusal;
use crate::editor::transaction::EditResult;
use crate::editor::{Editor, renaming};
use crate::edits::settings;
use backlot_document::{FieldKind, InputAction, Rename, Renamed, Settings, unique_name};

pub fn edit_actions(editor: &Editor, label: impl Into<String>, edit: impl FnOnce(&mut Vec<InputAction>)) -> EditResult {
    settings::edit_settings(editor, label, |settings| edit(&mut settings.actions))
}

/// Renames an input action, and every use of it. A name that is empty or taken is refused.
pub fn rename_action(editor: &mut Editor, old: &str, new: &str) -> Result<(), Refusal> {
    let document = editor.document();
    if new.is_empty() {
        return Err(Refusal::NothingToEdit);
    }
    if document.settings().actions.iter().any(|action| action.name == new) {
        return Err(Refusal::ActionNameTaken(new.into()));
    }
    if is_tested_as_action(editor, old) && document.hides_action(new) {
        return Err(Refusal::ActionNameHidden {
            old: old.into(),
            new: new.into(),
        });
    }
    let rename = Rename::new(Renamed::Action, old, new);
    renaming::rename_everywhere(editor, format!("Rename action to {new}"), rename, |document| {
        settings::change_settings(document, |settings| {
            for action in settings.actions.iter_mut().filter(|action| action.name == old) {
                new.clone_into(&mut action.name);
            }
        });
    });
    Ok(())
}

/// Whether a condition reads the input action of this name.
fn is_tested_as_action(editor: &Editor, name: &str) -> bool {
    let document = editor.document();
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
pub fn remove_action(editor: &Editor, name: &str) -> EditResult {
    settings::edit_settings(editor, format!("Remove action {name}"), |settings| {
        settings.actions.retain(|action| action.name != name);
        if settings.next_camera == name {
            settings.next_camera.clear();
        }
    })
}

pub fn add_collision_layer(editor: &Editor) -> EditResult {
    settings::edit_settings(editor, "Add collision layer", |settings| {
        let name = unique_name("layer", |name| settings.layers.iter().any(|layer| layer == name));
        if settings.layers.len() + 1 < Settings::MOST_LAYERS {
            settings.layers.push(name);
        }
    })
}

/// Renames a collision layer, and every use of it. With an empty name it is removed, and its colliders go to the default
/// layer.
pub fn rename_collision_layer(editor: &mut Editor, old: &str, new: &str) -> Result<(), Refusal> {
    if editor.document().settings().layers.iter().any(|layer| layer == new) {
        return Err(Refusal::LayerNameTaken(new.into()));
    }
    let label = if new.is_empty() {
        format!("Remove layer {old}")
    } else {
        format!("Rename layer to {new}")
    };
    renaming::rename_everywhere(editor, label, Rename::new(Renamed::Layer, old, new), |document| {
        settings::change_settings(document, |settings| {
            if new.is_empty() {
                settings.layers.retain(|layer| layer != old);
                settings.apart.retain(|pair| pair.iter().all(|layer| layer != old));
            }
            for layer in settings.layers.iter_mut().filter(|layer| *layer == old) {
                new.clone_into(layer);
            }
        });
    });
    Ok(())
}

pub fn set_layers_meet(editor: &Editor, a: &str, b: &str, meet: bool) -> EditResult {
    settings::edit_settings(editor, "Change which layers collide", |settings| {
        settings.apart.retain(|pair| *pair != [a, b] && *pair != [b, a]);
        if !meet {
            settings.apart.push([a.into(), b.into()]);
        }
    })
}
