//! Parting a file into games, each as it was written.

use std::collections::{BTreeMap, VecDeque};

use super::brackets::Brackets;
use super::heading::{HeadingTags, labelled, versus};
use super::tags::{Variant, is_unknown, tag, variant};
use super::tokens::result_of;
use super::vocabulary::spoken_result;
use super::written_line::{ScorePart, ScoreWord, WrittenLine};
use crate::formats::text::lines::lines;
use crate::formats::text::typography::{plain, requoted};
use crate::game::record::name_in;
use crate::game::{GameResult, Player};
use crate::problem::{Fields, InputError, SourceLine};

/// One game as it was written.
#[derive(Default)]
pub struct Sheet {
    /// What its tags say of the rules and the position.
    pub fields: Fields,
    /// All its tags, and what a heading says in their place.
    pub tags: BTreeMap<String, String>,
    pub main: WrittenLine,
    /// The result after its plies, and the last talk there, which may tell of a resignation.
    result: Option<GameResult>,
    last_talk: Vec<String>,
    pub notices: Vec<InputError>,
    pub first_line: Option<usize>,
    /// The lines that hold its tags and plies.
    pub lines: Vec<SourceLine>,
    /// The names of the tags that it has in PGN's form, even those whose value is unknown.
    tag_names: Vec<String>,
    /// Its moves have ended, even if there were none.
    is_over: bool,
}

/// The most plies in one game, and the most tags and notices.
const LONGEST_GAME: usize = 100_000;
const MOST_NOTES: usize = 1000;

/// No game has one of these tags twice, so a second one opens the next game.
const OWN_TAGS: [&str; 5] = ["Event", "White", "Black", "FEN", "Stipulation"];

pub fn is_tagged(line: &str) -> bool {
    tag(&plain(line)).is_some()
}

/// A line with no ply. Until the next ply comes, it is not known which game it belongs to.
struct LooseLine {
    text: String,
    number: usize,
    parts: Vec<ScorePart>,
    tags: Option<HeadingTags>,
}

/// Reads sheets from lines.
#[derive(Default)]
pub struct Sheets {
    open: Sheet,
    whole: VecDeque<Result<Sheet, InputError>>,
    brackets: Brackets,
    /// The lines since the last ply or tag.
    loose: Vec<LooseLine>,
    /// The lines that have been read, and whose parts are still to come.
    pending: Vec<SourceLine>,
    /// A limit was passed, so nothing more is read.
    is_ended: bool,
}

impl Sheets {
    pub fn next(
        &mut self,
        lines: &mut impl Iterator<Item = Result<SourceLine, InputError>>,
    ) -> Option<Result<Sheet, InputError>> {
        while self.whole.is_empty() && !self.is_ended {
            match lines.next() {
                Some(line) => {
                    if let Err(fault) = line.and_then(|line| self.read_line(line)) {
                        self.whole.push_back(Err(fault));
                        self.is_ended = true;
                    }
                }
                None => {
                    self.end_game();
                    break;
                }
            }
        }
        self.whole.pop_front()
    }

    fn read_line(&mut self, line: SourceLine) -> Result<(), InputError> {
        // Where files were joined and the first had no last line end, a game starts just after a result.
        let ends_game = |text: &&str| {
            let last = text.split_whitespace().next_back().unwrap_or_default();
            (last == "*" || result_of(last).is_some())
                && text.rfind('{') <= text.rfind('}')
                && !text.contains(['"', ';'])
        };
        if let Some((end, start)) = line.whole.split_once("[Event ")
            && !self.brackets.in_comment()
            && ends_game(&end)
        {
            self.read_line(SourceLine { number: line.number, whole: end.into() })?;
            return self.read_line(SourceLine { number: line.number, whole: format!("[Event {start}") });
        }
        let mended = requoted(line.text()).filter(|text| tag(text).is_some());
        let mut text = mended.as_deref().unwrap_or(line.text());
        if !self.brackets.in_comment() {
            if text.starts_with(['#', '%']) {
                return Ok(());
            }
            while let Some((name, value, rest)) = tag(text) {
                self.read_tag(name, value, &line);
                text = rest;
            }
            if text.is_empty() && !line.text().is_empty() {
                return Ok(());
            }
        }
        if let Some(tags) = labelled(text).filter(|_| self.brackets.is_clear()) {
            let (parts, tags) = (vec![ScorePart::Talk(text.into())], Some(tags));
            self.loose.push(LooseLine { text: text.into(), number: line.number, parts, tags });
            return Ok(());
        }
        self.open.is_over |= self.brackets.is_clear() && (text == "*" || result_of(text).is_some());
        let parts = self.brackets.read(text, line.number, !self.open.tag_names.is_empty())?;
        let (text, number) = (text.to_string(), line.number);
        self.pending.push(line);
        parts.into_iter().for_each(|parts| self.read_parts(parts, &text, number));
        if self.open.main.words.len().max(self.loose.len()).max(self.pending.len()) > LONGEST_GAME {
            return Err(
                InputError::new(format!("the game has over {LONGEST_GAME} plies or lines")).at(Some(number))
            );
        }
        Ok(())
    }

    fn read_tag(&mut self, name: String, value: String, line: &SourceLine) {
        let open = &self.open;
        let is_repeated = OWN_TAGS.contains(&name.as_str()) && open.tag_names.contains(&name);
        let is_over = open.is_over && !open.tag_names.is_empty();
        if !open.main.words.is_empty() || is_over || is_repeated || !self.brackets.is_clear() {
            self.end_game();
        }
        let sheet = &mut self.open;
        sheet.first_line.get_or_insert(line.number);
        if sheet.tag_names.len() < MOST_NOTES {
            sheet.set_tag(&name, value);
            sheet.tag_names.push(name);
            sheet.lines.push(line.clone());
        }
        sheet.is_over = false;
    }

    fn read_parts(&mut self, mut parts: Vec<ScorePart>, text: &str, number: usize) {
        let lines = std::mem::take(&mut self.pending);
        if !parts.iter().any(|part| matches!(part, ScorePart::Ply(_))) {
            let text = if lines.len() == 1 { text.into() } else { WrittenLine::of(parts.clone()).text() };
            return self.loose.push(LooseLine { text, number, parts, tags: None });
        }
        // A heading may stand on the line of the first ply.
        if let Some(ScorePart::Talk(text)) = parts.first()
            && let Some(tags) = labelled(text).or_else(|| versus(text))
        {
            let text = text.clone();
            self.loose.push(LooseLine { text, number, parts: vec![parts.remove(0)], tags: Some(tags) });
        }
        let mut has_lines = false;
        for part in parts {
            if let ScorePart::Ply(word) = &part {
                let is_first = self.open.main.words.is_empty();
                if !is_first && self.starts_game(word) {
                    let heading = self.loose.split_off(self.heading_start());
                    self.close();
                    (self.loose, has_lines) = (heading, false);
                }
                self.settle();
                self.open.first_line.get_or_insert(word.line.unwrap_or(number));
                // Each game keeps a copy of its lines, so on a line of very many games only the first few do.
                if !std::mem::replace(&mut has_lines, true) && self.whole.len() < 10 {
                    self.open.lines.extend(lines.iter().cloned());
                }
            }
            match part {
                ScorePart::Ply(_) => self.open.push(part, number),
                _ if !self.loose.is_empty() => {
                    self.loose.push(LooseLine { text: String::new(), number, parts: vec![part], tags: None })
                }
                _ => self.open.push(part, number),
            }
        }
    }

    /// Whether a ply is the first of a new game: it follows a result, or it is a move 1 after a line with no ply.
    fn starts_game(&self, word: &ScoreWord) -> bool {
        let is_first = word.number.is_some_and(|number| number.value == 1 && !number.continues);
        let is_result = |line: &LooseLine| matches!(line.parts.last(), Some(ScorePart::Result(_)));
        self.open.result.is_some() || self.loose.iter().any(is_result) || is_first && !self.loose.is_empty()
    }

    /// The place of the first loose line that belongs to the game that follows, and not to the one before.
    fn heading_start(&self) -> usize {
        let place = |test: fn(&LooseLine) -> bool| self.loose.iter().position(test);
        let blank = place(|line| line.parts.is_empty());
        let result = place(|line| matches!(line.parts.last(), Some(ScorePart::Result(_))));
        let result = result.filter(|&result| {
            blank.is_none_or(|blank| result < blank) || self.loose[result].parts.len() == 1
        });
        let after_result = result.map(|place| place + 1).or(self.open.result.map(|_| 0));
        let has_later = |&blank: &usize| self.loose[blank..].iter().any(|line| !line.parts.is_empty());
        let start = blank.filter(has_later).max(after_result).or(blank).unwrap_or(0);
        start.min(place(|line| line.tags.is_some()).unwrap_or(start))
    }

    /// Gives the loose lines to the open game: as its heading if it has no ply yet, or else as comments.
    fn settle(&mut self) {
        let (sheet, loose) = (&mut self.open, std::mem::take(&mut self.loose));
        let is_heading = sheet.main.words.is_empty();
        for LooseLine { text, number, parts, tags } in loose {
            let is_talk = matches!(parts.first(), Some(ScorePart::Talk(_) | ScorePart::Mention(_)));
            if !is_heading || !is_talk || text.starts_with('{') {
                parts.into_iter().for_each(|part| sheet.push(part, number));
                continue;
            }
            let mut text = text.as_str();
            if let Some(ScorePart::Result(result)) = parts.last() {
                sheet.set_tag("Result", result.to_string());
                let (rest, last) = text.rsplit_once([' ', '\t']).unwrap_or(("", text));
                text =
                    if result_of(&plain(last)).is_some() { rest.trim_end_matches([' ', ',']) } else { text };
            }
            let has_players = sheet.tags.contains_key("White") || sheet.tags.contains_key("Black");
            match tags.or_else(|| versus(text).filter(|_| !has_players)) {
                Some(tags) => tags.into_iter().for_each(|(name, value)| sheet.set_tag(name, value)),
                None if text.eq_ignore_ascii_case("result:") => {}
                None if sheet.tag_names.is_empty() && !sheet.tags.contains_key("Event") => {
                    sheet.set_tag("Event", text.into())
                }
                None => sheet.main.notes.comment.add(text),
            }
        }
    }

    /// Closes the open game at a tag or at the end of the file.
    fn end_game(&mut self) {
        let number = self.pending.last().map_or(0, |line| line.number);
        match std::mem::take(&mut self.brackets).finish() {
            Ok(parts) => self.read_parts(parts, "", number),
            Err(fault) => {
                self.whole.push_back(Err(fault.of(name_in(&self.open.tags))));
                (self.open, self.loose, self.pending) = Default::default();
            }
        }
        self.close();
    }

    fn close(&mut self) {
        self.settle();
        let sheet = std::mem::take(&mut self.open);
        self.whole.extend(sheet.first_line.is_some().then(|| Ok(sheet.finished())));
    }
}

impl Sheet {
    /// A tag that is given twice keeps both its values.
    fn set_tag(&mut self, name: &str, value: String) {
        match self.tags.get_mut(name) {
            _ if is_unknown(name, &value) => {}
            Some(known) if *known == value || known.len() > MOST_NOTES => {}
            Some(known) => known.extend(["; ", &value]),
            None => _ = self.tags.insert(name.into(), value),
        }
    }

    fn push(&mut self, part: ScorePart, line: usize) {
        let is_begun = !self.main.words.is_empty();
        match &part {
            ScorePart::Result(result) if is_begun => return self.result = self.result.or(Some(*result)),
            ScorePart::Result(result) => return self.set_tag("Result", result.to_string()),
            ScorePart::Ply(_) => self.last_talk.clear(),
            ScorePart::Talk(text) => self.last_talk.push(text.clone()),
            ScorePart::Mention(text) if is_begun && self.notices.len() < MOST_NOTES => {
                self.notices.push(super::talk_notice(text).at(Some(line)))
            }
            _ => {}
        }
        self.main.push(part);
    }

    /// Fills in the fields from the tags.
    fn finished(mut self) -> Sheet {
        // Our own output puts W: or B: before a ply, and elsewhere B: is a bishop's capture.
        let words = &mut self.main.words;
        let names_man = |ply: &str| ply.starts_with(char::is_uppercase);
        if words
            .iter()
            .any(|it| it.text.starts_with("W:") || it.text.strip_prefix("B:").is_some_and(names_man))
        {
            let colored =
                words.iter_mut().filter(|it| it.text.starts_with("W:") || it.text.starts_with("B:"));
            colored.for_each(|word| _ = word.text.drain(..2));
        }
        let fields = &mut self.fields;
        fields.id = name_in(&self.tags);
        for (name, value) in &self.tags {
            match name.as_str() {
                "White" | "Black" | "Variant" | "Stipulation" => {}
                "Event" if self.tag_names.is_empty() && fields.id.as_ref() == Some(value) => {}
                "Event" => fields.source = Some(value.clone()),
                "Rules" => {
                    fields.rules =
                        Some(if let Variant::Rules(words) = variant(value) { words } else { value.clone() })
                }
                "FEN" => fields.fen = Some(value.clone()),
                "Series" => fields.series = value.parse().ok(),
                "Language" => fields.language = Some(value.clone()),
                _ => fields.ignored.extend(value.contains(char::is_alphanumeric).then(|| name.clone())),
            }
        }
        self
    }

    /// Whether a tag gives its position.
    pub fn has_diagram(&self) -> bool {
        self.tags.contains_key("FEN")
    }

    /// The tag that makes it a composed problem.
    pub fn stipulation(&self) -> Option<&String> {
        self.tags.get("Stipulation").filter(|value| !matches!(value.as_str(), "" | "?"))
    }

    /// The results that it states: after its plies, in its tags, and in words. A player who resigns without saying
    /// who he is must be the one whose turn is `due`.
    pub fn results(&self, due: Option<Player>) -> impl Iterator<Item = GameResult> {
        let named = |word: &str| {
            let has =
                |tag| self.tags.get(tag).is_some_and(|name| name.split([' ', ',']).any(|it| it == word));
            (has("White") != has("Black")).then(|| if has("White") { Player::White } else { Player::Black })
        };
        let spoken = self.last_talk.iter().find_map(|talk| spoken_result(talk, due, named));
        [self.result, self.tags.get("Result").and_then(|value| result_of(&plain(value))), spoken]
            .into_iter()
            .flatten()
    }

    /// Takes the rules from the tag `Variant`, unless it has its own. One that is not known is an error, unless the
    /// rules are given elsewhere.
    pub fn take_variant(&mut self, has_rules: bool, may_be_orthodox: bool) -> Result<(), InputError> {
        let Some(name) = self.tags.get("Variant").filter(|_| self.fields.rules.is_none()) else {
            return Ok(());
        };
        let why = match variant(name) {
            Variant::Rules(words) => {
                self.fields.rules = Some(words);
                return Ok(());
            }
            _ if has_rules => return Ok(()),
            Variant::Progressive if !may_be_orthodox => return Ok(()),
            Variant::Orthodox if may_be_orthodox => return Ok(()),
            Variant::Orthodox => "is orthodox chess, so give a stipulation, or --rules poc",
            _ => "is no rule word, so the rules must be given",
        };
        Err(InputError::new(format!("the variant `{name}` {why}")).about(name))
    }

    /// The sheet of the field `moves`. Its tags go before the other fields.
    pub fn of_fields(fields: Fields) -> Result<Sheet, InputError> {
        let text = fields.moves.as_deref().unwrap_or_default();
        let (mut sheets, mut lines) = (Sheets::default(), lines(text.as_bytes()));
        let sheet = sheets.next(&mut lines).transpose()?;
        if sheets.next(&mut lines).is_some() {
            return Err(InputError::new("the moves hold more than one game"));
        }
        if sheet.is_none() && text.contains(char::is_alphabetic) {
            return Err(InputError::new(format!("there is no ply in the moves `{text}`")));
        }
        drop(lines);
        let mut sheet = sheet.unwrap_or_default();
        let own = std::mem::take(&mut sheet.fields);
        sheet.tags.extend(fields.id.clone().filter(|_| own.id.is_none()).map(|id| ("Event".into(), id)));
        sheet.fields = Fields {
            id: own.id.or(fields.id),
            source: own.source.or(fields.source),
            rules: own.rules.or(fields.rules),
            fen: own.fen.or(fields.fen),
            series: own.series.or(fields.series),
            language: own.language.or(fields.language),
            ..fields
        };
        Ok(sheet)
    }
}
