//! Lets any value be a condition, as in `if get("flag")`. Rhai takes only flags, so the value is put under `!!`, and `!`
//! takes everything.

use super::tree::{Kind, Node};
use super::{Edits, span};

const COMPARISONS: [&str; 7] = ["==", "!=", "<", ">", "<=", ">=", "in"];

/// Whether it binds no tighter than `&&`, and so is no part of an operand of that.
fn is_border(node: &Node) -> bool {
    matches!(node.kind, Kind::Keyword | Kind::Block)
        || node.is_assignment()
        || node.is_any(&["&&", "||", "|", "^", ",", ";", ":", "=>"])
}

/// `||` also begins a closure.
fn is_logical(nodes: &[Node], index: usize) -> bool {
    let follows_a_value = index > 0 && nodes[index - 1].ends_a_value();
    nodes.get(index).is_some_and(|node| node.is_any(&["&&", "||"])) && follows_a_value
}

fn is_a_flag(operand: &[Node]) -> bool {
    operand.iter().any(|node| node.is_any(&COMPARISONS))
        || matches!(operand, [only] if only.is_any(&["true", "false"]))
        || operand.first().is_some_and(|first| first.is("!"))
}

pub(super) fn translate(nodes: &[Node], edits: &mut Edits) {
    let mut start = 0;
    for end in 0..=nodes.len() {
        if nodes.get(end).is_some_and(|node| !is_border(node)) {
            continue;
        }
        let operand = &nodes[start..end];
        let before = start.checked_sub(1);
        let is_a_condition = is_logical(nodes, end)
            || before.is_some_and(|at| is_logical(nodes, at) || nodes[at].is_any(&["if", "while", "until"]));
        if let Some(at) = span(operand)
            && is_a_condition
            && !is_a_flag(operand)
        {
            edits.insert(at.start, " !!(");
            edits.insert(at.end, ")");
        }
        start = end + 1;
    }
}
