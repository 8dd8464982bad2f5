//! Lets a field be set on what a call gives, as in `find("Box").weight = 4`. Rhai sets only what is reached from a variable, so
//! the entity is put in one first.

use super::tree::{Kind, Node};
use super::{Edits, HIDDEN, HOLDER};

fn is_of_a_chain(node: &Node) -> bool {
    matches!(node.kind, Kind::Word | Kind::Round | Kind::Square) || node.is_any(&[".", "?", "::"])
}

fn comes_before_a_statement(node: &Node) -> bool {
    node.kind == Kind::Block || node.is_any(&[";", "=>", "|", "||"])
}

/// The last node of what gives the entity: the last call, with any indices between that and a field.
fn end_of_holder<'n, 'a>(target: &'n [Node<'a>]) -> Option<&'n Node<'a>> {
    let call = target.iter().rposition(|node| node.kind == Kind::Round)?;
    let after = &target[call + 1..];
    if after.is_empty() {
        return None;
    }
    let indices = after.iter().position(|node| node.kind != Kind::Square);
    target.get(call + indices.unwrap_or(0))
}

pub(super) fn translate(nodes: &[Node], edits: &mut Edits) {
    for (index, _) in nodes.iter().enumerate().filter(|(_, node)| node.is_assignment()) {
        let border = nodes[..index].iter().rposition(|node| !is_of_a_chain(node));
        if border.is_some_and(|at| !comes_before_a_statement(&nodes[at])) {
            continue;
        }
        let target = &nodes[border.map_or(0, |at| at + 1)..index];
        let value = nodes[index + 1..].iter().take_while(|node| !node.is_any(&[";", ","]));
        if let (Some(holder), Some(last)) = (end_of_holder(target), value.last()) {
            edits.insert(target[0].at.start, format!("{{ let {HIDDEN}target = {HOLDER}("));
            edits.insert(holder.at.end, format!("); {HIDDEN}target"));
            edits.insert(last.at.end, " }");
        }
    }
}
