//! Colours the words of Rhai and WGSL, which are alike enough for one pass, and the marks of Ink.

use backlot_document::AssetKind;

use crate::theme::{self, Syntax};
use egui::text::{LayoutJob, TextFormat};

const KEYWORDS: &str = "as break case catch const continue default do else false fn for if import in let loop private return struct switch this throw true try until var while discard";

/// The length and the kind of the word that a text begins with.
fn word(text: &str) -> (usize, Syntax) {
    let until = |end: Option<usize>| end.unwrap_or(text.len());
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    match text.chars().next().unwrap_or(' ') {
        _ if text.starts_with("//") => (until(text.find('\n')), Syntax::Comment),
        _ if text.starts_with("/*") => (until(text[2..].find("*/").map(|end| end + 4)), Syntax::Comment),
        quote @ ('"' | '`') => {
            let mut escaped = false;
            let ends = |letter: char| {
                let is_plain = !escaped;
                escaped = is_plain && letter == '\\';
                is_plain && (letter == quote || (letter == '\n' && quote == '"'))
            };
            (until(text[1..].find(ends).map(|end| end + 2)), Syntax::Text)
        }
        '0'..='9' => (
            until(text.find(|letter| !is_name(letter) && letter != '.')),
            Syntax::Number,
        ),
        first if is_name(first) => {
            let end = until(text.find(|letter| !is_name(letter)));
            let called = if text[end..].starts_with('(') {
                Syntax::Call
            } else {
                Syntax::Plain
            };
            (
                end,
                if KEYWORDS.split(' ').any(|keyword| keyword == &text[..end]) {
                    Syntax::Keyword
                } else {
                    called
                },
            )
        }
        other => (other.len_utf8(), Syntax::Plain),
    }
}

/// The same for a dialogue, where what is not marked is prose.
fn piece_of_ink(text: &str, begins_line: bool) -> (usize, Syntax) {
    let line = text.split('\n').next().unwrap_or_default();
    let marks = line.len() - line.trim_start_matches(['*', '+', '-', ' ', '\t']).len();
    let keyword = ["VAR ", "CONST ", "LIST ", "INCLUDE "]
        .into_iter()
        .find(|keyword| line.starts_with(keyword));
    match (text.chars().next().unwrap_or(' '), keyword) {
        _ if text.starts_with("//") || text.starts_with("/*") => word(text),
        _ if text.starts_with("->") => (line.find(['|', '}', '#']).unwrap_or(line.len()), Syntax::Call),
        (space @ (' ' | '\t' | '\n'), _) => (space.len_utf8(), Syntax::Plain),
        (_, Some(keyword)) if begins_line => (keyword.len(), Syntax::Keyword),
        ('=', _) if begins_line => (line.len(), Syntax::Call),
        ('~', _) if begins_line => (line.len(), Syntax::Number),
        ('*' | '+' | '-', _) if begins_line => (
            marks - usize::from(line[marks..].starts_with('>') && marks > 1),
            Syntax::Keyword,
        ),
        ('#', _) => (line.len(), Syntax::Text),
        ('{' | '}' | '|' | '[' | ']', _) => (1, Syntax::Keyword),
        (first, _) => {
            let rest = &line[first.len_utf8()..];
            (
                first.len_utf8()
                    + rest
                        .find(['{', '}', '|', '[', ']', '#', '-', '/'])
                        .unwrap_or(rest.len()),
                Syntax::Plain,
            )
        }
    }
}

pub(super) fn job(ui: &egui::Ui, text: &str, language: AssetKind) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut rest = text;
    loop {
        let (length, kind) = if language.is_code() && !rest.is_empty() {
            word(rest)
        } else if language == AssetKind::Dialogue && !rest.is_empty() {
            let before = text[..text.len() - rest.len()].trim_end_matches([' ', '\t']);
            piece_of_ink(rest, before.is_empty() || before.ends_with('\n'))
        } else {
            (rest.len(), Syntax::Plain)
        };
        job.append(
            &rest[..length],
            0.0,
            TextFormat::simple(theme::code_font(), theme::syntax(ui, kind)),
        );
        rest = &rest[length..];
        if rest.is_empty() {
            return job;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::word;

    #[test]
    fn a_string_ends_at_the_first_quote_that_is_not_escaped() {
        for string in [r#""a""#, r#""a\"b""#, r#""a\\""#] {
            assert_eq!(word(&format!("{string} + 1")).0, string.len(), "{string}");
        }
    }
}
