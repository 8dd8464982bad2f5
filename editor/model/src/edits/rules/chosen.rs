//! Copying, pasting and deleting the rules that are chosen in the Rules panel.

use super::{put, rules_of};
use crate::editor::Editor;
use crate::editor::transaction::{EditResult, Transaction};
use crate::state::rules::RuleOwner;
use backlot_document::components::Rule;

/// The owners of the chosen rules, each once.
fn owners(editor: &Editor) -> Vec<RuleOwner> {
    let mut owners = Vec::new();
    for (owner, _) in &editor.rule_desk().chosen {
        if !owners.contains(owner) {
            owners.push(owner.clone());
        }
    }
    owners
}

pub fn is_chosen(editor: &Editor, owner: &RuleOwner, rule: &Rule) -> bool {
    let mut chosen = editor.rule_desk().chosen.iter();
    chosen.any(|(known, id)| known == owner && Some(*id) == rule.id)
}

pub(crate) fn chosen_rules(editor: &Editor) -> Vec<&Rule> {
    let mut chosen = Vec::new();
    for owner in owners(editor) {
        let rules = rules_of(editor, &owner).unwrap_or_default();
        chosen.extend(rules.iter().filter(|rule| is_chosen(editor, &owner, rule)));
    }
    chosen
}

fn label(verb: &str, count: usize) -> String {
    match count {
        1 => format!("{verb} a rule"),
        _ => format!("{verb} {count} rules"),
    }
}

/// Each as a new rule, which no saved game knows.
fn copies(editor: &Editor) -> Vec<Rule> {
    let copy = |rule: &Rule| Rule {
        id: None,
        first_index: None,
        ..rule.clone()
    };
    chosen_rules(editor).into_iter().map(copy).collect()
}

pub(crate) fn copy(editor: &mut Editor) {
    editor.rule_desk_mut().copied = copies(editor);
}

pub(crate) fn delete(editor: &Editor, verb: &str) -> EditResult {
    let without_them = |owner: RuleOwner| {
        let mut rules = rules_of(editor, &owner)?.to_vec();
        rules.retain(|rule| !is_chosen(editor, &owner, rule));
        Some((owner, rules))
    };
    let lists = owners(editor).into_iter().filter_map(without_them).collect();
    Ok(Transaction::new(
        label(verb, chosen_rules(editor).len()),
        put(editor, lists),
    ))
}

/// Rules go after the last chosen one, or else to the open group, or else to each selected entity.
fn receivers(editor: &Editor) -> Vec<RuleOwner> {
    match (owners(editor).pop(), &editor.rule_desk().group) {
        (Some(owner), _) => vec![owner],
        (None, Some(path)) => vec![RuleOwner::Group(path.clone())],
        (None, None) => editor.selection().iter().copied().map(RuleOwner::Entity).collect(),
    }
}

fn insert(editor: &Editor, verb: &str, new: &[Rule]) -> EditResult {
    let with_them = |owner: RuleOwner| {
        let mut rules = rules_of(editor, &owner)?.to_vec();
        let last = rules.iter().rposition(|rule| is_chosen(editor, &owner, rule));
        let at = last.map_or(rules.len(), |last| last + 1);
        rules.splice(at..at, new.iter().cloned());
        Some((owner, rules))
    };
    let lists = receivers(editor).into_iter().filter_map(with_them).collect();
    Ok(Transaction::new(label(verb, new.len()), put(editor, lists)))
}

pub fn can_paste(editor: &Editor) -> bool {
    !editor.rule_desk().copied.is_empty() && !receivers(editor).is_empty()
}

pub fn paste(editor: &Editor) -> EditResult {
    insert(editor, "Paste", &editor.rule_desk().copied)
}

pub(crate) fn duplicate(editor: &Editor) -> EditResult {
    insert(editor, "Duplicate", &copies(editor))
}

pub(crate) fn choose_all(editor: &mut Editor) {
    editor.rule_desk_mut().chosen.clear();
    for owner in receivers(editor) {
        let rules = rules_of(editor, &owner).unwrap_or_default();
        let all: Vec<_> = rules
            .iter()
            .filter_map(|rule| Some((owner.clone(), rule.id?)))
            .collect();
        editor.rule_desk_mut().chosen.extend(all);
    }
}
