//! Adding a ready-made part to the screen UI.

use super::preset::ScreenPart;
use super::{menus, widgets};
use crate::editor::Editor;
use crate::edits::components::furnishing;
use crate::edits::placement::{self, last_order};
use crate::viewport::screen::MARGIN;
use backlot_document::components::{
    Action, ActionKind, Anchor, Bar, Button, CameraView, Container, ScreenText, TextStyle, TouchButton, TouchStick,
    Traits, Widget,
};
use backlot_document::{Entity, FieldKind, Form, Id, Order};
use backlot_sim::components::{Health, Pickup};
use glam::{Vec2, vec2};
use std::sync::Arc;

/// The part first, and then what is in it.
pub(super) fn screen_part(editor: &Editor, part: ScreenPart, shown_when: &str) -> Vec<Entity> {
    fitted_to_screen(editor, boxes_of(editor, part, shown_when))
}

fn boxes_of(editor: &Editor, part: ScreenPart, shown_when: &str) -> Vec<Entity> {
    let [id, ids @ ..] = [(); 10].map(|()| editor.fresh_id());
    let new = Entity::new(id, Form::label(&format!("{part:?}")));
    let placed = |anchor, offset, size| new.clone().with(widgets::at(anchor, offset, size));
    match part {
        ScreenPart::Text => {
            vec![placed(Anchor::Top, Vec2::Y * MARGIN, vec2(160.0, 20.0)).with(widgets::centred("Text", 8.0))]
        }
        ScreenPart::Counter => vec![placed(Anchor::TopLeft, Vec2::splat(MARGIN), widgets::LINE).with(counter(editor))],
        ScreenPart::HealthBar => {
            vec![placed(Anchor::TopRight, vec2(-MARGIN, MARGIN), vec2(60.0, 8.0)).with(health_bar(editor))]
        }
        ScreenPart::Panel => {
            vec![placed(Anchor::Middle, Vec2::ZERO, vec2(160.0, 100.0)).with(widgets::plain(widgets::PANEL))]
        }
        ScreenPart::Button => vec![widgets::button(
            new,
            "Button",
            Vec2::ZERO,
            Action::of_kind(ActionKind::ChangeScene),
        )],
        ScreenPart::TextField => vec![widgets::text_field(new, "Name", Vec2::ZERO)],
        ScreenPart::Lobby => widgets::lobby(new, ids),
        ScreenPart::Dialogue => menus::dialogue_box().into_entities(editor, None),
        ScreenPart::WinScreen => widgets::end_screen(new, [ids[0], ids[1]], shown_when, "Win message", "You win!"),
        ScreenPart::LoseScreen => widgets::end_screen(new, [ids[0], ids[1]], "lost", "Lose message", "Game over"),
        ScreenPart::TouchStick => {
            vec![placed(Anchor::BottomLeft, vec2(12.0, -12.0), Vec2::splat(60.0)).with(TouchStick::default())]
        }
        ScreenPart::TouchButton => {
            let action = action_without_button(editor);
            let look = placed(Anchor::BottomRight, Vec2::splat(-12.0), Vec2::splat(44.0))
                .with(widgets::centred(&Form::label(&action), 6.0));
            vec![look.with(TouchButton {
                action,
                ..TouchButton::default()
            })]
        }
        ScreenPart::CameraView => {
            let cameras = in_scene(editor).filter(|entity| entity.has_trait(Traits::CAMERA));
            let camera = cameras.last().map(|entity| entity.id);
            vec![placed(Anchor::BottomRight, Vec2::splat(-MARGIN), vec2(80.0, 45.0)).with(CameraView { camera })]
        }
    }
}

/// Scales boxes to the project's screen, orders them, and puts those without a parent into the first.
pub(super) fn fitted_to_screen(editor: &Editor, mut all: Vec<Entity>) -> Vec<Entity> {
    let id = all[0].id;
    let scale = editor.document().settings().ui_height / 180.0;
    let mut order = None;
    for (index, entity) in all.iter_mut().enumerate() {
        if let Some(widget) = entity.get::<Widget>().cloned() {
            entity.set(Widget {
                offset: widget.offset * scale,
                size: widget.size * scale,
                padding: widget.padding * scale,
                ..widget
            });
        }
        if let Some(container) = entity.get::<Container>().cloned() {
            entity.set(Container {
                gap: container.gap * scale,
                ..container
            });
        }
        if let Some(text) = entity.get::<ScreenText>().cloned() {
            entity.set(ScreenText {
                size: text.size * scale,
                ..text
            });
        }
        if index > 0 {
            entity.parent.get_or_insert(id);
        }
        entity.order = Order::after(order.as_ref());
        order = Some(entity.order.clone());
    }
    all
}

fn in_scene(editor: &Editor) -> impl Iterator<Item = &Arc<Entity>> {
    editor.scene().into_iter().flat_map(|scene| scene.descendants(None))
}

/// It counts what the scene's first pickup does.
fn counter(editor: &Editor) -> ScreenText {
    let pickup = in_scene(editor).find_map(|entity| entity.get::<Pickup>());
    let name = pickup.map_or("coins", |pickup| &pickup.variable);
    ScreenText {
        text: format!("{}: {{{name}}}", Form::label(name)),
        style: TextStyle::Body,
        ..ScreenText::default()
    }
}

fn health_bar(editor: &Editor) -> Bar {
    let mut healths = in_scene(editor).filter_map(|entity| entity.get::<Health>());
    let Some(health) = healths.find(|health| !health.variable.is_empty()) else {
        return Bar::default();
    };
    Bar {
        variable: health.variable.clone(),
        full: health.full as f32,
        ..Bar::default()
    }
}

/// The first input action that has no touch button yet, preferring those that the scene listens to.
fn action_without_button(editor: &Editor) -> String {
    let document = editor.document();
    let heard: Vec<_> = in_scene(editor)
        .flat_map(|entity| entity.words(document.registry(), |kind| *kind == FieldKind::Action))
        .collect();
    let has_button = |name: &String| {
        in_scene(editor)
            .filter_map(|entity| entity.get::<TouchButton>())
            .any(|button| button.action == *name)
    };
    let actions = document.settings().actions.iter();
    let free = actions.filter(|action| action.negative.is_none() && !has_button(&action.name));
    free.map(|action| &action.name)
        .min_by_key(|name| !heard.contains(name))
        .cloned()
        .unwrap_or_default()
}

pub(super) fn add_screen_part(editor: &mut Editor, part: ScreenPart) {
    // The first goal has brought one along.
    let announces =
        |entity: &&std::sync::Arc<Entity>| entity.get::<Widget>().is_some_and(|widget| widget.shown_when == "won");
    if part == ScreenPart::WinScreen
        && let Some(id) = editor
            .scene()
            .and_then(|scene| Some(scene.entities().find(announces)?.id))
    {
        editor.tell("The scene has a win screen already");
        return editor.select([id]);
    }
    let nests = matches!(part, ScreenPart::Text | ScreenPart::Button | ScreenPart::TextField)
        || (adds_to_a_container(editor)
            && matches!(part, ScreenPart::Panel | ScreenPart::Counter | ScreenPart::HealthBar));
    let all = boxes_of(editor, part, "won");
    let Some(added) = preview_boxes(editor, all, nests) else {
        return;
    };
    if part == ScreenPart::HealthBar {
        editor.preview(editor.put(furnishing::characters_given_health(editor)));
    }
    editor.commit(format!("Add {}", added.name));
    editor.select([added.id]);
}

/// The selected panel, or that of the selected part.
fn selected_panel(editor: &Editor) -> Option<&Arc<Entity>> {
    let is_panel = |entity: &&std::sync::Arc<Entity>| {
        entity.has::<Widget>()
            && !entity.has::<Button>()
            && !entity.has::<ScreenText>()
            && !entity.has::<Bar>()
            && !entity.has::<CameraView>()
            && !entity.has::<TouchStick>()
    };
    editor.scene()?.lineage(editor.sole_selected()?.id).find(is_panel)
}

pub(super) fn adds_to_a_container(editor: &Editor) -> bool {
    selected_panel(editor).is_some_and(|panel| panel.has::<Container>())
}

/// Adds a box with those in it, under the last of its kind, and in the selected panel if it `nests`. A gesture is then open.
pub(super) fn preview_boxes(editor: &mut Editor, all: Vec<Entity>, nests: bool) -> Option<Entity> {
    let mut all = fitted_to_screen(editor, all);
    let scene = editor.scene()?;
    let mut entity = all.remove(0);
    let panel: Option<Id> = selected_panel(editor).filter(|_| nests).map(|panel| panel.id);
    let mut widget = entity.get::<Widget>().cloned().unwrap_or_default();
    let others: Vec<_> = scene
        .children(panel.or(placement::default_parent(editor)))
        .filter_map(|other| other.get::<Widget>())
        .collect();
    while all.is_empty()
        && widget.size.y > 0.0
        && others
            .iter()
            .any(|other| (other.anchor, other.offset, other.size) == (widget.anchor, widget.offset, widget.size))
    {
        widget.offset.y += (widget.size.y + 4.0) * if widget.anchor.share().y == 1.0 { -1.0 } else { 1.0 };
    }
    entity.set(widget);
    entity.name = editor.free_entity_name(&entity.name);
    match panel {
        Some(_) => {
            entity.parent = panel;
            entity.order = last_order(scene, panel);
        }
        None => entity = placement::under_default_parent(editor, entity),
    }
    editor.preview(editor.put([entity.clone()].into_iter().chain(all)));
    Some(entity)
}
