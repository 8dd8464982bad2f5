//! What a script declares, read from its tokens, so that it is known while the script is half written.

use backlot_document::{AssetKind, AssetPath, Document, TokenKind, tokenize};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Declared {
    /// With its parameters, as they are written.
    Function {
        parameters: String,
        is_private: bool,
    },
    Constant,
    /// At the top, and so reached as `this.name`.
    Variable,
    Module(AssetPath),
}

pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub kind: Declared,
    /// The comment above it.
    pub doc: String,
}

impl Declaration<'_> {
    /// How it is written where it is used.
    pub(super) fn usage(&self) -> String {
        match &self.kind {
            Declared::Function { parameters, .. } => format!("{}({parameters})", self.name),
            _ => self.name.into(),
        }
    }

    /// Whether it is a function that other scripts are meant to call.
    pub(super) fn is_offered(&self) -> bool {
        matches!(self.kind, Declared::Function { is_private: false, .. }) && !self.name.starts_with("on_")
    }
}

fn comment_above(text: &str, at: usize) -> String {
    let above = text[..at].rsplit('\n').skip(1);
    let comment = above.map_while(|line| line.strip_prefix("//"));
    let mut lines: Vec<&str> = comment.map(|line| line.trim_start_matches('/').trim()).collect();
    lines.reverse();
    lines.join(" ")
}

pub(super) fn outline<'a>(text: &'a str, document: &Document) -> Vec<Declaration<'a>> {
    let tokens = tokenize(text);
    let source = |index: usize| tokens.get(index).map_or("", |token| token.source);
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let Some(next) = tokens.get(index + 1) else { break };
        let is_at_the_top = token.at.start == 0 || text[..token.at.start].ends_with('\n');
        let (name, kind) = match (token.source, &next.kind) {
            ("fn", TokenKind::Word) if source(index + 2) == "(" => {
                let within = tokens[index + 3..].iter().map(|token| token.source);
                let names = within
                    .take_while(|word| !matches!(*word, ")" | "{"))
                    .filter(|word| *word != ",");
                let function = Declared::Function {
                    parameters: names.collect::<Vec<_>>().join(", "),
                    is_private: index > 0 && source(index - 1) == "private",
                };
                (next.source, function)
            }
            ("const", TokenKind::Word) if is_at_the_top => (next.source, Declared::Constant),
            ("let", TokenKind::Word) if is_at_the_top => (next.source, Declared::Variable),
            ("import", TokenKind::Text(script)) if source(index + 2) == "as" => {
                let Some(path) = document.named(AssetKind::Script, script) else {
                    continue;
                };
                (source(index + 3), Declared::Module(path.clone()))
            }
            _ => continue,
        };
        found.push(Declaration {
            name,
            kind,
            doc: comment_above(text, token.at.start),
        });
    }
    found
}

pub(super) fn outline_of<'a>(document: &'a Document, script: &AssetPath) -> Vec<Declaration<'a>> {
    outline(document.blob(script).map_or("", |blob| blob.text()), document)
}

/// The functions and constants of the module that a script has imported under a name.
pub(super) fn exports<'a>(document: &'a Document, importer: &[Declaration], alias: &str) -> Vec<Declaration<'a>> {
    let module = importer.iter().find_map(|declared| match &declared.kind {
        Declared::Module(path) if declared.name == alias => Some(path),
        _ => None,
    });
    let mut all = module.map_or(Vec::new(), |path| outline_of(document, path));
    all.retain(|declared| declared.is_offered() || declared.kind == Declared::Constant);
    all
}

/// The functions that the scripts of a project offer to each other.
pub(super) fn entity_functions(document: &Document) -> impl Iterator<Item = (&AssetPath, Declaration<'_>)> {
    let of_script = move |path| {
        outline_of(document, path)
            .into_iter()
            .map(move |declared| (path, declared))
    };
    let all = document.paths(AssetKind::Script).flat_map(of_script);
    all.filter(|(_, declared)| declared.is_offered())
}

/// The parameters and variables of the function that a text ends in.
pub(super) fn locals(before: &str) -> Vec<&str> {
    let tokens = tokenize(before);
    let Some(start) = tokens.iter().rposition(|token| token.source == "fn") else {
        return Vec::new();
    };
    let function = &tokens[start..];
    let parameters = function.iter().skip(3).take_while(|token| token.source != ")");
    let declarations = function
        .windows(2)
        .filter(|pair| matches!(pair[0].source, "let" | "const" | "for"));
    let all = declarations.rev().map(|pair| &pair[1]).chain(parameters);
    all.filter(|token| token.kind == TokenKind::Word)
        .map(|token| token.source)
        .collect()
}
