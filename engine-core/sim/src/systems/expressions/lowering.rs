//! Makes the typed tree of what Rhai has parsed. `None` is for a form that the tree does not have.

use super::functions::Function;
use super::operators::Operator;
use super::typed::{Member, Node};
use crate::variable::Variable;
use rhai::{ASTFlags, Expr, FnCallExpr, Stmt};
use std::collections::BTreeSet;

pub(super) struct Lowering<'a> {
    /// What Rhai reads of an entity with a function of its own, and so is no variable.
    pub properties: &'a BTreeSet<String>,
}

impl Lowering<'_> {
    pub(super) fn statement(&self, statement: &Stmt) -> Option<Node> {
        match statement {
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::FnCall(call, _) => self.call(None, call),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => Some(Node::If(Box::new([
                self.expression(&flow.expr)?,
                self.block(flow.body.statements())?,
                self.block(flow.branch.statements())?,
            ]))),
            _ => None,
        }
    }

    fn block(&self, statements: &[Stmt]) -> Option<Node> {
        match statements {
            [only] => self.statement(only),
            _ => None,
        }
    }

    fn all(&self, expressions: &[Expr]) -> Option<Vec<Node>> {
        expressions.iter().map(|item| self.expression(item)).collect()
    }

    fn expression(&self, expression: &Expr) -> Option<Node> {
        Some(match expression {
            Expr::BoolConstant(flag, _) => Node::Constant(Variable::Flag(*flag)),
            Expr::IntegerConstant(whole, _) => Node::Constant(Variable::Count(*whole)),
            Expr::FloatConstant(number, _) if number.is_finite() => Node::Constant(Variable::Number(**number)),
            Expr::StringConstant(text, _) => Node::Constant(Variable::Text(text.to_string())),
            Expr::Variable(variable, ..) if variable.2.is_empty() => Node::Name(variable.1.to_string()),
            Expr::ThisPtr(_) => Node::This,
            Expr::And(operands, _) => Node::Logic(false, self.all(operands)?),
            Expr::Or(operands, _) => Node::Logic(true, self.all(operands)?),
            Expr::Stmt(block) => self.block(block.statements())?,
            Expr::FnCall(call, _) => self.call(None, call)?,
            Expr::InterpolatedString(parts, _) => Node::Joined(self.all(parts)?),
            Expr::Array(items, _) => Node::List(self.all(items)?),
            // Rhai has `a[b].c` as `a[b.c]` too, and tells the two apart by this flag.
            Expr::Index(pair, ASTFlags::BREAK, _) => {
                Node::Index(Box::new([self.expression(&pair.lhs)?, self.expression(&pair.rhs)?]))
            }
            Expr::Dot(pair, flags, _) if flags.is_empty() => self.chain(self.expression(&pair.lhs)?, &pair.rhs)?,
            _ => return None,
        })
    }

    fn call(&self, holder: Option<Node>, call: &FnCallExpr) -> Option<Node> {
        if !call.namespace.is_empty() {
            return None;
        }
        let mut arguments = Vec::from_iter(holder);
        arguments.extend(self.all(&call.args)?);
        Some(match (call.name.as_str(), arguments.len()) {
            ("!", 1) => Node::Not(Box::new(arguments.pop()?)),
            ("-", 1) => Node::Negated(Box::new(arguments.pop()?)),
            (name, _) => match Operator::named(name) {
                Some(operator) => Node::Binary(operator, arguments.try_into().ok()?),
                None => call_of(Function::named(name)?, arguments),
            },
        })
    }

    /// Rhai has `a.b.c` as `a.(b.c)`.
    fn chain(&self, mut node: Node, mut rest: &Expr) -> Option<Node> {
        let mut steps = Vec::new();
        while let Expr::Dot(pair, flags, _) = rest {
            if !flags.is_empty() {
                return None;
            }
            steps.push(&pair.lhs);
            rest = &pair.rhs;
        }
        steps.push(rest);
        let mut steps = steps.into_iter();
        while let Some(step) = steps.next() {
            if let Expr::MethodCall(call, _) = step {
                node = self.call(Some(node), call)?;
                continue;
            }
            let member = match property(step)? {
                "x" => Member::Axis(0),
                "y" => Member::Axis(1),
                "z" => Member::Axis(2),
                "name" => Member::Name,
                "exists" => Member::Exists,
                "position" => Member::Position,
                "velocity" => Member::Velocity,
                "health_left" => Member::HealthLeft,
                name if self.properties.contains(name) => return None,
                component if component.starts_with(char::is_uppercase) => Member::Field {
                    component: component.into(),
                    field: property(steps.next()?)?.into(),
                },
                name => Member::Variable(name.into()),
            };
            node = Node::Member(Box::new(node), member);
        }
        Some(node)
    }
}

fn call_of(function: Function, arguments: Vec<Node>) -> Node {
    let constant = |argument: &Node| match argument {
        Node::Constant(value) => Some(value.clone()),
        _ => None,
    };
    match arguments.iter().map(constant).collect() {
        Some(constants) => Node::ConstantCall(function, constants),
        None => Node::Call(function, arguments),
    }
}

fn property(step: &Expr) -> Option<&str> {
    match step {
        Expr::Property(names, _) => Some(&names.2),
        _ => None,
    }
}
