//! A composed problem as composers keep it: a diagram, options and twins. Each of its parts is a problem.

use serde_json::{Map, Value};

use super::SourceLine;
use super::family::Family;
use super::fen::{passable, rooks_at_home, write_board};
use super::fields::parsed;
use super::intention::SolutionText;
use super::twin::{Diagram, Twin, letter};
use super::{Fields, InputError, Letters, Problem, caption, intention};
use crate::board::{Bitboard, Color, Men, Piece, Position, Square, castling_king};
use crate::rules::{Restrictions, Stipulation, Task};

/// What a text above the diagram is, in the order in which Popeye prints them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Credit {
    Author,
    Origin,
    Award,
    Title,
    Remark,
}

/// An option. The first seven change what the problems are, and the others how Popeye searches or prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    SetPlay,
    Duplex,
    HalfDuplex,
    WhiteToPlay,
    EnPassant,
    NoCastling,
    PostKeyPlay,
    MaxSolutions,
    MaxTime,
    StopOnShort,
    Try,
    Defence,
    Variation,
    NoThreat,
    NoShort,
    NoBoard,
    Intelligent,
    MoveNumbers,
    NoWhiteKing,
    NoBlackKing,
    Beep,
    StartMoveNumber,
    UpToMoveNumber,
    NoTrivialTries,
    /// One that has no effect here, by its place among those.
    Idle(u8),
    /// A restriction, by the place of its name.
    Restriction(u8),
}

#[derive(Clone, Debug, Default)]
pub struct Composition {
    /// Its place in its file, from 1, which is its name unless it has one.
    pub number: usize,
    pub id: Option<String>,
    pub credits: Vec<(Credit, String)>,
    /// A number of solutions, or a form such as `2.1.1.1`.
    pub intended: Option<String>,
    pub solution: Option<String>,
    pub diagram: Diagram,
    /// The diagram is only what the twins are made from.
    pub is_zero: bool,
    pub twins: Vec<Twin>,
    /// Each option, with the number after it.
    pub switches: Vec<(Switch, Option<u64>)>,
    /// What follows the first number of `StartMoveNumber` and of `UpToMoveNumber`, as in `2:3`.
    pub deeper_move_numbers: [Vec<u64>; 2],
    pub restrictions: Restrictions,
    pub passed: Bitboard,
    /// The squares of the men that have moved, and so cannot castle.
    pub no_castling: Bitboard,
    /// What an Olive collection says of it besides, and its credits in Olive's own form.
    pub extras: Map<String, Value>,
    /// What was overruled in reading it.
    pub notices: Vec<InputError>,
    /// The lines that it was read from.
    pub lines: Vec<SourceLine>,
}

/// The diagram or a twin, with its problems.
pub struct Version<'a> {
    /// Its letter, if there are twins.
    pub letter: String,
    /// The changes that made it, and from what.
    pub twin: Option<(&'a Twin, Diagram)>,
    pub parts: Vec<Result<Problem, InputError>>,
}

/// The most twins of one problem.
const MOST_TWINS: usize = 1000;

/// What joins the names of joint authors in one field.
pub const AND: &str = " & ";

impl Composition {
    pub fn has(&self, switch: Switch) -> bool {
        self.switches.iter().any(|&(other, _)| other == switch)
    }

    pub fn value(&self, switch: Switch) -> Option<u64> {
        self.switches.iter().rfind(|(other, _)| *other == switch)?.1
    }

    pub fn credited(&self, kind: Credit) -> impl Iterator<Item = &str> {
        self.credits.iter().filter(move |(other, _)| *other == kind).map(|(_, text)| text.as_str())
    }

    /// Puts a man on the diagram. As in Popeye, he takes the place of any who is there.
    pub fn put(&mut self, man: Piece, square: Square) {
        if self.diagram.men.piece_at(square).is_some_and(|other| other != man)
            && self.notices.len() < Square::ALL.len()
        {
            let why = format!("`{square}` is given twice, and the later man stands there");
            self.notices.push(InputError::notice(why).about(square));
        }
        self.diagram.put(man, square);
    }

    /// The notice that it is an endgame study, if it is one.
    pub fn study(&self) -> Option<InputError> {
        Some(self.fault(caption::study(self.diagram.stipulation.as_deref()?)?, None))
    }

    /// Its notices, placed in its lines.
    pub fn placed_notices(&self) -> Vec<InputError> {
        self.notices.iter().map(|notice| self.fault(notice.clone(), None)).collect()
    }

    /// Places an error in its lines.
    pub fn fault(&self, error: InputError, id: Option<&str>) -> InputError {
        let id = id.map_or_else(|| self.name(), Into::into);
        error.of(Some(id)).shown_in(&self.lines)
    }

    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.number.to_string())
    }

    /// Each twin, with its set play and duplex, as a problem. Their ids are the composition's, with the twin's
    /// letter and the part's name.
    pub fn parts(&self, defaults: &Fields) -> Vec<Result<Problem, InputError>> {
        if let Some(notice) = self.study() {
            return vec![Err(notice)];
        }
        let mut parts = Family::join(self.members(defaults));
        parts
            .iter_mut()
            .flatten()
            .take(1)
            .for_each(|first| _ = first.notices.splice(..0, self.placed_notices()));
        parts
    }

    /// The letter of each version. It is empty if there are no twins.
    pub fn letters(&self) -> Vec<String> {
        let diagram = (!self.is_zero).then(|| if self.twins.is_empty() { String::new() } else { letter(0) });
        let places = usize::from(!self.is_zero)..;
        let twins =
            self.twins.iter().zip(places).map(|(twin, place)| twin.letter.clone().unwrap_or(letter(place)));
        diagram.into_iter().chain(twins).collect()
    }

    pub fn versions(&self, defaults: &Fields) -> Vec<Version<'_>> {
        let refused = |error, id: &str| vec![Err(self.fault(error, Some(id)))];
        if self.twins.len() > MOST_TWINS {
            let parts = refused(InputError::new(format!("the limit is {MOST_TWINS} twins")), &self.name());
            return vec![Version { letter: String::new(), twin: None, parts }];
        }
        let mut settings = vec![(None, self.diagram.clone())];
        for twin in &self.twins {
            let before = settings[if twin.is_continued { settings.len() - 1 } else { 0 }].1.clone();
            let mut setting = before.clone();
            let fault = twin.changes.iter().find_map(|change| setting.change(change).err());
            let fault = fault.map(|error| error.clone().at(error.line().or(twin.line)));
            setting.refusal = setting.refusal.or(fault);
            settings.push((Some((twin, before)), setting));
        }
        settings.drain(..usize::from(self.is_zero));
        let letters = self.letters();
        let sections = self.solution.as_deref().map(|text| intention::sections(text, &letters));
        let version = |(index, (twin, setting)): (usize, (Option<(_, _)>, Diagram))| {
            let letter = letters[index].clone();
            let id = self.name() + &letter;
            let solution =
                sections.as_ref().map(|all| all[index]).filter(|(section, _)| !section.text.is_empty());
            let parts =
                self.parts_of(&setting, &id, solution, defaults).unwrap_or_else(|why| refused(why, &id));
            Version { letter, twin, parts }
        };
        settings.into_iter().enumerate().map(version).collect()
    }

    /// The stipulation, as the options change it.
    pub fn stipulation(&self, setting: &Diagram, defaults: &Fields) -> Result<Stipulation, InputError> {
        let text = setting.stipulation.as_ref().or(defaults.stip.as_ref());
        let text = text.ok_or("the problem has no stipulation")?;
        let stipulation: Stipulation = parsed(caption::without_marks(text).0)?;
        let name = stipulation.to_string();
        // Popeye takes no notice of it in direct play, nor where a move is already left out.
        let is_idle = name.ends_with(".5") || !name.starts_with('h') && !name.contains("ser-");
        if !self.has(Switch::WhiteToPlay) || is_idle {
            return Ok(stipulation);
        }
        stipulation.set_play().ok_or_else(|| format!("WhiteToPlay does not apply to `{stipulation}`").into())
    }

    fn parts_of(
        &self,
        setting: &Diagram,
        id: &str,
        solution: Option<(SolutionText, bool)>,
        defaults: &Fields,
    ) -> Result<Vec<Result<Problem, InputError>>, InputError> {
        setting.refusal.clone().map_or(Ok(()), Err)?;
        let stipulation = self.stipulation(setting, defaults)?;
        let intended = self.intended.as_deref().map(intention::count).transpose()?;
        let join = |kinds: &[Credit], between| {
            let texts = Vec::from_iter(kinds.iter().flat_map(|&kind| self.credited(kind)));
            Some(texts.join(between)).filter(|text| !text.is_empty())
        };
        let caption = setting.stipulation.as_ref().or(defaults.stip.as_ref());
        let has_set_play =
            self.has(Switch::SetPlay) || caption.is_some_and(|text| caption::without_marks(text).1);
        let part = |name: &str, starter: Color| {
            let fields = |mover| Fields {
                id: Some(name.into()),
                fen: Some(self.fen(&setting.men, mover)),
                stip: Some(stipulation.to_string()),
                rules: setting.rules.clone(),
                solutions: intended,
                solution: solution.filter(|&(_, is_own)| is_own).map(|(it, _)| it.text.into()),
                author: join(&[Credit::Author], AND),
                restrictions: Some(self.restrictions.to_string())
                    .filter(|text| !text.is_empty())
                    .or(defaults.restrictions.clone()),
                source: join(&[Credit::Origin, Credit::Award, Credit::Title], ", "),
                ..Fields::default()
            };
            let has_key = matches!(
                stipulation.task(Position::new(setting.men, Bitboard::EMPTY, Bitboard::EMPTY), starter),
                Task::Keys(contest) if !contest.game.has_stretches()
            );
            if self.has(Switch::PostKeyPlay) && has_key && setting.rules.is_none() {
                return Problem::after_key(fields(!starter), stipulation);
            }
            Problem {
                has_set_play,
                letters: Letters::PROBLEMIST,
                is_duplex: self.has(Switch::Duplex),
                borrowed_text: solution.filter(|(it, _)| it.is_shared).map(|(it, _)| (it.text.into(), true)),
                set_passed: self.passed,
                ..Problem::of_position(fields(starter), &Fields::default())?
            }
            .in_language(defaults.language.as_deref())
        };
        let is_half = self.has(Switch::HalfDuplex);
        let sides = [(!is_half).then_some(false), (is_half || self.has(Switch::Duplex)).then_some(true)];
        let mut parts = Vec::new();
        for is_reversed in sides.into_iter().flatten() {
            let is_alone = is_half && self.id.is_some();
            let name = format!("{id}{}", if is_reversed && !is_alone { " duplex" } else { "" });
            let whole = part(&name, stipulation.usual_starter() ^ is_reversed);
            parts.extend(whole.as_ref().ok().and_then(Problem::set_play).map(Ok));
            parts.push(whole.map_err(|error| self.fault(error, Some(&name))));
        }
        Ok(parts)
    }

    /// An en passant square serves the parts in which it is a pawn's of the side that has just moved.
    pub fn fen(&self, men: &Men, starter: Color) -> String {
        let is_unmoved =
            |&rook: &_| self.no_castling.is_disjoint(Bitboard::from(rook).with(castling_king(rook).0));
        let passed = self.passed & passable(men, starter);
        write_board(men, starter, rooks_at_home(men).into_iter().filter(is_unmoved).collect(), passed)
    }
}
