//! Cuts a script into words, texts and marks, which is enough to find its references and its structure.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    /// A literal in double quotes, with what it says.
    Text(String),
    /// Punctuation, any other literal, or the text of a `…` string up to or from the code within it.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub source: &'a str,
    pub at: Range<usize>,
    pub line: usize,
}

/// Where the part of a `…` string that begins at `from` ends, and whether that is at a `${`.
fn end_of_backticks(code: &str, from: usize) -> (usize, bool) {
    let closing = code[from..].find('`').map_or(code.len(), |at| from + at + 1);
    code[from..closing]
        .find("${")
        .map_or((closing, false), |at| (from + at + 2, true))
}

fn end_of_quotes(code: &str, start: usize, quote: char) -> usize {
    let mut letters = code[start..].char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote || letter == '\n' {
            return start + at + 1;
        }
    }
    code.len()
}

/// Such comments nest.
fn end_of_comment(code: &str, start: usize) -> usize {
    let bytes = code.as_bytes();
    let mut depth = 0;
    let mut at = start;
    while let Some(pair) = bytes.get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth == 1 => return at + 2,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    code.len()
}

/// The length of the `#"…"#` string that a text begins with, if it does.
fn raw_string_length(text: &str) -> Option<usize> {
    let hashes = text.bytes().take(256).take_while(|byte| *byte == b'#').count();
    let within = text[hashes..].strip_prefix('"')?;
    let end = within.find(&format!("\"{}", &text[..hashes]));
    Some(end.map_or(text.len(), |at| at + 2 * (hashes + 1)))
}

/// Leaves out comments.
pub fn tokenize(code: &str) -> Vec<Token<'_>> {
    let is_of_a_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    // For each brace that is open, whether it began within a `…` string.
    let mut braces = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while let Some(letter) = code[start..].chars().next() {
        let rest = &code[start..];
        let after = |ending: &str| rest.find(ending).map_or(code.len(), |at| start + at + ending.len());
        let (end, kind) = match letter {
            _ if rest.starts_with("//") => (after("\n"), None),
            _ if rest.starts_with("/*") => (end_of_comment(code, start), None),
            '#' => (start + raw_string_length(rest).unwrap_or(1), Some(TokenKind::Mark)),
            '"' => {
                let end = end_of_quotes(code, start, letter);
                let text = serde_json::from_str(&code[start..end]);
                (end, Some(text.map_or(TokenKind::Mark, TokenKind::Text)))
            }
            '\'' => (end_of_quotes(code, start, letter), Some(TokenKind::Mark)),
            '`' | '}' if letter == '`' || braces.pop() == Some(true) => {
                let (end, opens) = end_of_backticks(code, start + 1);
                if opens {
                    braces.push(true);
                }
                (end, Some(TokenKind::Mark))
            }
            _ if is_of_a_word(letter) => (
                rest.find(|letter| !is_of_a_word(letter))
                    .map_or(code.len(), |at| start + at),
                Some(TokenKind::Word),
            ),
            _ if ["==", "!=", "=>"].iter().any(|pair| rest.starts_with(pair)) => (start + 2, Some(TokenKind::Mark)),
            _ => {
                if letter == '{' {
                    braces.push(false);
                }
                (
                    start + letter.len_utf8(),
                    (!letter.is_whitespace()).then_some(TokenKind::Mark),
                )
            }
        };
        if let Some(kind) = kind {
            tokens.push(Token {
                kind,
                source: &code[start..end],
                at: start..end,
                line,
            });
        }
        line += code[start..end].matches('\n').count();
        start = end;
    }
    tokens
}
