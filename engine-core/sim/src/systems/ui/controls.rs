//! What pressing a button does, and moving a slider.

use super::cursors::{Cursor, Gesture, Menus};
use super::panes::Seen;
use crate::entities;
use crate::input::Adjustment;
use crate::session::players::owner;
use crate::state::{Event, Sim};
use crate::systems::{audio, feel};
use crate::variable::{Variable, numbered};
use backlot_document::components::{
    Button, Dropdown, DropdownOf, ImageStyle, List, ScreenImage, Slider, SliderOf, Tab, Toggle, ToggleOf, Trigger,
};
use backlot_document::{Entity, Id};
use backlot_world::screen::{Range, Setting, Spot, choices_of};
use glam::Vec2;

/// Names the variables of an entity's controls, each with its first value.
pub(super) fn declare(entity: &Entity, declare: &mut dyn FnMut(&str, Variable)) {
    if let Some(button) = entity.get::<Button>() {
        declare(&button.types_into, Variable::Text(String::new()));
    }
    if let Some(slider) = entity
        .get::<Slider>()
        .filter(|slider| slider.sets == SliderOf::Variable)
    {
        declare(&slider.variable, Range::of(slider).at(0.0));
    }
    if let Some(toggle) = entity
        .get::<Toggle>()
        .filter(|toggle| toggle.sets == ToggleOf::Variable)
    {
        declare(&toggle.variable, Variable::Flag(false));
    }
    if let Some(dropdown) = entity
        .get::<Dropdown>()
        .filter(|dropdown| dropdown.sets == DropdownOf::Variable)
    {
        declare(
            &dropdown.variable,
            Variable::Text(dropdown.options.first().cloned().unwrap_or_default()),
        );
    }
    if let Some(tab) = entity.get::<Tab>() {
        declare(&tab.variable, Variable::Text(tab.value.clone()));
    }
    if let Some(list) = entity.get::<List>() {
        declare(&list.variable, Variable::List(Vec::new()));
    }
}

fn set(sim: &mut Sim, id: Id, name: &str, player: Option<u8>, change: impl FnOnce(&Variable) -> Variable) {
    let name = numbered(name, || owner(sim, id).or(player));
    if !name.is_empty()
        && let Err(error) = sim.change_variable(Some(id), &name, |old| Ok(change(old)))
    {
        entities::report(sim, id, &error);
    }
}

/// Rules and expressions then read the row's item as `item`.
fn note_row(sim: &mut Sim, seen: &Seen, spot: Spot) {
    if let Some((item, (_, index))) = spot.row.and_then(|row| Some((seen.items.get(&row)?, row))) {
        sim.state.variables.set(List::ITEM, item.to_variable());
        sim.get_mut::<Menus>().pressed_row = Some(index);
    }
}

/// Returns whether the press is over: one that opens the options is not.
fn press_dropdown(sim: &mut Sim, cursor: &mut Cursor, spot: Spot, dropdown: &Dropdown, player: Option<u8>) -> bool {
    let assets = sim.world.shared_assets().clone();
    let choices = choices_of(&assets, dropdown);
    let closed = Spot { option: None, ..spot };
    let Some(&(value, _)) = spot.option.and_then(|option| choices.options.get(option as usize)) else {
        let held = match dropdown.sets {
            DropdownOf::Language => sim.language().to_owned(),
            DropdownOf::Variable => {
                let name = numbered(choices.variable, || owner(sim, spot.id).or(player));
                sim.variable(Some(spot.id), &name).unwrap_or_default().to_string()
            }
        };
        let option = choices
            .options
            .iter()
            .position(|(value, _)| *value == held)
            .unwrap_or(0);
        sim.get_mut::<Menus>().view_mut(player).open = Some(closed);
        cursor.choose(Some(Spot {
            option: Some(option as u32),
            ..spot
        }));
        return false;
    };
    set(sim, spot.id, choices.variable, player, |_| Variable::Text(value.into()));
    sim.get_mut::<Menus>().view_mut(player).open = None;
    cursor.choose(Some(closed));
    true
}

pub(super) fn press(sim: &mut Sim, cursor: &mut Cursor, seen: &Seen, spot: Spot, player: Option<u8>) {
    let id = spot.id;
    let Some(entity) = sim.world.scene().get(id).cloned() else {
        return;
    };
    let Some(button) = entity.get::<Button>() else { return };
    let has_style = entity
        .get::<ScreenImage>()
        .is_some_and(|image| image.style != ImageStyle::Own);
    let of_theme = sim.world.assets().theme().click.clone().filter(|_| has_style);
    audio::play_from(sim, id, button.sound.as_ref().or(of_theme.as_ref()));
    note_row(sim, seen, spot);
    if let Some(toggle) = entity.get::<Toggle>() {
        match Setting::of_toggle(toggle) {
            Some(setting) => feel::adjust(sim, player, setting, Adjustment::Step(1)),
            None => set(sim, id, &toggle.variable, player, |old| Variable::Flag(!old.is_on())),
        }
    }
    if let Some(tab) = entity.get::<Tab>() {
        set(sim, id, &tab.variable, player, |_| Variable::Text(tab.value.clone()));
    }
    if entity
        .get()
        .is_some_and(|dropdown| !press_dropdown(sim, cursor, spot, dropdown, player))
    {
        return;
    }
    sim.state
        .events
        .push(Event::new(Trigger::Clicked).to(id).of_player(player));
    cursor.field = (!button.types_into.is_empty()).then_some(id);
}

pub(super) fn step_slider(sim: &mut Sim, seen: &Seen, spot: Spot, steps: i8, player: Option<u8>) {
    let Some(slider) = sim.world.component::<Slider>(spot.id).cloned() else {
        return;
    };
    note_row(sim, seen, spot);
    match Setting::of_slider(&slider) {
        Some(setting) => feel::adjust(sim, player, setting, Adjustment::Step(steps)),
        None => set(sim, spot.id, &slider.variable, player, |old| {
            Range::of(&slider).stepped(old.amount(), steps.into())
        }),
    }
}

/// Puts a slider's knob at the pointer. Returns whether it has; a press on its label does not.
pub(super) fn drag_slider(sim: &mut Sim, seen: &Seen, spot: Spot, point: Vec2, gesture: &Gesture) -> bool {
    let slider = sim.world.component::<Slider>(spot.id).cloned();
    let track = seen.tracks.iter().find(|(of, _)| *of == spot);
    let Some((slider, (_, track))) = slider.zip(track) else {
        return false;
    };
    let mut share = (point.x - track.min.x) / track.size().x.max(1.0);
    if gesture.clicked && !(-0.15..=1.15).contains(&share) {
        return false;
    }
    share = if seen.is_mirrored { 1.0 - share } else { share }.clamp(0.0, 1.0);
    note_row(sim, seen, spot);
    match Setting::of_slider(&slider) {
        Some(setting) => feel::adjust(sim, gesture.player(), setting, Adjustment::To(share)),
        None => set(sim, spot.id, &slider.variable, gesture.player(), |_| {
            Range::of(&slider).at(share)
        }),
    }
    true
}
