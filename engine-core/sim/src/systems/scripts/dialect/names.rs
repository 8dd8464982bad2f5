//! What a function can name besides its own variables: the script's constants, the modules that it imports, and the
//! functions of other entities.

use super::tree::{self, Kind, Node};
use super::{CALL_MODULE, Edits, NotExported, THEIRS, imported_constant, module_constant};
use std::collections::BTreeSet;

/// The names that a module offers.
#[derive(Default)]
pub(in crate::systems::scripts) struct Exports {
    /// Each with its number of parameters.
    pub functions: BTreeSet<(String, usize)>,
    pub constants: BTreeSet<String>,
}

/// `import "name" as alias`
pub(in crate::systems::scripts) struct Import {
    pub line: usize,
    /// The script's name and the alias, unless it is written in another way.
    pub names: Option<(String, String)>,
}

/// The name and the alias of an import that some nodes begin with.
fn import_at<'n>(nodes: &'n [Node]) -> Option<(&'n str, &'n str)> {
    match nodes {
        [import, name, word, alias, ..] if import.is("import") && word.is("as") => match (&name.kind, &alias.kind) {
            (Kind::Text(name), Kind::Word) => Some((name, alias.source)),
            _ => None,
        },
        _ => None,
    }
}

pub(in crate::systems::scripts) fn imports_in(code: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    if !code.contains("import") {
        return imports;
    }
    let top = tree::parse(code);
    for nodes in tree::sequences(&top) {
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.is("import")) {
            imports.push(Import {
                line: node.line,
                names: import_at(&nodes[index..]).map(|(name, alias)| (name.into(), alias.into())),
            });
        }
    }
    imports
}

pub(super) struct Function<'n, 'a> {
    name: &'a str,
    parameters: &'n Node<'a>,
    body: &'n Node<'a>,
}

pub(super) fn functions_in<'n, 'a>(top: &'n [Node<'a>]) -> Vec<Function<'n, 'a>> {
    let function = |nodes: &'n [Node<'a>]| match nodes {
        // A method for one type has that and a dot before its name.
        [before, name, parameters, body]
            if before.is_any(&["fn", "."]) && parameters.kind == Kind::Round && body.kind == Kind::Block =>
        {
            Some(Function {
                name: name.source,
                parameters,
                body,
            })
        }
        _ => None,
    };
    let starts = top.iter().enumerate().filter(|(_, node)| node.is("fn"));
    let at = |start: usize| function(top.get(start..start + 4)?);
    starts
        .filter_map(|(start, _)| at(start).or_else(|| at(start + 2)))
        .collect()
}

/// Rhai's functions reach a constant only as `global::NAME`, so each begins with a copy of those that it mentions.
pub(super) fn bring_in_constants(top: &[Node], edits: &mut Edits) {
    let declarations = top.windows(2).filter(|pair| pair[0].is("const"));
    let constants: BTreeSet<&str> = declarations.map(|pair| pair[1].source).collect();
    if constants.is_empty() {
        return;
    }
    for function in functions_in(top) {
        let mut mentioned = BTreeSet::new();
        for nodes in tree::sequences(&function.body.inside) {
            for (index, node) in nodes.iter().enumerate() {
                let is_a_member = index > 0 && nodes[index - 1].is_any(&[".", "::"]);
                if node.kind == Kind::Word && constants.contains(node.source) && !is_a_member {
                    mentioned.insert(node.source);
                }
            }
        }
        for parameter in &function.parameters.inside {
            mentioned.remove(parameter.source);
        }
        for name in mentioned {
            edits.insert(function.body.at.start + 1, format!(" const {name} = global::{name};"));
        }
    }
}

/// For `other.open(2)`, Rhai would call the script's own `open` without asking whether the other has one.
pub(super) fn translate_methods(nodes: &[Node], functions: &[Function], edits: &mut Edits) {
    for (index, call) in nodes.windows(4).enumerate() {
        let [receiver, dot, name, arguments] = call else {
            continue;
        };
        if !dot.is(".") || arguments.kind != Kind::Round || receiver.is("this") {
            continue;
        }
        let is_a_definition = index > 0 && nodes[index - 1].is("fn");
        let is_meant = |function: &Function| name.is(function.name) && function.parameters.count() == arguments.count();
        if !is_a_definition && functions.iter().any(is_meant) {
            edits.insert(name.at.start, THEIRS);
        }
    }
}

/// Rhai's own modules would mix up the functions of one name that an importer and a module each have.
pub(super) fn translate_modules(
    nodes: &[Node],
    modules: &[(&str, &Exports)],
    edits: &mut Edits,
) -> Result<(), NotExported> {
    for (index, node) in nodes.iter().enumerate() {
        let rest = &nodes[index..];
        if import_at(rest).is_some() {
            edits.replace(node.at.start..rest[3].at.end, "{}");
        }
        let [alias, colons, name, after @ ..] = rest else {
            continue;
        };
        let module = modules.iter().rfind(|(known, _)| alias.is(known) && colons.is("::"));
        let Some((alias, exports)) = module else {
            continue;
        };
        let arguments = after.first().filter(|next| next.kind == Kind::Round);
        let is_offered = match arguments {
            Some(arguments) => exports.functions.contains(&(name.source.into(), arguments.count())),
            None => exports.constants.contains(name.source),
        };
        if !is_offered {
            return Err(NotExported {
                line: name.line,
                alias: (*alias).into(),
                name: name.source.into(),
                arguments: arguments.map(Node::count),
            });
        }
        match arguments {
            Some(arguments) => {
                let comma = if arguments.inside.is_empty() { "" } else { ", " };
                let module = module_constant(alias);
                let call = format!("{CALL_MODULE}(global::{module}, \"{}\"{comma}", name.source);
                edits.replace(node.at.start..arguments.at.start + 1, call);
            }
            None => {
                let constant = format!("global::{}", imported_constant(alias, name.source));
                edits.replace(node.at.start..name.at.end, constant);
            }
        }
    }
    Ok(())
}
