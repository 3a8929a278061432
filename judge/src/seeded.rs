//! What the property tests share.

use proptest::test_runner::{Config, RngSeed};

/// Makes a property test try the same inputs every time, and write no files.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
