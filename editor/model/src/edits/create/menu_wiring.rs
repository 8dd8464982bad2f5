//! Adding a ready menu, with the input actions, variables and table that make it work at once.

use super::boxes::Tree;
use super::menus::{self, Wiring};
use super::preset::MenuPart;
use super::screen_parts;
use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus as menu_bar};
use crate::edits::assets::library;
use backlot_document::components::{Action, Container, Declaration, Widget};
use backlot_document::{Asset, AssetKind, Blob, Entity, InputAction, Order, Patch, Settings, Variable};
use std::sync::Arc;

const ITEMS: &str = "name,price,icon\nPotion,3,\nRope,5,\nLantern,8,\n";

/// Adds an input action if there is none of that name, with those of some controls that are free. Returns its name.
fn action_for(settings: &mut Settings, name: &str, controls: [&str; 2]) -> String {
    let name = settings.present_action(name).to_owned();
    if settings.actions.iter().all(|action| action.name != name) {
        let is_free = |control: &&str| {
            !settings
                .actions
                .iter()
                .flat_map(InputAction::controls)
                .any(|bound| bound == control)
        };
        let mut action = InputAction::new(&name, false);
        action.keys = controls.into_iter().filter(is_free).map(String::from).collect();
        settings.actions.push(action);
    }
    name
}

fn declare(settings: &mut Settings, name: &str, first: &Variable) {
    if settings.variables.iter().all(|declared| declared.name != name) {
        settings.variables.push(Declaration::new(name, first));
    }
}

/// Gives the project what a menu needs. A gesture is then open.
fn preview_wiring(editor: &mut Editor, part: MenuPart) -> Wiring {
    let mut settings = editor.document().settings().clone();
    let mut wiring = Wiring {
        menu_action: settings.own_menu.clone(),
        inventory_action: String::new(),
        items: editor.document().named(AssetKind::Table, "items").cloned(),
        has_languages: editor.document().language_choices().len() > 1,
    };
    if !part.is_a_window() {
        return wiring;
    }
    if settings.own_menu.is_empty() {
        wiring.menu_action = action_for(&mut settings, "menu", ["Escape", "PadStart"]);
        settings.own_menu.clone_from(&wiring.menu_action);
    }
    for variable in [
        menus::PAUSED,
        menus::IN_OPTIONS,
        menus::IN_SLOTS,
        menus::IN_INVENTORY,
        menus::SHOPPING,
    ] {
        declare(&mut settings, variable, &Variable::Flag(false));
    }
    if matches!(part, MenuPart::Inventory | MenuPart::Shop) {
        declare(&mut settings, menus::INVENTORY, &Variable::List(Vec::new()));
        if wiring.items.is_none() {
            let table = Asset::Blob(Blob::new(AssetKind::Table, ITEMS.as_bytes()));
            let (path, patch) = library::new_asset(editor, "items", &table);
            editor.preview(vec![patch]);
            wiring.items = Some(path);
        }
    }
    match part {
        MenuPart::Inventory => wiring.inventory_action = action_for(&mut settings, "inventory", ["KeyB", "PadSelect"]),
        MenuPart::Shop => declare(&mut settings, menus::COINS, &Variable::Count(0)),
        _ => {}
    }
    editor.preview(vec![Patch::Settings(Arc::new(settings))]);
    wiring
}

fn pause_menu(editor: &Editor) -> Option<Arc<Entity>> {
    let is_it = |entity: &&Arc<Entity>| {
        entity.has::<Container>()
            && entity
                .get::<Widget>()
                .is_some_and(|widget| widget.shown_when == menus::PAUSED)
    };
    editor.scene()?.descendants(None).find(is_it).cloned()
}

/// Puts a button in the pause menu, above its last. A scene without one gets one.
fn preview_opener(editor: &mut Editor, opener: Tree, wiring: &Wiring) {
    if pause_menu(editor).is_none() {
        let menu = menus::tree_of(MenuPart::Pause, wiring).into_entities(editor, None);
        screen_parts::preview_boxes(editor, menu, false);
    }
    let (Some(menu), Some(scene)) = (pause_menu(editor), editor.scene()) else {
        return;
    };
    let orders: Vec<&Order> = scene.children(Some(menu.id)).map(|child| &child.order).collect();
    let before = orders.len().checked_sub(2).map(|index| orders[index]);
    let mut all = screen_parts::fitted_to_screen(editor, opener.into_entities(editor, Some(menu.id)));
    all[0].order = Order::between(before, orders.last().copied(), 1).remove(0);
    editor.preview(editor.put(all));
}

/// The options screen leads on to the player's own settings, so the pause menu need not.
fn preview_without_settings(editor: &mut Editor) {
    let (Some(menu), Some(scene)) = (pause_menu(editor), editor.scene()) else {
        return;
    };
    let only_opens_them = |child: &&Arc<Entity>| {
        let mut steps = editor.document().rules_of(child).flat_map(|rule| rule.actions());
        steps.next().is_some_and(|step| step.action == Action::OpenSettings {}) && steps.next().is_none()
    };
    let buttons: Vec<_> = scene.children(Some(menu.id)).filter(only_opens_them).cloned().collect();
    editor.preview(editor.removing(&buttons));
}

pub fn add_menu_part(editor: &mut Editor, part: MenuPart) {
    if let Some(menu) = pause_menu(editor).filter(|_| part == MenuPart::Pause) {
        editor.tell("The scene has a pause menu already");
        return editor.select([menu.id]);
    }
    let wiring = preview_wiring(editor, part);
    match part {
        MenuPart::Options => preview_opener(editor, menus::opener("Options", menus::IN_OPTIONS), &wiring),
        MenuPart::SaveSlots => preview_opener(editor, menus::opener("Saved games", menus::IN_SLOTS), &wiring),
        MenuPart::Inventory => preview_opener(editor, menus::opener("Inventory", menus::IN_INVENTORY), &wiring),
        _ => {}
    }
    if part == MenuPart::Options {
        preview_without_settings(editor);
    }
    let mut tree = menus::tree_of(part, &wiring);
    if !part.is_a_window() && !screen_parts::adds_to_a_container(editor) {
        tree = tree.changing(|widget: &mut Widget| {
            widget.anchor = backlot_document::components::Anchor::Middle;
            widget.stretch = backlot_document::components::Repeat::No;
            widget.size.x = 160.0;
        });
    }
    let all = tree.into_entities(editor, None);
    let Some(added) = screen_parts::preview_boxes(editor, all, !part.is_a_window()) else {
        return editor.cancel();
    };
    editor.commit(format!("Add {}", added.name));
    editor.select([added.id]);
    if part == MenuPart::Shop {
        editor.tell("The shop shows while the variable \"shopping\" is on. Set that by a rule or in a dialogue");
    }
}

register_commands!(register);

fn register(commands: &mut Commands) {
    let parts = [
        (
            "AddColumn",
            "Add column",
            MenuPart::Column,
            "container layout vertical stack vbox",
        ),
        ("AddRow", "Add row", MenuPart::Row, "container layout horizontal hbox"),
        ("AddBoxGrid", "Add grid of boxes", MenuPart::Grid, "container layout"),
        (
            "AddList",
            "Add scrolling list",
            MenuPart::List,
            "container repeat table items scroll",
        ),
        ("AddScreenSlider", "Add screen slider", MenuPart::Slider, "volume range"),
        ("AddToggle", "Add toggle", MenuPart::Toggle, "check box switch"),
        (
            "AddDropdown",
            "Add drop-down",
            MenuPart::Dropdown,
            "combo box select language",
        ),
        ("AddTabs", "Add tabs", MenuPart::Tabs, "pages radio buttons"),
        ("AddPauseMenu", "Add pause menu", MenuPart::Pause, "screen escape"),
        (
            "AddOptions",
            "Add options screen",
            MenuPart::Options,
            "menu settings volume language",
        ),
        (
            "AddSaveSlots",
            "Add save slots",
            MenuPart::SaveSlots,
            "menu screen load saved games",
        ),
        (
            "AddInventory",
            "Add inventory",
            MenuPart::Inventory,
            "menu screen items bag",
        ),
        ("AddShop", "Add shop", MenuPart::Shop, "menu screen buy store merchant"),
    ];
    for (position, (id, label, part, keywords)) in (10..).zip(parts) {
        commands
            .add(id, label)
            .menu(
                if part.is_a_window() {
                    menu_bar::READY_MENUS
                } else {
                    menu_bar::LAYOUT
                },
                position,
            )
            .keywords(keywords)
            .when(|editor| editor.has_scene() && !editor.is_playing())
            .run(move |editor| add_menu_part(editor, part));
    }
}
