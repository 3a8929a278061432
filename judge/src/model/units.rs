//! Times and sizes, as users write and read them.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Size(pub u64);

impl Size {
    pub const fn from_kib(kib: u64) -> Size {
        Size(kib.saturating_mul(1 << 10))
    }

    pub const fn from_mib(mib: u64) -> Size {
        Size(mib.saturating_mul(1 << 20))
    }

    pub const fn kib(self) -> u64 {
        self.0 >> 10
    }

    /// Reads a size that has to be above zero.
    pub fn parse_limit(text: &str) -> Result<Size, String> {
        match text.parse()? {
            Size(0) => Err("a limit must be above zero".into()),
            size => Ok(size),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let (number, unit) = split_unit(text, "256MiB")?;
        let shift = match unit.to_ascii_lowercase().as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(format!("unknown unit `{unit}`; use B, KiB, MiB or GiB")),
        };
        let bytes = number * f64::from(1 << shift);
        if bytes > (1_u64 << 40) as f64 {
            return Err(format!("`{text}` is more than 1024 GiB"));
        }
        Ok(Size(bytes as u64))
    }
}

impl Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..0x400 => (0, "B"),
            0x400..0x10_0000 => (10, "KiB"),
            _ => (20, "MiB"),
        };
        out.pad(&format!(
            "{} {unit}",
            trimmed(self.0 as f64 / f64::from(1 << shift), 1)
        ))
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let (number, unit) = split_unit(text, "2s")?;
    let seconds = match unit.to_ascii_lowercase().as_str() {
        "ms" => number / 1000.0,
        "s" => number,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(format!("unknown unit `{unit}`; use ms, s, m or h")),
    };
    if !(0.001..=86_400.0).contains(&seconds) {
        return Err(format!("`{text}` is not between 1ms and 24h"));
    }
    Ok(Duration::from_secs_f64(seconds))
}

pub fn show_duration(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    match seconds {
        ..0.01 => format!("{} ms", trimmed(seconds * 1000.0, 1)),
        ..1.0 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{} s", trimmed(seconds, 2)),
    }
}

fn trimmed(number: f64, decimals: usize) -> String {
    format!("{number:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_string()
}

fn split_unit<'a>(text: &'a str, example: &str) -> Result<(f64, &'a str), String> {
    let text = text.trim();
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    match (text[..digits].parse::<f64>(), text[digits..].trim()) {
        (Ok(_), "") => Err(format!(
            "`{text}` is ambiguous; give a unit, as in \"{example}\""
        )),
        (Ok(number), unit) => Ok((number, unit)),
        (Err(_), _) => Err(format!(
            "`{text}` is not a number with a unit, such as \"{example}\""
        )),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub time: Duration,
    /// Peak resident memory.
    pub memory: Size,
    pub output: Size,
}

impl Limits {
    pub const DEFAULT: Limits = Limits {
        time: Duration::from_secs(2),
        memory: Size::from_mib(256),
        output: Size::from_mib(64),
    };

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    /// What a run may keep in files. A small output limit leaves the default room all the same.
    pub fn file_room(&self) -> Size {
        self.output.max(Limits::DEFAULT.output)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
}

impl Usage {
    pub fn max(self, other: Usage) -> Usage {
        Usage {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_online_judges_mean_them() {
        assert_eq!("256MB".parse(), Ok(Size::from_mib(256)));
        assert_eq!("1.5 GiB".parse(), Ok(Size::from_mib(1536)));
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("500ms"), Ok(Duration::from_millis(500)));
        for bad in [
            "2",
            "-1s",
            "0s",
            "1e99s",
            "s",
            "2 parsecs",
            "99999999999999999999999h",
        ] {
            assert!(parse_duration(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn figures_are_shown_without_idle_zeros() {
        assert_eq!(Size::from_mib(100).to_string(), "100 MiB");
        assert_eq!(Size(0).to_string(), "0 B");
        assert_eq!(show_duration(Duration::from_micros(1240)), "1.2 ms");
        assert_eq!(show_duration(Duration::from_secs(10)), "10 s");
    }
}
