//! Rule groups: making one, and changing its parameters.

use super::chosen::is_chosen;
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus, renaming};
use crate::edits::assets::library;
use crate::edits::project::custom;
use crate::state::rules::RuleOwner;
use backlot_document::components::{Rule, Rules};
use backlot_document::{
    Asset, AssetPath, Component, ComponentType, Entity, FieldKind, GroupParameter, Id, ParameterKind, Patch, Rename,
    Renamed, RuleGroup,
};
use serde_json::{Value, json};
use std::sync::Arc;

fn asset_of(group: RuleGroup) -> Asset {
    Asset::RuleGroup(Arc::new(group))
}

/// One with a name like `wanted` that an expression can read, and that neither another nor one of some variables has.
fn new_parameter(others: &[GroupParameter], variables: &[String], wanted: &str, kind: ParameterKind) -> GroupParameter {
    let words = wanted.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut parameter = GroupParameter::new(words.join("_").to_lowercase(), kind);
    if !parameter.has_usable_name() {
        parameter.name = "target".into();
    }
    let stem = parameter.name.clone();
    let mut number = 1;
    while variables.contains(&parameter.name) || others.iter().any(|other| other.name == parameter.name) {
        number += 1;
        parameter.name = format!("{stem}_{number}");
    }
    parameter
}

/// The entity whose rules would become a group: that of the chosen rules, or else the selected one.
fn giver(editor: &Editor) -> Option<&Arc<Entity>> {
    let entity = match editor.rule_desk().chosen.first() {
        Some((RuleOwner::Entity(id), _)) => editor.scene()?.get(*id)?,
        Some((RuleOwner::Group(_), _)) => return None,
        None => editor.sole_selected()?,
    };
    let has_rules = entity.get::<Rules>().is_some_and(|list| !list.rules.is_empty());
    has_rules.then_some(entity)
}

/// Moves the chosen rules, or else all of the entity's, into a new group that it then has. Each entity that they name
/// becomes a parameter.
fn make_group(editor: &mut Editor) -> Result<(), Refusal> {
    let mut entity = Entity::clone(giver(editor).ok_or(Refusal::NothingToEdit)?);
    let owner = RuleOwner::Entity(entity.id);
    let all = entity.get::<Rules>().map_or(Vec::new(), |list| list.rules.clone());
    let takes_all = !all.iter().any(|rule| is_chosen(editor, &owner, rule));
    let (rules, left): (Vec<Rule>, Vec<Rule>) = all
        .into_iter()
        .partition(|rule| takes_all || is_chosen(editor, &owner, rule));

    let holder = Entity::new(entity.id, "").with(Rules { rules: rules.clone() });
    let named = holder.words(editor.document().registry(), |kind| *kind == FieldKind::Entity);
    let is_a_variable = |kind: &FieldKind| matches!(kind, FieldKind::Variable | FieldKind::Parameter);
    let variables = Vec::from_iter(holder.words(editor.document().registry(), is_a_variable));
    let mut parameters: Vec<GroupParameter> = Vec::new();
    let mut values = json!({});
    for id in named.into_iter().filter_map(|word| Id::try_from(word).ok()) {
        if parameters.iter().all(|known| known.id != Some(id)) {
            let found = editor.scene().and_then(|scene| scene.get(id));
            let name = found.map_or("", |found| &found.name);
            let parameter = new_parameter(&parameters, &variables, name, ParameterKind::Entity);
            values[&parameter.name] = json!(id);
            parameters.push(GroupParameter {
                id: Some(id),
                ..parameter
            });
        }
    }

    let name = match &rules[..] {
        [rule] if !rule.name.is_empty() => rule.name.clone(),
        _ => entity.name.clone(),
    };
    let (path, patch) = library::new_asset(editor, &name, &asset_of(RuleGroup { parameters, rules }));
    editor.preview(vec![patch]);
    if left.is_empty() {
        entity.remove(Rules::NAME);
    } else {
        entity.set(Rules { rules: left });
    }
    entity.insert(Component::untyped(path.as_str(), values));
    editor.apply(format!("Make the rule group {}", path.stem()), editor.put([entity]));
    editor.rule_desk_mut().chosen.clear();
    Ok(())
}

/// An empty one, which the Rules panel then shows.
fn new_group(editor: &mut Editor) {
    let (path, patch) = library::new_asset(editor, "group", &asset_of(RuleGroup::default()));
    editor.apply(format!("New rule group {}", path.stem()), vec![patch]);
    open_group(editor, Some(path));
}

/// Has the Rules panel show a group by itself, or with `None` the selection's rules.
pub fn open_group(editor: &mut Editor, path: Option<AssetPath>) {
    let desk = editor.rule_desk_mut();
    desk.group = path;
    desk.chosen.clear();
}

fn group_at(editor: &Editor, path: &AssetPath) -> Result<RuleGroup, Refusal> {
    let group = editor.document().rule_group(path).ok_or(Refusal::NothingToEdit)?;
    Ok(RuleGroup::clone(group))
}

pub fn add_parameter(editor: &Editor, path: &AssetPath) -> EditResult {
    let mut group = group_at(editor, path)?;
    let parameter = new_parameter(&group.parameters, &[], "amount", ParameterKind::Number);
    group.parameters.push(parameter);
    Ok(Transaction::new(
        "Add a parameter",
        vec![Patch::put_asset(path, asset_of(group))],
    ))
}

/// Shows a new default for a parameter. A gesture is then open.
pub fn preview_default(editor: &mut Editor, path: &AssetPath, index: usize, default: Value) {
    if let Ok(mut group) = group_at(editor, path)
        && let Some(parameter) = group.parameters.get_mut(index)
    {
        parameter.default = default;
        library::preview_asset(editor, path, asset_of(group));
    }
}

/// Gives a parameter another kind, or with `None` removes it. The values that entities have given it go, unless they still suit.
pub fn change_parameter(
    editor: &mut Editor,
    path: &AssetPath,
    index: usize,
    kind: Option<ParameterKind>,
) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    let mut group = group_at(editor, path)?;
    let old = group.parameters.get(index).ok_or(Refusal::NothingToEdit)?.clone();

    let converted = |value: &Value| match (kind?, value.as_f64()) {
        (kind, _) if kind == old.kind => Some(value.clone()),
        (ParameterKind::WholeNumber, Some(number)) => Some((number.round() as i64).into()),
        (ParameterKind::Number, Some(_)) => Some(value.clone()),
        _ => None,
    };
    match kind {
        Some(kind) => {
            group.parameters[index].kind = kind;
            group.parameters[index].default = converted(&old.default).unwrap_or_default();
        }
        None => {
            group.parameters.remove(index);
        }
    }
    let mut after = editor.document().clone();
    custom::convert_field(&mut after, path.as_str(), &old.name, &converted);
    after.apply(&mut Patch::put_asset(path, asset_of(group)));
    let verb = if kind.is_some() { "Change" } else { "Remove" };
    editor.become_like(format!("{verb} the parameter {}", old.name), &after);
    Ok(())
}

/// The group's expressions follow, and so do the values that entities have given it.
pub fn rename_parameter(editor: &mut Editor, path: &AssetPath, index: usize, name: &str) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    let mut group = group_at(editor, path)?;
    let old = group.parameters.get(index).ok_or(Refusal::NothingToEdit)?.clone();
    let is_taken = group.parameters.iter().any(|other| other.name == name);
    if is_taken || !GroupParameter::new(name, old.kind).has_usable_name() {
        return Err(Refusal::UnusableParameterName(name.into()));
    }
    group.rename_parameter(editor.document().registry(), index, name);
    let field = Renamed::Field {
        component: path.to_string(),
    };
    let label = format!("Rename the parameter {} to {name}", old.name);
    renaming::rename_everywhere(editor, label, Rename::new(field, &old.name, name), |document| {
        document.apply(&mut Patch::put_asset(path, asset_of(group)));
    });
    Ok(())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("MakeRuleGroup", "Make a group from these rules")
        .menu(menus::GAMEPLAY, 92)
        .keywords("share reuse behaviour parameters function")
        .unless_playing()
        .when(|editor| giver(editor).is_some())
        .attempt(make_group);
    commands
        .add("NewRuleGroup", "New rule group")
        .menu(menus::NEW, 55)
        .keywords("share reuse behaviour parameters event sheet")
        .unless_playing()
        .run(new_group);
}
