//! Random clicks, drags, keys and commands in the real interface. `MONKEY_ACTIONS` says how many, and `MONKEY_SEED` which.

use crate::support::driver::{Driver, Waiting};
use crate::support::*;
use backlot_document::{Document, Files, Store};
use backlot_model::CommandId;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};
use fastrand::Rng;

/// These would close the project, or reach outside it.
const SPARED: [CommandId; 6] = [
    "NewProject",
    "OpenProject",
    "CloseProject",
    "Quit",
    "Shortcuts",
    "Palette",
];
const TEXTS: [&str; 12] = [
    "0",
    "1",
    "-3",
    "0,5",
    "17",
    "360",
    "1e9",
    "1/0",
    "",
    "é <&> \"ö\"",
    "../con",
    "Coin",
];
const LOOSE_ENDS: [&str; 7] = [
    "Bake navigation",
    "is missing",
    "there is no input action",
    "is gone",
    "does nothing",
    "has keys for",
    "only the first one",
];
/// The monkey types nonsense into these.
const TYPED: [&str; 4] = [".ink", ".rhai", ".wgsl", ".csv"];
const SIZE: egui::Vec2 = vec2(1100.0, 680.0);

struct Monkey {
    app: Driver,
    rng: Rng,
    /// egui's clock. It stands still while other threads work, so that their pace makes or breaks no double click.
    time: f64,
}

impl Monkey {
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.app.0.input_mut().events.extend(events);
        self.time += 1.0 / 60.0;
        self.step();
    }

    fn step(&mut self) {
        self.app.0.input_mut().time = Some(self.time);
        self.app.0.step();
    }

    fn wait(&mut self) {
        for _ in 0..2 {
            self.step();
            let waiting = Waiting::new("the editor's jobs");
            while !self.app.0.state().is_settled() {
                waiting.pause();
                self.step();
            }
        }
        self.time += 0.2;
    }

    fn command(&mut self, action: CommandId) {
        for _ in 0..2 {
            self.press(Key::Escape, Modifiers::NONE);
        }
        self.press(Key::P, Modifiers::COMMAND | Modifiers::SHIFT);
        self.frame([]);
        if self.app.0.ctx.text_edit_focused() {
            self.enter(self.app.editor().commands()[action].label)
        }
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn enter(&mut self, text: &str) {
        self.press(Key::A, Modifiers::COMMAND);
        self.frame([Event::Text(text.into())]);
        self.press(Key::Enter, Modifiers::NONE);
    }

    fn gesture(&mut self, from: Pos2, to: Pos2) {
        let buttons = [PointerButton::Secondary, PointerButton::Middle];
        let button = buttons
            .get(self.rng.usize(..16))
            .copied()
            .unwrap_or(PointerButton::Primary);
        let held = [Modifiers::SHIFT, Modifiers::COMMAND, Modifiers::ALT];
        let modifiers = held.get(self.rng.usize(..16)).copied().unwrap_or_default();
        let change = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        };
        self.frame([
            Event::ModifiersChanged(modifiers),
            Event::PointerMoved(from),
            change(from, true),
        ]);
        if from != to {
            self.frame([Event::PointerMoved(from.lerp(to, 0.5))]);
            self.frame([Event::PointerMoved(to)]);
            if let Some((key, held)) = [
                (Key::Escape, Modifiers::NONE),
                (Key::Z, Modifiers::COMMAND),
                (Key::Delete, Modifiers::NONE),
            ]
            .get(self.rng.usize(..30))
            {
                self.press(*key, *held);
            }
        }
        self.frame([change(to, false)]);
        self.frame([Event::ModifiersChanged(Modifiers::NONE)]);
    }

    fn act(&mut self) {
        let mut widgets: Vec<(String, Role, Rect)> = Vec::new();
        for node in self
            .app
            .0
            .query_all(by().predicate(|control| control.label().is_some() && control.raw_bounds().is_some()))
        {
            widgets.push((
                node.accesskit_node().label().unwrap(),
                node.accesskit_node().role(),
                node.rect(),
            ));
        }
        // No file is named, since it could be anywhere.
        if widgets.iter().any(|(label, ..)| label == "Name or path") {
            return self.press(Key::Escape, Modifiers::NONE);
        }
        let commands = self.app.editor().commands().clone();
        let is_spared = |label: &str| {
            label == "Search commands" || SPARED.iter().any(|action| label.starts_with(commands[*action].label))
        };
        let is_free = |at: &Pos2| {
            !widgets
                .iter()
                .any(|(label, _, rect)| rect.expand(8.0).contains(*at) && is_spared(label))
        };
        let screen = Rect::from_min_size(Pos2::ZERO, SIZE);
        let all: Vec<_> = widgets
            .iter()
            .filter(|(_, role, rect)| *role != Role::Label && screen.contains(rect.center()))
            .collect();
        let largest = all
            .iter()
            .filter(|(_, role, _)| *role == Role::Canvas)
            .max_by_key(|control| control.2.area() as u32);
        let rng = &mut self.rng;
        let view = largest.map_or(screen, |control| control.2);
        // What is on top comes last.
        let widget = if rng.u8(..3) == 0 {
            all[all.len() - 1 - rng.usize(..all.len().min(12))]
        } else {
            rng.choice(&all).unwrap()
        };
        let other = rng.choice(&all).unwrap().2;
        let [a, b, anywhere, on_widget] = [view, view, screen, widget.2.intersect(screen)]
            .map(|rect| rect.min + rect.size() * vec2(rng.f32(), rng.f32()));
        let mut allowed = commands.all();
        allowed.retain(|command| !SPARED.contains(&command.id));
        let usable: Vec<_> = allowed
            .iter()
            .filter(|command| self.app.editor().can(command.id))
            .collect();
        let action = rng.choice(usable).unwrap().id;
        let text = rng.choice(TEXTS).unwrap();
        let is_playing = self.app.editor().playing().is_some();
        let (from, to) = match rng.u8(..100) {
            0..8 if is_playing => return self.press(Key::F8, Modifiers::NONE),
            0..30 => (on_widget, on_widget),
            30..40 => (
                on_widget,
                rng.choice([a, other.center(), on_widget + vec2(30.0, 0.0)]).unwrap(),
            ),
            40..52 => (a, b),
            52..60 => (a, a),
            60..63 => (anywhere, anywhere + (a - b) / 8.0),
            63..66 => {
                let delta = vec2(0.0, rng.f32() * 240.0 - 120.0);
                let wheel = Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Point,
                    delta,
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Wheel,
                    modifiers: Modifiers::NONE,
                };
                return self.frame([Event::PointerMoved(anywhere), wheel]);
            }
            66..72 => return self.press(Key::Escape, Modifiers::NONE),
            72..82 => {
                let keyed = allowed.iter().flat_map(|command| command.default_keys);
                let chord = rng.choice(Vec::from_iter(keyed)).unwrap();
                let [command, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|held| chord.contains(held));
                let key = chord.rsplit('+').next().and_then(Key::from_name).unwrap_or(Key::Plus);
                return self.press(
                    key,
                    Modifiers {
                        command,
                        shift,
                        alt,
                        ..Modifiers::NONE
                    },
                );
            }
            _ => return self.command(action),
        };
        if is_free(&from) && is_free(&to) {
            self.gesture(from, to);
        }
        if self.app.0.ctx.text_edit_focused() && self.rng.u8(..5) > 0 {
            self.enter(text);
        }
    }
}

/// Names the first line that differs.
#[track_caller]
fn assert_same(found: &Files, wanted: &Files) {
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(wanted.keys()));
    if let Some((name, bytes)) = found.iter().find(|(name, bytes)| wanted[*name] != **bytes) {
        let [found, wanted] = [bytes, &wanted[name]].map(|contents| String::from_utf8_lossy(contents));
        panic!(
            "{name}: {:?}",
            found.lines().zip(wanted.lines()).enumerate().find(|(_, (a, b))| a != b)
        );
    }
}

fn let_loose(name: &str, first: &Document) {
    let number = |name: &str, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let seed = number("MONKEY_SEED", 1);
    Store::create(folder.path(), first).unwrap();
    let startup = backlot::Startup {
        project: Some(folder.path().into()),
        seed: Some(seed),
        ..Default::default()
    };
    let mut monkey = Monkey {
        app: Driver::of(startup),
        rng: Rng::with_seed(seed),
        time: 100.0,
    };
    monkey.app.0.set_size(SIZE);
    monkey.app.settle();
    let actions = number("MONKEY_ACTIONS", 400);
    let mut changes = 0;
    for count in 0..actions {
        let before = monkey.app.editor().steps();
        // The panels would otherwise soon leave no room for the viewport.
        if count % 60 == 59 {
            monkey.command("ResetLayout")
        } else {
            monkey.act()
        }
        monkey.wait();
        changes += u64::from(monkey.app.editor().steps() != before);
        assert!(
            !monkey.app.says("a fault of its own"),
            "a job panicked at action {count}"
        );
    }
    let mut app = monkey.app;
    for _ in 0..4 {
        app.key(Key::Escape);
        app.key(Key::F8);
        if app.has("Discard all") {
            app.click("Discard all");
        }
    }
    for _ in app.editor().steps().0..app.editor().steps().1 {
        app.ctrl(Key::Y);
    }
    app.ctrl(Key::S);
    // It shows what is in the way, if what follows fails.
    app.0
        .render()
        .unwrap()
        .save(format!("{}/monkey-{name}.png", env!("CARGO_TARGET_TMPDIR")))
        .unwrap();
    let saved = Store::open(folder.path()).unwrap().1;
    let steps = app.editor().steps().0;
    println!("{changes} of {actions} actions changed the history, and {steps} edits are left to undo");
    assert!(changes > actions / 40 && saved.damaged().is_empty());
    assert_same(&saved.to_files(), &app.editor().document().to_files());
    // What a designer may well leave behind, such as a sprite whose image was deleted, is a problem but no damage.
    let checked = backlot(folder.path(), &["check", "."]);
    let is_damage = |problem: &&serde_json::Value| {
        let [file, message] = ["file", "message"].map(|key| problem[key].as_str().unwrap());
        !TYPED.iter().any(|ending| file.ends_with(ending)) && !LOOSE_ENDS.iter().any(|words| message.contains(words))
    };
    let damage: Vec<_> = checked.json["problems"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_damage)
        .collect();
    assert!(damage.is_empty(), "{damage:#?}");
    while app.editor().steps().0 > 0 {
        let left = app.editor().steps().0;
        app.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        app.0.step();
        assert_eq!(app.editor().steps().0, left - 1);
    }
    app.ctrl(Key::S);
    assert_same(&files_in(folder.path()), &first.to_files());
    assert_eq!(backlot(folder.path(), &["check", "."]).status, 0);
}

#[test]
fn a_monkey_harms_no_2d_project() {
    let_loose("2d", &sample());
}

#[test]
fn a_monkey_harms_no_3d_project() {
    let_loose("3d", crate::support::spatial::room().document());
}
