//! A number of points. It is shown and compared to six decimals.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

/// Beyond this, sums could overflow and whole numbers lose their last digits.
const MAX_MAGNITUDE: f64 = 1e15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Points(pub f64);

/// Both ends are included, and either may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct ScoreRange {
    pub low: Option<Points>,
    pub high: Option<Points>,
}

#[derive(Debug, thiserror::Error)]
#[error("a score is a number from -1e15 to 1e15")]
pub struct NotAScore;

impl Points {
    pub const ZERO: Points = Points(0.0);

    pub fn new(value: f64) -> Result<Points, NotAScore> {
        if value.abs() <= MAX_MAGNITUDE {
            Ok(Points(value))
        } else {
            Err(NotAScore)
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0 == 0.0
    }

    pub fn rounded(self) -> Points {
        let text = format!("{:.6}", self.0);
        // Through text, to get the very number that those digits stand for. Adding 0 makes -0 into 0.
        Points(text.parse::<f64>().unwrap_or(self.0) + 0.0)
    }

    pub fn is_above(self, other: Points) -> bool {
        self.rounded().0 > other.rounded().0
    }
}

impl FromStr for Points {
    type Err = NotAScore;

    fn from_str(text: &str) -> Result<Points, NotAScore> {
        Points::new(text.trim().parse().map_err(|_| NotAScore)?)
    }
}

impl Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounded().0.fmt(out)
    }
}

impl Hash for Points {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A whole number is written without a fraction, as scripts expect.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() <= MAX_MAGNITUDE {
            out.serialize_i64(self.0 as i64)
        } else {
            out.serialize_f64(self.0)
        }
    }
}

impl ScoreRange {
    pub fn exactly(points: Points) -> ScoreRange {
        ScoreRange {
            low: Some(points),
            high: Some(points),
        }
    }

    pub fn holds(self, points: Points) -> bool {
        !self.low.is_some_and(|low| low.is_above(points))
            && !self.high.is_some_and(|high| points.is_above(high))
    }
}

impl Display for ScoreRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.high) {
            (Some(low), Some(high)) if low == high => write!(out, "{low}"),
            (Some(low), Some(high)) => write!(out, "{low} to {high}"),
            (Some(low), None) => write!(out, "at least {low}"),
            (None, Some(high)) => write!(out, "at most {high}"),
            (None, None) => out.write_str("anything"),
        }
    }
}
