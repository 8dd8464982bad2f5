//! Tweens, the actions that move things or reach the player's devices, the events that are watched for, and the behaviours
//! that are built on those.

mod attacks;
mod editing;
mod feel;
mod gates;
mod journeys;
mod pointer;
mod tweens;

use crate::support::making::*;
use backlot_document::SceneKind;
use backlot_sim::Game;
use serde_json::{Value, json};

fn when(trigger: &str, actions: Value) -> Value {
    json!({ "when": trigger, "do": actions })
}

fn on(action: &str, actions: Value) -> Value {
    json!({ "when": "pressed", "action": action, "do": actions })
}

/// A rule that counts an event in the variable of its name.
fn counting(trigger: &str) -> Value {
    when(trigger, json!([{ "do": "add_to_variable", "variable": trigger }]))
}

fn with_rules(rules: &[Value], mut components: Value) -> Value {
    components["Rules"] = json!({ "rules": rules });
    components
}

/// A screen of 20 by 11.25 metres about the origin, so a metre is 32 pixels for the pointer.
fn with_camera(making: &mut Making) -> &mut Making {
    if making.kind == SceneKind::Flat {
        making.at("Camera", [0.0; 2], json!({ "Camera": { "height": 180 } }))
    } else {
        let camera = json!({ "projection": "orthographic", "height": 11.25 });
        making.add(
            "Camera",
            json!({ "Transform3d": { "position": [0, 0, 20] }, "Camera3d": camera }),
        )
    }
}

fn pixel([right, up]: [f32; 2]) -> [i32; 2] {
    [(320.0 + 32.0 * right) as i32, (180.0 - 32.0 * up) as i32]
}

/// The field `position`, with a value in metres right and up.
fn position(making: &Making, place: [f32; 2]) -> Value {
    match (making.kind, making.place(place)) {
        (SceneKind::Flat, at) => json!({ "component": "Transform", "field": "position", "value": at.truncate() }),
        (_, at) => json!({ "component": "Transform3d", "field": "position", "value": at }),
    }
}

/// As the picture has it.
fn shown(game: &Game, entity: &str, component: &str, field: &str) -> Value {
    let picture = game.picture();
    json!(picture.scene().find(entity).unwrap().field(component, field))
}

/// Jump saves, and Crouch loads.
fn with_a_menu(making: &mut Making) -> &mut Making {
    let rules = [
        on("jump", json!([{ "do": "save" }])),
        on("crouch", json!([{ "do": "load" }])),
    ];
    making.add("Menu", with_rules(&rules, json!({})))
}

#[track_caller]
fn assert_at(game: &Game, name: &str, wanted: [f32; 2]) {
    let found = game.metres(name);
    let is_there = found
        .iter()
        .zip(wanted)
        .all(|(found, wanted)| (found - wanted).abs() < 0.04);
    assert!(
        is_there,
        "{name} is at {found:?}, and not {wanted:?}, in {}",
        game.world().scene().kind
    );
}
