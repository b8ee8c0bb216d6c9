//! The typed API: squares, men, plies and positions.

use seriatim::{Fields, GameResult, Options, Player, Position, Problem, Role, Score, Solver, Square, Uci};

fn after(start: Position, line: &str) -> Position {
    line.split(' ').fold(start, |position, ply| position.play(ply.parse().unwrap()).unwrap())
}

fn refusal(position: &Position, ply: &str) -> String {
    position.play(ply.parse().unwrap()).unwrap_err().to_string()
}

#[test]
fn squares_and_plies_are_read_and_taken_apart() {
    let [from, to]: [Square; 2] = ["e7", "d8"].map(|name| name.parse().unwrap());
    let ply = Uci::between(from, to, Some(Role::Knight));
    assert_eq!((ply.as_str(), ply), ("e7d8n", "e7d8n".parse().unwrap()));
    assert_eq!((ply.origin(), ply.target(), ply.promotion()), (Some(from), Some(to), Some(Role::Knight)));
    assert_eq!((to.file(), to.rank(), "0000".parse::<Uci>().unwrap().origin()), ('d', '8', None));
    for bad in ["", "e2", "e2e9", "e7e8p", "e2e4e5", "é2e4"] {
        assert!(bad.parse::<Uci>().is_err(), "{bad}");
    }
    assert!("i1".parse::<Square>().is_err());
}

#[test]
fn a_game_is_played_by_its_rules() {
    let start = |rules: &str| Position::initial(&rules.parse().unwrap());
    let line = "e2e4 f7f6 a7a6";
    let italian = after(start("italian"), line);
    assert_eq!((italian.series().unwrap().get(), italian.plies_left().get()), (3, 3));
    assert_eq!(italian.fen(), "rnbqkbnr/1pppp1pp/p4p2/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3");
    assert!(refusal(&italian, "d1h5").contains("only the last ply"));
    assert!(refusal(&italian, "a6a5").contains("no such white man"));
    let scottish = after(after(start("scottish"), line), "d1h5");
    assert_eq!((scottish.mover(), scottish.plies()), (Player::Black, vec!["g7g6".parse().unwrap()]));
    let queen = scottish.man_on("h5".parse().unwrap()).unwrap();
    assert_eq!(
        (queen.color, queen.role, queen.letter(), scottish.men().count()),
        (Player::White, Role::Queen, 'Q', 32)
    );

    let skipping = start("forced-captures-a");
    assert_eq!((skipping.chooser(), skipping.plies()), (Player::Black, vec!["0000".parse().unwrap()]));
    let mut fields = Fields::default();
    fields.moves = Some("1. e4 2. a6 a5 3. Bc4 Qh5 Qxf7#".into());
    let end = Score::from_fields(fields).unwrap().record.end();
    assert_eq!((end.result(), end.plies_left().get()), (GameResult::Win(Player::White), 0));
    assert!(refusal(&end, "e8f7").contains("after the end"));
}

/// The lines that win, found by trying every legal ply.
fn wins(position: &Position) -> u64 {
    let below = position.plies().into_iter().map(|ply| wins(&position.play(ply).unwrap()));
    below.sum::<u64>() + u64::from(position.result() == GameResult::Win(Player::White))
}

#[test]
fn the_lines_that_win_a_problem_are_its_solutions() {
    let solver = Solver::new(Options::default());
    for stipulation in ["h#1.5", "h#2", "ser-#3", "ser-h#3", "h=2", "ser-=2"] {
        let problem = Problem::composed("k7/8/1K6/7p/8/8/8/6R1", stipulation).unwrap();
        assert_eq!(Some(wins(&problem.position())), solver.solve(&problem).count().to_u64(), "{stipulation}");
    }
    let series = Problem::composed("k7/8/1K6/8/8/8/8/6R1", "ser-#3").unwrap().position();
    assert!(wins(&series) > 0 && refusal(&series, "g1a1").contains("only the last ply"));
    let selfmate = Problem::composed("8/8/8/8/7R/kp6/p7/K7", "s#1").unwrap().position();
    assert_eq!(after(selfmate, "h4c4 b3b2").result(), GameResult::Win(Player::White));
}
