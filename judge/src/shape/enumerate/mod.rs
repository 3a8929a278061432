//! Counts and lists every input of a shape, in memory for one input.
//!
//! An assignment gives a value to each integer that later items depend on. Under one assignment
//! the remaining items are independent, so their counts multiply (`count`) and their values turn
//! like the wheels of an odometer (`list`).

mod assignment;
mod count;
mod list;
mod odometer;

pub use count::Count;
