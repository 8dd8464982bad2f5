//! The buttons that some components have under their rows.

use super::{agent_details, asset_details};
use crate::context::{Cx, Request};
use crate::pages;
use crate::widgets::dim;
use backlot_document::components::{
    Animator, AutoTiles, Body, Bone, Collider, Collider3d, Deform, Joint, Navigation, Sprite, Traits,
};
use backlot_document::{AssetPath, ComponentType, Entity};
use backlot_model::CommandId;
use backlot_model::edits::components::fields;
use egui::Ui;

pub fn show(ui: &mut Ui, cx: &mut Cx, component: &str, entity: &Entity) {
    let document = cx.editor.document();
    if component == AutoTiles::NAME
        && let Some(rules) = entity.get::<AutoTiles>().and_then(|auto| auto.rules.as_ref())
        && ui.button("Edit the rules").clicked()
    {
        cx.open_page(pages::tile_set(document, rules));
    }
    agent_details::show(ui, cx, component, entity);
    shortcuts(ui, cx, component);
    if let Ok(path) = AssetPath::try_from(component.to_owned())
        && document.blob(&path).is_some()
        && ui.button("Edit the code").clicked()
    {
        cx.requests.push(Request::Code(path, None));
    }
    if entity.rule_groups().any(|path| path.as_str() == component) {
        crate::panels::rules::summary::button(ui, cx);
    }
    if component == Sprite::NAME {
        sprite_frames(ui, cx, entity);
    } else if Traits::of(component).contains(Traits::GEOMETRY) {
        material_buttons(ui, cx, entity);
    }
}

/// Buttons for the actions that belong to a component.
fn shortcuts(ui: &mut Ui, cx: &mut Cx, component: &str) {
    let traits = Traits::of(component);
    let buttons: &[(&str, CommandId)] = match component {
        Collider::NAME => &[
            ("Reshape", "ShapeTool"),
            ("Fit size", "FitCollider"),
            ("Trace outline", "TraceCollider"),
            ("Layers…", "ProjectSettings"),
        ],
        Collider3d::NAME => &[
            ("Reshape", "ShapeTool"),
            ("Fit size", "FitCollider"),
            ("Fit exactly", "TraceCollider"),
            ("Layers…", "ProjectSettings"),
        ],
        _ if traits.contains(Traits::CAMERA) => {
            dim(
                ui,
                "The game begins with the first camera in the Outliner, and an input action goes on to the next.",
            );
            &[("Look through", "LookThrough"), ("Align to view", "MoveToView")]
        }
        _ if traits.contains(Traits::CHARACTER) => &[("Edit the keys…", "InputSettings")],
        "Sound" => &[("Buses…", "ProjectSettings")],
        "Ground" => {
            dim(
                ui,
                "Drag a point to move it. Shift+click removes it, and Ctrl+click makes it a corner or smooth.",
            );
            &[("Draw ground", "GroundTool")]
        }
        "Path" if cx.editor.selected().all(|entity| entity.component("Ground").is_none()) => {
            &[("Add points by clicking", "PathTool")]
        }
        "Spawner" | "FollowPath" => &[("Draw a path", "PathTool")],
        "Light2d" => &[
            ("Show lighting", "ShowLighting"),
            ("Add ambient light", "AddAmbientLight"),
        ],
        "AmbientLight" => &[("Show lighting", "ShowLighting")],
        Body::NAME => &[("Settle", "Settle")],
        Navigation::NAME => &[("Bake", "BakeNavigation"), ("Find a path", "WayTool")],
        Animator::NAME => &[("New clip", "NewClip"), ("New states", "NewMachine")],
        Bone::NAME => &[("Pose", "PoseMode"), ("Add an IK target", "AddReach")],
        Deform::NAME => &[("Paint weights", "WeightTool"), ("Bind anew", "MakeMesh")],
        Joint::NAME => {
            dim(
                ui,
                "The game does not draw a joint. With To on None, it is fixed in the world.",
            );
            return;
        }
        _ => return,
    };
    ui.horizontal_wrapped(|ui| {
        for (label, action) in buttons {
            let button = egui::Button::new(*label).selected(cx.editor.is_on(action) == Some(true));
            if ui
                .add_enabled(cx.editor.can(action), button)
                .on_hover_text(cx.keys.tip(action))
                .clicked()
            {
                cx.request(action);
            }
        }
    });
}

/// Leads to the materials that an entity shows, and to the parts of its model.
fn material_buttons(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    const MOST_SHOWN: usize = 6;
    let Some(space) = cx.editor.world().map(|world| world.space()) else {
        return;
    };
    let finishes = space
        .slots_of(entity.id)
        .flat_map(|slot| &space.looks()[space.brief(slot).look as usize].finishes);
    let paths = finishes.filter_map(|finish| {
        if let backlot_world::Finish::Asset(path) = finish {
            Some(path)
        } else {
            None
        }
    });
    ui.horizontal_wrapped(|ui| {
        for path in paths
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .take(MOST_SHOWN)
        {
            let Some(asset) = cx.editor.document().asset(path) else {
                continue;
            };
            if ui
                .button(format!("Edit {}", asset.name(path)))
                .on_hover_text("Everything with this material changes with it")
                .clicked()
            {
                cx.requests.push(Request::Inspect(path.clone()));
            }
        }
        if entity.prefab.is_none() && cx.editor.selection().len() == 1 && cx.editor.can("Unpack") {
            let unpack = ui
                .button("Unpack")
                .on_hover_text("Makes an entity of each of the model's parts, lights and cameras");
            if unpack.clicked() {
                cx.request("Unpack");
            }
        }
    });
}

fn sprite_frames(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    let Some(sprite) = entity.get::<Sprite>() else { return };
    let Some(image) = sprite
        .image
        .as_ref()
        .and_then(|path| cx.editor.document().image(path))
        .cloned()
    else {
        return;
    };
    let mut picked = None;
    asset_details::frames(ui, &image, Some(sprite.frame), |response, frame| {
        if response.clicked() {
            picked = Some(frame);
        }
    });
    if let Some(frame) = picked {
        cx.edit(move |editor| fields::preview_field(editor, Sprite::NAME, "frame", |_| frame.into()));
        cx.editing(ui, cx.editor.label("Change frame of"));
    }
}
