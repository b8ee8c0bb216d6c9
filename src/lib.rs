//! Finds every mate inside one series of chess moves, or proves that there is none.
//!
//! It solves series of progressive chess and its variants, and the problemists' helpmates and series-movers.
//! It also finds forced wins across turns, direct mates and selfmates, and safe series, and checks game
//! scores.
//!
//! ```
//! use seriatim::{Options, Problem, Solver};
//!
//! let problem = Problem::series("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "poc", 4)?;
//! let report = Solver::new(Options::default()).solve(&problem);
//! assert!(report.is_complete());
//! assert_eq!(report.count().to_u64(), Some(8));
//! let first = report.solutions().next().unwrap();
//! assert_eq!(first.text(), "W:f3 B:e5 W:g4 B:Qh4#");
//! # Ok::<(), seriatim::InputError>(())
//! ```

pub mod api;
mod board;
mod compose;
mod formats;
mod game;
#[cfg(feature = "internals")]
pub mod internals;
mod play;
mod problem;
mod rules;
mod search;
mod solve;
mod study;

pub use board::Plies;
pub use compose::*;
pub use formats::saved::work::SavedWork;
pub use formats::{Collection, Draft, draw_board, holds_scores};
pub use formats::{Entry, Format, Score, Written, escape_html, read_entries, read_problems, read_scores};
pub use game::*;
pub use play::*;
pub use problem::fairy::FairyProblem;
pub use problem::{Fields, InputError, Problem, Uci};
pub use rules::{RULE_WORDS, RuleWord, Turn, Turns};
pub use search::endgame::{Bishops, Material};
pub use search::engine::Outlook;
pub use search::{Cancel, Count, Ending, Extent, Part, Progress, Share};
pub use solve::*;
pub use study::*;
