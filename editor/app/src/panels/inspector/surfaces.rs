//! What the Inspector shows for a material or a model: a picture to turn by dragging, and its settings.

use crate::context::{Cx, Request};
use crate::theme;
use crate::theme::icons::ICON_EDIT;
use crate::widgets::{self, FormCx, IconButton, WHOLE, dim};
use backlot_document::{Asset, AssetKind, AssetPath, Form, Material, Model, ModelSettings};
use backlot_model::edits::assets::{library, models};
use backlot_model::{Orbit, showcase};
use backlot_world::{World, frame};
use egui::{Role, Sense, Ui, vec2};
use std::sync::{Arc, LazyLock};

static MATERIAL_FORM: LazyLock<Form> = LazyLock::new(Form::of::<Material>);
static MODEL_FORM: LazyLock<Form> = LazyLock::new(Form::of::<ModelSettings>);

/// How fast a model turns by itself: as far in a second as by a drag of so many points.
const TURNING: f32 = 90.0;

/// The asset that was last shown, alone in a world, at the editor's revision.
#[derive(Default)]
pub struct Turntable {
    shown: Option<((AssetPath, u64), World)>,
    orbit: Orbit,
    /// Once the designer has turned it, it no longer turns by itself.
    was_dragged: bool,
    /// The time of the last frame, as animations have it.
    time: f32,
}

impl Turntable {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath) {
        let key = (path.clone(), cx.editor.revision());
        if self.shown.as_ref().is_some_and(|((last, _), _)| last != path) {
            *self = Self::default();
        }
        if self.shown.as_ref().is_none_or(|(known, _)| *known != key) {
            self.shown = showcase(cx.editor.document(), path, 0).map(|world| (key, world));
        }
        let Some((key, world)) = &self.shown else { return };
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), (ui.available_width() * 0.56).round()),
            Sense::drag(),
        );
        let response = widgets::named(response, Role::Image, "Preview").on_hover_text("Drag to turn");
        self.was_dragged |= response.dragged();
        if !self.was_dragged && cx.editor.document().material(path).is_none() {
            let now = cx.animation_time(ui);
            let passed = (now - std::mem::replace(&mut self.time, now)).clamp(0.0, 0.1);
            self.orbit.orbit(glam::Vec2::X * TURNING * passed);
        }
        self.orbit
            .orbit(glam::vec2(response.drag_delta().x, response.drag_delta().y) * 2.0);
        let size = glam::vec2(rect.width(), rect.height()).max(glam::Vec2::ONE) * ui.pixels_per_point();
        self.orbit.frame(world.space().bounds().unwrap_or_default(), size);
        self.orbit.distance *= if cx.editor.document().material(path).is_some() {
            0.68
        } else {
            0.95
        };
        widgets::paint_texture(
            ui,
            cx.pictures
                .draw_still(
                    &frame::frame_from(world, self.orbit.viewpoint(size.round())),
                    (key, "preview"),
                )
                .0,
            rect,
            WHOLE,
        );
    }
}

pub fn material(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, material: &Material) {
    if let Some((field, changed)) = widgets::edit_struct(ui, FormCx::of(cx.editor.document()), &MATERIAL_FORM, material)
    {
        let path = path.clone();
        let asset = Asset::Material(Arc::new(changed));
        cx.edit(move |editor| library::preview_asset(editor, &path, asset));
        cx.editing(ui, format!("Change the {field} of {}", material.name));
    }
}

pub fn model(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, model: &Model) {
    let content = model.content();
    let mut settings = model.settings().clone();
    match content.map(|content| content.geometry("")) {
        Ok(Some(whole)) => {
            let size = whole
                .bounds()
                .transformed(&settings.transform().matrix())
                .size()
                .to_array()
                .map(|side| format!("{side:.2}"));
            dim(
                ui,
                format!(
                    "{} m, {} triangles, levels of detail: {}",
                    size.join(" × "),
                    whole.triangles(),
                    whole.errors().len() + 1
                ),
            );
        }
        Ok(None) => {}
        Err(why) => {
            ui.colored_label(theme::colors(ui).error, why.to_string());
        }
    }
    // A map's units and axes are known.
    let form = widgets::without(&MODEL_FORM, |field| {
        (field == "curve_steps") != (path.ending() == ".bsp")
    });
    let document = cx.editor.document();
    settings =
        widgets::edit_struct(ui, FormCx::of(document), &form, &settings).map_or(settings, |(_, changed)| changed);
    let slots = content.map_or(&[][..], |content| content.slots());
    if !slots.is_empty() {
        widgets::heading(ui, "Materials");
    }
    for slot in slots {
        let current = settings.materials.get(slot).cloned();
        let name = |path: &AssetPath| {
            document
                .asset(path)
                .map_or(path.file_name(), |asset| asset.name(path))
                .to_owned()
        };
        let options = || {
            document
                .paths(AssetKind::Material)
                .map(|path| (path.clone(), name(path)))
                .collect()
        };
        let picker = |ui: &mut Ui| {
            if ui
                .add_enabled(
                    current.is_some(),
                    IconButton::new(ICON_EDIT, &format!("Edit the material {slot}")),
                )
                .clicked()
            {
                cx.requests.extend(current.clone().map(Request::Inspect));
            }
            widgets::choice(ui, slot, &current.as_ref().map_or("None".to_owned(), name), options)
        };
        settings.materials.extend(
            widgets::row(ui, slot, "", |ui| widgets::from_right(ui, theme::ROW, picker))
                .map(|path| (slot.clone(), path)),
        );
    }
    if settings != *model.settings() {
        let edited = path.clone();
        cx.edit(move |editor| models::preview_settings(editor, &edited, settings));
        cx.editing(ui, format!("Change {}", path.file_name()));
    }
}
