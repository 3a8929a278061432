//! Random sequences: values of one distribution, often arranged in a pattern. O(n log n).

use fastrand::Rng;

use super::distribution::Distribution;
use crate::shape::distinct::make_distinct;
use crate::shape::domain::ListDomain;
use crate::shape::interval::Interval;

pub fn draw_list(random: &mut Rng, list: ListDomain) -> Vec<i64> {
    let mut values = draw(random, list.length, list.range);
    if list.distinct {
        make_distinct(&mut values, list.range);
        if random.bool() {
            random.shuffle(&mut values);
        }
    }
    if list.sorted {
        values.sort_unstable();
    }
    values
}

pub fn draw(random: &mut Rng, length: usize, range: Interval) -> Vec<i64> {
    let distribution = Distribution::choose(random);
    let mut values: Vec<i64> = (0..length)
        .map(|_| distribution.sample(random, range))
        .collect();
    match random.u8(..12) {
        0 => values.sort_unstable(),
        1 => values.sort_unstable_by(|a, b| b.cmp(a)),
        2 => make_palindrome(&mut values),
        3 => make_periodic(&mut values, random.usize(1..=3)),
        4 => plant_extreme(random, &mut values, range),
        _ => {}
    }
    values
}

fn make_palindrome(values: &mut [i64]) {
    let length = values.len();
    for index in 0..length / 2 {
        values[length - 1 - index] = values[index];
    }
}

fn make_periodic(values: &mut [i64], period: usize) {
    for index in period..values.len() {
        values[index] = values[index - period];
    }
}

fn plant_extreme(random: &mut Rng, values: &mut [i64], range: Interval) {
    if values.is_empty() {
        return;
    }
    let extreme = Distribution::Extremes.sample(random, range);
    let index = random.usize(..values.len());
    values[index] = extreme;
}
