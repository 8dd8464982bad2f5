//! Says in a designer's words why a text is no expression.

use super::error::Cause;
use backlot_document::tokenize;
use rhai::ParseErrorType;

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

/// What shows without parsing. Rhai is given the text within brackets, so it would blame those.
pub(super) fn check_tokens(text: &str) -> Result<(), Cause> {
    let tokens = tokenize(text);
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |before| tokens[before].source);
        match token.source {
            "=" if !matches!(before, "<" | ">" | ".") => return Err(Cause::Assignment),
            ";" | "let" | "const" | "for" | "while" | "loop" | "do" | "fn" => return Err(Cause::Statement),
            "^" => return Err(Cause::Caret),
            "," if open.is_empty() => return Err(Cause::Comma),
            mark if BRACKETS.iter().any(|(opening, _)| *opening == mark) => open.push(mark),
            mark => {
                if let Some((opening, _)) = BRACKETS.iter().find(|(_, closing)| *closing == mark)
                    && open.pop() != Some(opening)
                {
                    return Err(Cause::NotOpened(mark.into()));
                }
            }
        }
    }
    match (tokens.last().map(|last| last.source), open.pop()) {
        (Some(mark @ ("+" | "-" | "*" | "/" | "%" | "<" | ">" | "=" | "==" | "!=" | "&" | "|" | "!")), _) => {
            Err(Cause::EndsEarly(mark.into()))
        }
        (_, Some(bracket)) => Err(Cause::NotClosed(bracket.into())),
        _ => Ok(()),
    }
}

pub(super) fn cause_of(error: &ParseErrorType) -> Cause {
    match error {
        ParseErrorType::MissingToken(token, _) if token == ")" || token == "," => Cause::NoOperator,
        ParseErrorType::Reserved(word) if word.chars().all(char::is_alphanumeric) => Cause::Reserved(word.clone()),
        other => Cause::Syntax(other.to_string()),
    }
}
