mod exec;
mod model;
mod puzzles;
mod shape;
mod text;
fn main() {}
