//! What the tests of 3D scenes share.

use crate::support::*;
use backlot_document::components::{Block, BlockShape};
use backlot_document::{Document, IdSource, Ray};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::edits::dropping;
use backlot_model::edits::entities::tree;
use backlot_model::viewport::space;
use backlot_model::{Editor, Pointer, Preset, Template, ViewState, builtin_commands};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

pub fn courtyard() -> Document {
    backlot_import::open_project(&repository().join("projects/courtyard"))
        .unwrap()
        .1
}

/// A new 3D scene in the courtyard's project: a floor of 20 by 20 m whose top is at 0, a sun and a camera.
pub fn room() -> Editor {
    static DOCUMENT: std::sync::LazyLock<Document> = std::sync::LazyLock::new(|| {
        let mut editor = Editor::new(
            Template::Courtyard.document(None, &mut IdSource::seeded(1)).unwrap(),
            ViewState::default(),
            IdSource::seeded(2),
            builtin_commands(),
        );
        editor.submit(library::delete_asset(&editor, &path("scenes/courtyard.scene.json")));
        editor.document().clone()
    });
    let mut editor = Editor::new(
        DOCUMENT.clone(),
        ViewState::default(),
        IdSource::seeded(3),
        builtin_commands(),
    );
    editor.perform("NewScene3d");
    let orbit = space::orbit(&editor);
    space::set_orbit(&mut editor, orbit);
    editor
}

#[track_caller]
pub fn assert_near(got: Vec3, wanted: [f32; 3]) {
    assert!(got.abs_diff_eq(wanted.into(), 2e-3), "{got} is not {wanted:?}");
}

pub trait SpatialGestures {
    /// Where a point of the scene is in the view.
    fn on(&self, point: impl Into<Vec3>) -> Vec2;
    fn place(&self, name: &str) -> Vec3;
    /// Sets a field of the selection.
    fn set(&mut self, component: &str, field: &str, value: Value);
    /// Adds a block under a name, and leaves it selected.
    fn block(&mut self, name: &str, shape: BlockShape, at: [f32; 3], size: [f32; 3]);
    fn drop_at(&mut self, asset: &str, point: [f32; 3]);
    fn drag3(&mut self, from: [f32; 3], to: [f32; 3]);
    /// The name of what a ray hits, and how far away that is.
    fn shoot(&self, from: [f32; 3], way: Vec3) -> Option<(String, f32)>;
    fn size_of(&self, name: &str) -> Vec3;
}

impl SpatialGestures for Editor {
    fn on(&self, point: impl Into<Vec3>) -> Vec2 {
        space::in_view(self, point.into()).unwrap()
    }

    fn place(&self, name: &str) -> Vec3 {
        self.scene().unwrap().matrix3d(Some(self.id(name))).translation.into()
    }

    fn set(&mut self, component: &str, field: &str, value: Value) {
        fields::preview_field(self, component, field, |_| value.clone());
        self.commit("Set");
    }

    fn block(&mut self, name: &str, shape: BlockShape, at: [f32; 3], size: [f32; 3]) {
        presets::add(self, Preset::Block(shape));
        self.submit(tree::rename(self, &Vec::from_iter(self.selection().clone()), name));
        self.set("Transform3d", "position", json!(at));
        self.set("Transform3d", "rotation", json!([0, 0, 0]));
        self.set("Block", "size", json!(size));
    }

    fn drop_at(&mut self, asset: &str, point: [f32; 3]) {
        let pointer = Pointer::at(self.on(point));
        self.attempt(|editor| dropping::drop_asset(editor, &path(asset), 0, pointer));
    }

    fn drag3(&mut self, from: [f32; 3], to: [f32; 3]) {
        self.drag(self.on(from), self.on(to));
    }

    fn shoot(&self, from: [f32; 3], direction: Vec3) -> Option<(String, f32)> {
        let world = self.world().unwrap();
        let touch = world.space().cast(
            Ray {
                origin: from.into(),
                direction,
            },
            world.assets(),
            |_| true,
        )?;
        Some((
            world.scene().get(touch.id)?.name.clone(),
            (touch.distance * 1e3).round() / 1e3,
        ))
    }

    fn size_of(&self, name: &str) -> Vec3 {
        self.entity(name).get::<Block>().unwrap().size
    }
}
