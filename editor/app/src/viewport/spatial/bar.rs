//! The tool strip of a 3D scene, and the options of the tool in hand.

use crate::context::Cx;
use crate::theme::icons::{self, ICON_LIGHT_MODE};
use crate::theme::{self};
use crate::viewport::bars::{self, SnapStep};
use crate::widgets::{self, IconButton, dropdown, number, separator, strip_end, tool_strip};
use backlot_document::AssetKind;
use backlot_document::components::BlockShape;
use backlot_model::tools::spatial::kit;
use backlot_model::{Anchor, Tool};
use egui::{Ui, vec2};
use std::ops::RangeInclusive;

const SHAPES: [BlockShape; 6] = [
    BlockShape::Box,
    BlockShape::Ramp,
    BlockShape::Stairs,
    BlockShape::Cylinder,
    BlockShape::Sphere,
    BlockShape::Plane,
];

pub fn strips(ui: &mut Ui, cx: &mut Cx) {
    tool_strip(ui, |ui| {
        bars::tool_buttons(ui, cx);
        for action in ["LocalAxes", "VertexSnap", "DropToFloor"] {
            cx.command_button(ui, action);
        }
        separator(ui);
        let roomy = ui.available_width() > 330.0;
        let step = SnapStep {
            label: "Step",
            unit: " m",
            range: 0.001..=1000.0,
            drag_speed: 0.01,
            value: cx.editor.view().snap_metres,
            set: |view, metres| view.snap_metres = metres,
        };
        bars::snapping_menu(ui, cx, roomy, &["Snap", "VertexSnap", "ShowGrid"], step);
        let overlays = [
            "ShowFog",
            "AlwaysAnimate",
            "ShowStatistics",
            "ShowVisibility",
            "FreezeCulling",
        ];
        bars::overlays_menu(ui, cx, roomy, &overlays);
        strip_end(ui, 104.0, |ui| {
            cx.command_button(ui, "FourViews");
            cx.command_button(ui, "LayOutScreen");
            let shading = if roomy {
                format!("{:?}", cx.editor.view().shading)
            } else {
                String::new()
            };
            dropdown(ui, ICON_LIGHT_MODE, "Shading", &shading, |ui| {
                let asked = cx.requests.len();
                cx.menu_items(ui, &["Lit", "Unlit", "Wireframe"]);
                if cx.requests.len() > asked {
                    ui.close();
                }
            });
        });
    });
}

/// They float over the view, which so keeps its size as the tool changes. The compass has the right corner.
pub fn options(ui: &mut Ui, cx: &mut Cx, view: egui::Rect) {
    if cx.editor.tool().builds() {
        let room = view
            .shrink(theme::GAP)
            .with_max_x((view.right() - 100.0).max(view.left() + 200.0));
        let ui = &mut ui.new_child(
            egui::UiBuilder::new()
                .max_rect(room)
                .sense(egui::Sense::click_and_drag()),
        );
        egui::Frame::NONE
            .fill(theme::colors(ui).panel)
            .corner_radius(theme::RADIUS)
            .inner_margin(theme::GAP)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(theme::GAP, theme::GAP);
                ui.horizontal_wrapped(|ui| match cx.editor.tool() {
                    Tool::BLOCK => blocks(ui, cx),
                    kit::KIT => kit(ui, cx),
                    _ => scatter(ui, cx),
                });
            });
    }
}

/// A label and its widget, which wrap onto the next line together.
fn option<R>(ui: &mut Ui, label: &str, tip: &str, width: f32, widget: impl FnOnce(&mut Ui) -> R) -> R {
    let text = ui
        .painter()
        .layout_no_wrap(label.to_owned(), theme::font(theme::TEXT), theme::colors(ui).dim);
    let size = vec2(text.size().x + width + 3.0 * theme::GAP, theme::ROW);
    let (_, rect) = ui.allocate_space(size);
    let mut ui = ui.new_child(
        egui::UiBuilder::new()
            .max_rect(rect)
            .id_salt(label)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    ui.add_space(theme::GAP);
    ui.add(egui::Label::new(text)).on_hover_text(tip);
    widget(&mut ui)
}

fn length(ui: &mut Ui, label: &str, tip: &str, value: &mut f32, range: RangeInclusive<f64>) {
    option(ui, label, tip, 58.0, |ui| {
        number(value, label, range, 0.02).unit(" m").show(ui, 58.0)
    });
}

fn flag(ui: &mut Ui, label: &str, tip: &str, value: &mut bool) {
    *value ^= option(ui, label, tip, 18.0, |ui| widgets::checkbox(ui, Some(*value), label)).clicked();
}

fn blocks(ui: &mut Ui, cx: &mut Cx) {
    let tip = cx.keys.tip("CutBlocks");
    let mut options = cx.editor.placing().block.clone();
    for shape in SHAPES {
        if ui
            .add(IconButton::new(icons::of_block(shape), &format!("{shape:?} shape")).on(options.shape == shape))
            .clicked()
        {
            options.subtract &= options.shape == shape;
            options.shape = shape;
        }
    }
    length(
        ui,
        "Height",
        "How far a new block stands out from what it is drawn on.",
        &mut options.height,
        0.01..=1000.0,
    );
    flag(ui, "Cut a hole", &tip, &mut options.subtract);
    if options != cx.editor.placing().block {
        cx.edit(move |editor| editor.placing_mut().block = options);
    }
}

fn piece(ui: &mut Ui, cx: &mut Cx) {
    let document = cx.editor.document();
    let name = |path| document.asset(path).map_or("", |asset| asset.name(path)).to_owned();
    let prefabs = document
        .scenes()
        .filter(|(path, scene)| scene.is_spatial() && Some(*path) != cx.editor.scene_path())
        .map(|(path, _)| path);
    let options = || {
        prefabs
            .chain(document.paths(AssetKind::Model))
            .map(|path| (path.clone(), name(path)))
            .collect()
    };
    let current = cx.editor.placing().piece().map_or("Choose…".to_owned(), name);
    let chosen = option(
        ui,
        "Piece",
        "What the brush places. A click in Assets chooses it too.",
        130.0,
        |ui| widgets::choice(ui, "Piece", &current, options),
    );
    if let Some(path) = chosen {
        cx.edit(move |editor| kit::take_piece(editor, &path));
    }
}

fn kit(ui: &mut Ui, cx: &mut Cx) {
    piece(ui, cx);
    let mut options = cx.editor.placing().kit.clone();
    let anchors = || {
        [Anchor::Cells, Anchor::Edges, Anchor::Corners]
            .map(|anchor| (anchor, format!("{anchor:?}")))
            .into()
    };
    let tip = "Floors go in cells, walls on edges and pillars on corners.";
    if let Some(new) = option(ui, "On", tip, 84.0, |ui| {
        widgets::choice(ui, "Place on", &format!("{:?}", options.anchor), anchors)
    }) {
        options.anchor = new;
    }
    length(
        ui,
        "Cell",
        "The side of the kit's cells.",
        &mut options.cell,
        0.01..=1000.0,
    );
    length(
        ui,
        "Level",
        "The height of the floor to paint on.",
        &mut options.level,
        -10_000.0..=10_000.0,
    );
    let turn = "TurnPiece";
    if ui
        .add(IconButton::new(icons::of_command(turn), cx.label(turn)).tip(cx.keys.tip(turn)))
        .clicked()
    {
        cx.request(turn);
    }
    if options != cx.editor.placing().kit {
        cx.edit(move |editor| editor.placing_mut().kit = options);
    }
}

fn scatter(ui: &mut Ui, cx: &mut Cx) {
    piece(ui, cx);
    let mut options = cx.editor.placing().scatter.clone();
    length(
        ui,
        "Radius",
        "The size of the brush.",
        &mut options.radius,
        0.05..=200.0,
    );
    length(
        ui,
        "Spacing",
        "The least distance between two copies.",
        &mut options.spacing,
        0.05..=200.0,
    );
    option(
        ui,
        "Scale",
        "Each copy's scale lies between these two, by chance.",
        92.0,
        |ui| {
            for (scale, name) in options.scale.iter_mut().zip(["Smallest scale", "Largest scale"]) {
                number(scale, name, 0.01..=100.0, 0.01).show(ui, 44.0);
            }
        },
    );
    flag(ui, "Turn", "Turns each copy by chance.", &mut options.random_turn);
    flag(
        ui,
        "Lean",
        "Leans each copy with the ground under it.",
        &mut options.follow_slope,
    );
    if options != cx.editor.placing().scatter {
        cx.edit(move |editor| editor.placing_mut().scatter = options);
    }
}
