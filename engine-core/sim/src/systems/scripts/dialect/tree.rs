//! A script's tokens, with what lies between brackets gathered under those.

use backlot_document::{Token, TokenKind, tokenize};
use std::ops::Range;

/// Rhai refuses what lies less deep than this.
const DEEPEST: usize = 200;

/// Those that the tokens have as single marks. The longer come first.
const OPERATORS: [&str; 22] = [
    "**=", "<<=", ">>=", "..=", "&&", "||", "::", "<=", ">=", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "**", "..", "??",
];

/// The words that are no value and no part of one.
const KEYWORDS: [&str; 18] = [
    "break", "catch", "const", "continue", "do", "else", "fn", "for", "if", "import", "let", "loop", "return",
    "switch", "throw", "try", "until", "while",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name, or a part of a number.
    Word,
    Keyword,
    /// A literal in double quotes, with what it says.
    Text(String),
    /// Any other text, or a character.
    Literal,
    Mark,
    Round,
    Square,
    Block,
    Map,
    /// A `…` string with code in it.
    Template,
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub kind: Kind,
    /// Empty for brackets.
    pub source: &'a str,
    pub at: Range<usize>,
    pub line: usize,
    pub inside: Vec<Node<'a>>,
}

impl Node<'_> {
    pub(super) fn is(&self, source: &str) -> bool {
        self.source == source
    }

    pub(super) fn is_any(&self, sources: &[&str]) -> bool {
        sources.contains(&self.source)
    }

    pub(super) fn is_assignment(&self) -> bool {
        self.kind == Kind::Mark && self.source.ends_with('=') && !self.is_any(&["==", "!=", "<=", ">=", "..="])
    }

    pub(super) fn ends_a_value(&self) -> bool {
        !matches!(self.kind, Kind::Keyword | Kind::Mark | Kind::Block)
    }

    /// How many values lie between its brackets.
    pub(super) fn count(&self) -> usize {
        let mut count = 0;
        let mut is_at_start = true;
        let mut is_in_parameters = false;
        for node in &self.inside {
            if node.is("|") && (is_at_start || is_in_parameters) {
                is_in_parameters = is_at_start;
            }
            count += usize::from(is_at_start);
            is_at_start = node.is(",") && !is_in_parameters;
        }
        count
    }
}

/// The brackets that are open, each with what is in it so far.
struct Parser<'a> {
    top: Vec<Node<'a>>,
    open: Vec<Node<'a>>,
}

impl<'a> Parser<'a> {
    fn nodes(&mut self) -> &mut Vec<Node<'a>> {
        self.open.last_mut().map_or(&mut self.top, |group| &mut group.inside)
    }

    fn begin(&mut self, mut group: Node<'a>, kind: Kind) {
        group.kind = kind;
        group.source = "";
        if group.kind == Kind::Block
            && let Some(hash) = self.nodes().pop_if(|last| last.is("#"))
        {
            group.kind = Kind::Map;
            group.at.start = hash.at.start;
        }
        self.open.push(group);
    }

    fn end(&mut self, at: usize) {
        if let Some(mut group) = self.open.pop() {
            group.at.end = at;
            self.nodes().push(group);
        }
    }

    fn take(&mut self, mut node: Node<'a>) {
        let source = node.source;
        if node.kind == Kind::Mark {
            match (source.chars().next(), source.ends_with("${")) {
                (Some('('), _) => return self.begin(node, Kind::Round),
                (Some('['), _) => return self.begin(node, Kind::Square),
                (Some('{'), _) => return self.begin(node, Kind::Block),
                (Some('`'), true) => return self.begin(node, Kind::Template),
                // The text between two pieces of code parts them as statements.
                (Some('}'), true) => node.source = ";",
                (Some(')' | ']' | '}'), _) => return self.end(node.at.end),
                (Some('`' | '"' | '\'' | '#'), _) if source != "#" => node.kind = Kind::Literal,
                _ => {}
            }
        }
        self.nodes().push(node);
    }
}

fn node_of<'a>(token: Token<'a>, code: &'a str) -> Node<'a> {
    let start = token.at.start;
    let operator = OPERATORS.iter().find(|operator| code[start..].starts_with(**operator));
    let source = operator.map_or(token.source, |operator| &code[start..start + operator.len()]);
    Node {
        kind: match token.kind {
            TokenKind::Word if KEYWORDS.contains(&source) => Kind::Keyword,
            TokenKind::Word => Kind::Word,
            TokenKind::Text(text) => Kind::Text(text),
            TokenKind::Mark => Kind::Mark,
        },
        source,
        at: start..start + source.len(),
        line: token.line,
        inside: Vec::new(),
    }
}

/// Brackets that do not match are left for Rhai to tell of.
pub(super) fn parse(code: &str) -> Vec<Node<'_>> {
    let mut parser = Parser {
        top: Vec::new(),
        open: Vec::new(),
    };
    let mut done = 0;
    for token in tokenize(code) {
        if parser.open.len() > DEEPEST {
            return Vec::new();
        }
        if token.at.start >= done {
            let node = node_of(token, code);
            done = node.at.end;
            parser.take(node);
        }
    }
    while !parser.open.is_empty() {
        parser.end(code.len());
    }
    parser.top
}

/// Some nodes, and those within each pair of brackets among them, however deep.
pub(super) fn sequences<'n, 'a>(nodes: &'n [Node<'a>]) -> Vec<&'n [Node<'a>]> {
    let mut all = vec![nodes];
    let mut next = 0;
    while let Some(&nodes) = all.get(next) {
        all.extend(
            nodes
                .iter()
                .map(|node| &node.inside[..])
                .filter(|inside| !inside.is_empty()),
        );
        next += 1;
    }
    all
}
