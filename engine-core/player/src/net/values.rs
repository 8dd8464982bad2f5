//! Input as a row of whole numbers, of which only the changes are sent.

use super::news::NetError;
use backlot_document::InputAction;
use backlot_document::components::PlayerSlot;
use backlot_sim::{Input, Players, Pointer, Turn};
use glam::{ivec2, uvec2};

/// Where the typed letters and the actions begin. Before them are the pointer's state, its place, its screen and its wheel.
const TYPED: usize = 6;
const ACTIONS: usize = TYPED + Input::MOST_TYPED;

/// For each number that differs, how many were skipped before it, and what to add to it.
pub(super) type Changes = Vec<(u32, i32)>;

pub(super) fn idle(actions: &[InputAction]) -> Vec<i32> {
    vec![0; ACTIONS + actions.len()]
}

pub(super) fn of(input: &Input, actions: &[InputAction]) -> Vec<i32> {
    let mut values = idle(actions);
    if let Some(Pointer {
        at,
        screen,
        down,
        wheel,
    }) = input.pointer()
    {
        values[..TYPED].copy_from_slice(&[
            1 + i32::from(down),
            at.x,
            at.y,
            screen.x as i32,
            screen.y as i32,
            wheel.into(),
        ]);
    }
    for (value, letter) in values[TYPED..ACTIONS].iter_mut().zip(input.typed().chars()) {
        *value = letter as i32;
    }
    for (value, InputAction { name, negative, .. }) in values[ACTIONS..].iter_mut().zip(actions) {
        *value = if negative.is_some() {
            (input.axis(name) * 1e3).round() as i32
        } else {
            input.holds(name).into()
        };
    }
    values
}

/// Any numbers make some input.
pub(super) fn to_input(values: &[i32], actions: &[InputAction]) -> Input {
    let Some((&[state, x, y, width, height, wheel], rest)) = values.split_first_chunk() else {
        return Input::default();
    };
    let pointer = Pointer {
        at: ivec2(x, y),
        screen: uvec2(width as u32, height as u32),
        down: state == 2,
        wheel: wheel.signum() as i8,
    };
    let letters = rest
        .iter()
        .take(Input::MOST_TYPED)
        .filter_map(|code| char::from_u32(*code as u32));
    let typed: String = letters.filter(|letter| *letter != '\0').collect();
    let mut input = Input::default()
        .with_pointer((state != 0).then_some(pointer))
        .with_typed(&typed);
    for (action, value) in actions.iter().zip(values.iter().skip(ACTIONS)) {
        if *value == 0 {
            continue;
        }
        input = match action.negative {
            Some(_) => input.with_axis(&action.name, *value as f32 / 1e3),
            None => input.with(&action.name),
        };
    }
    input
}

/// A letter is typed once, and the wheel turned once, though a player's last input is used again.
pub(super) fn forget_typed(values: &mut [i32]) {
    if let Some(typed) = values.get_mut(TYPED - 1..ACTIONS) {
        typed.fill(0);
    }
}

/// Makes `known` the same as `new`.
pub(super) fn changes(known: &mut [i32], new: &[i32]) -> Changes {
    let mut changes = Changes::new();
    let mut skipped = 0;
    for (old, new) in known.iter_mut().zip(new) {
        match new.wrapping_sub(std::mem::replace(old, *new)) {
            0 => skipped += 1,
            more => changes.push((std::mem::take(&mut skipped), more)),
        }
    }
    changes
}

/// Changes nothing if any is beyond the row.
pub(super) fn apply(known: &mut [i32], changes: &Changes) -> Result<(), NetError> {
    let length: u64 = changes.iter().map(|(skipped, _)| u64::from(*skipped) + 1).sum();
    if length > known.len() as u64 {
        return Err(NetError::DamagedTurn);
    }
    let mut at = 0;
    for (skipped, more) in changes {
        at += *skipped as usize;
        known[at] = known[at].wrapping_add(*more);
        at += 1;
    }
    Ok(())
}

/// `all` holds the values of each of the eight players in turn.
pub(super) fn to_turn(players: Players, all: &[i32], actions: &[InputAction]) -> Turn {
    let mut turn = Turn::online(players);
    for (player, values) in (1..=PlayerSlot::MOST).zip(all.chunks(ACTIONS + actions.len())) {
        if players.has(player) {
            turn = turn.with(player, to_input(values, actions));
        }
    }
    turn
}
