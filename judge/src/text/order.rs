//! The order of cases, solutions and problems.
//!
//! `natord` would change it: that skips spaces, and reads `010` as a fraction, before `9`.

use std::cmp::Ordering;

/// Orders names as people do, with `2` before `10`. Ties, as of `02` and `2`, go by their bytes.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    compare_by_value(left.as_bytes(), right.as_bytes()).then_with(|| left.cmp(right))
}

fn compare_by_value(mut left: &[u8], mut right: &[u8]) -> Ordering {
    while let (Some(a), Some(b)) = (left.first(), right.first()) {
        let order = if a.is_ascii_digit() && b.is_ascii_digit() {
            take_number(&mut left).cmp(&take_number(&mut right))
        } else {
            left = &left[1..];
            right = &right[1..];
            a.cmp(b)
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len())
}

/// A number of any size, without leading zeros. Of two, the one with more digits is larger.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Number<'a> {
    length: usize,
    digits: &'a [u8],
}

fn take_number<'a>(text: &mut &'a [u8]) -> Number<'a> {
    while let Some(rest) = text.strip_prefix(b"0") {
        *text = rest;
    }
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(length);
    *text = rest;
    Number { length, digits }
}

#[cfg(test)]
mod tests {
    use super::natural_order;

    #[test]
    fn numbers_sort_by_value_and_the_rest_by_bytes() {
        let sorted = [
            "0", "00", "9", "010", "10", "B", "a 3", "a-1", "a02", "a2", "a2x", "a02y", "a10", "b",
        ];
        for (i, left) in sorted.iter().enumerate() {
            for (j, right) in sorted.iter().enumerate() {
                assert_eq!(natural_order(left, right), i.cmp(&j), "{left} and {right}");
            }
        }
    }
}
