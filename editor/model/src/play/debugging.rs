//! Breakpoints in scripts, and walking through the lines that a game has run from one.

use super::playtest::set_paused;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::AssetPath;
use backlot_sim::{Stop, Stride};
use std::collections::BTreeSet;

/// The line at which a breakpoint has halted the game.
pub fn stop(editor: &Editor) -> Option<&Stop> {
    editor.playing()?.runner.debugger.stop()
}

/// The lines of a script that have one.
pub fn breakpoints(editor: &Editor, script: &AssetPath) -> BTreeSet<usize> {
    let all = editor.playtests().breakpoints.iter();
    let of_script = all.filter(|(path, _)| editor.document().present_path(path) == *script);
    of_script.flat_map(|(_, lines)| lines).copied().collect()
}

fn set_breakpoints(editor: &mut Editor, script: &AssetPath, lines: BTreeSet<usize>) {
    let mut all = std::mem::take(&mut editor.playtests_mut().breakpoints);
    all.retain(|path, _| editor.document().present_path(path) != *script);
    if !lines.is_empty() {
        all.insert(script.clone(), lines);
    }
    editor.playtests_mut().breakpoints = all;
}

/// One that is asked for on a line with nothing to run goes to the next line that has something.
pub fn toggle_breakpoint(editor: &mut Editor, script: &AssetPath, line: usize) {
    let mut lines = breakpoints(editor, script);
    if !lines.remove(&line) {
        let text = editor.document().blob(script).map_or("", |blob| blob.text());
        let tokens = backlot_document::tokenize(text);
        let runs = |source: &str| !matches!(source, "{" | "}" | ")" | "]" | ";" | "," | "else");
        let first = tokens.iter().find(|token| token.line >= line && runs(token.source));
        lines.extend(first.map(|token| token.line));
    }
    set_breakpoints(editor, script, lines);
}

/// Keeps a script's breakpoints on their lines as its text changes. What the game has recorded of the old text is dropped.
pub fn follow_text(editor: &mut Editor, script: &AssetPath, old: &str, new: &str) {
    let old: Vec<&str> = old.split('\n').collect();
    let new: Vec<&str> = new.split('\n').collect();
    let above = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let from_below = old[above..].iter().rev().zip(new[above..].iter().rev());
    let below = from_below.take_while(|(old, new)| old == new).count();
    let moved = |line: usize| {
        if line > old.len() - below {
            Some(line + new.len() - old.len())
        } else {
            (line <= new.len() - below).then_some(line)
        }
    };
    let lines = breakpoints(editor, script).into_iter().filter_map(moved).collect();
    set_breakpoints(editor, script, lines);
    if let Some(play) = editor.playing_mut() {
        play.runner.debugger.leave();
    }
}

/// Tells the game where they are, before it takes a step.
pub(super) fn pass_breakpoints(editor: &mut Editor) {
    let paths = editor.playtests().breakpoints.keys();
    let scripts = paths.map(|path| editor.document().present_path(path));
    let all = scripts
        .map(|script| (script.clone(), breakpoints(editor, &script)))
        .collect();
    if let Some(play) = editor.playing_mut() {
        play.runner.debugger.breakpoints = all;
    }
}

/// With no more breakpoints in the tick, Continue lets the game run on. A step past its last line leaves it paused.
pub(super) fn go(editor: &mut Editor, stride: Stride) {
    pass_breakpoints(editor);
    let has_more = editor.playing_mut().is_some_and(|play| play.runner.debugger.go(stride));
    if !has_more && stride == Stride::Continue {
        let was_watching = editor.playing().is_some_and(|play| play.resumes_watching);
        set_paused(editor, false);
        if let Some(play) = editor.playing_mut() {
            play.watching = was_watching;
        }
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    let strides: [(_, _, &[&str], _); 4] = [
        ("Continue", "Continue", &[], Stride::Continue),
        ("StepOver", "Step over", &[], Stride::Over),
        ("StepInto", "Step into", &["F11"], Stride::Into),
        ("StepOut", "Step out", &["Shift+F11"], Stride::Out),
    ];
    for (position, (id, label, keys, stride)) in (30..).zip(strides) {
        commands
            .add(id, label)
            .menu(menus::CODE, position)
            .keys(keys)
            .keywords("script debug breakpoint")
            .scope(Scope::Project)
            .when(|editor| stop(editor).is_some())
            .run(move |editor| go(editor, stride));
    }
    commands
        .add("ClearBreakpoints", "Remove all breakpoints")
        .menu(menus::CODE, 25)
        .keywords("script debug")
        .scope(Scope::Project)
        .when(|editor| !editor.playtests().breakpoints.is_empty())
        .run(|editor| editor.playtests_mut().breakpoints.clear());
}
