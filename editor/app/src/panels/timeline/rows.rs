//! The names of a clip's tracks, down the left of the Timeline.

use crate::context::Cx;
use crate::theme::icons::ICON_FILTER_ALT;
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, menu_item, paint_text};
use backlot_document::{Animation, Form, Id};
use backlot_model::Editor;
use backlot_model::edits::animation::{clips, keys};
use egui::{Align2, Rect, Role, Sense, Ui, vec2};
use std::collections::HashMap;

pub(super) struct Row {
    pub track: usize,
    /// `None` if the track's target is gone.
    pub entity: Option<Id>,
}

/// In the order of the Outliner, and the lost ones last.
pub(super) fn of(editor: &Editor, clip: &Animation, only_selected: bool) -> Vec<Row> {
    let mut figure = HashMap::new();
    for (place, entity) in editor
        .scene()
        .zip(editor.animator())
        .into_iter()
        .flat_map(|(scene, root)| scene.figure(root.id))
        .enumerate()
    {
        figure
            .entry(if place == 0 { "" } else { entity.track_name() })
            .or_insert((place, entity));
    }
    let found = |track: usize| {
        figure
            .get(&*clip.tracks[track].target)
            .filter(|(_, entity)| entity.component(&clip.tracks[track].component).is_some())
    };
    let mut rows: Vec<_> = (0..clip.tracks.len())
        .map(|track| Row {
            track,
            entity: found(track).map(|(_, entity)| entity.id),
        })
        .collect();
    rows.retain(|row| !only_selected || row.entity.is_some_and(|id| editor.selection().contains(&id)));
    rows.sort_by_key(|row| found(row.track).map_or(usize::MAX, |(place, _)| *place));
    rows
}

pub(super) fn heading(ui: &mut Ui, rect: Rect, only_selected: &mut bool) {
    paint_text(
        ui,
        rect.shrink2(vec2(theme::PAD, 0.0)),
        Align2::LEFT_CENTER,
        "Tracks",
        theme::font(theme::SMALL),
        colors(ui).dim,
    );
    let button = IconButton::new(ICON_FILTER_ALT, "Only the selection's tracks").on(*only_selected);
    *only_selected ^= ui
        .place(rect.with_min_x(rect.right() - theme::ROW - theme::GAP), button)
        .clicked();
}

/// A click selects the track's entity. Returns whether there was one.
pub(super) fn name(ui: &Ui, cx: &mut Cx, clip: &Animation, row: &Row, rect: Rect, lit: bool) -> bool {
    let track = &clip.tracks[row.track];
    let colors = colors(ui);
    let entity = cx.editor.scene().zip(row.entity).and_then(|(scene, id)| scene.get(id));
    let owner = &entity.map_or(&track.target, |entity| &entity.name).clone();
    let field = cx
        .editor
        .document()
        .registry()
        .field(&track.component, &track.field)
        .map_or_else(|| Form::label(&track.field), |field| field.label.clone());
    let field = track.item.map_or(field.clone(), |item| format!("{field} {}", item + 1));
    let label = format!("{owner} › {field}");
    let response = widgets::named(
        ui.interact(rect, ui.scope_id().with(("track", row.track)), Sense::click()),
        Role::ListItem,
        &label,
    );
    widgets::row_background(ui, rect.shrink2(vec2(2.0, 0.0)), lit, response.hovered());
    let (left, right) = rect.shrink2(vec2(theme::PAD, 0.0)).split_left_right_at_fraction(0.62);
    paint_text(
        ui,
        left,
        Align2::LEFT_CENTER,
        owner,
        theme::font(theme::SMALL + 0.5),
        if row.entity.is_some() {
            colors.text
        } else {
            colors.error
        },
    );
    paint_text(
        ui,
        right,
        Align2::RIGHT_CENTER,
        &field,
        theme::font(theme::SMALL),
        colors.dim,
    );
    response.context_menu(|ui| {
        if menu_item(ui, "Select its keys", "", None, true).clicked() {
            let track = row.track;
            cx.edit(move |editor| keys::select_keys(editor, [track], [f32::MIN, f32::MAX]));
        }
        if menu_item(ui, "Delete the track", "", None, true).clicked() {
            let track = row.track;
            let step = format!("Delete the track {label}");
            cx.edit(move |editor| {
                editor.timeline_mut().keys.clear();
                clips::preview_clip(editor, |clip| drop(clip.tracks.remove(track)));
                editor.commit(step);
            });
        }
    });
    let lost = if row.entity.is_none() {
        "\nIts target is gone. Put that back, or right-click to delete the track."
    } else {
        ""
    };
    let clicked = response
        .on_hover_text(format!("{label} ({}){lost}", track.component))
        .clicked();
    if clicked && let Some(id) = row.entity {
        cx.edit(move |editor| editor.select([id]));
    }
    clicked
}
