//! Parses an expression as far as it takes to tell what it can yield.

use std::iter::Peekable;

use super::{is_name_character, tokens, unquoted};

/// GitHub allows 50 levels.
const MAX_DEPTH: usize = 64;

/// Names are in lower case, since GitHub ignores theirs.
pub(crate) enum Expression {
    Literal(String),
    /// A comparison or a negation.
    Boolean,
    /// Such as `github` or `env`.
    Context(String),
    /// The keys that are looked up in a value, one after another. A filter is the key `*`.
    Lookup(Box<Expression>, Vec<Expression>),
    Call(String, Vec<Expression>),
    /// The operands of `||`.
    AnyOf(Vec<Expression>),
}

impl Expression {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { tokens: tokens(text).peekable() };
        parser.alternatives(0).filter(|_| parser.tokens.next().is_none())
    }
}

struct Parser<Tokens: Iterator> {
    tokens: Peekable<Tokens>,
}

impl<'a, Tokens: Iterator<Item = &'a str>> Parser<Tokens> {
    fn take(&mut self, wanted: &str) -> bool {
        self.tokens.next_if(|token| *token == wanted).is_some()
    }

    fn alternatives(&mut self, depth: usize) -> Option<Expression> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut operands = vec![self.conjunction(depth)?];
        while self.take("||") {
            operands.push(self.conjunction(depth)?);
        }
        if operands.len() == 1 { operands.pop() } else { Some(Expression::AnyOf(operands)) }
    }

    /// `a && b` yields `a` only when that is empty, false or zero, so only the last operand counts.
    fn conjunction(&mut self, depth: usize) -> Option<Expression> {
        let mut last = self.comparison(depth)?;
        while self.take("&&") {
            last = self.comparison(depth)?;
        }
        Some(last)
    }

    fn comparison(&mut self, depth: usize) -> Option<Expression> {
        let mut result = self.negation(depth)?;
        while self.tokens.next_if(|token| matches!(*token, "==" | "!=" | "<" | "<=" | ">" | ">=")).is_some() {
            self.negation(depth)?;
            result = Expression::Boolean;
        }
        Some(result)
    }

    fn negation(&mut self, depth: usize) -> Option<Expression> {
        let mut negated = false;
        while self.take("!") {
            negated = true;
        }
        let operand = self.lookup(depth)?;
        Some(if negated { Expression::Boolean } else { operand })
    }

    fn lookup(&mut self, depth: usize) -> Option<Expression> {
        let start = self.operand(depth)?;
        let mut keys = Vec::new();
        loop {
            if self.take(".") {
                keys.push(Expression::Literal(self.tokens.next()?.to_owned()));
            } else if self.take("[") {
                let key = if self.take("*") { Expression::Literal("*".into()) } else { self.alternatives(depth + 1)? };
                keys.push(self.take("]").then_some(key)?);
            } else {
                return Some(if keys.is_empty() { start } else { Expression::Lookup(Box::new(start), keys) });
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Option<Expression> {
        let token = self.tokens.next()?;
        if token == "(" {
            return self.alternatives(depth + 1).filter(|_| self.take(")"));
        }
        if let Some(text) = unquoted(token) {
            return Some(Expression::Literal(text.replace("''", "'")));
        }
        let name = token.starts_with(is_name_character).then(|| token.to_ascii_lowercase())?;
        let is_number = !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        Some(match name.as_str() {
            _ if self.take("(") => Expression::Call(name, self.arguments(depth + 1)?),
            "null" => Expression::Literal(String::new()),
            "true" | "false" => Expression::Literal(name),
            _ if is_number => Expression::Literal(name),
            _ => Expression::Context(name),
        })
    }

    fn arguments(&mut self, depth: usize) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return None;
            }
            arguments.push(self.alternatives(depth)?);
        }
        Some(arguments)
    }
}
