//! Colours the words of Rhai and WGSL, which are alike enough for one pass.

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

pub(super) fn job(ui: &egui::Ui, text: &str, is_code: bool) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut rest = text;
    loop {
        let (length, kind) = if is_code && !rest.is_empty() {
            word(rest)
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
