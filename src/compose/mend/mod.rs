//! Mending an unsound problem: the settings near it in which the intended solution is the only one.
//!
//! Nearly all settings fail a test that needs no search: the intended play is no longer legal, or a cook that some
//! other setting has shown still works. Only the rest are solved, and each that is offered was solved to the end.

mod alteration;
mod draft;
mod part;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rustc_hash::FxHashSet;
use web_time::Instant;

use crate::board::{Bitboard, Key, Men, Position};
use crate::formats::Entry;
use crate::problem::InputError;
use crate::search::{Control, Ending, KeySet, Progress, Stop, parallel};
use crate::solve::Solver;
use alteration::{Alteration, ChangeSet, pairs, singles};
use draft::Original;
use part::PartSolver;

/// What came of mending a problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mending {
    /// The problem's name.
    pub id: Option<String>,
    /// It is sound as it stands, so nothing was tried.
    pub is_sound: bool,
    /// Sound settings, with the fewest changes first, then the fewest men, then the least force. Two changes are
    /// not offered where one of them is enough.
    pub settings: Vec<Setting>,
    /// The settings that were tried.
    pub tried: u64,
    /// Those of them that needed a search.
    pub searched: u64,
    /// `Complete` if there is no other setting, and `Stopped` if [so many](crate::solve::Options::max_solutions) were found
    /// before all had been tried.
    pub ending: Ending,
    /// The time that it took.
    pub elapsed: Duration,
}

/// A diagram in which the problem, with all its twins, is proved sound.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// How it differs, in the words of a twin: `Add black Bh2`.
    pub change: String,
    /// The diagram.
    pub fen: String,
    /// The mended problem. If the change moves a man who plays, or makes a capture, its solution is written anew.
    pub entry: Entry,
}

/// So many settings at a time are put to the tests that need no search.
const BATCH: usize = 8192;

impl Mending {
    /// Finds the settings of a problem in which the solution that its composer wrote down is the only one. A setting
    /// differs by at most `changes` changes, 1 or 2. Each adds, removes, moves or replaces one man, or shifts the whole
    /// position. The solver's time limit is for all the settings. It is an error if an unsound twin has no written
    /// solution.
    ///
    /// ```
    /// use seriatim::{Options, Solver, mend::Mending, read_entries};
    ///
    /// let file = "k7/8/K7/8/8/8/8/6RR w - - stip #1; solution \"1.Rh8#\";";
    /// let entry = read_entries(file.as_bytes(), Default::default()).next().unwrap()?;
    /// let mending = Mending::of(&Solver::new(Options::default()), &entry, 1)?;
    /// assert_eq!(mending.settings[0].change, "Remove g1");
    /// # Ok::<(), seriatim::InputError>(())
    /// ```
    pub fn of(solver: &Solver, entry: &Entry, changes: usize) -> Result<Mending, InputError> {
        if !(1..=2).contains(&changes) {
            return Err(InputError::new(format!("a setting can have 1 or 2 changes, not {changes}")));
        }
        let started = Instant::now();
        let mut mending = Mending {
            id: entry.name(),
            is_sound: false,
            settings: Vec::new(),
            tried: 0,
            searched: 0,
            ending: Ending::Complete,
            elapsed: Duration::ZERO,
        };
        let ended = solver.with_control(solver.options.time_limit, |control| {
            let mend = |draft| mend(draft, changes, solver.options.wanted(), control, &mut mending);
            Original::of(entry, control).map(|draft| draft.and_then(mend))
        })?;
        let ending = ended.map_or_else(Stop::ending, |()| mending.ending);
        Ok(Mending { ending, elapsed: started.elapsed(), ..mending })
    }
}

fn mend(
    draft: Original,
    changes: usize,
    wanted: u64,
    control: &Control,
    mending: &mut Mending,
) -> Result<(), Stop> {
    // The searches keep their own progress, since they run side by side.
    let unseen = Progress::default();
    let shared = control.inner(control.threads, &unseen);
    let shifted = Vec::from_iter(draft.shifts());
    let drafts = &Vec::from_iter([draft].into_iter().chain(shifted));
    let judges = drafts[0].parts.iter().map(|part| PartSolver::new(part, &shared)).collect();
    let (seen, enough) = (KeySet::new(&control.memory), FxHashSet::default());
    Mender { drafts, judges, control, seen, enough, wanted, mending }.run(changes)
}

/// The search for the settings of one problem.
struct Mender<'a> {
    /// The problem as it stands, and then each shift of it.
    drafts: &'a [Original],
    /// One for each part.
    judges: Vec<PartSolver<'a>>,
    control: &'a Control<'a>,
    /// The diagrams that have passed the first tests. Several pairs of changes can make the same one.
    seen: KeySet,
    /// The changes that mend it alone.
    enough: FxHashSet<Alteration>,
    wanted: u64,
    mending: &'a mut Mending,
}

fn key(men: &Men) -> Key {
    Position::new(*men, Bitboard::EMPTY, Bitboard::EMPTY).key()
}

impl Mender<'_> {
    fn run(&mut self, changes: usize) -> Result<(), Stop> {
        let (draft, progress) = (&self.drafts[0], self.control.progress);
        progress.begin_stage("the problem as it stands".into(), 0);
        self.mending.is_sound = self.is_sound(draft, &draft.men(), true)?;
        if self.mending.is_sound {
            return Ok(());
        }
        self.seen.insert(key(&draft.men()))?;
        let mut alone = singles(self.drafts, 0);
        alone.sort_by_key(|single| single.cost);
        progress.begin_stage("settings with one change".into(), alone.len());
        self.try_all(alone.iter().map(|single| ChangeSet(single.alteration, None)))?;
        if changes == 2 {
            let (count, pairs) = pairs(self.drafts, &self.enough);
            progress.begin_stage("settings with two changes".into(), count);
            self.try_all(pairs)?;
        }
        Ok(())
    }

    /// Tries the settings in their order, until enough are sound.
    fn try_all(&mut self, mut candidates: impl Iterator<Item = ChangeSet>) -> Result<(), Stop> {
        let Control { limits, .. } = self.control;
        loop {
            let batch = Vec::from_iter(candidates.by_ref().take(BATCH));
            if batch.is_empty() {
                return Ok(());
            }
            let sift = |(): &mut (), some: &&[ChangeSet]| {
                limits.tick(0)?;
                let diagrams =
                    some.iter().filter_map(|&candidate| Some((candidate, candidate.apply(self.drafts)?)));
                let (mut tried, mut left) = (0, Vec::new());
                for (candidate, (draft, men)) in diagrams {
                    tried += 1;
                    left.extend(self.may_be_sound(draft, &men).then_some((candidate, draft, men)));
                }
                Ok((tried, left))
            };
            let sifted = parallel::try_all(limits.threads, &Vec::from_iter(batch.chunks(64)), || (), sift)?;
            let mut left = Vec::new();
            for (tried, some) in sifted {
                self.mending.tried += tried;
                for (candidate, draft, men) in some {
                    left.extend(self.seen.insert(key(&men))?.then_some((candidate, draft, men)));
                }
            }
            (left.len()..batch.len()).for_each(|_| limits.progress.finish_step());
            self.solve_all(&left)?;
        }
    }

    fn solve_all(&mut self, left: &[(ChangeSet, &Original, Men)]) -> Result<(), Stop> {
        let (found, searched) = (AtomicU64::new(self.mending.settings.len() as u64), AtomicU64::new(0));
        let lacks_memory = AtomicBool::new(false);
        let solve = |(): &mut (), (_, draft, men): &(ChangeSet, &Original, Men)| {
            // The settings are taken in order, so all that come before this one will be settled.
            if found.load(Relaxed) >= self.wanted {
                return Err(Stop::Enough);
            }
            self.control.tick(0)?;
            // Other searches may have shown more cooks by now.
            let is_open = self.may_be_sound(draft, men) && draft.can_arise(men);
            searched.fetch_add(is_open.into(), Relaxed);
            let is_sound = match if is_open { self.is_sound(draft, men, false) } else { Ok(false) } {
                Err(Stop::OutOfMemory) => {
                    lacks_memory.store(true, Relaxed);
                    false
                }
                judged => judged?,
            };
            found.fetch_add(is_sound.into(), Relaxed);
            self.control.progress.finish_step();
            Ok(is_sound)
        };
        let (verdicts, ended) = parallel::try_map(self.control.threads, left, || (), solve);
        self.mending.searched += searched.into_inner();
        if lacks_memory.into_inner() {
            self.mending.ending = Ending::OutOfMemory;
        }
        for ((candidate, draft, men), _) in left.iter().zip(verdicts).filter(|(_, it)| *it == Some(true)) {
            if self.mending.settings.len() as u64 == self.wanted {
                return Err(Stop::Enough);
            }
            self.enough.extend(candidate.1.is_none().then_some(candidate.0));
            self.mending.settings.push(draft.setting(men, candidate.words(self.drafts)));
        }
        ended
    }

    /// The tests that need no search.
    fn may_be_sound(&self, draft: &Original, men: &Men) -> bool {
        draft.parts.iter().all(|part| part.trial(men).is_some_and(|trial| !trial.has_known_cook()))
    }

    /// A thorough search goes on past the first cook, to learn more.
    fn is_sound(&self, draft: &Original, men: &Men, is_thorough: bool) -> Result<bool, Stop> {
        let mut is_sound = true;
        for (part, judge) in draft.parts.iter().zip(&self.judges) {
            if is_sound || is_thorough {
                is_sound &= part.trial(men).map_or(Ok(false), |trial| judge.is_sound(&trial, is_thorough))?;
            }
        }
        Ok(is_sound)
    }
}
