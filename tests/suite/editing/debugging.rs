//! Breakpoints: where they halt a game, what shows there, and that the game plays as it would without them.

use crate::support::making::*;
use crate::support::*;
use backlot_model::Editor;
use backlot_model::play::{debugging, playtest};
use serde_json::json;

const WALKER: &str = r#"import "sums" as sums;
let speed = 2;
fn on_tick(seconds) {
    let steps = [random(1, 1000), 7];
    // Further.
    this.gone = sums::twice(this.speed);
    for step in steps {
        this.move(vec(step, 0));
    }
}"#;

fn walkers(names: &[&str]) -> Editor {
    let mut making = Making::new(KINDS[0]);
    making.file("walker.rhai", WALKER).file(
        "sums.rhai",
        "fn twice(number) {\n    let result = 2 * number;\n    result\n}",
    );
    for name in names {
        making.at(name, [0.0; 2], json!({ "walker.rhai": {} }));
    }
    editor_of(making.document)
}

fn halted_at(line: usize, names: &[&str]) -> Editor {
    let mut editor = walkers(names);
    debugging::toggle_breakpoint(&mut editor, &path("walker.rhai"), line);
    editor.perform("PlayGame");
    playtest::advance(&mut editor, 0.2);
    editor
}

fn calls(editor: &Editor) -> Vec<String> {
    let calls = debugging::stop(editor).into_iter().flat_map(|stop| &stop.calls);
    calls.map(|site| format!("{} {}", site.function, site.line)).collect()
}

/// `this/speed` is a part of a variable.
fn shown(editor: &Editor, names: &str) -> Option<String> {
    let mut variables = &debugging::stop(editor)?.variables;
    let mut value = None;
    for name in names.split('/') {
        let variable = variables.iter().find(|variable| variable.name == name)?;
        variables = &variable.parts;
        value = Some(variable.value.clone());
    }
    value
}

#[test]
fn a_breakpoint_halts_the_game_and_the_steps_walk_through_the_tick() {
    let mut editor = halted_at(5, &["Ann"]);
    assert!(!editor.is_running());
    assert_eq!(editor.playing().unwrap().runner.game().ticks(), 1);
    assert_eq!(calls(&editor), ["on_tick 6"]);
    assert_eq!(
        ["this", "this/speed", "steps/1", "this/gone"].map(|name| shown(&editor, name)),
        [Some("Ann".into()), Some("2".into()), Some("7".into()), None]
    );
    for (command, wanted) in [
        ("StepInto", &["on_tick 6", "twice 1"][..]),
        ("StepOver", &["on_tick 6", "twice 2"]),
        ("Step", &["on_tick 6", "twice 3"]),
        ("StepOut", &["on_tick 7"]),
        ("StepOver", &["on_tick 8"]),
        ("StepOver", &["on_tick 8"]),
    ] {
        editor.perform(command);
        assert_eq!(calls(&editor), wanted, "{command}");
    }
    assert_eq!(
        ["step", "this/gone"].map(|name| shown(&editor, name).unwrap()),
        ["7", "4"]
    );
    editor.perform("StepOver");
    assert!(calls(&editor).is_empty() && !editor.is_running());
}

#[test]
fn continuing_comes_to_each_entity_and_then_runs_on() {
    let mut editor = halted_at(4, &["Ann", "Bob", "Cy"]);
    editor.perform("Continue");
    assert_eq!(shown(&editor, "this").unwrap(), "Bob");
    editor.perform("ClearBreakpoints");
    editor.perform("Pause");
    playtest::advance(&mut editor, 0.1);
    assert!(editor.is_running() && editor.playing().unwrap().runner.game().ticks() > 4);
}

#[test]
fn a_game_with_breakpoints_plays_as_one_without_and_halts_again_after_a_rewind() {
    let mut editor = halted_at(4, &["Ann"]);
    let mut rolls = Vec::new();
    for _ in 0..5 {
        editor.perform("StepOver");
        rolls.push(shown(&editor, "steps/0").unwrap());
        editor.perform("Continue");
        playtest::advance(&mut editor, 0.2);
    }
    let runner = &editor.playing().unwrap().runner;
    let mut plain = backlot_sim::Runner::new(begin(&editor_of(editor.document().clone())), runner.recording());
    for _ in 0..6 {
        plain.step();
    }
    assert_eq!((runner.game().ticks(), runner.game().hash()), (6, plain.game().hash()));

    playtest::seek(&mut editor, 2);
    assert!(calls(&editor).is_empty());
    editor.perform("Step");
    editor.perform("Step");
    assert_eq!(shown(&editor, "steps/0").unwrap(), rolls[2]);
}

#[test]
fn breakpoints_keep_to_their_lines_and_to_a_renamed_script() {
    let mut editor = walkers(&["Ann"]);
    let script = path("walker.rhai");
    for line in [4, 8] {
        debugging::toggle_breakpoint(&mut editor, &script, line);
    }
    let shorter = WALKER.replace("    // Further.\n", "");
    debugging::follow_text(&mut editor, &script, WALKER, &shorter);
    assert_eq!(debugging::breakpoints(&editor, &script), [4, 7].into());
    debugging::follow_text(&mut editor, &script, &shorter, WALKER);
    let renamed = backlot_model::edits::assets::library::rename_asset(&mut editor, &script, "runner").unwrap();
    assert_eq!(debugging::breakpoints(&editor, &renamed), [4, 8].into());
}
