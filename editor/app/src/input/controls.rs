//! The window's keys and mouse, by the names that games know them by.

use backlot_sim::Controls;
use egui::{Event, Key, PointerButton};

/// The W3C code of the physical key that an event is about, and whether it went down.
pub fn physical(event: &Event) -> Option<(String, bool)> {
    let Event::Key {
        key,
        physical_key,
        pressed,
        ..
    } = event
    else {
        return None;
    };
    let name = format!("{:?}", physical_key.unwrap_or(*key));
    let code = match name.as_str() {
        "OpenBracket" => "BracketLeft".into(),
        "CloseBracket" => "BracketRight".into(),
        "Backtick" => "Backquote".into(),
        "Equals" => "Equal".into(),
        letter if letter.len() == 1 => format!("Key{letter}"),
        digit if digit.len() == 4 && digit.starts_with("Num") => digit.replace("Num", "Digit"),
        _ => name,
    };
    Some((code, *pressed))
}

/// The same for a mouse button.
pub fn button(event: &Event) -> Option<(String, bool)> {
    let Event::PointerButton { button, pressed, .. } = event else {
        return None;
    };
    let name = match button {
        PointerButton::Primary => "Left",
        PointerButton::Secondary => "Right",
        PointerButton::Middle => "Middle",
        PointerButton::Extra1 => "Back",
        PointerButton::Extra2 => "Forward",
    };
    Some((format!("Mouse{name}"), *pressed))
}

/// Hands events on to a game's controls. Presses of the `keys` and of the `mouse` count only while the game has those,
/// but a release always does.
pub fn feed(controls: &mut Controls, events: &[Event], keys: bool, mouse: bool) {
    for event in events {
        let wanted = |heard: bool| move |(_, down): &(String, bool)| heard || !down;
        if let Some((name, down)) = physical(event)
            .filter(wanted(keys))
            .or(button(event).filter(wanted(mouse)))
        {
            controls.set(&name, down);
        }
        match event {
            Event::WindowFocused(false) => controls.release_all(),
            Event::Text(text) | Event::Paste(text) | Event::Ime(egui::ImeEvent::Commit(text)) if keys => {
                controls.type_in(text)
            }
            Event::Key {
                key: Key::Enter,
                pressed: true,
                ..
            } if keys => controls.type_in("\n"),
            Event::Key {
                key: Key::Backspace,
                pressed: true,
                ..
            } if keys => controls.type_in("\u{8}"),
            Event::MouseMoved(by) if mouse => controls.move_mouse(glam::vec2(by.x, by.y)),
            Event::MouseWheel { delta, .. } if mouse => controls.turn_wheel(delta.y),
            _ => {}
        }
    }
}
