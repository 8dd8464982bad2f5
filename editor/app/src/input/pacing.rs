//! Spreads a quick drag over frames. egui looks for what is under the pointer once a frame, so a press, the move and
//! the release that all fall into one slow frame would grab nothing and drop nothing. A shortcut likewise waits for
//! what was typed before it, since shortcuts are carried out before any field has seen the frame's text. So do Tab and Enter.
//! What is typed after a shortcut, Tab or a click waits until the keyboard has gone where those send it.

use egui::{Event, Key, Modifiers};

fn is_shortcut(key: Key, modifiers: Modifiers) -> bool {
    modifiers.command || key == Key::Tab || (Key::F1..=Key::F35).contains(&key)
}

#[derive(Default)]
pub struct Pacing {
    waiting: Vec<Event>,
    /// Where the button went down, until the pointer has been seen to leave there.
    pressed: Option<egui::Pos2>,
    dragging: bool,
}

impl Pacing {
    /// Takes out the events that must wait for the next frame. Returns whether there are any.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        const SLACK: f32 = 4.0;
        events.splice(0..0, self.waiting.drain(..));
        let mut began = false;
        let mut left = false;
        let mut dropped = false;
        let mut released: Option<egui::Pos2> = None;
        let mut typed = false;
        let mut sent_keyboard = false;
        let waits = |event: &Event| {
            match *event {
                Event::PointerButton { .. } if left || dropped => return true,
                Event::PointerButton { pos, pressed, .. } => {
                    self.pressed = pressed.then_some(pos);
                    began = pressed;
                    released = (!pressed).then_some(pos);
                    dropped = std::mem::take(&mut self.dragging);
                }
                Event::Key {
                    pressed: true,
                    key,
                    modifiers,
                    ..
                } if is_shortcut(key, modifiers) => {
                    if typed || sent_keyboard {
                        return true;
                    }
                    sent_keyboard = true;
                }
                Event::Text(_) | Event::Key { pressed: true, .. } if sent_keyboard || released.is_some() => {
                    return true;
                }
                // It would take a suggestion that was made for the text as it was.
                Event::Key {
                    pressed: true,
                    key: Key::Enter,
                    ..
                } if typed => return true,
                Event::Text(_)
                | Event::Paste(_)
                | Event::Key {
                    pressed: true,
                    key: Key::Enter | Key::Backspace | Key::Delete,
                    ..
                } => typed = true,
                Event::PointerMoved(at) if dropped || released.is_some_and(|from| from.distance(at) > SLACK) => {
                    return true;
                }
                Event::PointerMoved(at) if self.pressed.is_some_and(|from| from.distance(at) > SLACK) => {
                    if began {
                        return true;
                    }
                    self.pressed = None;
                    left = true;
                    self.dragging = true;
                }
                _ => {}
            }
            false
        };
        let cut = events.iter().position(waits).unwrap_or(events.len());
        self.waiting = events.split_off(cut);
        !self.waiting.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(key: Key, modifiers: Modifiers) -> Event {
        Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }
    }

    fn assert_each_has_its_own_frame(keys: [Event; 3]) {
        let mut pacing = Pacing::default();
        let mut events = keys.to_vec();
        for (index, key) in keys.into_iter().enumerate() {
            assert_eq!(
                (pacing.pace(&mut events), std::mem::take(&mut events)),
                (index < 2, vec![key])
            );
        }
    }

    #[test]
    fn tab_has_a_frame_of_its_own_between_two_numbers() {
        let keys = [
            Event::Text("192".into()),
            press(Key::Tab, Modifiers::NONE),
            Event::Text("112".into()),
        ];
        assert_each_has_its_own_frame(keys);
    }

    #[test]
    fn a_shortcut_comes_a_frame_after_what_was_typed_before_it() {
        let keys = [
            Event::Text("100".into()),
            press(Key::Enter, Modifiers::NONE),
            press(Key::S, Modifiers::COMMAND),
        ];
        assert_each_has_its_own_frame(keys);
    }

    #[test]
    fn a_drag_within_one_frame_takes_four_and_a_click_takes_one() {
        let from = egui::pos2(10.0, 10.0);
        let to = egui::pos2(300.0, 90.0);
        let button = |pos, pressed| Event::PointerButton {
            pos,
            pressed,
            button: egui::PointerButton::Primary,
            modifiers: Default::default(),
        };
        let drag = [
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
            Event::PointerMoved(from),
        ];
        let mut pacing = Pacing::default();
        let mut events = drag.to_vec();
        for (index, event) in drag.into_iter().enumerate() {
            assert_eq!(
                (pacing.pace(&mut events), std::mem::take(&mut events)),
                (index < 3, vec![event])
            );
        }
        let click = [button(to, true), Event::PointerMoved(to), button(to, false)];
        assert!(!pacing.pace(&mut click.to_vec()));
        let mut two_clicks = [&click[..], &[Event::PointerMoved(from), button(from, true)]].concat();
        assert!(pacing.pace(&mut two_clicks));
        assert_eq!(two_clicks, click);
    }
}
