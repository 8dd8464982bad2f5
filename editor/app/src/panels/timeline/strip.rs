//! A sprite's frames in a clip, as a strip of pictures to add to, reorder and time.

use crate::context::Cx;
use crate::media::paint_image_within;
use crate::theme::{self, colors};
use crate::widgets::{self, menu_item, number};
use backlot_document::Image;
use backlot_document::components::Sprite;
use backlot_model::edits::animation::{playback, strips};
use egui::{Response, Role, Sense, Ui, Vec2};

const SIDE: f32 = 36.0;
const MOST_FRAMES: u32 = 512;

/// The payload while a picture of the strip is dragged.
struct Dragged(usize);

fn picture(ui: &mut Ui, image: &Image, frame: u32, name: &str, lit: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::click_and_drag());
    ui.painter().rect_filled(
        rect,
        theme::RADIUS,
        if response.hovered() {
            colors(ui).hover
        } else {
            colors(ui).field
        },
    );
    if let Some(part) = image.frame(frame) {
        paint_image_within(ui.painter(), image, part, rect.shrink(2.0));
    }
    if lit || response.dnd_hover_payload::<Dragged>().is_some() {
        ui.painter()
            .rect_stroke(rect, theme::RADIUS, (2.0, colors(ui).accent), egui::StrokeKind::Inside);
    }
    widgets::named(response, Role::Button, name)
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let image = cx
        .editor
        .sole_selected()
        .and_then(|entity| cx.editor.document().image(entity.get::<Sprite>()?.image.as_ref()?));
    let Some(image) = image.filter(|image| image.frame_count() > 1).cloned() else {
        widgets::empty(
            ui,
            "Select a sprite whose image is sliced into frames. Double-click an image in Assets to slice it.",
            &[],
        );
        return;
    };
    let old = strips::frame_strip(cx.editor);

    let mut strip = old.clone();
    egui::ScrollArea::both()
        .id_salt("strip")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show(ui, |ui| {
            widgets::padded(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                ui.horizontal_top(|ui| {
                    widgets::row(ui, "Click to add", "", |_| {});
                    for frame in 0..image.frame_count().min(MOST_FRAMES) {
                        if picture(ui, &image, frame, &format!("Add frame {frame}"), false).clicked() {
                            strip.push((frame, old.last().map_or(0.1, |last| last.1)));
                        }
                    }
                });
                ui.horizontal_top(|ui| {
                    widgets::row(ui, "The clip", "", |_| {});
                    clip_pictures(ui, cx, &image, &old, &mut strip);
                    if old.is_empty() {
                        ui.weak("Click the pictures above, in the order that they are to show.");
                    }
                });
            })
        });
    if strip != old {
        cx.edit(move |editor| strips::preview_strip(editor, &strip));
        cx.editing(ui, cx.editor.label("Change the frames of"));
    }
    cx.hint([
        "Click an upper picture: add it",
        "Drag one of the clip: reorder",
        "Right-click it: remove",
    ]);
}

/// The frames of the clip, each with its seconds. What is done to them goes into `strip`.
fn clip_pictures(ui: &mut Ui, cx: &mut Cx, image: &Image, old: &[(u32, f32)], strip: &mut Vec<(u32, f32)>) {
    let mut start = 0.0;
    for (index, (frame, seconds)) in old.iter().copied().enumerate() {
        ui.push_id(index, |ui| {
            ui.vertical(|ui| {
                let now = cx.editor.timeline().is_posing()
                    && (start..start + seconds).contains(&(cx.editor.timeline().time() + 1e-4));
                let response = picture(ui, image, frame, &format!("Picture {} of the clip", index + 1), now);
                response.dnd_set_drag_payload(Dragged(index));
                if let Some(dragged) = response
                    .dnd_release_payload::<Dragged>()
                    .filter(|dragged| dragged.0 < strip.len())
                {
                    let moved = strip.remove(dragged.0);
                    strip.insert(index, moved);
                }
                if response.clicked() {
                    let time = start + 1e-4;
                    cx.edit(move |editor| playback::scrub(editor, time));
                }
                let mut milliseconds = (seconds * 1e3).round();
                ui.spacing_mut().button_padding.x = 4.0;
                if number(
                    &mut milliseconds,
                    &format!("Milliseconds of picture {}", index + 1),
                    2.0..=1e5,
                    1.0,
                )
                .show(ui, SIDE)
                .on_hover_text("Milliseconds")
                .changed()
                    && index < strip.len()
                {
                    strip[index].1 = milliseconds / 1e3;
                }
                response.context_menu(|ui| {
                    if menu_item(ui, "Give all this time", "", None, true).clicked() {
                        for frame in strip.iter_mut() {
                            frame.1 = seconds;
                        }
                    }
                    if menu_item(ui, "Remove", "", None, true).clicked() {
                        strip.remove(index);
                    }
                });
            })
        });
        start += seconds;
    }
}
