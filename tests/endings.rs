//! The tablebases against the plain referee, and their use by each command. `CASES` multiplies the positions, and `SEED`
//! gives others.

#[path = "support/program.rs"]
mod program;
mod support;

use fastrand::Rng;
use program::{path, run};
use serde_json::{Value, json};
use seriatim::internals::endgame::Tables;
use seriatim::internals::{ForcedCuts, with_forced_cuts};
use seriatim::{Advice, Fields, Outlook, Problem, Request, Solver, read_problems};
use shakmaty::{Bitboard, Board, Color, Rank, Role, Square};
use support::minimax::Minimax;
use support::plain::State;
use support::referee::{Node, Outcome, Rules, uci};
use support::{options, setting, solve};

/// Every material of up to four men in which White has more than his king.
fn materials() -> Vec<String> {
    let roles = ["Q", "R", "B", "N", "P"];
    let mut materials = Vec::new();
    for (place, first) in roles.iter().enumerate() {
        materials.push(format!("K{first}vK"));
        materials.extend(roles.map(|second| format!("K{first}vK{second}")));
        materials.extend(roles[place..].iter().map(|second| format!("K{first}{second}vK")));
    }
    materials
}

fn dice(name: &str) -> Rng {
    Rng::with_seed(
        name.bytes().fold(setting("SEED", 0), |seed, byte| seed.wrapping_mul(31) + u64::from(byte)),
    )
}

/// A legal position. The men often crowd one corner, where mates and stalemates are. Where there can be a right to castle
/// or to take en passant, there often is.
fn position(rng: &mut Rng, material: &str, mover: Color, number: usize) -> Node {
    loop {
        let (mut board, mut castling, mut liable) = (Board::empty(), Bitboard::EMPTY, Bitboard::EMPTY);
        let (files, ranks, mirror) =
            (rng.choice([3, 4, 8]), rng.choice([4, 5, 8]), rng.choice([0, 7, 56, 63]));
        let (castles, passes) = (rng.u8(..6) == 0, rng.u8(..4) == 0 && material == "KPvKP");
        let file = rng.u32(..7);
        for (color, army) in [Color::White, Color::Black].into_iter().zip(material.split('v')) {
            for (place, role) in army.chars().filter_map(Role::from_char).enumerate() {
                let near = rng.u32(..files.unwrap()) + 8 * rng.u32(..ranks.unwrap());
                let square = if castles && army.starts_with("KR") && place < 2 {
                    let square = Square::new([4, 7 * (file % 2)][place] ^ color.fold_wb(0, 56));
                    castling.set(square, place == 1);
                    square
                } else if passes && role == Role::Pawn {
                    let rank = (!mover).relative_rank(Rank::Fourth);
                    let square = Square::new(
                        8 * rank as u32 + file + u32::from(color.is_white() == near.is_multiple_of(2)),
                    );
                    liable.set(square, color != mover);
                    square
                } else {
                    Square::new(near ^ mirror.unwrap())
                };
                board.set_piece_at(square, role.of(color));
            }
        }
        let is_whole = board.occupied().count() + 1 == material.len();
        let node = Node::new(State { board, castling, liable }, mover, number);
        if is_whole && read(json!({"fen": node.fen(), "series": 1})).is_some() {
            return node;
        }
    }
}

fn read(problem: Value) -> Option<Problem> {
    read_problems(problem.to_string().as_bytes(), Fields::default()).next()?.ok()
}

/// The question whether White wins.
fn problem(node: &Node, rules: &Rules, within: usize) -> Problem {
    let mut fields = json!({"fen": node.fen(), "rules": rules.words, "within": within, "player": "white"});
    match rules.has_series() {
        true => fields["series"] = node.number.into(),
        false => fields["fen"] = format!("{} 0 {}", node.fen(), node.number).into(),
    }
    read(fields.clone()).unwrap_or_else(|| panic!("{fields}"))
}

/// Walks through one turn at random. At each ply the tables must say what follows from their own answers after each of
/// the referee's plies. By induction they are then right. It gives how many of the answers were wins, and how many not.
fn walk(tables: &Tables, rules: &Rules, start: Node, turns: Option<u8>, rng: &mut Rng) -> [usize; 2] {
    let problem = problem(&start, rules, 1);
    let wins = |line: &str, turns| tables.wins(&problem, line.trim(), Color::White, turns);
    let (mut node, mut line, mut answers) = (start.clone(), String::new(), [0; 2]);
    loop {
        let (plies, chooses) = (rules.plies(&node), rules.chooser(&node) == Color::White);
        let after = |(ply, next): &(_, Node)| match turns.map(|turns| turns - u8::from(next.played == 0)) {
            Some(0) => rules.outcome(next) == Some(Outcome::Win(Color::White)),
            turns => wins(&format!("{line} {}", uci(*ply)), turns).unwrap(),
        };
        let expected = match plies.is_empty() {
            true => rules.ending(&node) == Outcome::Win(Color::White),
            false => plies.iter().any(|ply| after(ply) == chooses) == chooses,
        };
        let place =
            format!("{} {}, series {},{line}, {turns:?} turns", rules.words, start.fen(), start.number);
        assert_eq!(wins(&line, turns), Some(expected), "{place}");
        answers[usize::from(!expected)] += 1;
        match rng.choice(plies).filter(|(_, next)| next.played > 0) {
            Some((ply, next)) => (node, line) = (next, format!("{line} {}", uci(ply))),
            None => return answers,
        }
    }
}

/// Walks from positions of each material, with White's last chance at each of `last`'s series and some turns before it.
fn walk_materials(words: &'static str, materials: &[String], last: usize, turns: &[Option<u8>], cases: u64) {
    let (rules, tables, mut rng, mut answers) = (&Rules::new(words), Tables::default(), dice(words), [0; 2]);
    for material in materials {
        for &turns in turns {
            for case in 0..cases * setting("CASES", 1) {
                let before = turns.map_or(case as usize % 2, |turns| usize::from(turns) - 1);
                let number = last - before;
                let mover = Color::from_white(if words == "poc" { number % 4 < 2 } else { before % 2 == 0 });
                let mut start = position(&mut rng, material, mover, number);
                if !rules.is_progressive() || rules.logical {
                    start.state.castling = Bitboard::EMPTY;
                }
                if !rules.en_passant {
                    start.state.liable = Bitboard::EMPTY;
                }
                let [won, other] = walk(&tables, rules, start, turns, &mut rng);
                answers = [answers[0] + won, answers[1] + other];
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 5), "{words}: {answers:?}");
}

fn named(materials: &[&str]) -> Vec<String> {
    materials.iter().map(ToString::to_string).collect()
}

#[test]
fn every_material_follows_the_rules_ply_by_ply() {
    // The tables with pawns go first, and then answer for the others.
    let materials =
        Vec::from_iter(named(&["KPvKP", "KPvKP", "KPvKP", "KPPvK"]).into_iter().chain(materials()));
    for words in ["italian", "scottish"] {
        walk_materials(words, &materials, 4, &[Some(1), Some(2), Some(3)], 12);
    }
}

#[test]
fn long_series_and_wins_in_any_number_of_turns_follow_the_rules() {
    let materials = named(&["KQvK", "KRvK", "KPvK", "KNNvK", "KRvKB", "KNvKN"]);
    walk_materials("italian", &materials, 12, &[Some(1), Some(4), Some(5), None], 10);
    walk_materials("scottish", &materials[..3], 31, &[Some(1), Some(2), Some(7), None], 30);
}

#[test]
fn the_other_games_follow_their_rules() {
    walk_materials("logical", &named(&["KPvK", "KRvKN"]), 6, &[Some(1), Some(2), Some(3)], 40);
    walk_materials("no-en-passant", &named(&["KPvKP"]), 4, &[Some(1), Some(2)], 300);
    walk_materials("poc", &named(&["KQvK", "KPvK", "KRvKN"]), 7, &[Some(1), Some(2), Some(3), None], 15);
    walk_materials("double-trouble", &named(&["KQvK", "KRvK", "KQvKR"]), 9, &[Some(1), Some(4), Some(7)], 60);
}

#[test]
fn five_men_follow_the_rules() {
    walk_materials("italian", &named(&["KBNNvK"]), 3, &[Some(1)], 60);
    walk_materials("scottish", &named(&["KQRvKN"]), 4, &[Some(1)], 25);
}

#[test]
fn the_tables_have_the_wins_of_the_plain_minimax_in_every_material() {
    let (mut rng, mut depths) = (dice("minimax"), [0; 4]);
    for words in ["italian", "scottish"] {
        let (rules, tables) = (&Rules::new(words), Tables::default());
        for material in named(&["KPvKP", "KPPvK"]).into_iter().chain(materials()) {
            for _ in 0..3 * setting("CASES", 1) {
                let start = position(&mut rng, &material, Color::White, 1);
                let Some(depth) = Minimax::new(rules, Color::White, 20_000).depth(&start, 3) else {
                    continue;
                };
                let problem = problem(&start, rules, 3);
                let found =
                    (0..=3).find(|&turns| tables.wins(&problem, "", Color::White, Some(turns)).unwrap());
                assert_eq!(found.map(usize::from), depth, "{words} {}", start.fen());
                depths[depth.unwrap_or(2)] += 1;
            }
        }
    }
    assert!(depths[2] > 10 && depths[1] + depths[3] > 10, "{depths:?}");
}

#[test]
fn a_win_in_any_number_of_turns_is_a_win_in_some_number() {
    let (rules, tables, mut rng, mut won) = (&Rules::new("italian"), Tables::default(), dice("ever"), [0; 2]);
    for (material, series) in
        ["KQvK", "KRvK", "KPvK"].into_iter().flat_map(|it| [1, 2, 7, 20].map(|series| (it, series)))
    {
        for case in 0..100 {
            let start = position(&mut rng, material, Color::from_white(case % 2 == 0), series);
            let [ever, soon] = [None, Some(60)]
                .map(|turns| tables.wins(&problem(&start, rules, 1), "", Color::White, turns));
            assert_eq!(ever, soon, "{}, series {series}", start.fen());
            won[usize::from(ever.unwrap())] += 1;
        }
    }
    assert!(won[0] > 100 && won[1] > 100, "{won:?}");
}

#[test]
fn direct_mates_have_the_keys_of_the_forward_search() {
    // Castling, which the tables leave out; a promotion to a rook; a defender's check that his own king screens.
    let traps =
        ["8/8/8/8/8/8/1k6/4K2R w K", "8/k1P5/8/1K6/8/8/8/8 w", "8/8/8/r1k1K3/8/8/8/7Q w"].map(String::from);
    let mut rng = dice("direct");
    let drawn = ["KQvK", "KRvK", "KPvK"]
        .repeat(3)
        .into_iter()
        .map(|it| position(&mut rng, it, Color::White, 1).fen());
    let (mut wins, mut nodes) = (0, [0; 2]);
    for fen in traps.into_iter().chain(drawn) {
        let problem = Problem::composed(&fen, if fen.contains('r') { "#6" } else { "#10" }).unwrap();
        let [forward, backward] = [false, true].map(|tablebase| {
            let report = solve(
                &problem,
                with_forced_cuts(options(1), ForcedCuts { tablebase, ..ForcedCuts::default() }),
            );
            nodes[usize::from(tablebase)] += report.nodes();
            (support::lines(&report), report.depth())
        });
        assert_eq!(backward, forward, "{fen}");
        wins += usize::from(forward.1.is_some());
    }
    assert!(wins > 3 && nodes[1] < nodes[0] / 2, "{wins} wins, {nodes:?} nodes");
}

#[test]
fn a_won_ending_is_won_in_the_turns_that_are_announced() {
    let (solver, mut rng, mut long_wins) = (Solver::new(options(1)), dice("play"), 0);
    let mut request = Request::default();
    request.top = 1;
    for material in ["KQvK", "KPvK"].repeat(6).into_iter().chain(["KQvKR", "KBBvK", "KRRvK"]) {
        let (rules, series) = (&Rules::new(rng.choice(["italian", "scottish"]).unwrap()), rng.usize(2..12));
        let mut node = position(&mut rng, material, Color::White, series);
        let advise = |node: &Node| {
            let problem =
                read(json!({"fen": node.fen(), "rules": rules.words, "series": node.number})).unwrap();
            Advice::of(&solver, &problem, &request).ok().map(|mut advice| advice.candidates.remove(0))
        };
        let Some(Outlook::Wins(turns)) = advise(&node).map(|best| best.outlook) else { continue };
        for left in (1..=turns.get()).rev() {
            let best = advise(&node).unwrap();
            let expected = (if left % 2 == 1 { "wins" } else { "loses" }, Some(left));
            assert_eq!(
                (best.outlook.name(), best.outlook.turns().map(|it| it.get())),
                expected,
                "{}",
                node.fen()
            );
            node = rules
                .after_turn(&node, &Vec::from_iter(best.line.uci().iter().map(ToString::to_string)))
                .unwrap();
        }
        assert_eq!(rules.outcome(&node), Some(Outcome::Win(Color::White)));
        long_wins += usize::from(turns.get() >= 5);
    }
    assert!(long_wins > 2, "{long_wins} long wins");
}

const QUEEN: [&str; 4] = ["--fen", "8/8/8/4k3/8/8/8/3QK3 w", "--series", "9"];

fn best(args: &[&str]) -> Value {
    run("advise", &[args, &["--json", "--top", "1"]].concat(), "").json()[0]["candidates"][0].take()
}

#[test]
fn a_proved_draw_is_an_outlook_of_its_own_and_gives_nothing_away() {
    for board in ["8/8/8/4k3/8/8/8/4K3 w", "8/8/8/4k3/8/8/8/R3K3 w", "8/8/8/4k3/8/8/8/1N2K1N1 w"] {
        let best = best(&["--fen", board, "--series", "9"]);
        assert_eq!(
            (&best["outlook"], &best["score"], &best["depth"]),
            (&json!("draws"), &json!(0.0), &Value::Null)
        );
    }
    // Nothing can be proved of English rounds, but that a lone knight never mates.
    assert_eq!(
        best(&["--fen", "8/8/8/4k3/8/8/8/N3K3 w", "--series", "9", "--rules", "english"])["outlook"],
        "draws"
    );
}

#[test]
fn a_position_with_more_men_is_won_by_trading_down() {
    let best = best(&["--fen", "8/1n4p1/8/4k3/8/1p6/8/3QK3 w", "--series", "9", "--time-limit", "60"]);
    assert_eq!(best["outlook"], "wins", "{best}");
}

#[test]
fn the_proof_of_an_ending_passes_the_checker() {
    let folder = tempfile::tempdir().unwrap();
    let proof = path(&folder, "proof.jsonl");
    let solved = run("solve", &[&QUEEN[..], &["--within", "9", "--json", "--proof", &proof]].concat(), "");
    assert_eq!((solved.status, &solved.json()[0]["depth"]), (0, &json!(7)));
    assert_eq!(run("check", &[&proof], "").status, 0);
}

#[test]
fn the_winning_series_is_the_same_at_any_threads() {
    let ending =
        ["--fen", "8/8/2r5/4k3/8/8/8/3QK3 w", "--series", "7", "--within", "9", "--json", "--threads"];
    let [one, three] =
        ["1", "3"].map(|threads| run("solve", &[&ending[..], &[threads]].concat(), "").column("solutions"));
    assert!(one == three && one[0][0]["uci"].is_array(), "{one} {three}");
}

#[test]
fn the_theory_names_positions_that_take_as_long_as_it_says() {
    let rows = run("endings", &["KQvK", "krk", "KNNvK", "KNvK", "--json"], "").json();
    assert_eq!(rows.len(), 8);
    // The number of legal positions of king and queen against king, with the queen's side to move.
    assert_eq!((&rows[0]["positions"], &rows[0]["won"]), (&json!(144_508), &json!(144_508)));
    assert_eq!((&rows[6]["won"], &rows[6]["longest"]), (&json!(0), &Value::Null));
    for win in rows[..6].iter().map(|row| &row["longest"]) {
        let problem = json!({"fen": win["fen"], "series": win["series"], "within": 15});
        assert_eq!(run("solve", &["--json"], problem.to_string()).json()[0]["depth"], win["turns"]);
    }
}

#[test]
fn the_theory_refuses_what_it_cannot_solve() {
    for (args, status, words) in [
        (&["KQ"][..], 2, "as in KRvKN"),
        (&["KQRvKRB"], 2, "it has 6 men"),
        (&["KQvK", "--rules", "english"], 2, "no theory of endings for `english`"),
        (&["KQvK", "--series", "0"], 2, "from 1 to 1000"),
        (&["KBNNvK", "--memory", "32M"], 3, "raise --memory"),
    ] {
        let run = run("endings", args, "");
        assert!(run.status == status && run.err.contains(words), "{args:?}: {}", run.err);
    }
}
