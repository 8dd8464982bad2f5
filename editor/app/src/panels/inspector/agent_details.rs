//! What the Inspector shows under the rows of a navmesh, an agent, a walker, a mind and a bone slider.

use crate::context::{Cx, Request};
use crate::widgets::{self, dim};
use backlot_document::components::{BoneSlider, Mind, Navigation, Traits};
use backlot_document::{AssetPath, ComponentType, Entity};
use backlot_model::edits::animation::playback;
use backlot_model::edits::components::{bodies, fields};
use backlot_model::edits::project::navmesh;
use egui::Ui;

pub fn show(ui: &mut Ui, cx: &mut Cx, component: &str, entity: &Entity) {
    match component {
        Navigation::NAME => {
            dim(
                ui,
                navmesh::navmesh_summary(cx.editor).unwrap_or("It has not been baked.".into()),
            );
        }
        _ if Traits::of(component).contains(Traits::FIGURE) => agent(ui, cx, entity),
        Mind::NAME if ui.button("Show its states").clicked() => {
            cx.requests.push(Request::Reveal(crate::panels::states::ID))
        }
        BoneSlider::NAME => {
            if let Some(bone_slider) = entity.get() {
                slider(ui, cx, bone_slider);
            }
        }
        _ => {}
    }
}

fn agent(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    if let Some(report) = cx.editor.playing().and_then(|play| play.runner.game().agent(entity.id)) {
        let noticed = report
            .noticed
            .and_then(|(id, _)| Some(format!("; notices {}", cx.editor.scene()?.get(id)?.name)));
        dim(ui, format!("{report}{}", noticed.unwrap_or_default()));
    } else if let Some(scene) = cx
        .editor
        .scene()
        .filter(|scene| scene.is_spatial() && entity.prefab.is_none() && entity.part.is_none())
    {
        let document = cx.editor.document();
        let name = |path: &AssetPath| document.asset(path).map_or("", |asset| asset.name(path)).to_owned();
        let body = scene.children(Some(entity.id)).find(|child| child.name == "Body");
        let model = body.and_then(|body| body.get::<backlot_document::components::Mesh>()?.model.as_ref());
        let current = body
            .and_then(|body| Some(&body.prefab.as_ref()?.source))
            .or(model)
            .map_or("Choose…".into(), name);
        let tip = "A figure to show it. Its clips are found by name: idle, walk, run, crouch, crawl, jump and die.";
        let options = || {
            bodies::available_bodies(cx.editor)
                .into_iter()
                .map(|path| (path.clone(), name(path)))
                .collect()
        };
        if let Some(path) = widgets::row(ui, "Body", tip, |ui| widgets::choice(ui, "Body", &current, options)) {
            cx.edit(move |editor| {
                editor.submit(bodies::set_body(editor, &path));
            });
        }
    }
}

/// Only a pose shows what it does, so dragging it poses the figure.
fn slider(ui: &mut Ui, cx: &mut Cx, slider: &BoneSlider) {
    let mut value = slider.value;
    ui.spacing_mut().slider_width = ui.available_width();
    let response = ui.add(
        egui::Slider::new(&mut value, slider.from..=slider.to)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits),
    );
    if widgets::named(response, egui::Role::Slider, "Slide the bone").changed() {
        if !cx.editor.timeline().is_posing() && cx.editor.playing().is_none() {
            cx.edit(move |editor| playback::scrub(editor, editor.timeline().time()));
        }
        cx.edit(move |editor| {
            fields::preview_field(editor, BoneSlider::NAME, "value", |_| {
                ((f64::from(value) * 100.0).round() / 100.0).into()
            })
        });
        cx.editing(ui, cx.editor.label("Slide"));
    }
}
