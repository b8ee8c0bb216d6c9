//! What a composer may assume of the attack, to test a problem that is too long to test in full.

use std::fmt;
use std::str::FromStr;

/// Ways in which the defender counts as having held out. They only take plies from the attacker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restrictions {
    /// He is not in check, and no win in so many moves is threatened, although at least so many are left. In a
    /// selfmate the threat must take one move fewer.
    pub threat: Option<u8>,
    /// His king has more than so many legal moves, and the attacker has more than one move left.
    pub flights: Option<u8>,
    pub non_trivial: Option<NonTrivial>,
}

/// A reply is trivial if it loses within `moves` moves in self play, or within one more in direct play. At each of his
/// turns the defender may have one reply that is not trivial, and along one line `more` others in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NonTrivial {
    pub more: u8,
    pub moves: u8,
}

const MOST: u8 = 100;

/// Popeye's words, each with its numbers.
impl FromStr for Restrictions {
    type Err = String;

    fn from_str(text: &str) -> Result<Restrictions, String> {
        let (mut restrictions, mut words) = (Restrictions::default(), text.split_whitespace());
        while let Some(name) = words.next() {
            let mut number = || {
                let number = words.next().and_then(|word| word.parse().ok()).filter(|&number| number <= MOST);
                number.ok_or_else(|| format!("the restriction `{name}` lacks a number from 0 to {MOST}"))
            };
            match name.to_lowercase().as_str() {
                "threat" => restrictions.threat = Some(number()?),
                "maxflightsquares" => restrictions.flights = Some(number()?),
                "nontrivial" => {
                    restrictions.non_trivial = Some(NonTrivial { more: number()?, moves: number()? })
                }
                _ => {
                    return Err(format!(
                        "`{name}` is no restriction: they are Threat, MaxFlightsquares and NonTrivial"
                    ));
                }
            }
        }
        Ok(restrictions)
    }
}

impl Restrictions {
    pub const NAMES: [&str; 3] = ["Threat", "MaxFlightsquares", "NonTrivial"];

    /// For each name, its numbers if it is given.
    pub fn numbers(&self) -> [Option<String>; 3] {
        [
            self.threat.map(|moves| moves.to_string()),
            self.flights.map(|flights| flights.to_string()),
            self.non_trivial.map(|NonTrivial { more, moves }| format!("{more} {moves}")),
        ]
    }
}

impl fmt::Display for Restrictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = Restrictions::NAMES.iter().zip(self.numbers());
        f.write_str(
            &Vec::from_iter(given.filter_map(|(name, numbers)| Some(format!("{name} {}", numbers?))))
                .join(" "),
        )
    }
}
