//! Makes a list distinct without rejection, which would starve when few values are to spare.

use super::interval::Interval;

/// Moves values apart just enough to be distinct within `range`, keeping their order. O(n log n).
///
/// `range` must hold at least as many integers as there are values.
pub fn make_distinct(values: &mut [i64], range: Interval) {
    let mut ascending: Vec<usize> = (0..values.len()).collect();
    ascending.sort_by_key(|&index| values[index]);
    let mut lowest_free = range.low;
    for (place, &index) in ascending.iter().enumerate() {
        let still_to_come = (ascending.len() - 1 - place) as i64;
        values[index] = values[index].clamp(lowest_free, range.high - still_to_come);
        lowest_free = values[index].saturating_add(1);
    }
}
