//! The commands of one Popeye problem. Olive's twins and options are in the same words.

use std::collections::VecDeque;

use super::Language;
use super::words::{
    COLORS, COMMANDS, Directive, FAIRY_OPTIONS, Keywords, LOSING, OPTIONS, TWINNINGS, Twinning, Word, split,
};
use super::writer::note_of;
use crate::board::{Bitboard, Color, Piece, Rank, Role, Square};
use crate::formats::text::typography::plain;
use crate::problem::InputError;
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::fairy::{Fairy, FairyMan, FairyName};
use crate::problem::fen::{initial_array, is_number};
use crate::problem::twin::{Change, MIRRORS, ROTATIONS, Transform, Twin};
use crate::rules::{Game, Laws, RULE_WORDS, Restrictions, RuleWord, Stipulation, suggestion};

/// The most words such as `Royal` that one man may have.
const MOST_KINDS: usize = 8;

pub struct Parser {
    language: Language,
    words: VecDeque<Word>,
    /// The words were written for this program, so `losing` in lower case is our rule word.
    pub(super) is_ours: bool,
    /// What it has overruled in twins, as Popeye would.
    pub notices: Vec<InputError>,
}

/// The squares of a list such as `a2b2`.
fn squares(text: &str) -> Option<Vec<Square>> {
    let square = |letters: &[u8]| Square::from_ascii(&letters.to_ascii_lowercase()).ok();
    text.as_bytes().chunks(2).map(square).collect::<Option<Vec<_>>>().filter(|squares| !squares.is_empty())
}

/// A man who is put on the board: an orthodox one, or a fairy one with his refusal.
type Placed = Result<(Piece, Square), Box<(FairyMan, InputError)>>;

fn put(men: Vec<Placed>, line: Option<usize>, composition: &mut Composition) {
    for man in men {
        match man {
            Ok((man, square)) => composition.put(man, square),
            Err(fairy) => composition.diagram.add_fairy(Fairy::Man(fairy.0), fairy.1.at(line)),
        }
    }
}

/// The name and the squares of a word such as `Pa2b2`. A name has one letter or two.
fn name_and_squares(word: &str) -> Option<(&str, Vec<Square>)> {
    let (name, rest) = word.split_at_checked(2 - word.len() % 2)?;
    Some((name, squares(rest).filter(|_| name.bytes().all(|byte| byte.is_ascii_alphanumeric()))?))
}

/// The error that `word` is something that it should not be.
fn wrong(word: &str, what: &str) -> InputError {
    InputError::new(format!("`{word}` {what}")).about(word)
}

impl Parser {
    pub(super) fn new(language: Language, words: VecDeque<Word>) -> Parser {
        Parser { language, words, is_ours: true, notices: Vec::new() }
    }

    /// A parser of one line in English.
    pub fn of_text(text: &str) -> Parser {
        Parser::of_words(Language::English, text)
    }

    pub fn of_words(language: Language, text: &str) -> Parser {
        let word = |word: &str| Word { text: word.into(), line: None };
        Parser::new(language, split(&plain(text)).map(word).collect())
    }

    fn peek(&self) -> Option<&str> {
        self.words.front().map(|word| word.text.as_str())
    }

    fn word(&mut self, what: &str) -> Result<String, InputError> {
        self.words.pop_front().map(|word| word.text).ok_or_else(|| format!("{what} is missing").into())
    }

    /// Takes the next word if `read` can make something of it.
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = read(self.peek()?)?;
        self.words.pop_front();
        Some(found)
    }

    fn keyword<T: Copy + PartialEq>(&mut self, table: Keywords<T>) -> Option<T> {
        let language = self.language;
        self.take(|word| language.find(table, word))
    }

    /// How many words come before the next command. In a twin, the twin's own commands do not count.
    fn arguments(&self, in_twin: bool) -> usize {
        // A single letter names a man.
        let is_command = |word: &str| word.len() > 1 && self.language.find(COMMANDS, word).is_some();
        let is_own = |word| in_twin && self.language.find(TWINNINGS, word).is_some();
        self.words.iter().take_while(|word| !is_command(&word.text) || is_own(&word.text)).count()
    }

    fn next_words(&self, count: usize) -> String {
        Vec::from_iter(self.words.iter().take(count).map(|word| &*word.text)).join(" ")
    }

    /// Whether the arguments of a command have come to an end.
    fn is_at_keyword(&self) -> bool {
        self.peek().is_none_or(|word| {
            self.language.find(COMMANDS, word).is_some() || self.language.find(TWINNINGS, word).is_some()
        })
    }

    fn expect<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, InputError> {
        let word = self.word(what)?;
        read(&word).ok_or_else(|| wrong(&word, &format!("is not {what}")))
    }

    fn two_squares(&mut self) -> Result<(Square, Square), InputError> {
        let mut square = || self.expect("a square", |word| squares(word).filter(|all| all.len() == 1)?.pop());
        Ok((square()?, square()?))
    }

    /// The problem as far as it can be read. What cannot be refuses the diagram, or the twin in which it stands.
    pub fn composition(mut self) -> Composition {
        let mut composition = Composition { language: self.language, ..Composition::default() };
        while let Some(line) = self.words.front().map(|word| word.line) {
            if let Err(why) = self.command(&mut composition) {
                let why = why.at(line);
                match composition.twins.last_mut() {
                    Some(twin) => twin.changes.push(Change::Refusal(why)),
                    None => composition.diagram.refuse(why),
                }
                while self.peek().is_some_and(|word| self.language.find(COMMANDS, word).is_none()) {
                    self.words.pop_front();
                }
            }
        }
        composition.notices.extend(self.notices);
        composition
    }

    fn command(&mut self, composition: &mut Composition) -> Result<(), InputError> {
        let (line, word) = (self.words.front().and_then(|word| word.line), self.word("a command")?);
        let command = self.language.find(COMMANDS, &word).ok_or_else(|| {
            wrong(
                &word,
                &format!("is no command that is known here{}", self.language.suggestion(COMMANDS, &word)),
            )
        })?;
        self.is_ours |= composition.id.is_some();
        let diagram = &mut composition.diagram;
        match command {
            Directive::Text(kind) => {
                let text = self.word("the text")?;
                match note_of(&text, composition).filter(|_| kind == Credit::Remark) {
                    Some((Some(note), more)) => note.extend(["\n", more]),
                    Some((none, note)) => *none = Some(note.into()),
                    None => composition.credits.push((kind, text)),
                }
            }
            Directive::File => _ = self.words.pop_front(),
            Directive::Twin | Directive::Zero => {
                composition.is_zero |= command == Directive::Zero;
                composition.twins.push(Twin { line, ..Twin::default() });
                let index = composition.twins.len() - 1;
                self.twin(&mut composition.twins[index])?;
            }
            _ if !composition.twins.is_empty() => return Err(wrong(&word, "must come before the twins")),
            Directive::Pieces => self.put_men(composition)?,
            Directive::Forsyth => put(self.forsyth()?, line, composition),
            Directive::Array => diagram.men = *initial_array(&Laws::ORTHODOX).position.men(),
            Directive::Stipulation => diagram.stipulation = Some(self.stipulation()?),
            Directive::Condition => self.add_condition(composition)?,
            Directive::Option => {
                while self.option(composition)? {}
                self.add_fairy_option(composition);
            }
            _ => return Err(InputError::new(format!("the command `{word}` is not supported")).about(word)),
        }
        Ok(())
    }

    /// The keyword that a misspelt argument may be: one of the table's, or the next command.
    fn hint<T>(&self, table: Keywords<T>, word: &str) -> String {
        let hint = self.language.suggestion(table, word);
        if hint.is_empty() { self.language.suggestion(COMMANDS, word) } else { hint }
    }

    /// Its number of moves may stand apart, even after a goal that ends in a digit, as in `ser-zb8 5`.
    fn stipulation(&mut self) -> Result<String, InputError> {
        let text = self.word("the stipulation")?;
        let is_length = |word: &str| {
            let lacks_one = !text.ends_with(|c: char| c.is_ascii_digit())
                || text.parse::<Stipulation>().is_err() && !Stipulation::is_popeyes_only(&text);
            lacks_one && word.starts_with(|c: char| c.is_ascii_digit())
        };
        let length = self.take(|word| is_length(word).then(|| word.to_string()));
        // The comma of `h#2,5` has parted it.
        let half = self.take(|word| (word.trim_end_matches('*') == "5").then(|| format!(".{word}")));
        Ok(text + &length.unwrap_or_default() + &half.unwrap_or_default())
    }

    /// A board in which one number may stand for several empty ranks, a sign may give a man's colour, and the empty
    /// squares at the end may be left out.
    fn forsyth(&mut self) -> Result<Vec<Placed>, InputError> {
        let (board, mut men, mut filled) = (self.word("the board")?, Vec::new(), 0_usize);
        let rows = Vec::from_iter(board.split('/').filter(|row| !row.is_empty()));
        for (place, row) in (1..).zip(&rows) {
            let (mut rest, before) = (*row, filled);
            while !rest.is_empty() {
                // With all its eight ranks each digit is a number, as in `11k11111`.
                let digits = rest
                    .bytes()
                    .take_while(u8::is_ascii_digit)
                    .take(if rows.len() < 8 { 99 } else { 1 })
                    .count();
                if digits > 0 {
                    filled += rest[..digits].parse::<u8>().map_or(usize::from(u8::MAX), usize::from);
                    rest = &rest[digits..];
                    continue;
                }
                // A dot goes before a name of two letters.
                let (sign, unsigned) = rest.split_at(usize::from(rest.starts_with(['+', '-', '='])));
                let named = unsigned
                    .strip_prefix('.')
                    .map_or(unsigned.split_at_checked(1), |it| it.split_at_checked(2));
                let named = named.filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphanumeric()));
                let (name, after) =
                    named.ok_or_else(|| wrong(rest, "starts with no man").under("bad Forsyth"))?;
                let color = (sign != "=").then(|| {
                    Color::from_white(sign == "+" || sign != "-" && name.starts_with(char::is_uppercase))
                });
                men.extend(
                    Square::ALL
                        .get(filled)
                        .map(|square| self.placed(color, &[], name, square.flip_vertical(), &board)),
                );
                (rest, filled) = (after, filled + 1);
            }
            if filled % 8 != 0 && place < rows.len() {
                return Err(wrong(row, &format!("has {} squares, and a rank has 8", filled - before))
                    .under("bad Forsyth"));
            }
        }
        if filled > 64 {
            return Err(wrong(&board, &format!("has {filled} squares, and not 64")).under("bad Forsyth"));
        }
        Ok(men)
    }

    /// `word` is the one in which the man stands.
    fn placed(
        &self,
        color: Option<Color>,
        kinds: &[String],
        name: &str,
        square: Square,
        word: &str,
    ) -> Placed {
        let why = match (kinds.first(), self.language.role(name), color) {
            (None, Some(role), Some(color)) => return Ok((role.of(color), square)),
            (Some(kind), ..) => InputError::fairy("fairy man", &format!("{kind} {word}")),
            (_, None, _) => InputError::fairy("fairy man", name).about(word),
            (.., None) => InputError::fairy("neutral man", name).about(word),
        };
        let name = FairyName::Letters(name.to_uppercase());
        Err(Box::new((FairyMan { color, kinds: kinds.into(), name, square }, why)))
    }

    /// Reads colours, each followed by its men, and puts the men on the diagram.
    pub fn put_men(&mut self, composition: &mut Composition) -> Result<(), InputError> {
        let line = self.words.front().and_then(|word| word.line);
        self.men().map(|men| put(men, line, composition))
    }

    fn men(&mut self) -> Result<Vec<Placed>, InputError> {
        let mut men = Vec::new();
        while let Some(color) = self.keyword(COLORS) {
            // A word such as `Royal` after the colour holds for all of that colour's men.
            let (mut kinds, first) = (Vec::new(), men.len());
            while let Some(word) = self.peek().filter(|word| self.language.find(COLORS, word).is_none()) {
                let is_kind = men.len() == first
                    && word.len() > 2
                    && word.bytes().all(|byte| byte.is_ascii_alphabetic());
                match name_and_squares(word) {
                    Some((name, squares)) => men.extend(
                        squares.into_iter().map(|square| self.placed(color, &kinds, name, square, word)),
                    ),
                    None if self.is_at_keyword() => break,
                    None if is_kind && kinds.len() < MOST_KINDS => kinds.push(word.into()),
                    None => {
                        return Err(wrong(
                            word,
                            &format!("is no orthodox man with his squares{}", self.hint(COLORS, word)),
                        ));
                    }
                }
                self.words.pop_front();
            }
            if let Some(word) = kinds.first().filter(|_| men.len() == first) {
                return Err(wrong(word, "is no orthodox man with his squares"));
            }
        }
        match self.peek() {
            _ if !men.is_empty() => Ok(men),
            Some(word) => Err(wrong(
                word,
                &format!("is no colour, and the men must start with one{}", self.hint(COLORS, word)),
            )),
            None => Err("the men are missing".into()),
        }
    }

    /// Our rule words. Any other condition is refused by name.
    pub fn condition(&mut self) -> Result<String, InputError> {
        let mut words = vec![self.word("the condition")?];
        while !self.is_at_keyword() {
            words.push(self.word("the condition")?);
        }
        let ours = |word: &String| match word.to_lowercase() {
            lower if lower == LOSING => Some("losing".into()),
            lower if lower == "losing" && !(self.is_ours && *word == lower) => None,
            _ => word.parse::<Game>().ok().map(|_| word.clone()),
        };
        let Some(stranger) = words.iter().find(|word| ours(word).is_none()) else {
            return Ok(Vec::from_iter(words.iter().filter_map(ours)).join(","));
        };
        let hint = match suggestion(stranger, RULE_WORDS.iter().map(RuleWord::name)) {
            _ if stranger.eq_ignore_ascii_case("losing") => {
                format!(": it is short for LosingChess, and our game is `{LOSING}` here")
            }
            hint if hint.is_empty() => self.language.suggestion(OPTIONS, stranger),
            hint => hint,
        };
        Err(InputError::fairy("fairy condition", &words.join(" ")).hinting(&hint))
    }

    /// Adds a condition to those that the diagram has.
    fn add_condition(&mut self, composition: &mut Composition) -> Result<(), InputError> {
        let (line, count) = (self.words.front().and_then(|word| word.line), self.arguments(false).max(1));
        let (words, after) = (self.next_words(count), self.words.len().saturating_sub(count));
        match self.condition() {
            Ok(rules) => composition.diagram.add_rules(&rules),
            Err(why) if why.is_fairy() => {
                composition.diagram.add_fairy(Fairy::Condition(words), why.at(line));
                self.words.drain(..self.words.len().saturating_sub(after));
            }
            Err(why) => return Err(why),
        }
        Ok(())
    }

    /// Keeps the words up to the next command, if there are any, as an option that only Popeye has.
    fn add_fairy_option(&mut self, composition: &mut Composition) {
        let count = self.arguments(false);
        if let Some(Word { text, line }) = self.words.front().filter(|_| count > 0) {
            let why = InputError::fairy("option", text).hinting(&self.hint(OPTIONS, text)).at(*line);
            composition.diagram.add_fairy(Fairy::Option(self.next_words(count)), why);
            self.words.drain(..count);
        }
    }

    /// Reads all its words as options, or from the first that is none as a condition.
    pub fn options_or_condition(&mut self, composition: &mut Composition) -> Result<(), InputError> {
        // A colour or a few letters would pass for the start of an option, as in `White Maximummer`.
        let is_option = |word: &str| word.len() > 2 && Language::English.find(COLORS, word).is_none();
        while self.peek().is_some_and(is_option) && self.option(composition)? {}
        match self.peek() {
            Some(word) if FAIRY_OPTIONS.iter().any(|name| name.eq_ignore_ascii_case(word)) => {
                self.add_fairy_option(composition)
            }
            Some(_) => self.add_condition(composition)?,
            None => {}
        }
        self.finish()
    }

    /// Reads an option, if one is next.
    pub fn option(&mut self, composition: &mut Composition) -> Result<bool, InputError> {
        let Some(Word { text, line }) = self.words.front().cloned() else { return Ok(false) };
        let Some(option) = self.keyword(OPTIONS) else { return Ok(false) };
        let notice =
            |what: &str| InputError::notice(format!("the option `{text}` {what}")).about(&text).at(line);
        let mut listed = || {
            let mut all = Bitboard::from_iter(self.expect("a list of squares", squares)?);
            all.extend(std::iter::from_fn(|| self.take(squares)).flatten());
            Ok::<_, InputError>(all)
        };
        match option {
            Switch::NoCastling => {
                if std::mem::replace(&mut composition.no_castling, listed()?).any() {
                    composition.notices.push(notice("is given twice, and only the later counts"));
                }
            }
            Switch::Duplex | Switch::HalfDuplex
                if composition.has(Switch::Duplex) || composition.has(Switch::HalfDuplex) =>
            {
                composition.notices.extend(
                    (!composition.has(option)).then(|| notice("contradicts an earlier option, which counts")),
                );
            }
            Switch::Restriction(place) => {
                let numbers =
                    Vec::from_iter(std::iter::from_fn(|| self.take(|word| word.parse::<i64>().ok())));
                let name =
                    format!("{} {}", composition.restrictions, Restrictions::NAMES[usize::from(place)]);
                match numbers.iter().fold(name, |words, number| format!("{words} {number}")).parse() {
                    Ok(restrictions) => composition.restrictions = restrictions,
                    Err(_) => composition.notices.push(notice("is not followed with these numbers")),
                }
            }
            // The square passed over may stand alone, or between those of the double step.
            Switch::EnPassant => match listed()? & (Bitboard::from(Rank::Third) | Rank::Sixth) {
                Bitboard::EMPTY => return Err("EnPassant needs a square on rank 3 or 6".into()),
                passed => composition.passed |= passed,
            },
            Switch::StartMoveNumber | Switch::UpToMoveNumber => {
                let numbers =
                    |word: &str| word.split(':').map(|it| it.parse().ok()).collect::<Option<Vec<_>>>();
                let mut numbers = self.expect("a move number such as 2 or 2:3", numbers)?;
                composition.switches.retain(|&(other, _)| other != option);
                composition.switches.push((option, Some(numbers.remove(0))));
                composition.deeper_move_numbers[usize::from(option == Switch::UpToMoveNumber)] = numbers;
            }
            _ => {
                let value = self.take(|word| is_number(word).then(|| word.parse().unwrap_or(u64::MAX)));
                composition.switches.retain(|&(other, _)| other != option);
                composition.switches.push((option, value));
            }
        }
        Ok(true)
    }

    /// Reads the commands of a twin, of which there must be one. If that fails, the twin keeps their words.
    pub fn twin(&mut self, twin: &mut Twin) -> Result<(), InputError> {
        let language = self.language;
        twin.is_continued |= self
            .take(|word| language.find(TWINNINGS, word).filter(|&it| it == Twinning::Continued))
            .is_some();
        let count = self.arguments(true);
        let (words, after) = (self.next_words(count), self.words.len() - count);
        self.changes(twin).inspect_err(|_| {
            twin.words = Some(words);
            self.words.drain(..self.words.len().saturating_sub(after));
        })
    }

    fn changes(&mut self, twin: &mut Twin) -> Result<(), InputError> {
        while let Some(twinning) = self.keyword(TWINNINGS) {
            let language = self.language;
            let mut named = |what, table: &[Transform]| {
                // Word processors make many things of the arrow in a mirror's name.
                let bare = |word: &str| word.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
                self.expect(what, |word| table.iter().copied().find(|(name, _)| bare(name) == bare(word)))
            };
            let changes = match twinning {
                Twinning::Rotate => vec![Change::Rotate(named("90, 180 or 270", &ROTATIONS)?)],
                Twinning::Mirror => vec![Change::Mirror(named("an axis such as a1<-->h1", &MIRRORS)?)],
                Twinning::Move => self.two_squares().map(|(from, to)| vec![Change::Move(from, to)])?,
                Twinning::Exchange => self.two_squares().map(|(a, b)| vec![Change::Exchange(a, b)])?,
                Twinning::Shift => self.two_squares().map(|(from, to)| vec![Change::Shift(from, to)])?,
                Twinning::Remove => {
                    self.expect("a list of squares", squares)?.into_iter().map(Change::Remove).collect()
                }
                Twinning::Add => {
                    let add = |man: Placed| {
                        man.map(|(man, square)| Change::Add(man, square)).map_err(|fairy| fairy.1)
                    };
                    self.men()?.into_iter().map(add).collect::<Result<_, _>>()?
                }
                Twinning::Substitute => {
                    let mut role = || -> Result<Role, InputError> {
                        let name =
                            self.expect("a man", |name| (name.len() <= 2).then(|| name.to_string()))?;
                        language.role(&name).ok_or_else(|| InputError::fairy("fairy man", &name))
                    };
                    vec![Change::Substitute(role()?, role()?)]
                }
                Twinning::Polish => vec![Change::SwapColors],
                Twinning::Stipulation => vec![Change::Stipulation(self.stipulation()?)],
                Twinning::Condition => {
                    match (twin.changes.pop_if(|it| matches!(it, Change::Rules(_))), self.condition()?) {
                        (Some(Change::Rules(earlier)), words) => {
                            vec![Change::Rules(format!("{earlier},{words}"))]
                        }
                        (_, words) => vec![Change::Rules(words)],
                    }
                }
                Twinning::Continued => {
                    let why = "`Continued` counts only as a twin's first word, so this twin starts from the diagram";
                    self.notices.push(InputError::notice(why).at(twin.line));
                    Vec::new()
                }
            };
            twin.changes.extend(changes);
        }
        match self.peek().filter(|_| !self.is_at_keyword()) {
            Some(word) => Err(wrong(word, &format!("is no command of a twin{}", self.hint(TWINNINGS, word)))),
            None if twin.changes.is_empty() => Err("the twin changes nothing".into()),
            None => Ok(()),
        }
    }

    /// Fails if any word is left.
    pub fn finish(&self) -> Result<(), InputError> {
        self.peek().map_or(Ok(()), |word| Err(wrong(word, "is not understood here")))
    }
}
