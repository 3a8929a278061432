//! The edits that keep an input's size and move its values towards zero: many at a time first, then
//! single ones by bisection, which takes up to about 64 attempts each.

use std::collections::BTreeMap;

use super::removal::Removal;
use super::{CutShort, Shrinker};

/// Where a value lies in an input.
#[derive(Clone, Copy)]
struct ValueAddress {
    part: usize,
    /// Among the contents of that part.
    index: usize,
}

impl Shrinker<'_, '_> {
    pub(super) fn simplify_values(&mut self) -> Result<(), CutShort> {
        let all = self.value_addresses();
        self.compress(&all)?;
        self.zero_stretches(&all)?;

        // Values that must stay equal, or a fixed distance apart, can only move together.
        for equal_values in self.groups_of_equal_values(&all) {
            self.move_towards_zero(&equal_values)?;
        }
        for whole_part in all.chunk_by(|a, b| a.part == b.part) {
            self.move_towards_zero(whole_part)?;
        }
        for &single in &all {
            self.move_towards_zero(&[single])?;
        }
        for neighbours in all.windows(2) {
            self.move_towards_zero(neighbours)?;
        }

        for neighbours in all.windows(2) {
            self.swap(neighbours[0], neighbours[1])?;
        }
        Ok(())
    }

    fn value_addresses(&self) -> Vec<ValueAddress> {
        let mut addresses = Vec::new();
        for (part, input_part) in self.best.parts.iter().enumerate() {
            for index in 0..input_part.contents().len() {
                addresses.push(ValueAddress { part, index });
            }
        }
        addresses
    }

    /// Zero for a value that is gone: a repair may shorten the input while addresses are held.
    fn value(&self, address: ValueAddress) -> i64 {
        let Some(part) = self.best.parts.get(address.part) else {
            return 0;
        };
        part.contents().get(address.index).copied().unwrap_or(0)
    }

    fn magnitudes(&self, addresses: &[ValueAddress]) -> impl Iterator<Item = u64> {
        addresses
            .iter()
            .map(|&address| self.value(address).unsigned_abs())
    }

    fn groups_of_equal_values(&self, addresses: &[ValueAddress]) -> Vec<Vec<ValueAddress>> {
        let mut by_value: BTreeMap<i64, Vec<ValueAddress>> = BTreeMap::new();
        for &address in addresses {
            let group = by_value.entry(self.value(address)).or_default();
            group.push(address);
        }
        by_value
            .into_values()
            .filter(|group| group.len() > 1)
            .collect()
    }

    /// Coordinate compression, since often only the signs and the order of the values matter.
    fn compress(&mut self, addresses: &[ValueAddress]) -> Result<(), CutShort> {
        let mut magnitudes: Vec<u64> = self.magnitudes(addresses).collect();
        magnitudes.push(0);
        magnitudes.sort_unstable();
        magnitudes.dedup();
        self.try_values(addresses, |value| {
            let rank = magnitudes.partition_point(|&magnitude| magnitude < value.unsigned_abs());
            value.signum() * rank as i64
        })?;
        Ok(())
    }

    /// Sets all values to zero, then each half, each quarter and so on.
    fn zero_stretches(&mut self, addresses: &[ValueAddress]) -> Result<(), CutShort> {
        let mut length = addresses.len();
        while length > 1 {
            for stretch in addresses.chunks(length) {
                self.try_values(stretch, |_| 0)?;
            }
            length /= 2;
        }
        Ok(())
    }

    fn swap(&mut self, first: ValueAddress, second: ValueAddress) -> Result<(), CutShort> {
        let a = self.value(first);
        let b = self.value(second);
        self.try_values(&[first, second], |value| if value == a { b } else { a })?;
        Ok(())
    }

    /// Moves all of `group` by the same distance, as far as the input still fails.
    fn move_towards_zero(&mut self, group: &[ValueAddress]) -> Result<(), CutShort> {
        let mut distance = self.magnitudes(group).min().unwrap_or(0);
        if distance == 0 || self.try_step(group, distance)? {
            return Ok(());
        }
        // A positive value counts as smaller than its negative.
        self.try_values(group, i64::saturating_abs)?;
        if self.try_step(group, distance - 1)? {
            return Ok(());
        }
        // If a step of one or two fails, the value is probably at a threshold already.
        let can_move = self.try_step(group, 1)? || self.try_step(group, 2)?;
        if !can_move {
            return Ok(());
        }
        while distance > 1 {
            let step = distance / 2;
            if self.try_step(group, step)? {
                distance -= step;
            } else {
                distance = step;
            }
        }
        Ok(())
    }

    fn try_step(&mut self, group: &[ValueAddress], step: u64) -> Result<bool, CutShort> {
        self.try_values(group, |value| match value {
            0 => 0,
            1.. => value.saturating_sub_unsigned(step),
            ..0 => value.saturating_add_unsigned(step),
        })
    }

    fn try_values(
        &mut self,
        addresses: &[ValueAddress],
        change: impl Fn(i64) -> i64,
    ) -> Result<bool, CutShort> {
        self.try_edit(Removal::FROM_END, |input| {
            for address in addresses {
                if let Some(part) = input.parts.get_mut(address.part)
                    && let Some(value) = part.contents_mut().get_mut(address.index)
                {
                    *value = change(*value);
                }
            }
        })
    }
}
