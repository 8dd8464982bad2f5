//! What the Inspector shows for a clip: how it plays, its events and its ranges.

use crate::context::{Cx, Request};
use crate::theme;
use crate::theme::icons::ICON_CLOSE;
use crate::widgets::{self, FormCx, IconButton, dim, number};
use backlot_document::{Animation, Asset, AssetPath, Cue, Form, Stretch, unique_name};
use backlot_model::edits::assets::library;
use egui::Ui;
use std::sync::{Arc, LazyLock};

static FORM: LazyLock<Form> = LazyLock::new(Form::of::<Animation>);

/// A name and its times. Returns whether the row is to stay.
fn row(ui: &mut Ui, noun: &str, index: usize, name: &mut String, times: &mut [(&str, &mut f32)]) -> bool {
    let label = format!("{noun} {}", index + 1);
    let contents = |ui: &mut Ui| {
        let removed = ui
            .add(IconButton::new(ICON_CLOSE, &format!("Remove {label}")))
            .clicked();
        for (what, time) in times.iter_mut().rev() {
            number(*time, &format!("{what} of {label}"), 0.0..=1e5, 0.01)
                .unit(" s")
                .show(ui, 62.0);
        }
        if let Some(new) = widgets::name(ui, name, &format!("Name of {label}")) {
            *name = new;
        }
        !removed
    };
    ui.push_id(&label, |ui| widgets::from_right(ui, theme::ROW, contents))
        .inner
}

pub fn clip_details(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, clip: &Animation) {
    let bare = Animation {
        tracks: Vec::new(),
        ..clip.clone()
    };
    let mut new =
        widgets::edit_struct(ui, FormCx::of(cx.editor.document()), &FORM, &bare).map_or(bare.clone(), |(_, new)| new);
    let time = cx.editor.timeline().time();
    let mut indices = 0..;
    widgets::heading(ui, "Events");
    new.events.retain_mut(|cue| {
        row(
            ui,
            "event",
            indices.next().unwrap_or(0),
            &mut cue.name,
            &mut [("Time", &mut cue.time)],
        )
    });
    if ui.button("Add an event at the playhead").clicked() {
        add_event(&mut new, time);
    }
    dim(
        ui,
        "Each time that the game passes an event, the variable of its name goes up by one.",
    );
    widgets::heading(ui, "Ranges");
    let mut indices = 0..;
    new.ranges.retain_mut(|range| {
        row(
            ui,
            "range",
            indices.next().unwrap_or(0),
            &mut range.name,
            &mut [("Start", &mut range.from), ("End", &mut range.to)],
        )
    });
    if ui.button("Add a range").clicked() {
        add_range(&mut new, [0.0, clip.length]);
    }
    dim(ui, "An Animator or a state can play just one range.");
    if new != bare {
        let path = path.clone();
        let asset = Asset::Clip(Arc::new(Animation {
            tracks: clip.tracks.clone(),
            ..new
        }));
        cx.edit(move |editor| library::preview_asset(editor, &path, asset));
        cx.editing(ui, format!("Change the clip {}", clip.name));
    }
}

/// Has the Inspector show the Timeline's clip.
pub(super) fn inspect(cx: &mut Cx) {
    cx.requests
        .extend(cx.editor.clip().map(|(path, _)| Request::Inspect(path.clone())));
}

pub(super) fn add_event(clip: &mut Animation, time: f32) {
    clip.events.push(Cue {
        name: "event".into(),
        time: time.min(clip.length),
    });
}

pub(super) fn add_range(clip: &mut Animation, [from, to]: [f32; 2]) {
    clip.ranges.push(Stretch {
        name: unique_name("Range", |name| clip.ranges.iter().any(|range| range.name == name)),
        from,
        to,
    });
}
