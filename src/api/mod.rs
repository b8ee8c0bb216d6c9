//! Requests and answers as JSON. `--json` and the board use the same types, and nothing here knows how they travel.
//!
//! The library's own answers, such as [`Advice`](crate::Advice), derive `Serialize`. This module adds what stands
//! around them, and the requests that the board's page makes.

mod analysis;
mod answers;
mod composing;
mod files;
mod game;
mod job;
mod played;
mod requests;
mod studies;
mod tree;

pub use answers::{Checked, Mended, Named, Refusal, Solved, Tested};
pub use files::{LARGEST_FILE, NamedFile, Start, every_man};
pub use job::{Event, Job, JobEnd};
pub use played::{PuzzleProblem, Replayed};
pub use requests::{Answer, Query, Search};
pub use studies::{OpeningLine, TaylorRow};

pub(crate) use answers::{seconds, stopped_by};
