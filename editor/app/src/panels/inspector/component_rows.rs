//! The rows of one component of the selected entities, with their keys and their overrides.

use crate::context::{Cx, Request};
use crate::widgets::{self, FormCx};
use backlot_document::components::{Animator, Mesh, Navigation, Rules, Sprite};
use backlot_document::{ComponentType, Descriptor, Entity};
use backlot_model::edits::animation::keying;
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::overrides;
use backlot_model::{Editor, Overrides};
use egui::Ui;
use std::sync::Arc;

pub fn show(ui: &mut Ui, cx: &mut Cx, descriptor: &Descriptor, entities: &[Arc<Entity>]) {
    let name = descriptor.name.as_str();
    if name == Rules::NAME {
        return crate::panels::rules::summary::show(ui, cx, &entities[0]);
    }
    let values: Vec<_> = entities
        .iter()
        .filter_map(|entity| Some(descriptor.complete(entity.component(name)?.to_value())))
        .collect();
    let document = cx.editor.document();
    let wanted = std::cell::RefCell::new(None);
    let image = entities[0]
        .get::<Sprite>()
        .and_then(|sprite| document.image(sprite.image.as_ref()?));
    let model = entities[0]
        .get::<Mesh>()
        .and_then(|mesh| document.model(mesh.model.as_ref()?));
    let places = overridden_places(cx, name, entities);
    let settled = std::cell::RefCell::new(None);
    let marks = |field: &str| keying::key_mark(cx.editor, name, field);
    let keyed = std::cell::RefCell::new(None);

    let lists = FormCx {
        document,

        depth: 0,
        clip: None,
        keys: Some((&marks, &keyed)),
        scene: cx.editor.scene(),
        entity: Some(entities[0].id),
        locals: &[],
        action: None,
        image,
        model,
        wanted: Some(&wanted),
        overridden: Some(widgets::Overridden {
            places: &places,
            at: &[],
            settled: &settled,
        }),
    };
    let form = widgets::without(&descriptor.form, |field| is_idle(cx, &entities[0], name, field));
    if let Some((field, rewrite)) = widgets::form(ui, lists, &form, &values) {
        let component = name.to_owned();
        let edited = field.name.clone();
        cx.edit(move |editor| fields::preview_field(editor, &component, &edited, rewrite));
        cx.editing(
            ui,
            cx.editor.label(&format!("Change {} of", field.label.to_lowercase())),
        );
    }
    if let Some(field) = keyed.into_inner() {
        let component = name.to_owned();
        cx.edit(move |editor| keying::toggle_key(editor, &component, &field));
        cx.requests.push(Request::Reveal(crate::panels::timeline::ID));
    }
    if let Some((place, apply)) = settled.into_inner() {
        let component = name.to_owned();
        cx.edit(move |editor| {
            if let [field, within @ ..] = &place[..] {
                settle_overrides(editor, Overrides::Within(&component, field, within), apply);
            }
        });
    }
    if let Some((field, within)) = wanted.into_inner() {
        let component = name.to_owned();
        cx.edit(move |editor| editor.pick_for(&component, &field, &within));
    }
}

/// Whether a row would do nothing, for a reason outside its component. A schema's `x-when` sees only the other fields.
fn is_idle(cx: &Cx, entity: &Entity, component: &str, field: &str) -> bool {
    let document = cx.editor.document();
    match (component, field) {
        (Mesh::NAME, "skin") => {
            let model = entity
                .get::<Mesh>()
                .and_then(|mesh| document.model(mesh.model.as_ref()?));
            model
                .and_then(|model| model.content().ok())
                .is_none_or(|content| content.skin_count() < 2)
        }
        (Animator::NAME, "blend") => !entity.get::<Animator>().is_some_and(|animator| {
            document
                .clips_of(animator)
                .iter()
                .filter_map(|path| document.clip(path))
                .any(|clip| !clip.blends.is_empty())
        }),
        ("Poses", "jump" | "fall") => entity.component("Platformer").is_none(),
        (Navigation::NAME, _) => field != "radius" && !cx.editor.is_spatial(),
        _ => false,
    }
}

/// Each as a field's name, and then the steps within that.
fn overridden_places(cx: &Cx, component: &str, entities: &[Arc<Entity>]) -> Vec<Vec<String>> {
    let mut places = Vec::new();
    for entity in entities {
        let source = entity.part.map(|part| part.source);
        for change in overrides::overrides(cx.editor, entity, Overrides::All) {
            if change.entity == source && change.component == component {
                places.push([vec![change.field], change.within].concat());
            }
        }
    }
    places.sort();
    places.dedup();
    places
}

/// Applies some overrides to the prefab, or reverts them.
pub fn settle_overrides(editor: &mut Editor, which: Overrides, apply: bool) {
    if apply {
        overrides::apply_overrides(editor, which);
    } else {
        editor.submit(overrides::revert_overrides(editor, which));
    }
}
