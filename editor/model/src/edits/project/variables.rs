//! Declares the variables of the game, of a scene and of entities, and sets them in a game that plays.

use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, live};
use crate::edits::settings::edit_settings;
use backlot_document::components::{Declaration, Variables};
use backlot_document::{Id, Patch, Variable};
use serde_json::Value;
use std::sync::Arc;

/// What declares a variable. The scene is the one in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declarer {
    Game,
    Scene,
    Entity(Id),
}

pub fn declarations(editor: &Editor, declarer: Declarer) -> &[Declaration] {
    let list = match declarer {
        Declarer::Game => Some(&editor.document().settings().variables),
        Declarer::Scene => {
            let scene = editor.scene_path().and_then(|path| editor.document().scene(path));
            scene.map(|scene| &scene.properties.variables)
        }
        Declarer::Entity(id) => {
            let declared = editor.scene().and_then(|scene| scene.get(id)?.get::<Variables>());
            declared.map(|declared| &declared.variables)
        }
    };
    list.map_or(&[], Vec::as_slice)
}

fn patches(editor: &Editor, declarer: Declarer, change: impl FnOnce(&mut Vec<Declaration>)) -> Vec<Patch> {
    let mut variables = declarations(editor, declarer).to_vec();
    change(&mut variables);
    match declarer {
        Declarer::Game => {
            let mut settings = editor.document().settings().clone();
            settings.variables = variables;
            vec![Patch::Settings(Arc::new(settings))]
        }
        Declarer::Scene => {
            let Some(path) = editor.scene_path() else {
                return Vec::new();
            };
            let Some(scene) = editor.document().scene(path) else {
                return Vec::new();
            };
            let mut properties = scene.properties.clone();
            properties.variables = variables;
            vec![Patch::SceneProperties {
                scene: path.clone(),
                properties,
            }]
        }
        Declarer::Entity(id) => editor.changed([&id], |entity| {
            entity.set(Variables {
                variables: variables.clone(),
            });
        }),
    }
}

fn refuse_if_taken(editor: &Editor, declarer: Declarer, name: &str) -> Result<(), Refusal> {
    if declarations(editor, declarer)
        .iter()
        .any(|declared| declared.name == name)
    {
        return Err(Refusal::VariableNameTaken(name.into()));
    }
    Ok(())
}

pub fn declare(editor: &Editor, declarer: Declarer, new: Declaration) -> EditResult {
    refuse_if_taken(editor, declarer, &new.name)?;
    let label = format!("Declare {}", new.name);
    Ok(Transaction::new(
        label,
        patches(editor, declarer, |list| list.push(new)),
    ))
}

/// A number, under a name that nothing in the project uses yet, so that renaming it changes nothing else.
pub fn add(editor: &Editor, declarer: Declarer) -> EditResult {
    let taken = editor.document().names(&backlot_document::FieldKind::Variable);
    let stem = Declaration::default().name;
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let name = std::iter::once(stem.clone())
        .chain(numbered)
        .find(|name| !taken.contains(name));
    declare(
        editor,
        declarer,
        Declaration::new(&name.unwrap_or_default(), &Variable::Number(0.0)),
    )
}

/// All that means the variable follows, as it does after any edit that changes the name.
pub fn rename(editor: &Editor, declarer: Declarer, index: usize, name: &str) -> EditResult {
    editor.refuse_while_playing()?;
    refuse_if_taken(editor, declarer, name)?;
    let old = declarations(editor, declarer)
        .get(index)
        .ok_or(Refusal::NothingToEdit)?;
    let renamed = patches(editor, declarer, |list| list[index].name = name.into());
    Ok(Transaction::new(format!("Rename {}", old.name), renamed))
}

pub fn remove(editor: &Editor, declarer: Declarer, index: usize) -> EditResult {
    let old = declarations(editor, declarer)
        .get(index)
        .ok_or(Refusal::NothingToEdit)?;
    let removed = patches(editor, declarer, |list| _ = list.remove(index));
    Ok(Transaction::new(format!("Remove {}", old.name), removed))
}

/// Shows a variable with another type or first value. A gesture is then open.
pub fn preview(editor: &mut Editor, declarer: Declarer, index: usize, new: Declaration) {
    if index < declarations(editor, declarer).len() {
        editor.preview(patches(editor, declarer, |list| list[index] = new));
    }
}

/// Whether one of the game's variables outlives a game, as a high score does.
pub fn set_lasting(editor: &Editor, name: &str, lasts: bool) -> EditResult {
    edit_settings(editor, "Change the lasting values", |settings| {
        settings.lasting.retain(|other| other != name);
        if lasts {
            settings.lasting.push(name.into());
        }
    })
}

/// A value as Rhai writes it, unless it is an entity or holds others.
pub fn literal(value: &Variable) -> Option<String> {
    Some(match value {
        Variable::Flag(_) | Variable::Count(_) => value.to_string(),
        Variable::Number(number) => format!("{number:?}"),
        Variable::Text(text) => Value::from(text.as_str()).to_string(),
        Variable::Vector { parts } if parts.z == 0.0 => format!("vec({}, {})", parts.x, parts.y),
        Variable::Vector { parts } => format!("vec({}, {}, {})", parts.x, parts.y, parts.z),
        _ => return None,
    })
}

/// Sets a variable of an entity, or else of the scene or the game, in the game that plays. Rewinding keeps that.
pub fn set_in_game(editor: &mut Editor, entity: Option<Id>, name: &str, value: &Variable) {
    let Some((play, value)) = editor.playing_mut().zip(literal(value)) else {
        return;
    };
    let name = Value::from(name);
    let code = match entity {
        Some(_) => format!("this[{name}] = {value};"),
        None => format!("set({name}, {value});"),
    };
    play.runner.prompt(&code, entity);
    live::restage(editor);
}
