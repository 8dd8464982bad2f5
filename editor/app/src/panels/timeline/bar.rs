//! The Timeline's buttons.

use super::details::inspect;
use super::{Timeline, View};
use crate::context::Cx;
use crate::theme::icons::{
    self, ICON_ANIMATION, ICON_BURST_MODE, ICON_FIT_WIDTH, ICON_MORE_HORIZ, ICON_PAUSE, ICON_STAT_0, ICON_TIMELINE,
};
use crate::theme::{self};
use crate::widgets::{self, IconButton, menu_item, number, strip};
use backlot_document::{Animation, Playback};
use backlot_model::CommandId;
use backlot_model::edits::animation::{clips, playback};
use egui::{Ui, vec2};

pub(super) const EASES: [CommandId; 6] = ["StepKeys", "LinearKeys", "EaseIn", "EaseOut", "EaseInOut", "BezierKeys"];

fn buttons(ui: &mut Ui, cx: &mut Cx, ids: &[CommandId]) {
    for id in ids.iter().copied() {
        let on = cx.editor.is_on(id) == Some(true);
        let icon = if on && id == "PlayClip" {
            ICON_PAUSE
        } else {
            icons::of_command(id)
        };
        if ui
            .add_enabled(
                cx.editor.can(id),
                IconButton::new(icon, cx.label(id)).tip(cx.keys.tip(id)).on(on),
            )
            .clicked()
        {
            cx.request(id);
        }
    }
}

pub(super) fn show(timeline: &mut Timeline, ui: &mut Ui, cx: &mut Cx, clip: &Animation) {
    strip(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.allocate_ui(vec2(super::NAMES - theme::ROW - 8.0, theme::ROW), |ui| {
            choose(ui, cx, clip)
        });
        egui::Popup::menu(&ui.add(IconButton::new(ICON_MORE_HORIZ, "More for the clip"))).show(|ui| {
            clip_menu(ui, cx, clip);
        });
        ui.add_space(theme::GAP);
        let posing = cx.editor.timeline().is_posing();
        for (label, on, tip) in [
            ("Rest", !posing, "Shows the scene as it is placed, to change that"),
            (
                "Pose",
                posing,
                "Shows the clip at the playhead. Moving a bone, or changing what has keys, sets a key",
            ),
        ] {
            if ui
                .add(egui::Button::selectable(on, label))
                .on_hover_text(format!("{tip}  ({})", cx.keys.text("PoseMode")))
                .clicked()
                && !on
            {
                cx.request("PoseMode");
            }
        }
        ui.add_space(theme::GAP);
        buttons(ui, cx, &["PreviousKey", "PlayClip", "NextKey", "LoopClip"]);
        let mut time = cx.editor.timeline().time();
        let mut length = clip.length;
        if number(&mut time, "Playhead", 0.0..=1e5, 0.01)
            .unit(" s")
            .show(ui, 62.0)
            .on_hover_text("The playhead's time")
            .changed()
        {
            cx.edit(move |editor| playback::scrub(editor, playback::snapped_time(editor, time)));
        }
        ui.weak("of");
        if number(&mut length, "Clip length", 0.0..=1e5, 0.01)
            .unit(" s")
            .show(ui, 62.0)
            .on_hover_text("The clip's length")
            .changed()
        {
            cx.edit(move |editor| clips::preview_clip(editor, |clip| clip.length = length));
            cx.editing(ui, "Change the clip's length");
        }
        ui.add_space(theme::GAP);
        buttons(ui, cx, &["SetKey", "AutoKey", "OnionSkin"]);
        let eases = ui.add_enabled(
            cx.editor.can("LinearKeys"),
            IconButton::new(ICON_ANIMATION, "Curve of the selected keys"),
        );
        egui::Popup::menu(&eases).show(|ui| cx.menu_items(ui, &EASES));
        widgets::from_right(ui, theme::BUTTON, |ui| {
            for (view, icon, name) in [
                (View::Frames, ICON_BURST_MODE, "Frames"),
                (View::Curves, ICON_TIMELINE, "Curves"),
                (View::Keys, ICON_STAT_0, "Keys"),
            ] {
                let on = timeline.view == view;
                let button = if ui.max_rect().width() > 180.0 {
                    ui.add(egui::Button::selectable(on, name))
                } else {
                    ui.add(IconButton::new(icon, name).on(on))
                };
                if button.clicked() {
                    timeline.view = view;
                }
            }
            if timeline.window.as_ref().is_some_and(|(.., chosen)| *chosen)
                && ui.add(IconButton::new(ICON_FIT_WIDTH, "Show the whole clip")).clicked()
            {
                timeline.window = None;
            }
        });
    });
}

/// The Animator's clips, each followed by its ranges.
fn choose(ui: &mut Ui, cx: &mut Cx, clip: &Animation) {
    let title = |clip: &Animation, range: &str| {
        if range.is_empty() {
            clip.name.clone()
        } else {
            format!("{} › {range}", clip.name)
        }
    };
    let options = || {
        let clips = cx
            .editor
            .clips()
            .into_iter()
            .filter_map(|path| Some((path, cx.editor.document().clip(path)?)));
        let each = clips.flat_map(|(path, clip)| {
            [""].into_iter()
                .chain(clip.ranges.iter().map(|range| &*range.name))
                .map(move |range| (Some((path.clone(), range.to_owned())), title(clip, range)))
        });
        each.chain([(None, cx.label("NewClip").to_owned())]).collect()
    };
    match widgets::choice(
        ui,
        "Clip in the Timeline",
        &title(clip, &cx.editor.timeline().range),
        options,
    ) {
        Some(Some((path, range))) => cx.edit(move |editor| {
            playback::choose_clip(editor, &path);
            playback::scrub(editor, editor.clip().map_or(0.0, |(_, clip)| clip.span(&range)[0]));
            editor.timeline_mut().range = range;
        }),
        Some(None) => cx.request("NewClip"),
        None => {}
    }
}

fn clip_menu(ui: &mut Ui, cx: &mut Cx, clip: &Animation) {
    for (playback, label) in [
        (Playback::Once, "Once"),
        (Playback::Loop, "Loop"),
        (Playback::BackAndForth, "Back and forth"),
    ] {
        if menu_item(ui, label, "", Some(clip.playback == playback), true).clicked() {
            let label = format!("Change the playback of {}", clip.name);
            cx.edit(move |editor| {
                clips::preview_clip(editor, |clip| clip.playback = playback);
                editor.commit(label);
            });
        }
    }
    ui.separator();
    if menu_item(ui, "Settings, events and ranges", "", None, true).clicked() {
        inspect(cx);
    }
    super::ruler::menu(ui, cx);
    cx.menu_items(ui, &["NewClip", "CopyClip", "AutoplayClip", "Retarget"]);
    ui.separator();
    cx.menu_items(ui, &["MirrorPose", "SwapSides", "SnapFrames"]);
}
