//! Random pairs of edits of every kind, merged by git itself: each edit is in the result, or in a conflict that is told of.

use crate::support::repository::{Repository, in_format_1};
use crate::support::*;
use backlot_document::components::{Action, Rule, RuleAction, Rules, TileLayer, Transform};
use backlot_document::{
    Asset, AssetPath, Cell, CellRect, Condition, Document, Entity, Id, IdSource, Layer, Machine, Patch, Scene, Side,
    State, Store, Test, TileSet, Transition,
};
use backlot_model::edits::assets::library;
use backlot_model::{Editor, ViewState, builtin_commands, git_findings};
use fastrand::Rng;
use glam::{IVec2, ivec2, vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MIND: &str = "clips/guard.states.json";

fn action(variable: &str) -> RuleAction {
    Action::AddToVariable {
        variable: variable.into(),
        amount: backlot_document::Variable::Count(1),
    }
    .into()
}

/// Every item has a tag that no edit changes, so the test knows which is which without ids.
fn rule(tag: &str) -> Rule {
    let named = |name: &str| action(&format!("{tag} {name}"));
    Rule {
        message: tag.into(),
        then: vec![named("first"), named("second")],
        ..Rule::default()
    }
}

fn transition(tag: &str) -> Transition {
    Transition {
        to: "Idle".into(),
        when: vec![Condition::new(tag, Test::On, 0.0)],
        ..Transition::default()
    }
}

fn paint(layer: &mut Entity, cells: impl IntoIterator<Item = IVec2>, column: u32) {
    let slot = layer.tiles.slot_for(&tile_set()).unwrap();
    for at in cells {
        layer.tiles.set(
            at,
            if column == 0 {
                Cell::EMPTY
            } else {
                Cell::new(slot, tile(column, 0), Default::default())
            },
        );
    }
}

/// Two cells in each chunk of a rectangle of chunks.
fn in_chunks(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    CellRect::spanning(corner, corner + size - 1)
        .cells()
        .flat_map(|chunk| [chunk * 32, chunk * 32 + IVec2::X])
}

fn base() -> Document {
    let mut document = Document::new("Team");
    for name in ["Town", "Cave"] {
        let mut scene = Scene::new(name);
        let entity = |kind: &str| Entity::new(Id::of(&format!("{name} {kind}")), format!("{name} {kind}"));
        let rules = (0..4).map(|index| rule(&format!("{name} rule {index}"))).collect();
        scene.push(None, entity("chest").with(Transform::default()).with(Rules { rules }));
        for (kind, size) in [("small", ivec2(12, 5)), ("large", ivec2(18, 4))] {
            let mut layer = entity(kind).with(TileLayer::default());
            paint(&mut layer, in_chunks(IVec2::ZERO, size), 1);
            scene.push(None, layer);
        }
        let scene_path = path(&format!("scenes/{}.scene.json", name.to_lowercase()));
        document.apply(&mut Patch::put_asset(&scene_path, Asset::Scene(Arc::new(scene))));
    }
    let states = vec![State {
        name: "Idle".into(),
        ..State::default()
    }];
    let transitions = (0..3).map(|index| transition(&format!("way {index}"))).collect();
    let machine = Machine {
        layers: vec![Layer {
            states,
            transitions,
            ..Layer::default()
        }],
        ..Machine::default()
    };
    document.apply(&mut Patch::put_asset(&path(MIND), Asset::Machine(Arc::new(machine))));
    document.apply(&mut Patch::put_asset(
        &tile_set(),
        Asset::TileSet(Arc::new(TileSet::default())),
    ));
    document
}

/// Inserts, removes, moves or changes an item.
fn edit_list<T>(items: &mut Vec<T>, rng: &mut Rng, new: impl FnOnce() -> T, change: impl FnOnce(&mut T, &mut Rng)) {
    let count = items.len();
    match rng.u8(..7) {
        _ if count == 0 => items.push(new()),
        0 | 1 => items.insert(rng.usize(..=count), new()),
        2 => _ = items.remove(rng.usize(..count)),
        3 => items.swap(rng.usize(..count), rng.usize(..count)),
        _ => change(&mut items[rng.usize(..count)], rng),
    }
}

fn edit_rules(rules: &mut Rules, rng: &mut Rng, tag: &str) {
    edit_list(
        &mut rules.rules,
        rng,
        || rule(tag),
        |rule, rng| match rng.u8(..3) {
            0 => rule.once = !rule.once,
            1 => rule.seconds = rng.u8(2..) as f32,
            _ => {
                edit_list(
                    &mut rule.then,
                    rng,
                    || action(tag),
                    |listed, rng| {
                        if let Action::AddToVariable { amount, .. } = &mut listed.action {
                            *amount = backlot_document::Variable::Count(rng.i32(2..1000).into());
                        }
                    },
                );
            }
        },
    );
}

fn edit_layer(layer: &mut Entity, rng: &mut Rng) {
    let chunk = ivec2(rng.i32(-2..20), rng.i32(0..10));
    match rng.u8(..6) {
        0 => paint(layer, in_chunks(chunk, ivec2(9, 2)), rng.u32(1..5)),
        1 => paint(layer, in_chunks(ivec2(8 * rng.i32(0..3), 0), ivec2(8, 16)), 0),
        2 => paint(layer, in_chunks(chunk.with_y(rng.i32(0..4)), ivec2(3, 1)), 0),
        _ => paint(layer, (0..3).map(|step| chunk * 32 + ivec2(step, 0)), rng.u32(2..5)),
    }
}

/// `may_move_files` lets it rename and delete scenes too.
fn random_edits(editor: &mut Editor, rng: &mut Rng, side: &str, may_move_files: bool) {
    for step in 0..rng.u8(2..9) {
        let tag = format!("{side} {step}");
        let document = editor.document().clone();
        let scenes: Vec<(&AssetPath, &Arc<Scene>)> = document.scenes().collect();
        // Most edits meet in one scene.
        let (scene_path, scene) = scenes[if rng.u8(..4) == 0 { 0 } else { scenes.len() - 1 }];
        let Some(mut entity) = rng
            .choice(scene.entities().collect::<Vec<_>>())
            .map(|entity| Entity::clone(entity))
        else {
            continue;
        };
        match rng.u8(..40) {
            0 if may_move_files && scenes.len() > 1 => editor.submit(library::delete_asset(editor, scene_path)),
            1 | 2 if may_move_files => _ = library::rename_asset(editor, scene_path, &tag),
            3..=5 => editor.apply(
                "Delete",
                vec![Patch::Entity {
                    scene: scene_path.clone(),
                    id: entity.id,
                    entity: None,
                }],
            ),
            6 | 7 => editor.apply("Add", vec![Patch::put(scene_path, Entity::new(Id::of(&tag), &tag))]),
            8 | 9 => editor.apply(
                "Move",
                vec![Patch::put(
                    scene_path,
                    entity.with(Transform::at(vec2(rng.u8(1..).into(), 0.0))),
                )],
            ),
            10..=14 => {
                let mut machine = Machine::clone(document.machine(&path(MIND)).unwrap());
                let transitions = &mut machine.layers[0].transitions;
                edit_list(
                    transitions,
                    rng,
                    || transition(&tag),
                    |way, rng| way.fade = rng.u8(1..50).into(),
                );
                editor.apply(
                    "States",
                    vec![Patch::put_asset(&path(MIND), Asset::Machine(Arc::new(machine)))],
                );
            }
            _ => {
                if let Some(mut rules) = entity.get::<Rules>().cloned() {
                    edit_rules(&mut rules, rng, &tag);
                    edit_rules(&mut rules, rng, &format!("{tag} b"));
                    entity.set(rules);
                } else if entity.has::<TileLayer>() {
                    edit_layer(&mut entity, rng);
                }
                editor.apply("Edit", vec![Patch::put(scene_path, entity)]);
            }
        }
    }
}

/// All that a designer would see, each value under a name that does not depend on any place or id.
#[derive(Default)]
struct Facts {
    values: BTreeMap<String, String>,
    lists: BTreeMap<String, Vec<String>>,
}

impl Facts {
    fn add_item(&mut self, list: &str, tag: &str, fields: &[(&str, String)]) {
        self.lists.entry(list.into()).or_default().push(tag.into());
        for (field, value) in fields {
            self.values.insert(format!("{list} / {tag} / {field}"), value.clone());
        }
    }

    fn of(document: &Document) -> Self {
        let mut facts = Self::default();
        for entity in document.scenes().flat_map(|(_, scene)| scene.entities()) {
            facts
                .values
                .insert(entity.name.clone(), entity.transform().position.to_string());
            for at in entity.tiles.differing_cells(&Default::default()) {
                facts.values.insert(
                    format!("{} / {at}", entity.name),
                    entity.tiles.get(at).tile().to_string(),
                );
            }
            for rule in entity.get::<Rules>().iter().flat_map(|rules| &rules.rules) {
                let fields = [("once", rule.once.to_string()), ("seconds", rule.seconds.to_string())];
                facts.add_item(&entity.name, &rule.message, &fields);
                for action in &rule.then {
                    let list = format!("{} / {}", entity.name, rule.message);
                    let (variable, amount) = variable_and_amount(action);
                    facts.add_item(&list, &variable, &[("amount", amount.to_string())]);
                }
            }
        }
        for way in &document.machine(&path(MIND)).unwrap().layers[0].transitions {
            facts.add_item("transitions", &way.when[0].parameter, &[("fade", way.fade.to_string())]);
        }
        facts
    }

    /// The order of a list's items, as far as all of `others` have them.
    fn order(&self, list: &str, others: [&Self; 3]) -> Vec<&String> {
        let is_shared = |tag: &&String| {
            others
                .iter()
                .all(|other| other.lists.get(list).is_some_and(|tags| tags.contains(tag)))
        };
        self.lists.get(list).into_iter().flatten().filter(is_shared).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Clean,
    Conflicts,
    /// One side deleted a file that the other changed, which git itself stops at.
    DeletedFile,
}

fn assert_nothing_is_lost(repository: &Repository, [base, mine, theirs]: [&Document; 3], case: &str) -> Outcome {
    let mut went_through = repository.merge();
    if git_findings(repository.root())
        .problems
        .iter()
        .any(|problem| problem.message.contains("`-X find-renames=100%`"))
    {
        assert!(case.starts_with("format 1"), "{case}: git has mistaken a region");
        repository.git("merge --abort");
        went_through =
            crate::support::repository::git(repository.root(), "merge theirs --no-edit -X find-renames=100%");
    }
    let merged = repository.open();
    let conflicts: Vec<_> = merged.conflicts().cloned().collect();
    let problems = git_findings(repository.root()).problems;
    assert!(
        problems.iter().all(|problem| problem.message.contains("deleted")),
        "{case}: {problems:?}"
    );
    let is_of_a_lost_layer = |file: &str| {
        let mut entities = merged.scenes().flat_map(|(_, scene)| scene.entities());
        case.starts_with("format 1") && entities.all(|entity| !file.contains(&entity.id.to_string()))
    };
    let is_lost = |file: &str| file.ends_with(".scene.json") || is_of_a_lost_layer(file);
    let waiting = git_findings(repository.root()).waiting;
    let painted_in_vain = waiting
        .iter()
        .filter(|file| file.message.contains("has deleted its layer"));
    if problems
        .iter()
        .chain(painted_in_vain)
        .any(|problem| is_lost(&problem.file))
        || !merged.damaged().is_empty()
    {
        assert!(!went_through, "{case}: {:?}", merged.damaged());
        assert!(
            merged.damaged().is_empty() || case.starts_with("format 1"),
            "{case}: {:?}",
            merged.damaged()
        );
        return Outcome::DeletedFile;
    }
    assert!(
        went_through || !conflicts.is_empty() || !problems.is_empty(),
        "{case}: git stopped for no reason"
    );

    let [base, mine, theirs, result] = [base, mine, theirs, &merged].map(Facts::of);
    let choices = [Side::Mine, Side::Theirs].map(|side| Facts::of(&merged.resolved(&conflicts, side)));
    let offered = || [&result].into_iter().chain(&choices);
    let names: BTreeSet<&String> = [&base, &mine, &theirs, &result]
        .iter()
        .flat_map(|facts| facts.values.keys())
        .collect();
    for name in names {
        let edits: Vec<_> = [&mine, &theirs]
            .iter()
            .map(|side| side.values.get(name))
            .filter(|new| *new != base.values.get(name))
            .collect();
        for edit in &edits {
            assert!(
                offered().any(|facts| facts.values.get(name) == *edit),
                "{case}: {name} should be {edit:?}"
            );
        }
        assert!(
            !edits.is_empty() || result.values.get(name) == base.values.get(name),
            "{case}: nobody changed {name}"
        );
    }
    let all = [&base, &mine, &theirs];
    for (list, side) in base.lists.keys().flat_map(|list| [(list, &mine), (list, &theirs)]) {
        let wanted = side.order(list, all);
        let is_kept = wanted == base.order(list, all) || offered().any(|facts| facts.order(list, all) == wanted);
        assert!(is_kept, "{case}: {list} should be in the order {wanted:?}");
    }
    for list in base.lists.keys() {
        let is_unmoved = [&mine, &theirs]
            .iter()
            .all(|side| side.order(list, all) == base.order(list, all));
        let wanted = base.order(list, [&mine, &theirs, &result]);
        assert!(
            !is_unmoved || result.order(list, all) == wanted,
            "{case}: nobody reordered {list}"
        );
    }
    for tags in result.lists.values() {
        assert_eq!(
            tags.iter().collect::<BTreeSet<_>>().len(),
            tags.len(),
            "{case}: an item is there twice in {tags:?}"
        );
    }

    let (mut store, opened) = Store::open(repository.root()).unwrap();
    store.save(&opened).unwrap();
    assert!(repository.open() == opened, "{case}: saving the result changed it");
    if conflicts.is_empty() {
        Outcome::Clean
    } else {
        Outcome::Conflicts
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("MERGES").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn each_edit_is_in_the_result_of_a_git_merge_or_in_a_conflict() {
    let base = base();
    let mut outcomes = BTreeSet::new();
    for seed in seeds() {
        let repository = Repository::of(&base.to_files());
        let mut rng = Rng::with_seed(seed);
        let [mine, theirs] =
            ["mine", "theirs"].map(|side| repository.work(side, |editor| random_edits(editor, &mut rng, side, true)));
        outcomes.insert(assert_nothing_is_lost(
            &repository,
            [&base, &mine, &theirs],
            &format!("seed {seed}"),
        ));
    }
    assert_eq!(outcomes.len(), 3, "{outcomes:?}");
}

/// Each side works in format 1 and may then upgrade, or upgrades and then works.
#[test]
fn so_it_is_when_the_branches_began_in_format_1() {
    let base = base();
    let mut outcomes = BTreeSet::new();
    for seed in seeds() {
        let repository = Repository::of(&in_format_1(&base));
        let mut rng = Rng::with_seed(seed);
        let [mine, theirs] = ["mine", "theirs"].map(|side| {
            if rng.u8(..3) == 0 {
                return repository.work(side, |editor| random_edits(editor, &mut rng, side, false));
            }
            let mut editor = Editor::new(
                base.clone(),
                ViewState::default(),
                IdSource::seeded(seed),
                builtin_commands(),
            );
            random_edits(&mut editor, &mut rng, side, false);
            repository.git(&format!("switch {side}"));
            repository.replace_files(&in_format_1(editor.document()));
            repository.commit();
            if rng.bool() {
                repository.work(side, |_| {});
            }
            editor.document().clone()
        });
        outcomes.insert(assert_nothing_is_lost(
            &repository,
            [&base, &mine, &theirs],
            &format!("format 1, seed {seed}"),
        ));
    }
    assert!(
        outcomes.contains(&Outcome::Clean) && outcomes.contains(&Outcome::Conflicts),
        "{outcomes:?}"
    );
}
