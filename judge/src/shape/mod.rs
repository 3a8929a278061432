//! Input shapes: one description of a problem's input, from which inputs are validated, drawn at
//! random, counted, listed and shrunk.
//!
//! `parse` turns the text of a shape into the items of `ast`. `walk` goes through those items in
//! the order of the input and works out which values each may take. Everything else is a `Visitor`
//! that supplies the values in its own way:
//!
//! | Visitor in  | Takes each value from                               |
//! |-------------|-----------------------------------------------------|
//! | `validate`  | a text, which it checks and may keep as an `Input`  |
//! | `draw`      | a random number generator                           |
//! | `enumerate` | all that are allowed, in turn                       |
//! | `shrink`    | an edited input, which it repairs until it is valid |

mod ast;
mod bounds;
mod combinatorics;
mod condition;
mod decimal;
mod digraph;
mod distinct;
mod domain;
mod draw;
mod enumerate;
mod error;
mod expr;
mod graph;
mod input;
mod interval;
mod lexer;
mod lookahead;
mod named_sizes;
mod number_hash;
mod number_items;
mod parse;
mod scope;
mod shrink;
mod single_grid;
mod summary;
#[cfg(test)]
mod tests;
mod validate;
mod walk;

pub use ast::Shape;
pub use bounds::BoundsReached;
pub use combinatorics::MAX_INPUTS;
pub use draw::{DrawOptions, Drawn, NoInputFound, Scale};
pub use enumerate::Count;
pub use error::ShapeError;
pub use number_items::NumberItem;
pub use scope::Narrowing;
pub use shrink::Attempt;
