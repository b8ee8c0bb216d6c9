//! Finds every mate inside one series of chess moves, or proves that there is none.
//!
//! It solves series of Italian and Scottish progressive chess and of Progressive Orthodox Chess, and the
//! problemists' helpmates, series-movers and helpselfmates, with mate or stalemate as the goal.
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

mod board;
mod formats;
#[cfg(feature = "internals")]
pub mod internals;
mod rules;
mod search;
mod tasks;

pub use board::Plies;
pub use formats::{Fields, InputError, Problem, Uci, read_problems};
pub use search::{Count, Ending, Extent, Progress};
pub use tasks::{Mate, Options, Report, Solution, Solver, Status};
