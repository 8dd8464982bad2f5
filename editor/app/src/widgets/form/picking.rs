//! The values that are picked from a list: choices, layers, assets and entities.

use super::{FormCx, Rewrite, set};
use crate::theme;
use crate::theme::icons::ICON_COLORIZE;
use crate::widgets::{DraggedAsset, IconButton, choice, from_right};

use backlot_document::{AssetKind, AssetPath, Document, Entity, Field, Form, Id};
use egui::Ui;
use serde_json::Value;
use std::sync::Arc;

/// A value that is stored as a word.
pub struct Shown<'a> {
    /// What screen readers call its widget.
    pub name: &'a str,
    /// That of the first entity.
    pub word: &'a str,
    /// Whether the entities differ.
    pub mixed: bool,
}

impl Shown<'_> {
    pub fn common_word(&self) -> &str {
        if self.mixed { "" } else { self.word }
    }

    fn pick(&self, ui: &mut Ui, current: &str, options: impl FnOnce() -> Vec<(Value, String)>) -> Option<Rewrite> {
        choice(ui, self.name, if self.mixed { "—" } else { current }, options).map(set)
    }

    /// For a field that holds one of some names, or is empty and then says `blank`.
    pub fn name_among(&self, ui: &mut Ui, blank: &str, names: impl FnOnce() -> Vec<String>) -> Option<Rewrite> {
        self.pick(ui, if self.word.is_empty() { blank } else { self.word }, || {
            let mut options = vec![(Value::from(""), blank.to_owned())];
            options.extend(names().into_iter().map(|name| (name.as_str().into(), name)));
            options
        })
    }

    pub fn choice(&self, ui: &mut Ui, field: &Field, words: &[String]) -> Option<Rewrite> {
        // A designer's own words are shown as they were typed.
        let label = |word: &str| {
            if field.doc.is_empty() {
                word.to_owned()
            } else {
                Form::label(word)
            }
        };
        self.pick(ui, &label(self.word), || {
            words.iter().map(|word| (word.as_str().into(), label(word))).collect()
        })
    }

    pub fn layer(&self, ui: &mut Ui, document: &Document) -> Option<Rewrite> {
        let title = |layer: &str| if layer.is_empty() { "Default" } else { layer }.to_owned();
        self.pick(ui, &title(self.word), || {
            let layers = document.settings().layer_names();
            layers.map(|layer| (layer.into(), title(layer))).collect()
        })
    }

    pub fn component(&self, ui: &mut Ui, cx: FormCx) -> Option<Rewrite> {
        let registry = cx.document.registry();
        let kind = cx.scene.map(|scene| scene.kind).unwrap_or_default();
        self.pick(
            ui,
            registry.get(self.word).map_or(self.word, |known| &known.label),
            || {
                let suited = registry
                    .descriptors()
                    .iter()
                    .filter(|descriptor| descriptor.suits(kind));
                let mut options: Vec<_> = suited
                    .map(|known| (Value::from(known.name.as_str()), known.label.clone()))
                    .collect();
                options.sort_by(|a, b| a.1.cmp(&b.1));
                options
            },
        )
    }

    /// Prefabs come first for a field that is meant for them, and last for any other.
    pub fn asset(&self, ui: &mut Ui, document: &Document, kind: AssetKind, field: &Field) -> Option<Rewrite> {
        let label = |path: &AssetPath| match document.asset(path) {
            Some(asset) => asset.name(path).to_owned(),
            None => format!("{} (missing)", path.file_name()),
        };
        let current = AssetPath::try_from(self.word.to_owned()).map_or("None".into(), |path| label(&path));
        let room = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), theme::ROW));
        let options = || {
            let is_a_prefab = |path: &AssetPath| {
                document
                    .scene(path)
                    .is_some_and(|scene| scene.properties.root.is_some())
            };
            let mut paths: Vec<&AssetPath> = document.paths(kind).collect();
            paths.sort_by_key(|path| is_a_prefab(path) != field.is_prefab);
            with_none(paths.into_iter().map(|path| (path.as_str().into(), label(path))))
        };
        self.pick(ui, &current, options)
            .or_else(|| dropped_asset(ui, room, kind))
    }

    /// With a button to pick it in the viewport instead. `index` is its place in the field's list.
    pub fn entity(&self, ui: &mut Ui, cx: FormCx, field: &Field, index: Option<usize>) -> Option<Rewrite> {
        let scene = cx.scene?;
        let current = match Id::try_from(self.word.to_owned()) {
            Ok(id) => scene.get(id).map_or("(gone)", |entity| &entity.name),
            Err(_) => "None",
        };
        from_right(ui, theme::ROW, |ui| {
            let tip = format!("Pick {} in the viewport", self.name);
            if let Some(wanted) = cx.wanted
                && ui.add(IconButton::new(ICON_COLORIZE, &tip)).clicked()
            {
                let within = index.map(|index| format!("/{index}")).unwrap_or_default();
                wanted.replace(Some((field.name.clone(), within)));
            }
            self.pick(ui, current, || {
                let suits =
                    |entity: &&Arc<Entity>| field.having.iter().all(|wanted| entity.component(wanted).is_some());
                let entities = scene.descendants(None).filter(suits);
                with_none(entities.map(|entity| (entity.id.to_string().into(), entity.name.clone())))
            })
        })
    }
}

/// Outlines a field while an asset of its kind is dragged over it, and takes that as it is let go.
fn dropped_asset(ui: &Ui, field: egui::Rect, kind: AssetKind) -> Option<Rewrite> {
    let dragged = egui::DragAndDrop::payload::<DraggedAsset>(ui.ctx())?;
    if AssetKind::of(dragged.path.as_str())?.0 != kind || !ui.rect_contains_pointer(field) {
        return None;
    }
    let stroke = (1.0, theme::colors(ui).accent);
    ui.painter()
        .rect_stroke(field, theme::RADIUS, stroke, egui::StrokeKind::Inside);
    ui.input(|input| input.pointer.any_released())
        .then(|| set(dragged.path.as_str()))
}

fn with_none(options: impl Iterator<Item = (Value, String)>) -> Vec<(Value, String)> {
    std::iter::once((Value::Null, "None".to_owned()))
        .chain(options)
        .collect()
}
