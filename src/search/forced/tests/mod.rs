//! Each cut is compared with the rules alone, on crowded positions in which mates are near. `CASES` in the environment
//! multiplies the number of positions, and `SEED` gives other ones.

mod long_problems;

use fastrand::Rng;

use super::Prover;
use super::last_moves::{Replies, Witnesses, each_try, mate_in_one, mate_in_two, selfmate_in_one};
use super::proof_numbers::Width;
use crate::board::{Bitboard, Color, Men, Position, Role, Square, castling_king};
use crate::problem::{Fields, Problem, write_fen};
use crate::rules::{Game, State, Task, Turn, Turns};
use crate::search::{Cancel, Control, ForcedCuts, Limits, Progress};

fn seeds(cases: u64) -> impl Iterator<Item = Rng> {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    (0..cases * setting("CASES", 1)).map(move |case| Rng::with_seed(setting("SEED", 0) << 32 | case))
}

fn composed(fen: &str, stip: &str) -> (Game, State) {
    let fields = Fields { fen: Some(fen.into()), stip: Some(stip.into()), ..Fields::default() };
    let Task::Keys(contest) = Problem::of_position(fields, &Fields::default()).unwrap().task else {
        panic!("{stip}")
    };
    (contest.game, contest.start)
}

fn duel(stip: &str) -> Game {
    composed("k7/8/8/8/8/8/8/K7 w", stip).0
}

/// A state with so many men beside the kings, half of them near one king. It follows a ply of the other side, so that
/// there may be a check or a right to take en passant.
fn crowd(rng: &mut Rng, game: &Game, turn: Turn, others: usize) -> State {
    use Role::*;
    loop {
        let (mut men, us, mut rooks) = (Men::default(), Color::from_white(rng.bool()), Bitboard::EMPTY);
        let put = |men: &mut Men, piece: crate::board::Piece, square: Square| {
            let fits = !(men.occupied().contains(square)
                || piece.role == Pawn && Bitboard::BACKRANKS.contains(square));
            fits.then(|| men.toggle(piece, square)).is_some()
        };
        let anywhere = |rng: &mut Rng| Square::ALL[rng.usize(..64)];
        for color in Color::ALL {
            if others > 3 && rng.u8(..5) == 0 {
                let rook = rng.choice(Bitboard::CORNERS & color.backrank()).unwrap();
                if put(&mut men, color.king(), castling_king(rook).0) && put(&mut men, color.rook(), rook) {
                    rooks.add(rook);
                }
            }
            while men.king(color).is_none() {
                put(&mut men, color.king(), anywhere(rng));
            }
        }
        let centre = men.king(us ^ (rng.u8(..4) > 0)).unwrap();
        while men.occupied().count() < others + 2 {
            let role = rng
                .choice([Pawn, Pawn, Pawn, Pawn, Knight, Knight, Bishop, Bishop, Rook, Rook, Queen])
                .unwrap();
            let radius = rng.choice([1, 2, 3, 7, 7, 7]).unwrap();
            let square =
                std::iter::repeat_with(|| anywhere(rng)).find(|square| square.distance(centre) <= radius);
            put(&mut men, role.of(Color::from_white(rng.bool())), square.unwrap());
        }
        let before = State::new(Position::new(men, rooks, Bitboard::EMPTY), !us, Turn::FIRST);
        if !before.position.in_check(us)
            && let Some(ply) = rng.choice(game.plies(&before))
        {
            return State::new(game.after(&before, ply).position, us, turn);
        }
    }
}

fn plain_win(game: &Game, state: &State, player: Color, turns: u8) -> bool {
    if turns == 0 || game.outcome(state).is_some() {
        return game.has_won(state, player);
    }
    let is_his = game.chooser(state) == player;
    let serves = |ply| {
        let next = game.after(state, ply);
        plain_win(game, &next, player, turns - u8::from(next.starts_turn())) == is_his
    };
    game.find_ply(state, serves).is_some() == is_his
}

fn with_prover<T>(game: &Game, player: Color, cuts: ForcedCuts, ask: impl FnOnce(&Prover) -> T) -> T {
    let (progress, cancel) = (Progress::default(), Cancel::default());
    let control = Control::new(Limits::new(1, 256 << 20, &progress, &cancel), (Default::default(), cuts));
    ask(&Prover::new(game, player, &control))
}

/// Holds a search for the first ply of a win to the rules, and gives the number of wins.
fn wins_among(
    states: impl Iterator<Item = State>,
    (game, turns): (&Game, u8),
    mut search: impl FnMut(&State) -> Option<crate::board::Ply>,
) -> usize {
    let wins = |state: &State| {
        let (found, fen) = (search(state), || format!("{game} {}", write_fen(state)));
        let Some(ply) = found else {
            assert!(
                game.outcome(state).is_some() || !plain_win(game, state, state.mover, turns),
                "lost: {}",
                fen()
            );
            return false;
        };
        let next = game.after(state, ply);
        let wins = plain_win(game, &next, state.mover, turns - u8::from(next.starts_turn()));
        assert!(game.allows(state, ply) && wins, "{ply:?}: {}", fen());
        true
    };
    states.filter(wins).count()
}

fn crowds(game: &Game, cases: u64) -> impl Iterator<Item = State> {
    seeds(cases).map(move |mut rng| {
        let others = rng.usize(3..24);
        crowd(&mut rng, game, Turn::FIRST, others)
    })
}

fn traps<const N: usize>(fens: [&str; N]) -> impl Iterator<Item = State> {
    fens.into_iter().map(|fen| composed(fen, "#1").1)
}

#[test]
fn the_last_moves_of_a_direct_mate_lose_no_key() {
    let (game, mut replies) = (&duel("#2"), Replies::default());
    let in_one = |state: &State| mate_in_one(&state.position, state.mover);
    let mut in_two = |state: &State| mate_in_two(&state.position, state.mover, &mut replies);
    // A mate by castling, and one en passant.
    let mates = ["8/8/8/8/8/8/4Q3/k3K2R w K", "8/8/8/1RpP2k1/7R/6K1/2B5/Q7 w - c6"];
    assert_eq!(wins_among(traps(mates), (game, 1), in_one), 1 + 1);
    // A zugzwang, a promotion to a rook that avoids stalemate, and a key that prepares castling.
    let keys = ["kbK5/pp6/1P6/8/8/8/8/R7 w", "8/k1P5/8/1K6/8/8/8/8 w", "8/8/8/8/8/3Q4/8/k3K2R w K"];
    assert!(wins_among(traps(keys), (game, 3), &mut in_two) >= 2);
    assert!(wins_among(crowds(game, 20_000), (game, 1), in_one) > 1000);
    let slow = crowds(game, 10_000).filter(|state| in_one(state).is_none());
    assert!(wins_among(slow, (game, 3), in_two) > 250);
}

#[test]
fn the_last_move_of_a_selfmate_loses_no_key() {
    let game = &duel("s#1");
    let search = |state: &State| selfmate_in_one(&state.position, state.mover, &mut 0);
    // Selfmates do not come by chance. So each case is an earlier win with one man changed, which starts from a check, a
    // zugzwang, and a check that leaves the king only a step that uncovers mate.
    let traps = traps([
        "5k1K/p6Q/3P2q1/4P1pn/2p5/2P3N1/8/8 w",
        "KBN2N2/P5P1/5p1k/4P2p/7P/8/6B1/7b w",
        "8/1b6/8/8/2P1k3/4p3/3PP2P/6BK w",
        // Mates en passant, by a promotion that fires a battery, and by a king who takes back.
        "8/8/R7/3bk3/4p1P1/2P1p1P1/3P3P/6BK w",
        "4R3/8/8/3b4/8/6PP/2Nr1p1K/5k2 w",
        "KR6/1P6/k7/1p6/1PP5/8/8/r7 w",
        // Zugzwangs by the king's capture, by a capture en passant, and by the offer of a victim to a pawn.
        "k7/P7/PP6/8/8/5p1p/5pRP/5NKb w",
        "k7/P7/PP6/3pP3/8/5p1p/5PRP/6BK w - d6",
        "k7/P7/PP6/6R1/8/5p1p/5P1P/6BK w",
    ]);
    let mut wins = Vec::from_iter(traps);
    assert_eq!(wins_among(wins.iter().copied(), (game, 2), search), 9);
    for mut rng in seeds(100_000) {
        let known = wins[rng.usize(..wins.len())];
        if let Some(state) = changed(&mut rng, &known)
            && wins_among([state].into_iter(), (game, 2), search) == 1
        {
            wins.push(state);
        }
        if wins.len() > 200 {
            wins.swap_remove(rng.usize(9..wins.len()));
        }
    }
    assert_eq!(wins.len(), 200);
}

#[test]
fn the_last_two_moves_of_a_selfmate_lose_no_key() {
    let (game, mut witnesses, mut left_out) = (&duel("s#2"), Witnesses::default(), 0);
    let mut is_cut_win = |state: &State| {
        let mut tries = Vec::new();
        each_try(&state.position, state.mover, &mut witnesses, &mut 0, |ply| tries.push(ply));
        let plies = game.plies(state);
        let keys = Vec::from_iter(
            plies.iter().filter(|&&ply| plain_win(game, &game.after(state, ply), state.mover, 3)),
        );
        assert!(keys.iter().all(|key| tries.contains(key)), "lost: {}", write_fen(state));
        left_out += if keys.is_empty() { 0 } else { plies.len() - tries.len() };
        !keys.is_empty() && tries.len() < plies.len()
    };
    // As above, each case is an earlier win with one man changed. Only those are kept in which plies are left out.
    let mut wins = Vec::from_iter(traps(SELFMATES_IN_TWO));
    wins.iter().for_each(|trap| assert!(plain_win(game, trap, trap.mover, 4), "{}", write_fen(trap)));
    for mut rng in seeds(20_000) {
        let known = wins[rng.usize(..wins.len())];
        wins.extend(changed(&mut rng, &known).filter(&mut is_cut_win));
        if wins.len() > 200 {
            wins.swap_remove(rng.usize(SELFMATES_IN_TWO.len()..wins.len()));
        }
    }
    assert!(wins.len() == 200 && left_out > 10_000, "{} wins, {left_out} plies left out", wins.len());
}

/// A quiet key that fills one of two gaps, and a mate en passant. Then some in one move, from which longer ones grow.
const SELFMATES_IN_TWO: [&str; 5] = [
    "k7/P7/PP6/3p2R1/8/3P1p1p/4NP1P/7K w",
    "8/R7/4k3/3b4/4p1PR/2P1p1P1/3P3P/6BK w",
    "5k1K/p6Q/3P2q1/4P1pn/2p5/2P3N1/8/8 w",
    "4R3/8/8/3b4/8/6PP/2Nr1p1K/5k2 w",
    "KR6/1P6/k7/1p6/1PP5/8/8/r7 w",
];

/// The state with a man added, moved or taken off, if that is legal.
fn changed(rng: &mut Rng, state: &State) -> Option<State> {
    let (mut men, to) = (*state.position.men(), Square::ALL[rng.usize(..64)]);
    let (from, mut man) = rng.choice(Vec::from_iter(men.iter()))?;
    match rng.u8(..4) {
        0 => man = rng.choice(&Role::ALL[..5])?.of(Color::from_white(rng.bool())),
        _ => men.toggle(man, from),
    }
    if man.role == Role::King || rng.u8(..4) > 0 {
        let fits =
            !(men.occupied().contains(to) || man.role == Role::Pawn && Bitboard::BACKRANKS.contains(to));
        fits.then(|| men.toggle(man, to))?;
    }
    let position = Position::new(men, Bitboard::EMPTY, Bitboard::EMPTY);
    (!position.in_check(!state.mover)).then(|| State::new(position, state.mover, state.turn))
}

#[test]
fn ends_judged_together_are_judged_as_they_are_alone() {
    let (mut safe, mut lost) = (0, 0);
    for mut rng in seeds(30) {
        let game: &Game = &rng.choice(["scottish", "italian"]).unwrap().parse().unwrap();
        let (turn, others) = rng.choice([(2, 22), (2, 14), (2, 8), (3, 7), (3, 5), (4, 3)]).unwrap();
        let start = crowd(&mut rng, game, Turn(turn), others);
        let (player, ends) = (!start.mover, Vec::from_iter(game.ends(&start)));
        let alone = ForcedCuts { ends_together: false, ..ForcedCuts::default() };
        let verdicts =
            |prover: &Prover| Vec::from_iter(ends.iter().map(|(_, end)| prover.wins(end, Turns(1)).unwrap()));
        let expected = with_prover(game, player, alone, verdicts);
        let together =
            |prover: &Prover| prover.judge_together(&start, &ends).map(|()| verdicts(prover)).unwrap();
        let found = with_prover(game, player, ForcedCuts::default(), together);
        for (((_, end), found), expected) in ends.iter().zip(found).zip(expected) {
            assert_eq!(found, expected, "{game} series {}: {}", end.turn, write_fen(end));
            *if found { &mut lost } else { &mut safe } += 1;
        }
    }
    assert!(safe > 1000 && lost > 1000, "{safe} safe, {lost} lost");
}

#[test]
fn proof_numbers_find_the_wins_of_the_full_search_and_no_others() {
    let (mut wins, mut narrow_wins) = (0, 0);
    for mut rng in seeds(300) {
        let (stip, turns) = rng.choice([("#4", 7), ("#4", 7), ("#3", 5), ("=3", 5), ("s#3", 6)]).unwrap();
        let (game, others) = (&duel(stip), rng.usize(2..9));
        let start = &crowd(&mut rng, game, Turn::FIRST, others);
        let (cuts, turns) = (ForcedCuts::default(), Turns(turns));
        let least = with_prover(game, start.mover, cuts, |prover| prover.turns_needed(start, turns)).unwrap();
        // The narrow searches go first, so that a failure that they stored would mislead the wide one.
        let widths = [Width::Replies(3), Width::Flights(0), Width::All];
        let seek = |prover: &Prover| {
            widths.map(|width| prover.with_worker(|worker| worker.seek_win(start, turns, width)).unwrap())
        };
        let found = with_prover(game, start.mover, cuts, seek);
        let is_real = |found: &Turns| least.is_some_and(|least| (least..=turns).contains(found));
        assert!(
            found.iter().flatten().all(is_real) && found[2].is_some() == least.is_some(),
            "{stip} {}",
            write_fen(start)
        );
        wins += usize::from(least > Some(Turns(3)));
        narrow_wins += usize::from(least > Some(Turns(3)) && found[0].is_some());
    }
    assert!(narrow_wins > 3 && wins > narrow_wins + 3, "{wins} wins, {narrow_wins} narrow");
}
