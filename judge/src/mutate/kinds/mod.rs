//! The kinds of mistake. Each proposes edits, and prefers none to one that would not build.

mod arrays;
mod bounds;
mod constants;
mod dropped;
mod narrow_c;
mod narrowing;
mod operators;

use super::code::Code;
use super::edit::Edit;

pub fn edits(code: &Code) -> Vec<Edit> {
    let sizes = arrays::sizes(code);
    let mut edits = Vec::new();
    for at in code.places().filter(|&at| !code.is_ignored(at)) {
        edits.extend(operators::edits(code, at));
        edits.extend(bounds::edits(code, at));
        edits.extend(constants::edits(code, at));
    }
    // A size has mistakes of its own, since a larger array is no mistake.
    let sizing = arrays::sizing_places(code, &sizes);
    edits.retain(|edit| !sizing.contains(&edit.at));
    edits.extend(sizes.into_iter().flat_map(|size| arrays::edits(code, size)));
    edits.extend(dropped::edits(code));
    edits.extend(narrowing::edits(code));
    edits
}
