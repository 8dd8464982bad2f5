//! Ink's compiler goes as deep into the stack as a dialogue nests, so one that nests too deeply is refused before that.

use backlot_document::Ink;

const DEEPEST: usize = 24;
const MOST_OPERATORS: usize = 100;
/// Each gather that follows choices lies within the one before it.
const MOST_ROUNDS: usize = 60;

fn operators_in(line: &str) -> usize {
    let is_an_operator = |word: &&str| ["not", "and", "or", "mod", "has", "hasnt"].contains(word);
    let words = line
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(is_an_operator);
    line.matches(['+', '-', '*', '/', '%', '!', '&', '|', '<', '>', '=', '?', '^'])
        .count()
        + words.count()
}

/// How many brackets are open after a line, and the most that are open within it.
fn depths(line: &str, before: usize, [open, close]: [char; 2]) -> (usize, usize) {
    line.chars()
        .fold((before, before), |(depth, most), letter| match letter {
            _ if letter == open => (depth + 1, most.max(depth + 1)),
            _ if letter == close => (depth.saturating_sub(1), most),
            _ => (depth, most),
        })
}

/// The first line that goes past a limit, and which.
pub(super) fn excess(ink: &Ink) -> Option<(usize, String)> {
    let mut braces = 0;
    let mut rounds = 0;
    let mut has_choices = false;
    for (index, line) in ink.code().lines().map(str::trim).enumerate() {
        let is_logic = braces > 0
            || line.contains(['{', '~'])
            || line.contains("->")
            || line.starts_with("VAR")
            || line.starts_with("CONST");
        let is_a_gather = braces == 0 && line.starts_with('-') && !line.starts_with("->");
        let marks = line.chars().take_while(|letter| "*+- \t".contains(*letter));
        let level = marks.filter(|mark| !mark.is_whitespace()).count();
        if line.starts_with('=') {
            rounds = 0;
        }
        rounds += usize::from(is_a_gather && std::mem::take(&mut has_choices));
        has_choices |= line.starts_with(['*', '+']);
        let (open, deepest) = depths(line, braces, ['{', '}']);
        braces = open;
        let (_, parentheses) = depths(line, 0, ['(', ')']);
        let cause = if deepest.max(level).max(parentheses) > DEEPEST {
            format!(
                "it nests deeper than the limit of {DEEPEST}; close a bracket, or move a part into a knot of its own"
            )
        } else if is_logic && operators_in(line) > MOST_OPERATORS {
            format!("it has more than the limit of {MOST_OPERATORS} operators in one line")
        } else if rounds > MOST_ROUNDS {
            format!(
                "it has more than the limit of {MOST_ROUNDS} rounds of choices in one knot; begin another knot or a stitch"
            )
        } else {
            continue;
        };
        return Some((index + 1, cause));
    }
    None
}
