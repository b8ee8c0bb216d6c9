//! What is known of one state, in the 32 bits of a table entry.

use crate::board::Ply;
use crate::rules::Turns;

/// Bounds on the turns that the player needs. A state holds all that the game depends on, and no rule
/// looks at the line that led to it, so they are true wherever the state occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// He has no forced win within so many turns.
    pub safe: Turns,
    /// He has one within so many, which are more.
    pub won: Option<Turns>,
    /// The ply that last served the chooser here.
    pub hint: Hint,
}

/// A ply's squares and the role in which its man ends. Zero is no ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hint(u16);

impl Hint {
    #[inline]
    pub fn of(ply: Ply) -> Hint {
        Hint((ply.becomes as u16) << 12 | (ply.from as u16) << 6 | ply.to as u16)
    }
}

impl Bounds {
    pub const NONE: Bounds = Bounds { safe: Turns(0), won: None, hint: Hint(0) };

    /// Whether he wins within so many turns, which must be one at least, if that is known.
    #[inline]
    pub fn answer(self, turns: Turns) -> Option<bool> {
        if turns <= self.safe { Some(false) } else { self.won.filter(|&won| won <= turns).map(|_| true) }
    }

    /// With one more answer, that was not known.
    #[inline]
    pub fn with(self, turns: Turns, wins: bool) -> Bounds {
        if wins { Bounds { won: Some(turns), ..self } } else { Bounds { safe: turns, ..self } }
    }

    /// The greater bound comes first, as the entry's worth.
    #[inline]
    pub fn pack(self) -> u32 {
        u32::from(self.won.unwrap_or(self.safe).0) << 24
            | u32::from(self.safe.0) << 16
            | u32::from(self.hint.0)
    }

    #[inline]
    pub fn unpack(note: u32) -> Bounds {
        let (greater, safe) = (Turns((note >> 24) as u8), Turns((note >> 16) as u8));
        Bounds { safe, won: (greater > safe).then_some(greater), hint: Hint(note as u16) }
    }
}
