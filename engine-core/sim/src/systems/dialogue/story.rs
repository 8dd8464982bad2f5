//! Compiles and runs Ink. A story is made anew from its saved state for each line, so a game holds only that text.

use super::telling::{DialogueError, Line, Move, Progress, Teller};
use crate::variable::Variable;
use backlot_document::{AssetKind, AssetPath, Blob, Document, Id, guarded};
use bladeink::story::Story;
use bladeink::value_type::ValueType;
use bladeink_compiler::error::CompilerError;
use bladeink_compiler::{Compiler, CompilerOptions};
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

/// A variable that a text shows is passed through Ink between these, and filled in once the text is translated.
const BRACES: [&str; 2] = ["\u{f0000}", "\u{f0001}"];
/// Of Ink's own, between two lines.
const MOST_STEPS: u32 = 200_000;
const MOST_EMPTY_LINES: usize = 1000;
const MOST_KEPT: usize = 64;

struct Compiled {
    json: String,
    /// The knots' own variables are not among them.
    first_values: Vec<(String, Variable)>,
}

type Outcome = Rc<Result<Compiled, DialogueError>>;

thread_local! {
    /// By the hash of all its files.
    static COMPILED: RefCell<BTreeMap<u64, Outcome>> = RefCell::default();
}

fn file_named<'a>(assets: &'a Document, name: &str) -> Option<(&'a AssetPath, &'a Blob)> {
    let name = name.trim();
    let path = assets.named(AssetKind::Dialogue, name);
    let path = path.or_else(|| assets.named(AssetKind::Dialogue, name.rsplit('/').next()?))?;
    Some((path, assets.blob(path)?))
}

/// A dialogue, and all that it includes. Fails for one that includes itself.
fn files_of<'a>(assets: &'a Document, path: &AssetPath) -> Result<Vec<&'a Blob>, DialogueError> {
    let first = assets
        .blob(path)
        .ok_or_else(|| DialogueError::new("the dialogue is missing"))?;
    let mut seen = BTreeSet::from([path]);
    let mut files = vec![first];
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        next += 1;
        for name in &file.ink().includes {
            let Some((path, included)) = file_named(assets, file.ink().text(name)) else {
                continue;
            };
            if !seen.insert(path) {
                return Err(DialogueError::new(format!("{path} is included twice, or by itself")));
            }
            files.push(included);
        }
    }
    Ok(files)
}

/// The text with each `{variable}` that it shows as plain letters.
fn prepared(file: &Blob, variables: &BTreeSet<&str>) -> String {
    let ink = file.ink();
    let mut text = file.text().to_owned();
    let mut shown: Vec<_> = ink
        .shown
        .iter()
        .filter(|name| variables.contains(ink.text(name)))
        .collect();
    shown.sort_by_key(|name| std::cmp::Reverse(name.start));
    for name in shown {
        if let Some((open, close)) = text[..name.start].rfind('{').zip(text[name.end..].find('}')) {
            text.replace_range(
                open..=name.end + close,
                &[BRACES[0], ink.text(name), BRACES[1]].concat(),
            );
        }
    }
    text
}

fn with_braces(text: &str) -> String {
    text.replace(BRACES[0], "{").replace(BRACES[1], "}")
}

/// The compiler gives no line for a name that leads nowhere, but quotes it. This is where that first stands.
fn place_quoted<'a>(assets: &'a Document, files: &[&Blob], cause: &str) -> Option<(&'a AssetPath, usize)> {
    let quoted = cause.split('\'').nth(1)?;
    let name = quoted.trim_start_matches(['-', '>', ' ']);
    let has_it = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        let code = if quoted.starts_with("->") {
            code.split_once("->").unwrap_or_default().1
        } else {
            code
        };
        code.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter))
            .any(|word| word == name)
    };
    let (file, index) = files
        .iter()
        .find_map(|file| Some((*file, file.text().lines().position(has_it)?)))?;
    Some((path_of(assets, file)?, index + 1))
}

fn path_of<'a>(assets: &'a Document, file: &Blob) -> Option<&'a AssetPath> {
    assets
        .paths(AssetKind::Dialogue)
        .find(|path| assets.blob(path) == Some(file))
}

fn compile(assets: &Document, path: &AssetPath, files: &[&Blob]) -> Result<Compiled, DialogueError> {
    for file in files {
        if let Some((line, cause)) = super::limits::excess(file.ink()) {
            return Err(DialogueError {
                file: path_of(assets, file).filter(|file| *file != path).cloned(),
                line: Some(line),
                cause,
            });
        }
    }
    let variables = files.iter().flat_map(|file| file.ink().variable_names()).collect();
    let compiler = Compiler::with_options(CompilerOptions {
        count_all_visits: true,
        source_filename: Some(path.to_string()),
    });
    let read = |name: &str| {
        let missing = || CompilerError::invalid_source(format!("there is no dialogue {name} to include"));
        Ok(prepared(file_named(assets, name).ok_or_else(missing)?.1, &variables))
    };
    let json = compiler
        .compile_with_file_handler(&prepared(files[0], &variables), read)
        .map_err(|error| {
            let (CompilerError::InvalidSource { file, line, .. }
            | CompilerError::UnsupportedFeature { file, line, .. }) = &error;
            let file = file
                .as_ref()
                .and_then(|name| file_named(assets, name))
                .map(|(found, _)| found);
            let cause = with_braces(error.message());
            let (file, line) = match (line, place_quoted(assets, files, &cause)) {
                (None, Some((file, line))) => (Some(file), Some(line)),
                _ => (file, *line),
            };
            let file = file.filter(|file| *file != path).cloned();
            DialogueError { file, line, cause }
        })?;
    // Each limit may be kept, and all of them together still be too much for the reader of its JSON.
    let too_deep = |error| {
        DialogueError::new(format!(
            "Ink cannot load it ({error}); part its longest knot into several"
        ))
    };
    let story = Story::new_with_seed(&json, 0).map_err(too_deep)?;
    let first_values = variables_of(&story).into_iter().collect();
    Ok(Compiled { json, first_values })
}

/// With the hash of its text.
fn compiled(assets: &Document, path: &AssetPath) -> Result<(u64, Outcome), DialogueError> {
    let files = files_of(assets, path)?;
    let hashes = files
        .iter()
        .flat_map(|file| String::from(Id::of(file.text())).into_bytes());
    let key = xxhash_rust::xxh3::xxh3_64(&hashes.collect::<Vec<u8>>());
    COMPILED.with_borrow_mut(|known| {
        if known.len() > MOST_KEPT {
            known.clear();
        }
        let compile = || {
            guarded(|| compile(assets, path, &files)).unwrap_or_else(|| Err(DialogueError::new("Ink cannot read it")))
        };
        Ok((key, known.entry(key).or_insert_with(|| Rc::new(compile())).clone()))
    })
}

/// Finds the first fault that shows without running it.
pub fn check_dialogue(assets: &Document, path: &AssetPath) -> Result<(), DialogueError> {
    let (_, outcome) = compiled(assets, path)?;
    outcome.as_ref().as_ref().map(|_| ()).map_err(Clone::clone)
}

/// Those that it declares, with their first values.
pub fn dialogue_variables(assets: &Document, path: &AssetPath) -> Vec<(String, Variable)> {
    let outcome = compiled(assets, path).ok();
    let compiled = outcome.as_ref().and_then(|(_, outcome)| outcome.as_ref().as_ref().ok());
    compiled
        .map(|compiled| compiled.first_values.clone())
        .unwrap_or_default()
}

/// Ink's lists and diverts stay its own.
fn variables_of(story: &Story) -> BTreeMap<String, Variable> {
    let read = |name: String| {
        let value = match story.get_variable(&name)? {
            ValueType::Bool(flag) => Variable::Flag(flag),
            ValueType::Int(count) => Variable::Count(count.into()),
            ValueType::Float(number) if number.is_finite() => Variable::Number(backlot_document::widened(number)),
            ValueType::String(text) => Variable::Text(with_braces(&text.string)),
            _ => return None,
        };
        Some((name, value))
    };
    story.get_global_variables().into_iter().filter_map(read).collect()
}

/// A list counts as its length, so that `{inventory > 0: ...}` works.
fn to_ink(value: &Variable) -> Option<ValueType> {
    Some(match value {
        Variable::Flag(flag) => ValueType::Bool(*flag),
        Variable::Count(count) => ValueType::Int((*count).clamp(i32::MIN.into(), i32::MAX.into()) as i32),
        Variable::Number(number) => ValueType::Float(*number as f32),
        Variable::Text(text) => ValueType::from(text.as_str()),
        Variable::List(items) => ValueType::Int(items.len() as i32),
        _ => return None,
    })
}

/// Its clock counts the steps that it takes, so that it gives up at the same one on every machine.
fn next_line(story: &mut Story) -> Result<(), DialogueError> {
    let steps = Cell::new(0u64);
    story.set_time_source(move || Duration::from_millis(steps.replace(steps.get() + 1)));
    story.continue_async(MOST_STEPS as f32).map_err(DialogueError::new)?;
    if story.is_async_continue_active() {
        let cause = format!(
            "it took more than the limit of {MOST_STEPS} steps without saying anything; look for a divert that leads back to itself"
        );
        return Err(DialogueError::new(cause));
    }
    Ok(())
}

/// Keeps what has been visited and chosen, and forgets where it was.
fn rewound(state: &str, fresh: &Story) -> Option<String> {
    let mut saved: Value = serde_json::from_str(state).ok()?;
    let mut start: Value = serde_json::from_str(&fresh.save_state().ok()?).ok()?;
    for key in [
        "variablesState",
        "visitCounts",
        "turnIndices",
        "turnIdx",
        "storySeed",
        "previousRandom",
    ] {
        start[key] = saved.get_mut(key)?.take();
    }
    Some(start.to_string())
}

/// `None` if a conversation that was under way cannot go on, since its text has changed.
fn resumed(
    json: &str,
    source: u64,
    seed: i32,
    progress: &Progress,
    next: &Move,
) -> Result<Option<Story>, DialogueError> {
    let fresh = || Story::new_with_seed(json, seed).map_err(DialogueError::new);
    let mut story = fresh()?;
    let state = progress.state.as_deref();
    let Move::Begin(knot) = next else {
        let is_loaded = source == progress.source && state.is_some_and(|state| story.load_state(state).is_ok());
        return Ok(is_loaded.then_some(story));
    };
    if state
        .and_then(|state| rewound(state, &story))
        .is_some_and(|state| story.load_state(&state).is_err())
    {
        story = fresh()?;
    }
    if !knot.is_empty() {
        let missing = |_| DialogueError::new(format!("it has no knot \"{knot}\""));
        story.choose_path_string(knot, true, None).map_err(missing)?;
    }
    Ok(Some(story))
}

fn run(teller: &Teller, progress: &mut Progress, next: &Move) -> Result<Line, DialogueError> {
    let (source, outcome) = compiled(teller.assets, teller.dialogue)?;
    let compiled = outcome.as_ref().as_ref().map_err(Clone::clone)?;
    let Some(mut story) = resumed(&compiled.json, source, teller.seed, progress, next)? else {
        return Ok(Line::default());
    };
    for (name, _) in &compiled.first_values {
        if let Some(value) = (teller.variable)(name).as_ref().and_then(to_ink) {
            story.set_variable(name, &value).map_err(DialogueError::new)?;
        }
    }
    let before = variables_of(&story);
    if let Move::Choose(index) = next {
        story.choose_choice_index(*index).map_err(DialogueError::new)?;
    }
    let mut line = Line::default();
    for _ in 0..MOST_EMPTY_LINES {
        if !story.can_continue() || !line.text.trim().is_empty() {
            break;
        }
        next_line(&mut story)?;
        line.text = with_braces(&story.get_current_text().map_err(DialogueError::new)?);
        line.tags.extend(
            story
                .get_current_tags()
                .map_err(DialogueError::new)?
                .iter()
                .map(|tag| with_braces(tag)),
        );
    }
    if !story.can_continue() {
        line.choices = story
            .get_current_choice_infos()
            .iter()
            .map(|choice| with_braces(&choice.text))
            .collect();
    }
    line.variables = variables_of(&story);
    line.changed = line.variables.clone();
    line.changed.retain(|name, value| before.get(name) != Some(value));

    // Ink writes its maps in no order, and the game's hash takes this text.
    let saved = story.save_state().map_err(DialogueError::new)?;
    let mut state: Value = serde_json::from_str(&saved).map_err(DialogueError::new)?;
    state.sort_all_objects();
    *progress = Progress {
        state: Some(state.to_string().into()),
        source,
    };
    Ok(line)
}

pub(super) fn advance(teller: &Teller, progress: &mut Progress, next: &Move) -> Result<Line, DialogueError> {
    guarded(|| run(teller, progress, next)).unwrap_or_else(|| Err(DialogueError::new("Ink cannot run it")))
}
