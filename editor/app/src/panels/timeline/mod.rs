//! The Timeline panel: its ruler, and under that the clip as keys, as curves, or as a strip of sprite frames.

mod bar;
mod curves;
mod details;
mod graph;
mod rows;
mod ruler;
mod sheet;
mod strip;

pub use details::clip_details;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::{colors, icons};
use backlot_document::AssetPath;
use backlot_model::{CommandId, Editor};
use egui::{PointerButton, Rangef, Rect, Ui, UiBuilder};

/// The width of the tracks' names.
const NAMES: f32 = 190.0;
const ROW: f32 = 20.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Keys,
    Curves,
    Frames,
}

/// Between time and the screen.
#[derive(Clone, Copy)]
struct Axis {
    across: Rangef,
    seconds: [f32; 2],
}

impl Axis {
    fn scale(self) -> f32 {
        self.across.span().max(1.0) / (self.seconds[1] - self.seconds[0])
    }

    fn x(self, time: f32) -> f32 {
        self.across.min + (time - self.seconds[0]) * self.scale()
    }

    fn time(self, x: f32) -> f32 {
        self.seconds[0] + (x - self.across.min) / self.scale()
    }
}

/// One, two and five times each power of ten, as the steps that a scale may have.
fn round_steps(powers: std::ops::Range<i32>) -> impl Iterator<Item = f32> {
    powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f32.powi(power)))
}

pub const ID: PanelId = PanelId::new("Timeline");

#[derive(Default)]
pub struct Timeline {
    view: View,
    only_selected: bool,
    /// The clip that was last shown, the times in view, and whether the designer chose those.
    window: Option<(AssetPath, [f32; 2], bool)>,
    sheet: sheet::Sheet,
    curves: curves::Curves,
}

register_panel!(Timeline, 40);

impl Panel for Timeline {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Timeline".into(),
            icon: icons::ICON_TIMELINE,
            place: Place::UnderViewport,
        }
    }

    fn works_on_scene(&self) -> bool {
        true
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "animation.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some((path, clip)) = cx.editor.clip() else {
            return invite(ui, cx);
        };
        if cx.editor.playing().is_some() {
            return invite(ui, cx);
        }
        bar::show(self, ui, cx, clip);
        let all = ui.available_rect_before_wrap();
        let (head, body) = all.split_top_bottom_at_y(all.top() + ruler::HEIGHT);
        let axis = self.axis(ui, path.clone(), clip.length, all.with_min_x(all.left() + NAMES), head);
        ruler::show(ui, cx, clip, head.with_min_x(axis.across.min), axis);
        rows::heading(ui, head.with_max_x(axis.across.min), &mut self.only_selected);
        let rows = rows::of(cx.editor, clip, self.only_selected);
        let inner = &mut ui.new_child(UiBuilder::new().max_rect(body));
        inner.shrink_clip_rect(body);
        match self.view {
            View::Keys => self.sheet.show(inner, cx, clip, &rows, axis),
            View::Curves => self.curves.show(inner, cx, clip, &rows, axis),
            View::Frames => strip::show(inner, cx),
        }
        ruler::playhead(
            ui,
            cx,
            if self.view == View::Frames { head } else { all }.with_min_x(axis.across.min),
            axis,
        );
        ui.painter().hline(all.x_range(), head.bottom(), (1.0, colors(ui).line));
        if ui.rect_contains_pointer(head) {
            cx.hint([
                "Drag: scrub",
                "Wheel: zoom",
                "Middle drag: pan",
                "Right-click: add an event or a range",
            ]);
        }
    }
}

impl Timeline {
    /// The times in view. Until they are zoomed or panned they fit the clip, with room to make it longer.
    fn axis(&mut self, ui: &Ui, path: AssetPath, length: f32, area: Rect, ruler: Rect) -> Axis {
        let held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let length = length.clamp(0.1, 1e5);
        let kept = self
            .window
            .take()
            .filter(|(last, _, chosen)| *last == path && (*chosen || held));
        let (_, seconds, chosen) = self
            .window
            .insert(kept.unwrap_or((path, [-0.03 * length, 1.25 * length], false)));
        let axis = Axis {
            across: area.x_range(),
            seconds: *seconds,
        };
        if let Some(at) = ui.ctx().pointer_latest_pos()
            && ui.rect_contains_pointer(area)
        {
            let (wheel, pinch, drag) = ui.input(|input| {
                (
                    input.smooth_scroll_delta,
                    input.zoom_delta(),
                    if input.pointer.button_down(PointerButton::Middle) {
                        input.pointer.delta().x
                    } else {
                        0.0
                    },
                )
            });
            let zoom = pinch
                * if ruler.contains(at) {
                    (wheel.y / 200.0).exp()
                } else {
                    1.0
                };
            let about = axis.time(at.x);
            let zoom = (seconds[1] - seconds[0]) / ((seconds[1] - seconds[0]) / zoom).clamp(0.05, 2e5);
            if (zoom - 1.0).abs() > 1e-4 || wheel.x + drag != 0.0 {
                *seconds = seconds.map(|end| about + (end - about) / zoom - (wheel.x + drag) / axis.scale());
                *chosen = true;
            }
        }
        Axis {
            seconds: *seconds,
            ..axis
        }
    }
}

fn invite(ui: &mut Ui, cx: &mut Cx) {
    let (text, actions): (_, &[CommandId]) = match (cx.editor.playing(), cx.editor.selected().next()) {
        (Some(_), _) => (
            "Stop the game to edit clips. States shows which of them play.".to_owned(),
            &[],
        ),
        (None, None) => ("Select something to animate it, or to see its clips.".to_owned(), &[]),
        (None, Some(entity)) => (
            format!(
                "{} has no clip. Make one, or click the diamond beside any field in the Inspector.",
                entity.name
            ),
            &["NewClip"],
        ),
    };
    cx.invite(ui, &text, actions);
}
