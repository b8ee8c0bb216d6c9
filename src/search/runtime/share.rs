//! Sharing work among machines.

use std::fmt;
use std::str::FromStr;

/// One share of work that is divided among machines. The third of eight is written `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    number: u16,
    of: u16,
}

const MOST_SHARES: u16 = 1024;

impl Share {
    /// Which it is, from 1.
    pub fn number(self) -> usize {
        self.number.into()
    }

    /// How many there are.
    pub fn of(self) -> usize {
        self.of.into()
    }

    /// Whether it has the piece of work with this place, counted from 0.
    pub fn has(self, place: usize) -> bool {
        place % self.of() + 1 == self.number()
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Share, String> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let share = numbers.filter(|&(number, of)| 1 <= number && number <= of && of <= MOST_SHARES);
        share
            .map(|(number, of)| Share { number, of })
            .ok_or_else(|| format!("give I/N, such as 3/8, with I from 1 to N, and N at most {MOST_SHARES}"))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
