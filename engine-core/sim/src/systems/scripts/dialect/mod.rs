//! Where Backlot's scripts are more lenient than Rhai, their text is translated before Rhai reads it. Every line keeps its
//! number. Rhai's own tree cannot be used for this, since the bodies of its functions are private.

mod assignments;
mod conditions;
mod names;
mod tree;

pub(super) use names::{Exports, Import, imports_in};
use std::ops::Range;
use tree::Node;

/// What the names that a translation brings in begin with.
pub(super) const HIDDEN: &str = "__";
/// Gives back its argument, if a field of that can be set.
pub(super) const HOLDER: &str = "__holder";
/// Takes a module, the name of one of its functions, and the arguments for that.
pub(super) const CALL_MODULE: &str = "__call_module";
/// Comes before the name of a method that the script has itself, but that the entity it is called on may have too.
pub(super) const THEIRS: &str = "__theirs_";

/// The name of the constant that holds an imported module.
pub(super) fn module_constant(alias: &str) -> String {
    format!("{HIDDEN}module_{alias}")
}

/// The name under which an importer has one of a module's constants.
pub(super) fn imported_constant(alias: &str, name: &str) -> String {
    format!("{HIDDEN}from_{alias}_{name}")
}

/// A use of something that an imported module lacks.
pub(super) struct NotExported {
    pub line: usize,
    pub alias: String,
    pub name: String,
    /// How many a function is given; `None` for a constant.
    pub arguments: Option<usize>,
}

/// Changes to a text. Those at one place are made in their order.
#[derive(Default)]
struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    fn applied_to(mut self, code: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut written = String::with_capacity(code.len());
        let mut done = 0;
        for (range, text) in self.0 {
            if range.start >= done {
                written += &code[done..range.start];
                written += &text;
                written.extend(code[range.clone()].matches('\n'));
                done = range.end;
            }
        }
        written + &code[done..]
    }
}

/// `modules` has what each import offers, by the name after its `as`.
pub(super) fn translate(code: &str, modules: &[(&str, &Exports)]) -> Result<String, NotExported> {
    let top = tree::parse(code);
    let mut edits = Edits::default();
    names::bring_in_constants(&top, &mut edits);
    let functions = names::functions_in(&top);
    for nodes in tree::sequences(&top) {
        conditions::translate(nodes, &mut edits);
        assignments::translate(nodes, &mut edits);
        names::translate_methods(nodes, &functions, &mut edits);
        names::translate_modules(nodes, modules, &mut edits)?;
    }
    Ok(edits.applied_to(code))
}

/// The part of that which an expression needs.
pub(super) fn translate_conditions(code: &str) -> String {
    let mut edits = Edits::default();
    for nodes in tree::sequences(&tree::parse(code)) {
        conditions::translate(nodes, &mut edits);
    }
    edits.applied_to(code)
}

/// What some nodes span.
fn span(nodes: &[Node]) -> Option<Range<usize>> {
    Some(nodes.first()?.at.start..nodes.last()?.at.end)
}
