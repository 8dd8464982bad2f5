//! A new dialogue, with what makes it show in the game.

use super::{boxes, menus, screen_parts};
use crate::editor::Editor;
use crate::edits::assets::library;
use crate::language::offers_choices;
use backlot_document::components::{
    Action, Button, Collider, Collider3d, RuleCondition, Rules, TileLayer, Traits, Transform, Transform3d, Trigger,
    Widget,
};
use backlot_document::{Asset, AssetKind, AssetPath, Blob, Entity};
use glam::{Vec2, Vec3};

const STARTER: &str = "// This is Ink. A VAR is the game's variable of that name.
VAR coins = 0
-> greeting

=== greeting ===
NAME: {Hello, traveller!|You again!}
+ [Any work?] -> work
+ [Goodbye] -> END

=== work ===
~ coins += 1
NAME: Take this coin. Now you have {coins}.
-> END
";

/// A sensor round a speaker, within which the player can talk to it.
fn earshot(editor: &Editor, speaker: &Entity) -> Entity {
    let mut entity = Entity::new(editor.fresh_id(), "Earshot");
    entity.parent = Some(speaker.id);
    if editor.is_spatial() {
        let sensor = Collider3d {
            size: Vec3::splat(3.0),
            sensor: true,
            ..Collider3d::default()
        };
        return entity.with(Transform3d::default()).with(sensor);
    }
    let size = Vec2::splat(2.25 * editor.document().settings().metre(false));
    entity.with(Transform::default()).with(Collider {
        size,
        sensor: true,
        ..Collider::default()
    })
}

/// Has an entity begin a dialogue, and adds a dialogue box unless the game has one. A gesture is then open.
pub(crate) fn preview_speaker(editor: &mut Editor, mut entity: Entity, dialogue: &AssetPath) {
    let talk = Action::Talk {
        dialogue: Some(dialogue.clone()),
        knot: String::new(),
        waits: true,
    };
    let mut rule = boxes::rule(Trigger::Clicked, [talk]);
    if entity.has::<Widget>() {
        entity.set(entity.get::<Button>().cloned().unwrap_or_default());
    } else {
        rule.when = Trigger::Pressed;
        rule.action = editor.document().settings().present_action("use").into();
        rule.only_if.push(RuleCondition::on("touched"));
        editor.preview(editor.put([earshot(editor, &entity)]));
    }
    let mut rules = entity.get::<Rules>().cloned().unwrap_or(Rules { rules: Vec::new() });
    rules.rules.push(rule);
    editor.preview(editor.put([entity.with(rules)]));
    preview_box(editor);
}

fn preview_box(editor: &mut Editor) {
    if editor.has_scene() && !offers_choices(editor.document()) {
        let all = menus::dialogue_box().into_entities(editor, None);
        screen_parts::preview_boxes(editor, all, false);
    }
}

/// It is named after the selected entity, which then begins it.
pub fn new_dialogue(editor: &mut Editor) -> AssetPath {
    let speaker = editor.sole_selected().map(|entity| Entity::clone(entity));
    let speaker = speaker.filter(|entity| !entity.has::<TileLayer>() && !entity.has_trait(Traits::CHARACTER));
    let name = speaker.as_ref().map_or("Stranger", |entity| &entity.name);
    // Other marks would be Ink's.
    let plain: String = name
        .chars()
        .filter(|letter| letter.is_alphanumeric() || *letter == ' ')
        .collect();
    let text = STARTER.replace(
        "NAME",
        Some(plain.trim()).filter(|name| !name.is_empty()).unwrap_or("Stranger"),
    );
    let (path, patch) = library::new_asset(
        editor,
        name,
        &Asset::Blob(Blob::new(AssetKind::Dialogue, text.into_bytes())),
    );
    editor.preview(vec![patch]);
    match speaker {
        Some(entity) => preview_speaker(editor, entity, &path),
        None => preview_box(editor),
    }
    editor.commit(format!("New dialogue {}", path.stem()));
    path
}
