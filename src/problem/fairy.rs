//! Fairy chess. It is not solved here, but it is kept, so that it can be converted, typeset or handed to Popeye.

use super::composition::Language;
use crate::board::{Color, Square};

/// Something in a diagram that the solver does not have. Its names are Popeye's, in the composition's language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fairy {
    Man(FairyMan),
    Condition(String),
    Option(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FairyMan {
    /// `None` for a neutral man.
    pub color: Option<Color>,
    /// Words such as `Royal` or `Chameleon`.
    pub kinds: Vec<String>,
    pub name: FairyName,
    pub square: Square,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FairyName {
    /// Popeye's one or two letters, such as `G` for the grasshopper.
    Letters(String),
    /// Only the figure in a LaTeX diagram is known, such as `DU` for a queen upside down.
    Figure(String),
}

/// One twin that was refused as fairy chess, and what is needed to have Popeye solve it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FairyProblem {
    /// A whole file of Popeye's input for this twin alone. It has no command that writes a file.
    pub input: String,
    pub(crate) language: Language,
    /// The stipulation as it was written.
    pub stipulation: String,
    /// The number of solutions that the composer states.
    pub intended: Option<u64>,
    /// Both sides are to fulfil the stipulation.
    pub is_duplex: bool,
    /// The composer's text of this twin's solution.
    pub solution: Option<String>,
    /// The composers.
    pub author: Option<String>,
    /// Where it was published.
    pub source: Option<String>,
}
