//! The Timeline panel: its ruler, and under that the clip as keys, as curves, or as a strip of sprite frames.

mod bar;
mod curves;
mod details;
mod rows;
mod ruler;
mod sheet;
mod strip;

pub use details::clip_details;

use crate::project::Cx;
use crate::theme::{self, colors};
use backlot_document::AssetPath;
use backlot_model::Action;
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

#[derive(Default)]
pub struct Timeline {
    view: View,
    only_selected: bool,
    /// The clip that was last shown, the times in view, and whether the designer chose those.
    window: Option<(AssetPath, [f32; 2], bool)>,
    sheet: sheet::Sheet,
    curves: curves::Curves,
}

impl Timeline {
    /// Returns what the mouse does, for the status bar.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) -> &'static [&'static str] {
        let Some((path, clip)) = cx
            .editor
            .clip()
            .filter(|_| cx.editor.playing().is_none())
            .map(|(path, clip)| (path.clone(), clip.clone()))
        else {
            invite(ui, cx);
            return &[];
        };
        bar::show(self, ui, cx, &clip);
        let all = ui.available_rect_before_wrap();
        let (head, body) = all.split_top_bottom_at_y(all.top() + ruler::HEIGHT);
        let axis = self.axis(ui, (path, clip.length), all.with_min_x(all.left() + NAMES), head);
        ruler::show(ui, cx, &clip, head.with_min_x(axis.across.min), axis);
        rows::heading(ui, head.with_max_x(axis.across.min), &mut self.only_selected);
        let (rows, inner) = (
            rows::of(cx.editor, &clip, self.only_selected),
            &mut ui.new_child(UiBuilder::new().max_rect(body)),
        );
        inner.shrink_clip_rect(body);
        let hint = match self.view {
            View::Keys => self.sheet.show(inner, cx, &clip, &rows, axis),
            View::Curves => self.curves.show(inner, cx, &clip, &rows, axis),
            View::Frames => strip::show(inner, cx),
        };
        ruler::playhead(
            ui,
            cx,
            if self.view == View::Frames { head } else { all }.with_min_x(axis.across.min),
            axis,
        );
        ui.painter().hline(all.x_range(), head.bottom(), (1.0, colors(ui).line));
        if ui.rect_contains_pointer(head) {
            &[
                "Drag: scrub",
                "Wheel: zoom",
                "Middle drag: pan",
                "Right-click: add an event or a range",
            ]
        } else {
            hint
        }
    }

    /// The times in view. Until they are zoomed or panned they fit the clip, with room to make it longer.
    fn axis(&mut self, ui: &Ui, (path, length): (AssetPath, f32), area: Rect, ruler: Rect) -> Axis {
        let (held, length) = (
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released()),
            length.clamp(0.1, 1e5),
        );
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
        if let Some(at) = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area)) {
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
            let (zoom, about) = (
                pinch
                    * if ruler.contains(at) {
                        (wheel.y / 200.0).exp()
                    } else {
                        1.0
                    },
                axis.time(at.x),
            );
            let zoom = (seconds[1] - seconds[0]) / ((seconds[1] - seconds[0]) / zoom).clamp(0.05, 2e5);
            if (zoom - 1.0).abs() > 1e-4 || wheel.x + drag != 0.0 {
                (*seconds, *chosen) = (
                    seconds.map(|end| about + (end - about) / zoom - (wheel.x + drag) / axis.scale()),
                    true,
                );
            }
        }
        Axis {
            seconds: *seconds,
            ..axis
        }
    }
}

fn invite(ui: &mut Ui, cx: &mut Cx) {
    let (text, actions): (_, &[Action]) = match (cx.editor.playing(), cx.editor.selected().next()) {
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
            &[Action::NewClip],
        ),
    };
    cx.invite(ui, &text, actions);
}

/// Frames a viewport whose scene is posed, since edits there may become keys.
pub fn frame_pose(ui: &Ui, cx: &Cx, rect: Rect) {
    let Some((_, clip)) = cx.editor.clip().filter(|_| cx.editor.timeline.is_posing()) else {
        return;
    };
    let records = cx.editor.is_on(Action::AutoKey) == Some(true);
    let (color, painter) = (
        if records {
            theme::AXES[0]
        } else {
            theme::ink(backlot_model::Ink::Posed)
        },
        ui.painter_at(rect),
    );
    let text = format!(
        "{} {} at {:.2} s",
        if records { "Auto-keying" } else { "Posing" },
        clip.name,
        cx.editor.timeline.time()
    );
    let galley = painter.layout_no_wrap(text, theme::bold(theme::SMALL), colors(ui).on_accent);
    let label = egui::Align2::CENTER_TOP.anchor_size(rect.center_top() + egui::vec2(0.0, 3.0), galley.size());
    painter.rect_stroke(rect, 0, (2.0, color), egui::StrokeKind::Inside);
    painter.rect_filled(label.expand2(egui::vec2(8.0, 3.0)), theme::RADIUS, color);
    painter.galley(label.min, galley, colors(ui).on_accent);
}
