//! The Assets panel: thumbnails of the project's scenes, images, models, sounds and all else.

use crate::dialogs::Slice;
use crate::icons::{self, ICON_ADD, ICON_BROKEN_IMAGE};
use crate::pages::Page;
use crate::project::{Cx, Request};
use crate::shell::dock::Pane;
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, menu_item, paint_icon, paint_text};
use backlot_document::components::{Animator, Bone};
use backlot_document::{Asset, AssetKind, AssetPath, PixelRect, Scene};
use backlot_model::{Action, Tool};
use egui::{Align2, Rect, Role, Sense, Ui, Vec2, pos2, vec2};

/// The payload while an asset is dragged towards the viewport.
pub struct DraggedAsset {
    pub path: AssetPath,
    pub frame: u32,
}

#[derive(Default)]
pub struct Assets {
    /// While there is one, the Inspector shows it, and Rename and Delete mean it.
    pub selected: Option<AssetPath>,
    search: String,
    /// The selected asset that has been scrolled to.
    seen: Option<AssetPath>,
    /// The count of selected entities and the first of them, to notice a new selection in the scene.
    scene_selection: (usize, Option<backlot_document::Id>),
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (document, selection) = (cx.editor.document(), cx.editor.selection());
        let now = (selection.len(), selection.first().copied());
        let moved_on = std::mem::replace(&mut self.scene_selection, now) != now && now.0 > 0;
        self.selected = self
            .selected
            .take()
            .filter(|path| !moved_on && document.asset(path).is_some());
        let wanted = self.search.trim().to_lowercase();
        let matches = |(path, asset): &(&AssetPath, &Asset)| {
            format!("{} {path}", asset.name(path)).to_lowercase().contains(&wanted)
        };
        let mut assets: Vec<_> = document
            .assets()
            .filter(matches)
            .map(|(path, asset)| (asset.kind(), path.clone()))
            .collect();
        assets.sort();
        let has_art = document.assets().any(|(_, asset)| asset.kind() != AssetKind::Scene);

        widgets::padded(ui, |ui| {
            widgets::from_right(ui, theme::ROW, |ui| {
                let add = ui.add(IconButton::new(ICON_ADD, "Add an asset"));
                egui::Popup::menu(&add).show(|ui| {
                    cx.menu_items(
                        ui,
                        &[
                            Action::Import,
                            Action::NewScene,
                            Action::NewScene3d,
                            Action::NewMaterial,
                            Action::NewTileSet,
                            Action::NewScript,
                            Action::NewShader,
                            Action::NewTable,
                        ],
                    )
                });
                widgets::search(ui, &mut self.search, "Search assets");
            });
            ui.add_space(theme::GAP);
            if !has_art
                && widgets::empty(ui, "Drop images, maps, models or sounds on the window.", &["Import…"]).is_some()
            {
                cx.request(Action::Import);
            }
            let spacing = ui.spacing().item_spacing.x;
            let columns = ((ui.available_width() + spacing) / (theme::THUMBNAIL + spacing))
                .floor()
                .max(1.0);
            let side = ((ui.available_width() + spacing) / columns - spacing).floor();
            let rows: Vec<_> = assets.chunks(columns as usize).collect();
            let is_new = std::mem::replace(&mut self.seen, self.selected.clone()) != self.selected;
            let row = rows
                .iter()
                .position(|row| is_new && row.iter().any(|(_, path)| Some(path) == self.selected.as_ref()));
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            row.map_or(area.clone(), |row| {
                area.vertical_scroll_offset(row as f32 * (side + theme::ROW - 4.0 + ui.spacing().item_spacing.y))
            })
            .show_rows(ui, side + theme::ROW - 4.0, rows.len(), |ui, shown| {
                for row in &rows[shown] {
                    ui.horizontal(|ui| row.iter().for_each(|(_, path)| self.thumbnail(ui, cx, path, side)));
                }
            });
        });
    }

    fn thumbnail(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, side: f32) {
        let Some(asset) = cx.editor.document().asset(path) else {
            return;
        };
        let is_prefab = cx
            .editor
            .document()
            .scene(path)
            .is_some_and(|scene| scene.properties.root.is_some());
        let (kind, name, colors) = (asset.kind(), asset.name(path).to_owned(), colors(ui));
        let (_, rect) = ui.allocate_space(vec2(side, side + theme::ROW - 4.0));
        let response = ui.interact(rect, egui::Id::unique(("asset", path)), Sense::click_and_drag());
        let (picture, selected) = (
            Rect::from_min_size(rect.min, Vec2::splat(side)),
            self.selected.as_ref() == Some(path),
        );
        ui.painter().rect_filled(
            picture,
            theme::RADIUS,
            if response.hovered() { colors.hover } else { colors.field },
        );
        paint_asset(ui, cx, path, picture);
        if !matches!(kind, AssetKind::Image | AssetKind::Clip | AssetKind::Machine) && !kind.is_blob() {
            let badge = Rect::from_min_size(picture.right_bottom() - Vec2::splat(20.0), Vec2::splat(18.0));
            ui.painter().rect_filled(badge, theme::RADIUS, colors.panel);
            let starts = cx.editor.document().settings().start_scene.as_ref() == Some(path);
            let (icon, ink) = if starts {
                (icons::ICON_PLAY_ARROW, colors.accent_text)
            } else if is_prefab {
                (icons::ICON_DEPLOYED_CODE, colors.prefab)
            } else {
                (icons::of_asset(kind), colors.text)
            };
            paint_icon(ui.painter(), badge.center(), icon, theme::TEXT, ink);
        }
        let brushing = matches!(cx.editor.tool(), Tool::Kit | Tool::Scatter);
        if selected || (brushing && cx.editor.placing.piece() == Some(path)) {
            ui.painter()
                .rect_stroke(picture, theme::RADIUS, (2.0, colors.accent), egui::StrokeKind::Inside);
        }
        paint_text(
            ui,
            rect,
            Align2::CENTER_BOTTOM,
            &caption(&name, side),
            theme::font(theme::SMALL),
            if selected { colors.text } else { colors.dim },
        );

        let advice = match kind {
            AssetKind::Scene => "Double-click to open; drag into the viewport to place an instance",
            AssetKind::Model => "Drag into the viewport to place",
            AssetKind::Material => "Drag onto a block or a model; click to edit",
            AssetKind::TileSet => "Double-click to edit",
            AssetKind::Clip | AssetKind::Machine => "Drag onto an entity that is to play it",
            AssetKind::Image => "Drag into the viewport to place; double-click to slice",
            AssetKind::Sound => "Double-click to listen; drag onto a pickup or a character, or anywhere to place",
            AssetKind::Script | AssetKind::Shader => "Double-click to edit; drag onto an entity",
            AssetKind::Table => "Double-click to edit",
            AssetKind::Font => "Choose it as the font of a screen text",
        };
        let response = widgets::named(
            response,
            Role::Button,
            &format!("{name} ({})", if is_prefab { "prefab" } else { kind.noun() }),
        )
        .on_hover_text(format!("{path}\n{advice}"));
        if response.clicked() || response.secondary_clicked() {
            (self.selected, self.seen) = (Some(path.clone()), Some(path.clone()));
            if cx.editor.is_spatial()
                && (is_prefab || kind == AssetKind::Model || (brushing && kind == AssetKind::Image))
            {
                cx.editor.take_piece(path);
            }
        }
        if response.double_clicked() {
            open(cx, ui.ctx(), kind, path);
            self.selected = self.selected.take().filter(|_| {
                !matches!(
                    kind,
                    AssetKind::Scene | AssetKind::TileSet | AssetKind::Clip | AssetKind::Machine
                )
            });
        }
        response.dnd_set_drag_payload(DraggedAsset {
            path: path.clone(),
            frame: 0,
        });
        response.context_menu(|ui| {
            commands(cx, &ui.ctx().clone(), kind, path, |label| {
                menu_item(ui, label, "", None, true).clicked()
            });
        });
    }
}

/// The images of a pack often differ only at the ends of their names, so a long one with parts shows its last.
fn caption(name: &str, width: f32) -> String {
    let is_long = name.chars().count() as f32 * theme::SMALL / 2.0 > width;
    let (first, last) = name.rsplit_once(['_', '-']).filter(|_| is_long).unwrap_or(("", name));
    if first.is_empty() {
        last.to_owned()
    } else {
        format!("{}…{last}", String::from_iter(first.chars().take(3)))
    }
}

pub fn paint_asset(ui: &Ui, cx: &mut Cx, path: &AssetPath, rect: Rect) {
    let document = cx.editor.document();
    let is_skeleton = |scene: &Scene| {
        scene.properties.root.is_some()
            && scene.entities().any(|entity| entity.has::<Bone>())
            && scene
                .entities()
                .all(|entity| entity.has::<Bone>() || entity.has::<Animator>() || entity.components().len() < 2)
    };
    let part = match document.asset(path) {
        Some(Asset::Scene(scene)) if is_skeleton(scene) => {
            return paint_icon(
                ui.painter(),
                rect.center(),
                icons::ICON_DIRECTIONS_WALK,
                2.0 * theme::ICON,
                colors(ui).dim,
            );
        }
        Some(Asset::Scene(_) | Asset::Model(_) | Asset::Material(_)) => {
            let Some((texture, aspect)) = cx.pictures.thumbnail(cx.editor, path) else {
                return;
            };
            // A wide picture is cut to fit, and a narrow one stands in the middle.
            let rect = Rect::from_center_size(
                rect.center(),
                rect.size().min(vec2(rect.height() * aspect, rect.height())),
            );
            let half = 0.5 * rect.aspect_ratio() / aspect;
            return widgets::paint_texture(
                ui,
                texture,
                rect,
                Rect::from_min_max(pos2(0.5 - half, 0.0), pos2(0.5 + half, 1.0)),
            );
        }
        Some(Asset::TileSet(set)) if set.holds_values() => {
            let squares = set.values().take(4).enumerate().map(|(index, (_, value))| {
                let centre = rect.center() + vec2((index % 2) as f32 - 0.5, (index / 2) as f32 - 0.5) * 22.0;
                egui::Shape::rect_filled(
                    Rect::from_center_size(centre, Vec2::splat(20.0)),
                    3,
                    theme::ink(backlot_model::Ink::Own(value.color)),
                )
            });
            return ui.painter().extend(squares);
        }
        Some(Asset::TileSet(set)) => set
            .images()
            .next()
            .and_then(|path| document.image(path))
            .and_then(|image| Some((image, PixelRect::whole(image.size()?)))),
        Some(Asset::Image(image)) if image.frame_count() > super::asset_details::MOST_BUTTONS => {
            image.size().map(|size| (image, PixelRect::whole(size)))
        }
        Some(Asset::Image(image)) => image.frame(0).map(|frame| (image, frame)),
        Some(Asset::Blob(sound)) if sound.kind() == AssetKind::Sound => {
            match cx
                .listening
                .paint(ui, sound, rect.shrink2(vec2(theme::GAP, rect.height() / 5.0)))
            {
                None => return,
                Some(_) => None,
            }
        }
        Some(asset @ (Asset::Clip(_) | Asset::Machine(_) | Asset::Blob(_))) => {
            return paint_icon(
                ui.painter(),
                rect.center(),
                icons::of_asset(asset.kind()),
                2.0 * theme::ICON,
                colors(ui).dim,
            );
        }
        None => None,
    };
    if !part.is_some_and(|(image, part)| {
        cx.pictures
            .paint_within(ui.painter(), image, part, rect.shrink(theme::GAP))
    }) {
        paint_icon(
            ui.painter(),
            rect.center(),
            ICON_BROKEN_IMAGE,
            1.5 * theme::ICON,
            colors(ui).error,
        );
    }
}

fn open(cx: &mut Cx, ctx: &egui::Context, kind: AssetKind, path: &AssetPath) {
    match kind {
        AssetKind::Scene => {
            cx.editor.open_scene(path);
            cx.requests.push(Request::Page(None));
        }
        AssetKind::TileSet => cx
            .requests
            .push(Request::Page(Some(Page::tile_set(cx.editor.document(), path)))),
        AssetKind::Image => cx.show(Slice::frames(cx.editor.document(), path.clone())),
        AssetKind::Clip | AssetKind::Machine => {
            cx.editor.open_motion(path);
            cx.requests.push(Request::Reveal(if kind == AssetKind::Clip {
                Pane::Timeline
            } else {
                Pane::States
            }));
        }
        AssetKind::Script | AssetKind::Shader | AssetKind::Table => cx.requests.push(Request::Code(path.clone(), None)),
        AssetKind::Sound => cx
            .editor
            .document()
            .blob(path)
            .into_iter()
            .for_each(|sound| cx.listening.toggle(ctx, sound)),
        AssetKind::Model | AssetKind::Material | AssetKind::Font => {}
    }
}

/// What can be done with the selected asset. `button` shows one command, and returns whether it was clicked.
pub fn commands(
    cx: &mut Cx,
    ctx: &egui::Context,
    kind: AssetKind,
    path: &AssetPath,
    mut button: impl FnMut(&str) -> bool,
) {
    let opens = match kind {
        AssetKind::Scene => Some("Open scene"),
        AssetKind::TileSet => Some("Edit tile set"),
        AssetKind::Image => Some("Slice into frames…"),
        AssetKind::Clip => Some("Open in the Timeline"),
        AssetKind::Machine => Some("Open in States"),
        AssetKind::Script | AssetKind::Shader | AssetKind::Table => Some("Edit the text"),
        AssetKind::Sound
            if cx
                .editor
                .document()
                .blob(path)
                .is_some_and(|sound| cx.listening.is_playing(sound)) =>
        {
            Some("Stop listening")
        }
        AssetKind::Sound => Some("Listen"),
        AssetKind::Model | AssetKind::Material | AssetKind::Font => None,
    };
    if opens.is_some_and(&mut button) {
        open(cx, ctx, kind, path);
    }
    let frames = if kind == AssetKind::Image {
        backlot_model::frames_like(cx.editor.document(), path).len()
    } else {
        0
    };
    if frames > 0 && button(&format!("Join {frames} frames into a sheet")) {
        cx.requests
            .extend(cx.editor.preview_sheet_of(path).map(Request::Inspect));
        cx.editor.commit("Join frames");
    }
    if kind == AssetKind::Image && button("Make a material") {
        cx.requests.push(Request::Inspect(cx.editor.preview_material_of(path)));
        cx.editor.commit("New material");
    }
    if kind == AssetKind::Image && button("Make a tile set…") {
        cx.request(Action::NewTileSet);
    }
    if kind == AssetKind::Scene && button("Start the game here") {
        cx.editor.make_start_scene(path);
    }
    if kind == AssetKind::Scene && button("Duplicate scene") {
        cx.editor.duplicate_scene(path);
    }
    if button("Rename…") {
        cx.request(Action::Rename);
    }
    if button("Delete…") {
        cx.request(Action::Delete);
    }
}
