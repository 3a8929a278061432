//! Narrowing a shape with `--set`.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::expr::Span;
use super::{Count, Item, Kind, MAX_INPUTS, Shape, Variable, lexer};
use crate::text::suggestion;

#[derive(Clone, Debug)]
pub struct Narrowing {
    name: String,
    span: Span,
}

impl FromStr for Narrowing {
    type Err = String;

    fn from_str(text: &str) -> Result<Narrowing, String> {
        let number = |word: &str| match word.trim().strip_prefix('-') {
            Some(digits) => i64::try_from(-lexer::number(digits)?).ok(),
            None => i64::try_from(lexer::number(word.trim())?).ok(),
        };
        let parsed = text.split_once('=').and_then(|(name, ends)| {
            let (low, high) = ends.split_once("..").unwrap_or((ends, ends));
            Some(Narrowing {
                name: name.trim().into(),
                span: Span {
                    low: number(low)?,
                    high: number(high)?,
                },
            })
        });
        match parsed {
            Some(narrowing) if narrowing.span.width() > 0 => Ok(narrowing),
            Some(narrowing) => Err(format!("the range {} is empty", narrowing.span)),
            None => Err("expected NAME=LO..HI, as in n=1..5".into()),
        }
    }
}

impl Display for Narrowing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.name, self.span)
    }
}

/// Calls `visit` with each named item that can be narrowed, and the values that it may take.
fn each_named(
    items: &mut [Item],
    variables: &[Variable],
    visit: &mut impl FnMut(&str, Span, &mut Span),
) {
    for item in items {
        let bounds = match &mut item.kind {
            Kind::Int { variable, .. } => variables[*variable].bounds,
            Kind::List { range, .. }
            | Kind::Edges {
                weight: Some(range),
                ..
            } => range.bounds(variables),
            Kind::Repeat { body, .. } => {
                each_named(body, variables, visit);
                continue;
            }
            _ => continue,
        };
        if let Some(name) = &item.name {
            visit(name, bounds.within(item.scope), &mut item.scope);
        }
    }
}

impl Shape {
    /// The names that `--set` takes, with their values.
    fn narrowable(&self) -> Vec<Narrowing> {
        let mut found: Vec<Narrowing> = Vec::new();
        each_named(
            &mut self.items.clone(),
            &self.variables,
            &mut |name, span, _| {
                if found.iter().all(|known| known.name != name) {
                    found.push(Narrowing {
                        name: name.into(),
                        span,
                    });
                }
            },
        );
        found
    }

    pub fn narrowed(&self, narrowings: &[Narrowing]) -> Result<Shape, String> {
        let mut shape = self.clone();
        for narrowing in narrowings {
            let known = shape.narrowable();
            let Some(declared) = known.iter().find(|known| known.name == narrowing.name) else {
                let hint = suggestion(
                    &narrowing.name,
                    known.iter().map(|known| known.name.as_str()),
                );
                return Err(format!(
                    "--set {narrowing}: the shape has no numbers named `{}`{hint}",
                    narrowing.name
                ));
            };
            if declared.span.within(narrowing.span).width() == 0 {
                return Err(format!("--set {narrowing} leaves nothing of {declared}"));
            }
            each_named(&mut shape.items, &self.variables, &mut |name, _, scope| {
                if name == narrowing.name {
                    *scope = scope.within(narrowing.span);
                }
            });
        }
        Ok(shape)
    }

    /// What `narrowings` really leave of the values that they name.
    pub fn scope_of(&self, narrowings: &[Narrowing]) -> Vec<Narrowing> {
        let is_named = |known: &Narrowing| narrowings.iter().any(|given| given.name == known.name);
        self.narrowable().into_iter().filter(is_named).collect()
    }

    /// A scope of the values nearest to zero that can be proved, and how many inputs it has.
    pub fn small_scope(&self) -> Option<(Vec<Narrowing>, u64)> {
        const QUICK: u64 = 200_000;
        let scope_of_width = |width: u64, limit: u64| {
            let mut scope = self.narrowable();
            scope
                .retain(|known| known.span.width() > width.into() || self.is_narrowed(&known.name));
            for known in &mut scope {
                let values = || (0..width).filter_map(|rank| known.span.by_rank(rank));
                known.span = Span {
                    low: values().min()?,
                    high: values().max()?,
                };
            }
            match self.narrowed(&scope).ok()?.count(limit) {
                Count::Exactly(count @ 1..) => Some((scope, count)),
                _ => None,
            }
        };
        let widths = [1000, 100, 20, 10, 7, 6, 5, 4, 3, 2, 1];
        [QUICK, MAX_INPUTS].into_iter().find_map(|limit| {
            widths
                .into_iter()
                .find_map(|width| scope_of_width(width, limit))
        })
    }

    fn is_narrowed(&self, wanted: &str) -> bool {
        let mut is_narrowed = false;
        each_named(
            &mut self.items.clone(),
            &self.variables,
            &mut |name, _, scope| {
                is_narrowed |= name == wanted && *scope != Span::ALL;
            },
        );
        is_narrowed
    }
}
