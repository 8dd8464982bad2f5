//! The Inspector: the components of the selected entities, in rows generated from the registry.

use super::{asset_details, prefab, surfaces::Turntable, tile_palette::TilePalette};
use crate::icons::{self, ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE, ICON_MORE_HORIZ};
use crate::pages::Page;
use crate::project::{Cx, Request};
use crate::theme::{self, colors};
use crate::widgets::{self, FormCx, IconButton, dim, menu_item, padded, paint_icon, paint_text, rule};
use backlot_document::components::{
    Animator, AutoTiles, Block, Body, Bone, Camera, Camera3d, Collider, Collider3d, Deform, Joint, Mesh, Navigation,
    Platformer, Sprite, TopDown, Transform, Transform3d, Walker,
};
use backlot_document::{AssetPath, ComponentType, Descriptor, Entity, Form, SceneProperties};
use backlot_model::{Action, Overrides};
use egui::{Align2, Role, Sense, Ui, vec2};
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

/// Of a larger selection only so many are compared, to tell which fields differ. An edit still reaches all.
const MOST_COMPARED: usize = 64;

/// The seconds that a rule stays lit once it has fired.
const FLASH: f32 = 0.6;
static SCENE_FORM: LazyLock<Form> = LazyLock::new(Form::of::<SceneProperties>);

#[derive(Default)]
pub struct Inspector {
    collapsed: HashSet<String>,
    /// What the list of components is searched for.
    wanted: String,
    /// The entity last shown, as it was, so that a component which it gains is scrolled into view.
    shown: Option<Arc<Entity>>,
    palette: TilePalette,
    turntable: Turntable,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, asset: Option<&AssetPath>) {
        let entities: Vec<Arc<Entity>> = cx.editor.selected().take(MOST_COMPARED).cloned().collect();
        // Widgets take their ids from the selection, so that half-typed text never lands in another entity.
        let salt = (asset, entities.first().map(|entity| entity.id), entities.len());
        let height = ui.available_height();
        egui::ScrollArea::vertical()
            .id_salt(salt)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.push_id(salt, |ui| match asset {
                    Some(path) => padded(ui, |ui| asset_details::show(ui, cx, path, &mut self.turntable)),
                    None if entities.is_empty() => scene(ui, cx),
                    None => self.entities(ui, cx, &entities, height),
                });
            });
    }

    fn entities(&mut self, ui: &mut Ui, cx: &mut Cx, entities: &[Arc<Entity>], height: f32) {
        ui.spacing_mut().item_spacing.y = 0.0;
        padded(ui, |ui| {
            name(ui, cx, entities);
            if let [entity] = entities {
                prefab::header(ui, cx, entity);
            }
        });
        if cx.editor.tile_layer().is_some() {
            self.section(ui, "Tiles", "The tiles to paint with.", None::<fn(&mut Ui)>);
            if !self.collapsed.contains("Tiles") {
                body(ui, "Tiles", |ui| self.palette.show(ui, cx, height * 0.5));
            }
        }
        let registry = cx.editor.document().registry().clone();
        let shared = |descriptor: &&Descriptor| {
            entities
                .iter()
                .all(|entity| entity.component(&descriptor.name).is_some())
        };
        let before = self
            .shown
            .replace(entities[0].clone())
            .filter(|before| before.id == entities[0].id);
        let mut gained = None;
        for descriptor in registry.descriptors().iter().filter(shared) {
            let top = ui.cursor().top();
            self.component(ui, cx, descriptor, entities);
            if before
                .as_ref()
                .is_some_and(|before| before.component(&descriptor.name).is_none())
            {
                let bottom = ui.cursor().top().min(top + height);
                gained = Some(egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=bottom));
            }
        }
        if let Some(section) = gained {
            ui.scroll_to_rect_animation(section, None, egui::style::ScrollAnimation::none());
        }

        for unknown in entities[0]
            .components()
            .iter()
            .filter(|component| entities.len() == 1 && registry.get(component.name()).is_none())
        {
            self.section(
                ui,
                unknown.name(),
                "",
                Some(|ui: &mut Ui| remove_item(ui, cx, unknown.name())),
            );
            body(ui, unknown.name(), |ui| {
                dim(ui, "This Backlot does not know this component. It is saved as it was.")
            });
        }
        rule(ui);
        ui.add_space(theme::GAP);
        padded(ui, |ui| {
            let button = ui.add_sized(
                vec2(ui.available_width(), theme::BUTTON),
                egui::Button::new("Add component"),
            );
            egui::Popup::menu(&button)
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| self.offer_components(ui, cx, entities));
        });
    }

    /// A list to search, of the components that not all of the entities have yet.
    fn offer_components(&mut self, ui: &mut Ui, cx: &mut Cx, entities: &[Arc<Entity>]) {
        let registry = cx.editor.document().registry().clone();
        ui.set_width(240.0);
        widgets::search(ui, &mut self.wanted, "Search components").request_focus();
        ui.add_space(theme::GAP);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (kind, wanted) = (
            cx.editor.scene().map(|scene| scene.kind).unwrap_or_default(),
            self.wanted.to_lowercase(),
        );
        let is_offered = |descriptor: &&Descriptor| {
            descriptor.suits(kind)
                && entities
                    .iter()
                    .any(|entity| entity.component(&descriptor.name).is_none())
                && format!("{} {}", descriptor.label, descriptor.form.doc)
                    .to_lowercase()
                    .contains(&wanted)
        };
        let mut offered = Vec::from_iter(registry.descriptors().iter().filter(is_offered));
        offered.sort_by_key(|descriptor| {
            (
                descriptor.label.to_lowercase().find(&wanted).unwrap_or(usize::MAX),
                &descriptor.label,
            )
        });
        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter)) && !wanted.is_empty();
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for (index, descriptor) in offered.into_iter().enumerate() {
                if menu_item(ui, &descriptor.label, "", None, true)
                    .on_hover_text(&descriptor.form.doc)
                    .clicked()
                    || (entered && index == 0)
                {
                    cx.editor.add_component(&descriptor.name);
                    self.wanted.clear();
                    ui.close();
                }
            }
        });
        ui.separator();
        for action in [Action::NewScript, Action::NewShader, Action::DefineComponents] {
            if menu_item(ui, action.label(), "", None, cx.editor.can(action)).clicked() {
                cx.request(action);
                ui.close();
            }
        }
    }

    fn component(&mut self, ui: &mut Ui, cx: &mut Cx, descriptor: &Descriptor, entities: &[Arc<Entity>]) {
        let name = descriptor.name.as_str();
        let added = entities
            .iter()
            .any(|entity| !cx.editor.overrides(entity, Overrides::Field(name, "")).is_empty());
        let menu = |ui: &mut Ui| {
            if menu_item(ui, "Reset", "", None, true).clicked() {
                cx.editor.reset_component(name);
            }
            if name != Transform::NAME && name != Transform3d::NAME {
                remove_item(ui, cx, name);
            }
            if added {
                ui.separator();
                if let Some(apply) = widgets::override_menu(ui) {
                    settle_override(cx, Overrides::Field(name, ""), apply);
                }
            }
        };
        let title = if added {
            format!("{} (added)", descriptor.label)
        } else {
            descriptor.label.clone()
        };
        self.section(ui, &title, &descriptor.form.doc, Some(menu));
        if self.collapsed.contains(&title) {
            return;
        }
        body(ui, name, |ui| {
            let values: Vec<_> = entities
                .iter()
                .filter_map(|entity| Some(descriptor.complete(entity.component(name)?.to_value())))
                .collect();
            let (document, wanted) = (cx.editor.document(), std::cell::RefCell::new(None));
            let image = entities[0]
                .get::<Sprite>()
                .and_then(|sprite| document.image(sprite.image.as_ref()?));
            let model = entities[0]
                .get::<Mesh>()
                .and_then(|mesh| document.model(mesh.model.as_ref()?));
            let places = overridden_places(cx, name, entities);
            let settled = std::cell::RefCell::new(None);
            let (marks, keyed) = (
                |field: &str| cx.editor.key_mark(name, field),
                std::cell::RefCell::new(None),
            );
            let glow = |rule: usize| {
                let game = cx.editor.playing().map(|play| play.runner.game());
                let ago = game.and_then(|game| game.clock().checked_sub(game.fired(entities[0].id, rule)?));
                ago.map_or(0.0, |ticks| {
                    (1.0 - ticks as f32 * document.settings().tick() / FLASH).max(0.0)
                })
            };
            let lists = FormCx {
                document,
                glow: Some(&glow),
                depth: 0,
                clip: None,
                keys: Some((&marks, &keyed)),
                scene: cx.editor.scene(),
                image,
                model,
                wanted: Some(&wanted),
                overridden: Some(widgets::Overridden {
                    places: &places,
                    at: &[],
                    settled: &settled,
                }),
            };
            let form = widgets::without(&descriptor.form, |field| is_idle(cx, &entities[0], name, field));
            if let Some((field, rewrite)) = widgets::form(ui, lists, &form, &values) {
                cx.editor.preview_field(name, &field.name, rewrite);
                cx.editing(
                    ui,
                    cx.editor.label(&format!("Change {} of", field.label.to_lowercase())),
                );
            }
            if let Some(field) = keyed.into_inner() {
                cx.editor.toggle_key(name, &field);
                cx.requests.push(Request::Reveal(crate::shell::dock::Pane::Timeline));
            }
            if let Some((place, apply)) = settled.into_inner()
                && let [field, within @ ..] = &place[..]
            {
                settle_override(cx, Overrides::Within(name, field, within), apply);
            }
            wanted
                .into_inner()
                .into_iter()
                .for_each(|(field, within)| cx.editor.pick_for(name, &field, &within));
            if let Some(rules) = entities[0]
                .get::<AutoTiles>()
                .filter(|_| name == AutoTiles::NAME)
                .and_then(|auto| auto.rules.as_ref())
                && ui.button("Edit the rules").clicked()
            {
                cx.requests
                    .push(Request::Page(Some(Page::tile_set(cx.editor.document(), rules))));
            }
            super::agent_details::show(ui, cx, name, &entities[0]);
            shortcuts(ui, cx, name);
            let code = AssetPath::try_from(name.to_owned())
                .ok()
                .filter(|path| cx.editor.document().blob(path).is_some());
            cx.requests.extend(
                code.filter(|_| ui.button("Edit the code").clicked())
                    .map(|path| Request::Code(path, None)),
            );
            if name == Sprite::NAME {
                sprite_frames(ui, cx, &entities[0]);
            } else if name == Mesh::NAME || name == Block::NAME {
                material_buttons(ui, cx, &entities[0]);
            }
        });
    }

    /// A heading that folds its section, with a menu at its right if there is one.
    fn section(&mut self, ui: &mut Ui, title: &str, tip: &str, menu: Option<impl FnOnce(&mut Ui)>) {
        rule(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::TAB_BAR), Sense::click());
        let (colors, arrow) = (
            colors(ui),
            if self.collapsed.contains(title) {
                ICON_CHEVRON_RIGHT
            } else {
                ICON_EXPAND_MORE
            },
        );
        paint_icon(
            ui.painter(),
            rect.left_center() + vec2(16.0, 0.0),
            arrow,
            theme::ICON,
            colors.dim,
        );
        paint_text(
            ui,
            rect.shrink2(vec2(30.0, 0.0)),
            Align2::LEFT_CENTER,
            title,
            theme::bold(theme::TEXT),
            colors.text,
        );
        let response = widgets::named(response, Role::Heading, title);
        let response = if tip.is_empty() {
            response
        } else {
            response.on_hover_text(tip)
        };
        if response.clicked() && !self.collapsed.remove(title) {
            self.collapsed.insert(title.to_owned());
        }
        if let Some(menu) = menu {
            let at = egui::Rect::from_center_size(rect.right_center() - vec2(20.0, 0.0), egui::Vec2::splat(theme::ROW));
            egui::Popup::menu(&ui.place(at, IconButton::new(ICON_MORE_HORIZ, &format!("More for {title}"))))
                .id(ui.scope_id().with(title))
                .show(menu);
        }
    }
}

/// Whether a row would do nothing, for a reason outside its component. A schema's `x-when` sees only the other fields.
fn is_idle(cx: &Cx, entity: &Entity, component: &str, field: &str) -> bool {
    let document = cx.editor.document();
    match (component, field) {
        (Mesh::NAME, "skin") => {
            let model = entity
                .get::<Mesh>()
                .and_then(|mesh| document.model(mesh.model.as_ref()?));
            model
                .and_then(|model| model.content().ok())
                .is_none_or(|content| content.skin_count() < 2)
        }
        (Animator::NAME, "blend") => !entity.get::<Animator>().is_some_and(|animator| {
            document
                .clips_of(animator)
                .iter()
                .filter_map(|path| document.clip(path))
                .any(|clip| !clip.blends.is_empty())
        }),
        ("Poses", "jump" | "fall") => entity.component("Platformer").is_none(),
        (Navigation::NAME, _) => field != "radius" && !cx.editor.is_spatial(),
        _ => false,
    }
}

fn body<R>(ui: &mut Ui, salt: &str, contents: impl FnOnce(&mut Ui) -> R) {
    let margin = egui::Margin {
        left: theme::PAD as i8 + 2,
        right: theme::PAD as i8,
        top: 0,
        bottom: theme::PAD as i8,
    };
    egui::Frame::NONE.inner_margin(margin).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = theme::GAP;
        ui.push_id(salt, contents);
    });
}

/// Buttons for the actions that belong to a component.
fn shortcuts(ui: &mut Ui, cx: &mut Cx, component: &str) {
    let buttons: &[(&str, Action)] = match component {
        Collider::NAME => &[
            ("Reshape", Action::ShapeTool),
            ("Fit size", Action::FitCollider),
            ("Trace outline", Action::TraceCollider),
            ("Layers…", Action::ProjectSettings),
        ],
        Collider3d::NAME => &[
            ("Reshape", Action::ShapeTool),
            ("Fit size", Action::FitCollider),
            ("Fit exactly", Action::TraceCollider),
            ("Layers…", Action::ProjectSettings),
        ],
        Camera::NAME | Camera3d::NAME => {
            dim(
                ui,
                "The game begins with the first camera in the Outliner, and an input action goes on to the next.",
            );
            &[
                ("Look through", Action::LookThrough),
                ("Align to view", Action::MoveToView),
            ]
        }
        Platformer::NAME | TopDown::NAME | Walker::NAME => &[("Edit the keys…", Action::InputSettings)],
        "Sound" => &[("Buses…", Action::ProjectSettings)],
        Body::NAME => &[("Settle", Action::Settle)],
        Navigation::NAME => &[("Bake", Action::BakeNavigation), ("Find a path", Action::WayTool)],
        Animator::NAME => &[("New clip", Action::NewClip), ("New states", Action::NewMachine)],
        Bone::NAME => &[("Pose", Action::PoseMode), ("Add an IK target", Action::AddReach)],
        Deform::NAME => &[("Paint weights", Action::WeightTool), ("Bind anew", Action::MakeMesh)],
        Joint::NAME => {
            return drop(dim(
                ui,
                "The game does not draw a joint. With To on None, it is fixed in the world.",
            ));
        }
        _ => return,
    };
    ui.horizontal_wrapped(|ui| {
        for (label, action) in buttons {
            let button = egui::Button::new(*label).selected(cx.editor.is_on(*action) == Some(true));
            if ui
                .add_enabled(cx.editor.can(*action), button)
                .on_hover_text(cx.keys.tip(*action))
                .clicked()
            {
                cx.request(*action);
            }
        }
    });
}

/// Each as a field's name, and then the steps within that.
fn overridden_places(cx: &Cx, component: &str, entities: &[Arc<Entity>]) -> Vec<Vec<String>> {
    let mut places = Vec::new();
    for entity in entities {
        let source = entity.part.map(|part| part.source);
        for change in cx.editor.overrides(entity, Overrides::All) {
            if change.entity == source && change.component == component {
                places.push([vec![change.field], change.within].concat());
            }
        }
    }
    places.sort();
    places.dedup();
    places
}

fn settle_override(cx: &mut Cx, which: Overrides, apply: bool) {
    if apply {
        cx.editor.apply_overrides(which)
    } else {
        cx.editor.revert_overrides(which)
    }
}

/// Leads to the materials that an entity shows, and to the parts of its model.
fn material_buttons(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    const MOST_SHOWN: usize = 6;
    let Some(space) = cx.editor.world().map(|world| world.space()) else {
        return;
    };
    let finishes = space
        .slots_of(entity.id)
        .flat_map(|slot| &space.looks()[space.brief(slot).look as usize].finishes);
    let paths = finishes.filter_map(|finish| {
        if let backlot_sim::Finish::Asset(path) = finish {
            Some(path)
        } else {
            None
        }
    });
    ui.horizontal_wrapped(|ui| {
        for path in paths
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .take(MOST_SHOWN)
        {
            let Some(asset) = cx.editor.document().asset(path) else {
                continue;
            };
            if ui
                .button(format!("Edit {}", asset.name(path)))
                .on_hover_text("Everything with this material changes with it")
                .clicked()
            {
                cx.requests.push(Request::Inspect(path.clone()));
            }
        }
        if entity.prefab.is_none() && cx.editor.selection().len() == 1 && cx.editor.can(Action::Unpack) {
            let unpack = ui
                .button("Unpack")
                .on_hover_text("Makes an entity of each of the model's parts, lights and cameras");
            cx.requests
                .extend(unpack.clicked().then_some(Request::Do(Action::Unpack)));
        }
    });
}

fn remove_item(ui: &mut Ui, cx: &mut Cx, component: &str) {
    if menu_item(ui, "Remove", "", None, true).clicked() {
        cx.editor.remove_component(component);
    }
}

fn name(ui: &mut Ui, cx: &mut Cx, entities: &[Arc<Entity>]) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(20.0, theme::BUTTON), Sense::hover());
        let has_children = cx
            .editor
            .scene()
            .is_some_and(|scene| scene.has_children(entities[0].id));
        paint_icon(
            ui.painter(),
            rect.center(),
            icons::of_entity(&entities[0], has_children),
            theme::TOOL_ICON,
            colors(ui).accent_text,
        );
        let [entity] = entities else {
            return drop(widgets::strong(ui, format!("{} entities", cx.editor.selection().len())));
        };
        let mut name = entity.name.clone();
        if widgets::text(ui, &mut name, "Name", "Name").changed() {
            cx.editor.preview_name(&name);
            cx.editing(ui, format!("Rename to {name}"));
        }
    });
}

fn sprite_frames(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    let Some(sprite) = entity.get::<Sprite>() else { return };
    let Some(image) = sprite
        .image
        .as_ref()
        .and_then(|path| cx.editor.document().image(path))
        .cloned()
    else {
        return;
    };
    let mut picked = None;
    asset_details::frames(ui, cx, &image, Some(sprite.frame), |response, frame| {
        picked = response.clicked().then_some(frame).or(picked)
    });
    if let Some(frame) = picked {
        cx.editor.preview_field(Sprite::NAME, "frame", |_| frame.into());
        cx.editing(ui, cx.editor.label("Change frame of"));
    }
}

/// With nothing selected, the scene's own properties.
fn scene(ui: &mut Ui, cx: &mut Cx) {
    let Some(scene) = cx.editor.scene() else {
        widgets::empty(ui, "Open a scene from Assets to see its entities here.", &[]);
        return;
    };
    if scene.is_spatial() {
        padded(ui, |ui| widgets::strong(ui, &scene.properties.name));
        rule(ui);
        let advice = "Drag a model in from Assets, or press B and drag out a block. The Environment in the Outliner has the sky and the fog.";
        return cx.invite(
            ui,
            advice,
            &[Action::Import, Action::ProjectSettings, Action::InputSettings],
        );
    }
    let (properties, lists) = (&scene.properties, FormCx::of(cx.editor.document()));
    let edit = padded(ui, |ui| {
        widgets::strong(ui, &properties.name);
        widgets::edit_struct(ui, lists, &SCENE_FORM, properties)
    });
    if let Some((field, properties)) = edit {
        cx.editor.preview_scene_properties(properties);
        cx.editing(ui, format!("Change the scene's {field}"));
    }
    rule(ui);
    let advice = "Select something in the viewport to edit it, or a tile layer in the Outliner to paint.";
    cx.invite(ui, advice, &[Action::ProjectSettings, Action::InputSettings]);
}
