//! The lists of rules that the panel shows, put into sentences. They are kept until the rules change.

use backlot_document::components::{Rule, Rules};
use backlot_document::{Component, ComponentType, Entity, Id, RuleGroup, Scene};
use backlot_model::edits::entities::overrides;
use backlot_model::edits::rules;
use backlot_model::sentences::Sentence;
use backlot_model::{Editor, Overrides, RuleOwner};
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
enum Source {
    Own(Option<Component>),
    Group(Arc<RuleGroup>),
}

/// The rules of one entity, or of one group.
pub struct Sheet {
    pub owner: RuleOwner,
    source: Source,
    pub json: Value,
    pub sentences: Vec<Sentence>,
    /// Each rule's name and sentence, in small letters.
    texts: Vec<String>,
    /// For a group, its parameters as the entities that its rules can name.
    stand_ins: Option<Scene>,
    /// What differs from the prefab, each as the steps within the list of rules.
    pub overridden: Vec<Vec<String>>,
}

fn source_of(editor: &Editor, owner: &RuleOwner) -> Option<Source> {
    Some(match owner {
        RuleOwner::Entity(id) => Source::Own(editor.scene()?.get(*id)?.component(Rules::NAME).cloned()),
        RuleOwner::Group(path) => Source::Group(editor.document().rule_group(path)?.clone()),
    })
}

fn overridden_places(editor: &Editor, entity: &Entity) -> Vec<Vec<String>> {
    let changes = overrides::overrides(editor, entity, Overrides::Field(Rules::NAME, "rules"));
    changes.into_iter().map(|change| change.within).collect()
}

impl Sheet {
    fn new(editor: &Editor, owner: RuleOwner, source: Source) -> Self {
        let list = rules::rules_of(editor, &owner).unwrap_or_default();
        let mut sheet = Self {
            json: rules::as_json(list),
            sentences: Vec::new(),
            texts: Vec::new(),
            stand_ins: match &source {
                Source::Group(group) => {
                    Some(group.stand_ins(editor.scene().map(|scene| scene.kind).unwrap_or_default()))
                }
                Source::Own(_) => None,
            },
            overridden: match owner {
                RuleOwner::Entity(id) => {
                    let entity = editor.scene().and_then(|scene| scene.get(id));
                    entity.map_or(Vec::new(), |entity| overridden_places(editor, entity))
                }
                RuleOwner::Group(_) => Vec::new(),
            },
            owner,
            source,
        };
        for (index, rule) in list.iter().enumerate() {
            let sentence = Sentence::of(editor.document(), sheet.scene(editor), &sheet.json[index], index);
            sheet.texts.push(format!("{} {sentence}", rule.name).to_lowercase());
            sheet.sentences.push(sentence);
        }
        sheet
    }

    pub fn rules(&self) -> &[Rule] {
        match &self.source {
            Source::Own(component) => {
                let listed = component.as_ref().and_then(Component::get::<Rules>);
                listed.map_or(&[], |list| &list.rules)
            }
            Source::Group(group) => &group.rules,
        }
    }

    pub fn group(&self) -> Option<&RuleGroup> {
        match &self.source {
            Source::Group(group) => Some(group),
            Source::Own(_) => None,
        }
    }

    /// Where the entities are that its rules name.
    pub fn scene<'a>(&'a self, editor: &'a Editor) -> Option<&'a Scene> {
        self.stand_ins.as_ref().or(editor.scene())
    }

    /// The indices of the rules that have every word of a search in them.
    pub fn matching(&self, search: &str) -> Vec<usize> {
        let search = search.to_lowercase();
        let has_all = |index: &usize| search.split_whitespace().all(|word| self.texts[*index].contains(word));
        (0..self.texts.len()).filter(has_all).collect()
    }
}

/// A sheet where it is shown. A group's is shown for each entity that has it.
pub struct Shown {
    pub sheet: Rc<Sheet>,
    /// The entity whose game lights it up, and that is `this` in its expressions.
    pub host: Option<Id>,
    pub indices: Vec<usize>,
}

#[derive(Default)]
pub struct Sheets {
    /// A sentence also has the names of other entities and of assets.
    revision: u64,
    known: HashMap<RuleOwner, Rc<Sheet>>,
}

impl Sheets {
    pub fn get(&mut self, editor: &Editor, owner: RuleOwner) -> Option<Rc<Sheet>> {
        // While a value is typed or dragged, only what it changes is put into words anew.
        if !editor.is_busy() && std::mem::replace(&mut self.revision, editor.revision()) != editor.revision() {
            self.known.clear();
        }
        let source = source_of(editor, &owner)?;
        if let Some(known) = self.known.get(&owner).filter(|known| known.source == source) {
            return Some(known.clone());
        }
        let sheet = Rc::new(Sheet::new(editor, owner.clone(), source));
        self.known.insert(owner, sheet.clone());
        Some(sheet)
    }
}
