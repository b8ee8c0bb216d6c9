//! Matches of `advise` against another build of it, or against random safe play. `docs/engine.md` gives the method.
//!
//! ```sh
//! cargo bench --bench matches -- --rules scottish --against old/seriatim
//! ```

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Parser;
use fastrand::Rng;
use rayon::prelude::*;
use seriatim::{Defence, Extent, Fields, GameRecord, GameResult, Options, Player, Position, Problem, Replay};
use seriatim::{Rules, Solver, Uci};

#[derive(Parser)]
struct Args {
    /// A game that is played in series
    #[arg(long, default_value = "italian")]
    rules: Rules,
    /// The program to judge
    #[arg(long, default_value = env!("CARGO_BIN_EXE_seriatim"))]
    program: PathBuf,
    /// Its opponent [default: random safe play]
    #[arg(long)]
    against: Option<PathBuf>,
    /// How many openings to play, each with both colours
    #[arg(long, default_value_t = 5)]
    pairs: u64,
    /// The time for a turn, on one thread
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A game that is still open after this series is drawn.
const LAST_SERIES: usize = 40;

/// Random safe play chooses among the first so many safe series.
const CHOICES: u64 = 200;

fn solver(seconds: f64, extent: Extent) -> Solver {
    let mut options = Options::default();
    (options.threads, options.time_limit) = (NonZeroUsize::new(1), Some(Duration::from_secs_f64(seconds)));
    (options.extent, options.max_solutions) = (extent, Some(CHOICES));
    Solver::new(options)
}

fn written(plies: &[Uci]) -> String {
    Vec::from_iter(plies.iter().map(Uci::to_string)).join(" ")
}

impl Args {
    fn advised(&self, program: &Path, plies: &[Uci]) -> Option<Vec<Uci>> {
        let (rules, seconds) = (self.rules.to_string(), self.seconds.to_string());
        let flags = ["--rules", &rules, "--moves", &written(plies), "--time-limit", &seconds];
        let run = Command::new(program).args(["advise", "--json", "--threads", "1"]).args(flags).output();
        let advice: serde_json::Value =
            serde_json::from_slice(&run.expect("the program runs").stdout).ok()?;
        advice["candidates"][0]["uci"].as_array()?.iter().map(|ply| ply.as_str()?.parse().ok()).collect()
    }

    /// A mate if one is found in time, and otherwise any of the first safe series.
    fn random(&self, plies: &[Uci], dice: &mut Rng) -> Option<Vec<Uci>> {
        let mut fields = Fields::default();
        (fields.rules, fields.moves) = (Some(self.rules.to_string()), Some(written(plies)));
        let problem = Problem::from_fields(fields).expect("the game is legal");
        if let Some(mate) = solver(self.seconds / 2.0, Extent::First).solve(&problem).solutions().next() {
            return Some(mate.uci().to_vec());
        }
        let defence = Defence::of(&solver(self.seconds, Extent::All), &problem).expect("the game goes on");
        dice.choice(&defence.refuges).map(|refuge| refuge.example.uci().to_vec())
    }

    /// The program's points with one colour. A player who offers no legal turn loses.
    fn play(&self, us: Player, seed: u64) -> f64 {
        let (dice, mut plies) = (&mut Rng::with_seed(seed), Vec::new());
        let record = |plies: &[Uci]| GameRecord::played(Position::initial(&self.rules), plies);
        loop {
            let replay = Replay::of(&solver(0.5, Extent::All), &record(&plies).expect("the game is legal"));
            let (series, chooser) = (replay.turns.len() + 1, replay.end.chooser());
            match replay.result() {
                GameResult::Win(winner) => return f64::from(winner == us),
                GameResult::Open if series <= LAST_SERIES => {}
                _ => return 0.5,
            }
            let turn = match if chooser == us { Some(&self.program) } else { self.against.as_ref() } {
                Some(program) if series > 2 => self.advised(program, &plies),
                _ => self.random(&plies, dice),
            };
            plies.extend(turn.iter().flatten());
            if turn.is_none() || record(&plies).is_err() {
                return f64::from(chooser != us);
            }
        }
    }
}

fn main() {
    let args = Args::parse();
    let pair = |number| [Player::White, Player::Black].map(|us| args.play(us, args.seed << 32 | number));
    let pairs: Vec<_> = (0..args.pairs).into_par_iter().map(pair).collect();
    let percent = |points: &dyn Fn(&[f64; 2]) -> f64| {
        100.0 * pairs.iter().map(points).sum::<f64>() / pairs.len() as f64
    };
    let [white, black] = [0, 1].map(|colour| percent(&|pair| pair[colour]));
    // The two games of an opening hang together, so each pair is one trial. A won and a lost pair are added to the spread, so that
    // a few equal results do not pass for certainty.
    let (score, trials) = ((white + black) / 2.0, pairs.len() as f64 + 2.0);
    let results = pairs.iter().map(|pair| 50.0 * (pair[0] + pair[1])).chain([0.0, 100.0]);
    let margin = 1.96 * results.map(|result| (result - score).powi(2)).sum::<f64>().sqrt() / trials;
    println!(
        "{}: {score:.0}% ± {margin:.0} in {} games ({white:.0}% with White, {black:.0}% with Black)",
        args.rules,
        2 * pairs.len()
    );
}
