//! The Inspector: the components of the selected entities, in rows generated from the registry.

mod agent_details;
mod asset_details;
mod component_rows;
mod extras;
mod prefab;
mod source_details;
mod surfaces;
mod tile_palette;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE, ICON_MORE_HORIZ};
use crate::theme::{self, colors};
use crate::widgets::{self, FormCx, IconButton, dim, menu_item, padded, paint_icon, paint_text, rule};
use backlot_document::components::{Transform, Transform3d};
use backlot_document::{ComponentType, Descriptor, Entity, Form, SceneProperties};
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::{overrides, tree};
use backlot_model::edits::settings;
use backlot_model::{Editor, Overrides};
use component_rows::settle_overrides;
use egui::{Align2, Role, Sense, Ui, vec2};
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};
use surfaces::Turntable;
use tile_palette::TilePalette;

/// Of a larger selection only so many are compared, to tell which fields differ. An edit still reaches all.
const MOST_COMPARED: usize = 64;

static SCENE_FORM: LazyLock<Form> = LazyLock::new(Form::of::<SceneProperties>);

pub const ID: PanelId = PanelId::new("Inspector");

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

register_panel!(Inspector, 30);

impl Panel for Inspector {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Inspector".into(),
            icon: icons::ICON_TUNE,
            place: Place::Right,
        }
    }

    fn help(&self, editor: &Editor, page: Option<&dyn Page>) -> &'static str {
        match page {
            Some(page) if page.has_details() => page.help(),
            _ if editor.is_on("LayOutScreen") == Some(true) => "screen-ui.md",
            _ if editor.tile_layer().is_some() => "tiles.md",
            _ => "components.md",
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let asset = cx.shared.selected_asset.clone();
        let asset = asset.as_ref();
        if asset.is_none() && cx.shared.page.as_deref().is_some_and(Page::has_details) {
            let area = egui::ScrollArea::vertical().id_salt("page").auto_shrink(false);
            area.show(ui, |ui| padded(ui, |ui| cx.with_page(|page, cx| page.details(ui, cx))));
            return;
        }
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
}

impl Inspector {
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
        let kind = cx.editor.scene().map(|scene| scene.kind).unwrap_or_default();
        let wanted = self.wanted.to_lowercase();
        let is_offered = |descriptor: &&Descriptor| {
            descriptor.suits(kind)
                && entities
                    .iter()
                    .any(|entity| entity.component(&descriptor.name).is_none())
                && format!("{} {}", descriptor.label, descriptor.form.doc)
                    .to_lowercase()
                    .contains(&wanted)
        };
        let mut offered: Vec<_> = registry.descriptors().iter().filter(is_offered).collect();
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
                    let name = descriptor.name.clone();
                    cx.edit(move |editor| editor.submit(fields::add_component(editor, &name)));
                    self.wanted.clear();
                    ui.close();
                }
            }
        });
        ui.separator();
        for action in ["NewScript", "NewShader", "DefineComponents"] {
            if menu_item(ui, cx.label(action), "", None, cx.editor.can(action)).clicked() {
                cx.request(action);
                ui.close();
            }
        }
    }

    fn component(&mut self, ui: &mut Ui, cx: &mut Cx, descriptor: &Descriptor, entities: &[Arc<Entity>]) {
        let name = descriptor.name.as_str();
        let added = entities
            .iter()
            .any(|entity| !overrides::overrides(cx.editor, entity, Overrides::Field(name, "")).is_empty());
        let menu = |ui: &mut Ui| {
            if menu_item(ui, "Reset", "", None, true).clicked() {
                let name = name.to_owned();
                cx.edit(move |editor| editor.submit(fields::reset_component(editor, &name)));
            }
            if name != Transform::NAME && name != Transform3d::NAME {
                remove_item(ui, cx, name);
            }
            if added {
                ui.separator();
                if let Some(apply) = widgets::override_menu(ui) {
                    let component = name.to_owned();
                    cx.edit(move |editor| settle_overrides(editor, Overrides::Field(&component, ""), apply));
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
            component_rows::show(ui, cx, descriptor, entities);
            extras::show(ui, cx, name, &entities[0]);
        });
    }

    /// A heading that folds its section, with a menu at its right if there is one.
    fn section(&mut self, ui: &mut Ui, title: &str, tip: &str, menu: Option<impl FnOnce(&mut Ui)>) {
        rule(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::TAB_BAR), Sense::click());
        let colors = colors(ui);
        let arrow = if self.collapsed.contains(title) {
            ICON_CHEVRON_RIGHT
        } else {
            ICON_EXPAND_MORE
        };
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

fn remove_item(ui: &mut Ui, cx: &mut Cx, component: &str) {
    if menu_item(ui, "Remove", "", None, true).clicked() {
        let component = component.to_owned();
        cx.edit(move |editor| editor.submit(fields::remove_component(editor, &component)));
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
            widgets::strong(ui, format!("{} entities", cx.editor.selection().len()));
            return;
        };
        let mut name = entity.name.clone();
        if widgets::text(ui, &mut name, "Name", "Name").changed() {
            let label = format!("Rename to {name}");
            cx.edit(move |editor| tree::preview_name(editor, &name));
            cx.editing(ui, label);
        }
    });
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
        return cx.invite(ui, advice, &["Import", "ProjectSettings", "InputSettings"]);
    }
    let properties = &scene.properties;
    let lists = FormCx::of(cx.editor.document());
    let edit = padded(ui, |ui| {
        widgets::strong(ui, &properties.name);
        widgets::edit_struct(ui, lists, &SCENE_FORM, properties)
    });
    if let Some((field, properties)) = edit {
        cx.edit(move |editor| settings::preview_scene_properties(editor, properties));
        cx.editing(ui, format!("Change the scene's {field}"));
    }
    rule(ui);
    let advice = "Select something in the viewport to edit it, or a tile layer in the Outliner to paint.";
    cx.invite(ui, advice, &["ProjectSettings", "InputSettings"]);
}
