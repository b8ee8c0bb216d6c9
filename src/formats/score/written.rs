//! One ply as somebody wrote it, and the ply that he meant.

use super::language::{LANGUAGES, Letters, is_figurine};
use crate::board::{File, Piece, Ply, PlyKind, Rank, Role, Square, attacks};
use crate::formats::render::notation::write_move;
use crate::rules::{Game, State};

/// What the text says of a ply.
pub enum PlyText {
    Skip,
    /// The file on which the king ends.
    Castling(File),
    Man(Pattern),
    /// Any ply of such a man, as in `S~`.
    Anywhere(Role),
}

pub struct Pattern {
    /// With none, a pawn, or any man if his square is given in full.
    role: Option<Role>,
    from: (Option<File>, Option<Rank>),
    to: (File, Option<Rank>),
    takes: bool,
    promotion: Option<Role>,
}

/// So many legal plies are suggested for an illegal one.
const SUGGESTIONS: usize = 4;

/// The text without the signs that follow a ply: check, mate, comment and en passant.
pub fn bare(text: &str) -> &str {
    fn trim(text: &str) -> &str {
        text.trim_end_matches(['+', '#', '!', '?', '=', '†', '‡', '.', '±', '∓', '\u{fe0e}'])
    }
    let text = trim(text);
    let rest =
        ["ep", "e.p", "mate", "matt", "mat", "ch"].into_iter().find_map(|suffix| text.strip_suffix(suffix));
    rest.map(trim).filter(|rest| rest.ends_with(|last: char| last.is_ascii_digit())).unwrap_or(text)
}

/// Castling or a skip, which name no square.
fn parse_special(text: &str) -> Option<PlyText> {
    match text.to_uppercase().replace('0', "O").as_str() {
        "O-O" | "OO" => Some(PlyText::Castling(File::G)),
        "O-O-O" | "OOO" => Some(PlyText::Castling(File::C)),
        "--" | "OOOO" | "ZO" => Some(PlyText::Skip),
        _ => None,
    }
}

pub fn is_special(text: &str) -> bool {
    parse_special(bare(text)).is_some()
}

pub fn is_skip(text: &str) -> bool {
    matches!(parse_special(bare(text)), Some(PlyText::Skip))
}

/// The languages that lack the fewest of the letters in these plies.
pub fn fitting_languages(plies: &[&str]) -> impl Iterator<Item = Letters> + use<> {
    let letters =
        || plies.iter().filter(|ply| !is_special(ply)).flat_map(|ply| ply.matches(char::is_uppercase));
    let lacks =
        |language: Letters| letters().flat_map(str::chars).filter(|&it| language.role(it).is_none()).count();
    let lacking = LANGUAGES.map(|language| (language, lacks(language)));
    let fewest = lacking.iter().map(|&(_, count)| count).min();
    lacking.into_iter().filter(move |&(_, count)| Some(count) == fewest).map(|(language, _)| language)
}

fn parse(text: &str, language: &Letters) -> Result<PlyText, String> {
    let text = Letters::transcribed(text);
    let text = bare(&text);
    if let Some(special) = parse_special(text) {
        return Ok(special);
    }
    let role = |letter: char| {
        language.role(letter).ok_or_else(|| format!("has `{letter}`, which is no man in {}", language.name()))
    };
    let is_man = |letter: &mut char| letter.is_uppercase() || is_figurine(*letter);
    let is_capture = |letter| matches!(letter, 'x' | ':' | '×');
    let is_sign = |letter| is_capture(letter) || matches!(letter, '-' | '=' | '\u{fe0e}');
    let mut letters: std::collections::VecDeque<char> =
        text.chars().filter(|&letter| !is_sign(letter)).collect();
    let man = letters.pop_front_if(is_man).map(role).transpose()?;
    let follows_rank = letters.iter().nth_back(1).is_some_and(char::is_ascii_digit);
    let promotion = match letters.pop_back_if(|last| is_man(last) || follows_rank && last.is_lowercase()) {
        Some(letter) if letter.is_lowercase() => {
            let upper = letter.to_ascii_uppercase();
            Some(LANGUAGES[0].role(upper).map_or_else(|| role(upper), Ok)?)
        }
        letter => letter.map(role).transpose()?,
    };
    let mut square = || {
        let rank = letters.pop_back_if(|last| Rank::from_char(*last).is_some()).and_then(Rank::from_char);
        (letters.pop_back_if(|last| File::from_char(*last).is_some()).and_then(File::from_char), rank)
    };
    match (square(), square()) {
        ((Some(file), rank), from)
            if letters.is_empty() && (rank.is_some() || man.is_none() && from.0.is_some()) =>
        {
            Ok(PlyText::Man(Pattern {
                role: man,
                from,
                to: (file, rank),
                takes: text.contains(is_capture),
                promotion,
            }))
        }
        _ => Err("is not a ply in algebraic notation".into()),
    }
}

impl Pattern {
    fn suits_man(&self, role: Role, from: Square) -> bool {
        let (file, rank) = self.from;
        let is_any = self.role.is_none() && file.is_some() && rank.is_some();
        // A pawn whose file is not given goes straight on, unless he takes.
        let file = file.or((role == Role::Pawn && !self.takes).then_some(self.to.0));
        (is_any || self.role.unwrap_or(Role::Pawn) == role)
            && file.is_none_or(|file| file == from.file())
            && rank.is_none_or(|rank| rank == from.rank())
    }
}

impl PlyText {
    /// A ply of a problem's solution, if it can be read.
    pub fn of_solution(text: &str, language: &Letters) -> Option<PlyText> {
        match Vec::from_iter(text.chars())[..] {
            [man, '~'] | [man, _, '~'] | [man, _, _, '~'] => language.role(man).map(PlyText::Anywhere),
            _ => parse(text, language).ok(),
        }
    }

    pub fn suits(&self, ply: Ply) -> bool {
        match self {
            PlyText::Anywhere(role) => ply.role == *role,
            PlyText::Skip => ply == Ply::SKIP,
            PlyText::Castling(file) => ply.kind == PlyKind::Castling && ply.to.file() == *file,
            PlyText::Man(pattern) => {
                ply != Ply::SKIP
                    && pattern.suits_man(ply.role, ply.from)
                    && pattern.to.0 == ply.to.file()
                    && pattern.to.1.is_none_or(|rank| rank == ply.to.rank())
                    && pattern.promotion.is_none_or(|role| Some(role) == ply.promotion())
            }
        }
    }

    /// The illegal plies that may have been meant.
    fn attempts(&self, game: &Game, state: &State) -> Vec<Ply> {
        let (men, us) = (state.position.men(), state.mover);
        let pattern = match self {
            PlyText::Anywhere(_) => return Vec::new(),
            PlyText::Skip => return vec![Ply::SKIP],
            PlyText::Castling(file) => {
                let [from, to] = [File::E, *file].map(|file| Square::from_coords(file, us.backrank()));
                return vec![Ply::new(Role::King, from, to, PlyKind::Castling)];
            }
            PlyText::Man(pattern) => pattern,
        };
        let suited = men.iter().filter(|&(from, man)| man.color == us && pattern.suits_man(man.role, from));
        let attempt = |(from, man): (Square, Piece)| {
            let rank = pattern.to.1.or(from.rank().offset(us.fold_wb(1, -1)))?;
            let to = Square::from_coords(pattern.to.0, rank);
            let is_pawn = man.role == Role::Pawn;
            let passes =
                is_pawn && (game.passing_targets(state) & attacks::pawn_attacks(us, from)).contains(to);
            let promotion =
                pattern.promotion.or((is_pawn && rank == (!us).backrank()).then_some(Role::Queen));
            let kind = if passes { PlyKind::EnPassant } else { PlyKind::Plain };
            Some(Ply { becomes: promotion.unwrap_or(man.role), ..Ply::new(man.role, from, to, kind) })
        };
        suited.filter_map(attempt).collect()
    }
}

/// The legal ply that the text names, or the rest of a sentence that says why there is none.
pub fn resolve(game: &Game, state: &State, text: &str, language: &Letters) -> Result<Ply, String> {
    let (legal, us) = (game.plies(state), state.mover);
    let name = |ply| {
        let mut name = String::new();
        write_move(&mut name, &game.laws, &state.position, us, ply);
        language.translate(&name)
    };
    let with_suggestions = |fault: String| {
        let mut names: Vec<_> = legal.iter().map(|&ply| name(ply)).collect();
        let plain = |text: &str| bare(text).replace(['x', ':', '-', '='], "");
        let long = |ply: &Ply| {
            format!(
                "{}{}{}",
                plain(&name(*ply)).trim_end_matches(|c: char| !c.is_uppercase()),
                ply.from,
                ply.to
            )
        };
        let distance = |other: String| strsim::damerau_levenshtein(&plain(text), &other);
        let mut distances = legal.iter().map(|ply| distance(plain(&name(*ply))).min(distance(long(ply))));
        names.sort_by_cached_key(|_| distances.next());
        names.truncate(SUGGESTIONS);
        format!("{fault}; the nearest legal plies are {}", names.join(", "))
    };
    let written = parse(text, language).map_err(with_suggestions)?;
    let mut suited: Vec<_> = legal.iter().copied().filter(|&ply| written.suits(ply)).collect();
    let takes = |ply: &Ply| state.position.victim(us, *ply).is_some();
    if matches!(written, PlyText::Man(Pattern { takes: true, .. })) && suited.iter().any(takes) {
        suited.retain(takes);
    }
    match suited[..] {
        [ply] => Ok(ply),
        [] => {
            let attempts = written.attempts(game, state);
            let objections = attempts.iter().map(|&ply| (game.objection(state, ply), ply));
            let rule = match objections.max_by_key(|&(objection, _)| objection) {
                Some((objection, ply)) => objection.explain(state, ply, attempts.len() > 1),
                None => format!("there is no such {us} man"),
            };
            Err(with_suggestions(format!("is illegal: {rule}")))
        }
        _ => Err(format!(
            "is ambiguous: it can be {}",
            Vec::from_iter(suited.into_iter().map(name)).join(" or ")
        )),
    }
}
