//! Popeye's output: its notation, its layout, and the order in which it tries plies. It is all ASCII.

use std::fmt::Write;
use std::time::Duration;

use deunicode::deunicode;

use super::Language;
use super::words::{COLORS, OPTIONS, TWINNINGS, Twinning};
use crate::board::{Color, File, Piece, Ply, PlyKind, Position, Rank, Role, Square};
use crate::formats::text::typography;
use crate::problem::Fields;
use crate::problem::composition::{Composition, Credit, Switch, Version};
use crate::problem::twin::Change;
use crate::rules::Goal;

/// What Popeye says in so many words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phrase {
    Finished,
    Partial,
    Interrupted,
    Threat,
    Zugzwang,
    But,
    Refutes,
}

const PHRASES: [[&str; 3]; 7] = [
    ["\nsolution finished.", "\nLoesung beendet.", "\nsolution terminee."],
    ["Partial solution", "Partielle Loesung", "solution partielle"],
    ["solving interrupted.", "Bearbeitung abgebrochen.", "solution interrompue."],
    [" threat:", " Drohung:", " menace:"],
    [" zugzwang.", " Zugzwang.", " blocus."],
    ["\n    but", "\n    Aber", "\n    mais"],
    ["\n        refutes.", "\n        Widerlegt.", "\n        Refute."],
];

const EDGE: &str = "+---a---b---c---d---e---f---g---h---+\n";

pub fn ascii(text: &str) -> String {
    typography::flat(&deunicode(text))
}

fn centred(text: &str) -> String {
    let text = ascii(text);
    format!("{:1$}{text}\n", "", (EDGE.len() - 1).saturating_sub(text.len()) / 2)
}

/// Where a ply comes among those of its position: by its man's square from a1, then by direction, the longest
/// first.
pub fn order(ply: Ply) -> (Square, i32, i32, usize) {
    const LINES: [(i32, i32); 8] = [(-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (-1, 0), (0, 1), (1, 0)];
    const LEAPS: [(i32, i32); 8] = [(-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1)];
    let (across, up) = (ply.to.file() - ply.from.file(), ply.to.rank() - ply.from.rank());
    let place = |steps: [(i32, i32); 8], step| steps.iter().position(|&it| it == step).unwrap_or(0) as i32;
    let direction = match ply.role {
        _ if ply.kind == PlyKind::Castling => -1 - i32::from(across < 0),
        Role::Pawn => [2, 0, 1][(across + 1) as usize],
        Role::Knight => place(LEAPS, (across, up)),
        _ => place(LINES, (across.signum(), up.signum())),
    };
    let promotion =
        [Role::Queen, Role::Knight, Role::Rook, Role::Bishop].iter().position(|&role| role == ply.becomes);
    (ply.from, direction, -across.abs().max(up.abs()), promotion.unwrap_or(0))
}

/// The same for a ply that mates, which Popeye seeks from h8 down.
pub fn order_of_mates(ply: Ply) -> impl Ord {
    (std::cmp::Reverse(ply.from), order(ply))
}

/// Puts plies in Popeye's order. `are_mates` says that Popeye seeks them as mates.
pub fn sort(plies: &mut [Ply], are_mates: bool) {
    plies.sort_by_key(|&ply| (are_mates.then(|| order_of_mates(ply)), order(ply)));
}

/// The number before a ply of a direct problem, on a new line. `place` counts the plies from 0.
pub fn numbered(place: usize) -> String {
    let dots = if place.is_multiple_of(2) { "." } else { "..." };
    format!("\n{:indent$}{:3}{dots}", "", place / 2 + 1, indent = (4 * place).max(1))
}

impl Language {
    pub fn phrase(self, phrase: Phrase) -> &'static str {
        PHRASES[phrase as usize][self as usize]
    }

    /// The phrase with which a row ends a problem's solution, if it does.
    pub fn ending_of(self, row: &str) -> Option<Phrase> {
        let endings = [Phrase::Finished, Phrase::Partial, Phrase::Interrupted];
        endings.into_iter().find(|&phrase| row.starts_with(self.phrase(phrase).trim()))
    }

    /// What ends a problem's solution.
    pub fn footer(self, ending: Phrase, time: Duration) -> String {
        let (word, seconds) = (["Time", "Zeit", "Temps"][self as usize], time.as_secs());
        let time = match (seconds / 3600, seconds / 60 % 60) {
            (0, 0) => format!("{:.3} s", time.as_secs_f64()),
            (0, minutes) => format!("{minutes}:{:02}.{:03} m:s", seconds % 60, time.subsec_millis()),
            (hours, minutes) => format!("{hours}:{minutes:02}:{:02} h:m:s", seconds % 60),
        };
        format!("{} {word} = {time}\n\n\n", self.phrase(ending))
    }

    /// The remarks, and unless they are turned off the credits and the diagram.
    pub fn header(self, composition: &Composition) -> String {
        let mut text =
            String::from_iter(composition.credited(Credit::Remark).map(|remark| ascii(remark) + "\n"));
        let diagram = &composition.diagram;
        if composition.has(Switch::NoBoard) || diagram.refusal.is_some() {
            return text;
        }
        let credits = [Credit::Author, Credit::Origin, Credit::Award, Credit::Title];
        let credits =
            String::from_iter(credits.into_iter().flat_map(|kind| composition.credited(kind)).map(centred));
        let gap = format!("|{:35}|\n", "");
        text.extend(["\n", &credits, "\n", EDGE, &gap]);
        for rank in Rank::ALL.into_iter().rev() {
            let square = |file| match diagram.men.piece_at(Square::from_coords(file, rank)) {
                Some(Piece { color, role }) => format!("  {}{}", color.fold_wb(' ', '-'), self.letter(role)),
                None => "   .".into(),
            };
            let _ = write!(text, "{rank}{}   {rank}\n{gap}", String::from_iter(File::ALL.map(square)));
        }
        let stipulation = composition.stipulation(diagram, &Fields::default()).map(|it| it.to_string());
        let [white, black] = Color::ALL.map(|color| diagram.men.side(color).count());
        let _ = writeln!(
            text,
            "{EDGE}  {:22}{:>11}",
            stipulation.unwrap_or_default(),
            format!("{white} + {black}")
        );
        let duplex = [Switch::HalfDuplex, Switch::Duplex].into_iter().find(|&switch| composition.has(switch));
        text.extend(
            diagram.rules.as_deref().into_iter().chain(duplex.map(|it| self.word(OPTIONS, it))).map(centred),
        );
        let zero = if self == Language::German { "\nNullStellung\n\n" } else { "\nzeroposition\n\n" };
        text + if composition.is_zero { zero } else { "" }
    }

    /// What opens a twin's solution.
    pub fn twin_heading(self, version: &Version) -> String {
        let Some((twin, before)) = &version.twin else {
            return if version.letter.is_empty() { String::new() } else { "\na) \n".into() };
        };
        let (mut text, mut setting) = (String::new(), before.clone());
        for (index, change) in twin.changes.iter().enumerate() {
            let named = |man: Piece, square: Square| {
                let color = self.word(COLORS, Some(man.color))[..1].to_lowercase();
                format!("{color}{}{square}", self.letter(man.role))
            };
            let on = |square| setting.men.piece_at(square).map(|man| named(man, square)).unwrap_or_default();
            let word = |twinning| match (self, self.word(TWINNINGS, twinning)) {
                (Language::German, word) => word.into(),
                (_, word) => word.to_lowercase(),
            };
            // A man who is removed and replaced is only replaced.
            let is_replaced = |square| {
                let adds = |change: &Change| matches!(change, Change::Add(_, other) if *other == square);
                let removes = |change: &Change| matches!(change, Change::Remove(other) if *other == square);
                let (earlier, later) = twin.changes.split_at(index);
                (later.iter().any(adds), earlier.iter().any(removes))
            };
            let said = match *change {
                Change::Move(from, to) => format!("{}-->{to}", on(from)),
                Change::Exchange(a, b) => format!("{}<-->{}", on(a), on(b)),
                Change::Remove(square) if is_replaced(square).0 => String::new(),
                Change::Remove(square) => format!("-{}", on(square)),
                Change::Add(man, square) if is_replaced(square).1 || !on(square).is_empty() => {
                    named(man, square)
                }
                Change::Add(man, square) => format!("+{}", named(man, square)),
                Change::Substitute(old, new) => format!("{} ==> {}", self.letter(old), self.letter(new)),
                Change::Rotate((name, _)) => format!("{} {name}", word(Twinning::Rotate)),
                Change::Mirror((name, _)) => format!("{} {name}", word(Twinning::Mirror)),
                Change::Shift(from, to) => format!("{} {from} ==> {to}", word(Twinning::Shift)),
                Change::SwapColors => self.word(TWINNINGS, Twinning::Polish).into(),
                Change::Stipulation(ref words) | Change::Rules(ref words) => ascii(words),
                Change::Refusal(_) => String::new(),
            };
            text.extend((!said.is_empty()).then(|| said + "  "));
            let _ = setting.change(change);
        }
        format!("\n{}{}) {text}\n", if twin.is_continued { "+" } else { "" }, version.letter)
    }

    /// A ply in long algebraic notation. `goal` is the one that it reaches, if it does.
    pub fn ply(self, before: &Position, us: Color, ply: Ply, checks: bool, goal: Option<Goal>) -> String {
        let man = if ply.role == Role::Pawn { String::new() } else { self.letter(ply.role).into() };
        let mut text = match ply.kind {
            PlyKind::Castling => if ply.to > ply.from { "0-0" } else { "0-0-0" }.into(),
            _ => format!(
                "{man}{}{}{}",
                ply.from,
                if before.victim(us, ply).is_some() { '*' } else { '-' },
                ply.to
            ),
        };
        text.extend(ply.promotion().into_iter().flat_map(|role| ['=', self.letter(role)]));
        text.extend((ply.kind == PlyKind::EnPassant).then_some(" ep."));
        let sign = goal.and_then(Goal::sign);
        let mark = match goal {
            Some(Goal::Capture) => Some("x"),
            Some(Goal::Target(_)) => Some("z"),
            _ => sign,
        };
        let check = (checks && sign.is_none()).then_some("+");
        text.extend(check.into_iter().chain(mark).flat_map(|mark| [" ", mark]));
        text
    }
}
