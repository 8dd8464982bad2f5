//! Which of a game's texts a language lacks, has from an earlier wording, or has with a fault.

use backlot_document::{Document, Language, PlayerText, Problem, TemplatePart, template_names, template_parts};
use backlot_world::text::plural_forms;
use std::collections::{BTreeSet, HashSet};

/// From 0 to 1, how alike a text that is gone must be to a new one to count as its earlier wording.
const LEAST_LIKENESS: f64 = 0.55;
/// No more pairs of texts than this are compared.
const MOST_PAIRS: usize = 250_000;

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Translated,
    Missing,
    /// The language has a translation only for this earlier wording.
    Outdated(String),
    Faulty(String),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    pub source: PlayerText,
    pub state: State,
}

fn names_in(text: &str) -> BTreeSet<&str> {
    template_names(text).into_iter().map(|name| &text[name]).collect()
}

fn fault_of(code: &str, source: &str, translation: &str) -> Option<String> {
    let wanted = names_in(source);
    let found = names_in(translation);
    if let Some(name) = wanted.difference(&found).next() {
        return Some(format!("it lacks {{{name}}}; names in braces are not translated"));
    }
    for part in template_parts(translation) {
        let TemplatePart::Plural { forms, .. } = part else {
            continue;
        };
        let has = |key: &str| forms.iter().any(|(written, _)| translation[written.clone()] == *key);
        let mut needed = plural_forms(code).into_iter();
        if let Some((form, example)) = needed.find(|(form, example)| !has(form) && !has(&format!("={example}"))) {
            return Some(format!("its plural lacks the form \"{form}\", as for {example}"));
        }
    }
    None
}

/// The texts that a language has, and the game no longer does.
pub fn unused_lines<'a>(texts: &[PlayerText], language: &'a Language) -> Vec<&'a String> {
    let used: HashSet<&str> = texts.iter().map(|source| source.text.as_str()).collect();
    language
        .lines
        .keys()
        .filter(|text| !used.contains(text.as_str()))
        .collect()
}

/// One for each of the texts.
pub fn lines_of(texts: &[PlayerText], language: &Language) -> Vec<Line> {
    let line_of = |source: &PlayerText| {
        let state = match language.lines.get(&source.text).filter(|line| !line.is_empty()) {
            Some(line) => fault_of(&language.code, &source.text, line).map_or(State::Translated, State::Faulty),
            None => State::Missing,
        };
        Line {
            source: source.clone(),
            state,
        }
    };
    let mut lines: Vec<Line> = texts.iter().map(line_of).collect();
    let missing: Vec<usize> = (0..lines.len())
        .filter(|index| lines[*index].state == State::Missing)
        .collect();
    for old in unused_lines(texts, language)
        .into_iter()
        .take(MOST_PAIRS / missing.len().max(1))
    {
        let open = missing.iter().filter(|index| lines[**index].state == State::Missing);
        let rated = open.map(|index| (strsim::sorensen_dice(old, &texts[*index].text), *index));
        if let Some((LEAST_LIKENESS.., index)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
            lines[index].state = State::Outdated(old.clone());
        }
    }
    lines
}

/// Translations with a fault. Those that are missing are listed on the Translations page alone.
pub fn translation_problems(document: &Document) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut codes = BTreeSet::new();
    for (path, language) in document.languages() {
        if !codes.insert(&language.code) {
            let message = format!(
                "an earlier language has the code {} too, so this one is never shown",
                language.code
            );
            problems.push(Problem::of_file(path.as_str(), message));
        }
        for (source, translation) in language.lines.iter().filter(|(_, line)| !line.is_empty()) {
            if let Some(fault) = fault_of(&language.code, source, translation) {
                let mut problem = Problem::of_file(path.as_str(), fault);
                problem.place = format!("\"{}\"", source.chars().take(40).collect::<String>());
                problems.push(problem);
            }
        }
    }
    problems
}
