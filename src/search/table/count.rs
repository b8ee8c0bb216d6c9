//! Exact counts, however large.

use std::{fmt, iter::Sum, ops::AddAssign};

use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// A number of solutions. It is exact at any size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(Size);

/// A number is `Large` only if it cannot be `Small`, which makes the derived comparisons right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Small(u64),
    Large(Box<BigUint>),
}

impl Count {
    pub(crate) const ZERO: Count = Count(Size::Small(0));

    /// The number, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Size::Small(count) => Some(count),
            Size::Large(_) => None,
        }
    }

    /// Whether there is no solution.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    /// The reverse of its `Display`.
    pub(crate) fn parse(digits: &str) -> Option<Count> {
        let large = || Some(Count(Size::Large(Box::new(digits.parse().ok()?))));
        digits.parse::<u64>().ok().map(Count::from).or_else(large)
    }

    /// The memory that its digits take.
    pub(crate) fn bytes(&self) -> usize {
        match &self.0 {
            Size::Small(_) => 0,
            Size::Large(count) => count.bits() as usize / 4,
        }
    }

    fn add_large(&mut self, other: &Count) {
        match (&mut self.0, &other.0) {
            (Size::Large(sum), Size::Large(more)) => **sum += &**more,
            (Size::Large(sum), Size::Small(more)) => **sum += *more,
            (Size::Small(sum), Size::Large(more)) => self.0 = Size::Large(Box::new(&**more + *sum)),
            (Size::Small(sum), Size::Small(more)) => {
                self.0 = Size::Large(Box::new(BigUint::from(*sum) + *more))
            }
        }
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(count: u64) -> Count {
        Count(Size::Small(count))
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Count) {
        match self.to_u64().zip(other.to_u64()).and_then(|(a, b)| a.checked_add(b)) {
            Some(sum) => self.0 = Size::Small(sum),
            None => self.add_large(other),
        }
    }
}

impl<'a> Sum<&'a Count> for Count {
    fn sum<I: Iterator<Item = &'a Count>>(counts: I) -> Count {
        let mut sum = Count::ZERO;
        counts.for_each(|count| sum += count);
        sum
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(count) => count.fmt(f),
            Size::Large(count) => count.fmt(f),
        }
    }
}

/// A JSON number with all its digits, even beyond 64 bits.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(count) => serializer.serialize_u64(count),
            None => RawValue::from_string(self.to_string()).expect("digits are JSON").serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Count;

    #[test]
    fn sums_pass_64_bits() {
        let most = Count::from(u64::MAX);
        let sum: Count = [most.clone(), most.clone(), Count::from(2)].iter().sum();
        assert_eq!(sum.to_string(), (1_u128 << 65).to_string());
        assert_eq!(sum.to_u64(), None);
        assert!(sum > most);
    }
}
