//! A composed problem as composers keep it: a diagram, options and twins. Each of its parts is a problem.

use serde_json::{Map, Value};

use super::SourceLine;
use super::family::TwinFamily;
use super::fen::{passable_under, rooks_at_home, write_board};
use super::fields::parsed;
use super::intention::SolutionText;
use super::twin::{Change, Diagram, Twin, letter};
use super::{Fields, InputError, Letters, Problem, caption, intention};
use crate::board::{Bitboard, Color, Men, Passing, Piece, Position, Square, castling_king};
use crate::rules::{Game, Restrictions, Stipulation, Task};

/// One of Popeye's languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    German,
    French,
}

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
    /// The names of fields that were given and are not kept.
    pub unread: Vec<String>,
    /// Remarks that are printed under the diagram, unlike the comments among its credits.
    pub printed_remarks: Vec<String>,
    /// The solver has proved it sound, so it may be printed with C+.
    pub is_tested: bool,
    /// The language of its file, and so of its fairy words.
    pub language: Language,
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
pub const MOST_TWINS: usize = 1000;

/// What joins the names of joint authors in one field.
pub const AND: &str = " & ";

impl Composition {
    pub fn has(&self, switch: Switch) -> bool {
        self.switches.iter().any(|&(other, _)| other == switch)
    }

    pub fn value(&self, switch: Switch) -> Option<u64> {
        self.switches.iter().rfind(|(other, _)| *other == switch)?.1
    }

    pub fn switch_on(&mut self, switch: Switch) {
        self.switches.extend((!self.has(switch)).then_some((switch, None)));
    }

    /// Takes the number of solutions. A form such as `0.2.1.1` also says that the first move is left out, unless that
    /// is the set play.
    pub fn intend(&mut self, text: &str) {
        let has_star = self.diagram.stipulation.as_deref().is_some_and(|text| caption::without_marks(text).1);
        let is_whole = self.diagram.stipulation.as_deref().is_some_and(|text| !text.contains(".5"));
        if text.split('+').all(|form| form.starts_with("0."))
            && is_whole
            && !has_star
            && !self.has(Switch::SetPlay)
        {
            self.switch_on(Switch::WhiteToPlay);
        }
        self.intended = Some(text.into());
    }

    /// Takes the name, the credits and the intention of a plain problem.
    pub fn credit(&mut self, fields: &Fields) {
        let authors = fields.author.iter().flat_map(|names| names.split(AND));
        self.credits.extend(authors.map(|name| (Credit::Author, name.into())));
        self.credits.extend(fields.source.iter().map(|text| (Credit::Origin, text.clone())));
        (self.id, self.intended) = (fields.id.clone(), fields.solutions.map(|count| count.to_string()));
        self.solution = fields.solution.clone();
    }

    /// The authors in one text, and where it was published in another.
    pub fn byline(&self) -> [Option<String>; 2] {
        [(&[Credit::Author][..], AND), (&[Credit::Origin, Credit::Award, Credit::Title], ", ")].map(
            |(kinds, between)| {
                let texts = Vec::from_iter(kinds.iter().flat_map(|&kind| self.credited(kind)));
                Some(texts.join(between)).filter(|text| !text.is_empty())
            },
        )
    }

    /// Each word of the diagram or of a twin that was not understood.
    pub fn refusals(&self) -> impl Iterator<Item = &InputError> {
        let changes = self.twins.iter().flat_map(|twin| &twin.changes);
        let of_twins =
            changes.filter_map(|change| if let Change::Refusal(why) = change { Some(why) } else { None });
        self.diagram.refusal.iter().chain(of_twins)
    }

    /// Spells each stipulation as Popeye does, with an option for the star of set play.
    pub fn in_plain_terms(mut self) -> Composition {
        if self.diagram.stipulation.as_deref().is_some_and(|text| caption::without_marks(text).1) {
            self.switch_on(Switch::SetPlay);
        }
        // The option holds for all twins, so a star that only one twin has must stay.
        let keeps_stars = !self.has(Switch::SetPlay);
        let changes = self.twins.iter_mut().flat_map(|twin| &mut twin.changes);
        let of_twins =
            changes.filter_map(|it| if let Change::Stipulation(text) = it { Some(text) } else { None });
        for text in self.diagram.stipulation.iter_mut().chain(of_twins) {
            let (bare, has_star) = caption::without_marks(text);
            let Ok(stipulation) = bare.parse::<Stipulation>() else { continue };
            *text = format!("{stipulation}{}", if has_star && keeps_stars { "*" } else { "" });
        }
        self
    }

    /// The diagram, and then each twin's setting.
    pub fn settings(&self) -> impl Iterator<Item = Diagram> {
        let twins = self.twins.iter().scan(self.diagram.clone(), |setting, twin| {
            if !twin.is_continued {
                setting.clone_from(&self.diagram);
            }
            let placed = |error: &InputError| error.clone().at(error.line().or(twin.line));
            for change in &twin.changes {
                match (change, setting.change(change)) {
                    (_, Ok(())) => {}
                    (Change::Refusal(_), Err(why)) => setting.refuse(placed(&why)),
                    // A man that is not found may be a fairy one, so an earlier refusal stands.
                    (_, Err(why)) => _ = setting.refusal.get_or_insert(placed(&why)),
                }
            }
            Some(setting.clone())
        });
        [self.diagram.clone()].into_iter().chain(twins)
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
        let passing = if self.diagram.rules.is_some() { Passing::WholeSeries } else { Passing::LastPly };
        let of_setting = |it: Diagram| Color::ALL.map(|starter| passable_under(&it.men, starter, passing));
        let possible = self
            .settings()
            .take(MOST_TWINS)
            .flat_map(of_setting)
            .fold(Bitboard::EMPTY, |all, more| all | more);
        let idle = (self.passed & !possible).into_iter();
        let idle = idle.map(|square| {
            InputError::notice(format!("no pawn can just have passed {square}, so none is taken there"))
        });
        self.notices.iter().cloned().chain(idle).map(|notice| self.fault(notice, None)).collect()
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
        let mut parts = TwinFamily::join(self.members(defaults));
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
        let all = Vec::from_iter(self.settings());
        let twins = self.twins.iter().enumerate();
        let twins =
            twins.map(|(place, twin)| Some((twin, all[if twin.is_continued { place } else { 0 }].clone())));
        let mut settings = Vec::from_iter([None].into_iter().chain(twins).zip(all.iter().cloned()));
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
        let bare = caption::without_marks(text).0;
        let for_popeye =
            |why: InputError| if Stipulation::is_popeyes_only(bare) { why.for_popeye(None) } else { why };
        let stipulation: Stipulation = parsed(bare).map_err(for_popeye)?;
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
        let [author, source] = self.byline();
        let caption = setting.stipulation.as_ref().or(defaults.stip.as_ref());
        let has_set_play = self.has(Switch::SetPlay)
            || caption
                .into_iter()
                .chain(&self.diagram.stipulation)
                .any(|text| caption::without_marks(text).1);
        let game = setting.rules.as_deref().and_then(|words| words.parse::<Game>().ok());
        let passing = game.map_or(Passing::LastPly, |game| game.laws.passing);
        let part = |name: &str, starter: Color| {
            let fields = |mover| Fields {
                id: Some(name.into()),
                fen: Some(self.fen_under(&setting.men, mover, passing)),
                stip: Some(stipulation.to_string()),
                rules: setting.rules.clone(),
                solutions: intended,
                solution: solution.filter(|&(_, is_own)| is_own).map(|(it, _)| it.text.into()),
                author: author.clone(),
                restrictions: Some(self.restrictions.to_string())
                    .filter(|text| !text.is_empty())
                    .or(defaults.restrictions.clone()),
                source: source.clone(),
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
                letters: [Letters::PROBLEMIST, Letters::GERMAN, Letters::FRENCH][self.language as usize],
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
        self.fen_under(men, starter, Passing::LastPly)
    }

    fn fen_under(&self, men: &Men, starter: Color, passing: Passing) -> String {
        let is_unmoved =
            |&rook: &_| self.no_castling.is_disjoint(Bitboard::from(rook).with(castling_king(rook).0));
        let passed = self.passed & passable_under(men, starter, passing);
        write_board(men, starter, rooks_at_home(men).into_iter().filter(is_unmoved).collect(), passed)
    }
}
