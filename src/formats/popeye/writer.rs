//! Compositions as Popeye's input. Olive's men, options and twins are in the same words.

use super::Language::{self, English};
use super::words::{COLORS, COMMANDS, Directive, Keywords, LOSING, OPTIONS, TWINNINGS, Twinning};
use crate::board::{Color, Men, Role, Square};
use crate::formats::text::typography::flat;
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::fairy::{Fairy, FairyMan, FairyName};
use crate::problem::twin::{Change, Twin};

/// Popeye's lines have 255 bytes at most, and this leaves room for the command.
const LONGEST_TEXT: usize = 230;

/// Popeye has no command for these, so each goes in remarks that open with its label.
const NOTES: [&str; 3] = ["id:", "solutions:", "solution:"];

/// The field that a remark is for, if it is a note, and its text.
pub fn note_of<'a>(
    remark: &'a str,
    composition: &'a mut Composition,
) -> Option<(&'a mut Option<String>, &'a str)> {
    let Composition { id, intended, solution, .. } = composition;
    let remark = remark.strip_prefix("seriatim ")?;
    let mut notes = NOTES.into_iter().zip([id, intended, solution]);
    notes.find_map(|(label, field)| Some((field, remark.strip_prefix(label)?.trim())))
}

/// What goes before a file's problems, between two, and after them.
pub const FRAME: [&str; 3] = ["BeginProblem\n", "NextProblem\n", "EndProblem\n"];

/// One problem in English, a command to a line.
pub fn problem(composition: &Composition) -> String {
    English.lines(English.commands(composition))
}

/// Cuts a text at spaces into lines that Popeye can read.
fn wrap(mut text: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    while text.len() > LONGEST_TEXT {
        let most = text.floor_char_boundary(LONGEST_TEXT);
        let (row, rest) = text.split_at(text[..most].rfind(' ').filter(|&end| end > 0).unwrap_or(most));
        rows.push(row);
        text = rest.trim_start();
    }
    rows.push(text);
    rows
}

/// Whether [`problem`] keeps a credit on one line.
pub fn holds(text: &str) -> bool {
    text.len() <= LONGEST_TEXT
}

/// A command, and the rest of its line.
pub type CommandLine = (Directive, String);

pub fn options(composition: &Composition) -> Vec<String> {
    English.options(composition)
}

pub fn twin(twin: &Twin) -> String {
    English.twin(twin)
}

/// Rule words as the arguments of `Condition`.
pub fn rule_words(words: &str) -> String {
    let word = |word: &str| {
        if word.trim().eq_ignore_ascii_case("losing") { LOSING.into() } else { word.trim().to_string() }
    };
    Vec::from_iter(words.split(',').map(word)).join(" ")
}

/// Such as `Royal Ga1`.
pub fn fairy_man(man: &FairyMan) -> String {
    let (FairyName::Letters(name) | FairyName::Figure(name)) = &man.name;
    man.kinds.iter().map(|kind| format!("{kind} ")).chain([format!("{name}{}", man.square)]).collect()
}

impl Language {
    pub fn lines(self, commands: impl IntoIterator<Item = CommandLine>) -> String {
        let line = |(directive, rest)| self.keyword_and(COMMANDS, directive, rest) + "\n";
        commands.into_iter().map(line).collect()
    }

    fn keyword_and<T: PartialEq>(self, table: Keywords<T>, meaning: T, rest: String) -> String {
        format!("{} {rest}", self.word(table, meaning)).trim_end().into()
    }

    /// The credits and our notes, and then the [task](Language::task).
    pub fn commands(self, composition: &Composition) -> Vec<CommandLine> {
        let Composition { id, intended, solution, credits, .. } = composition;
        let texts = |kind, lead: &str, text: &str| {
            let rows = if kind == Credit::Remark {
                Vec::from_iter(text.lines().map(flat))
            } else {
                vec![flat(text)]
            };
            Vec::from_iter(
                rows.iter()
                    .flat_map(|row| wrap(row))
                    .map(|row| (Directive::Text(kind), format!("{lead}{row}"))),
            )
        };
        let mut commands = Vec::from_iter(credits.iter().flat_map(|(kind, text)| texts(*kind, "", text)));
        for (label, note) in NOTES.into_iter().zip([id, intended, solution]) {
            commands.extend(
                note.iter().flat_map(|note| texts(Credit::Remark, &format!("seriatim {label} "), note)),
            );
        }
        [commands, self.task(composition)].concat()
    }

    /// The commands that say what is to be solved.
    pub fn task(self, composition: &Composition) -> Vec<CommandLine> {
        let (diagram, options) = (&composition.diagram, self.options(composition));
        let sides = Color::ALL.map(|color| (Some(color), self.men(&diagram.men, color).join(" ")));
        let sides = sides.into_iter().filter(|(_, men)| !men.is_empty());
        let mut commands = Vec::from_iter(
            sides.map(|(color, men)| (Directive::Pieces, self.keyword_and(COLORS, color, men))),
        );
        commands.extend(diagram.stipulation.clone().map(|text| (Directive::Stipulation, text)));
        commands.extend(diagram.rules.iter().map(|words| (Directive::Condition, rule_words(words))));
        commands.extend((!options.is_empty()).then(|| (Directive::Option, options.join(" "))));
        commands.extend(diagram.fairy.iter().map(|fairy| match fairy {
            Fairy::Man(man) => (Directive::Pieces, self.keyword_and(COLORS, man.color, fairy_man(man))),
            Fairy::Condition(words) => (Directive::Condition, words.clone()),
            Fairy::Option(words) => (Directive::Option, words.clone()),
        }));
        for (index, twin) in composition.twins.iter().enumerate() {
            let directive = if index == 0 && composition.is_zero { Directive::Zero } else { Directive::Twin };
            commands.push((directive, self.twin(twin)));
        }
        commands
    }

    fn man(self, role: Role, square: Square) -> String {
        format!("{}{square}", self.letter(role))
    }

    /// One colour's men, from the king down.
    pub fn men(self, men: &Men, color: Color) -> Vec<String> {
        let of_role = |role: Role| men.of(color, role).into_iter().map(move |square| self.man(role, square));
        Role::ALL.into_iter().rev().flat_map(of_role).collect()
    }

    fn options(self, composition: &Composition) -> Vec<String> {
        let number = |value: Option<u64>| value.map(|it| it.to_string()).unwrap_or_default();
        let switches = composition.switches.iter().map(|&(switch, value)| {
            let place = [Switch::StartMoveNumber, Switch::UpToMoveNumber].iter().position(|&it| it == switch);
            let deeper = place.map_or(&[][..], |place| &composition.deeper_move_numbers[place]);
            (switch, deeper.iter().fold(number(value), |numbers, more| format!("{numbers}:{more}")))
        });
        let moved = String::from_iter(composition.no_castling.into_iter().map(|square| square.to_string()));
        let moved = (!moved.is_empty()).then_some((Switch::NoCastling, moved));
        // Popeye wants all three squares of each double step.
        let step = |passed: Square| {
            let forward = if passed < Square::A4 { 8 } else { -8 };
            let squares = [-forward, 0, forward].into_iter().filter_map(|offset| passed.offset(offset));
            (Switch::EnPassant, squares.map(|square| square.to_string()).collect())
        };
        let restrictions = (0..).zip(composition.restrictions.numbers());
        let restrictions =
            restrictions.filter_map(|(place, numbers)| Some((Switch::Restriction(place), numbers?)));
        let options =
            switches.chain(restrictions).chain(moved).chain(composition.passed.into_iter().map(step));
        options.map(|(switch, rest)| self.keyword_and(OPTIONS, switch, rest)).collect()
    }

    /// A twin's commands.
    pub(super) fn twin(self, twin: &Twin) -> String {
        let change = |change: &Change| {
            Some(match change {
                Change::Move(from, to) => (Twinning::Move, format!("{from} {to}")),
                Change::Exchange(a, b) => (Twinning::Exchange, format!("{a} {b}")),
                Change::Remove(square) => (Twinning::Remove, square.to_string()),
                Change::Add(man, square) => {
                    let color = self.word(COLORS, Some(man.color)).to_lowercase();
                    (Twinning::Add, format!("{color} {}", self.man(man.role, *square)))
                }
                Change::Substitute(old, new) => {
                    (Twinning::Substitute, format!("{} {}", self.letter(*old), self.letter(*new)))
                }
                Change::Rotate((name, _)) => (Twinning::Rotate, name.to_string()),
                Change::Mirror((name, _)) => (Twinning::Mirror, name.to_string()),
                Change::Shift(from, to) => (Twinning::Shift, format!("{from} {to}")),
                Change::SwapColors => (Twinning::Polish, String::new()),
                Change::Stipulation(text) => (Twinning::Stipulation, text.clone()),
                Change::Rules(words) => (Twinning::Condition, rule_words(words)),
                Change::Refusal(_) => return None,
            })
        };
        let command = |(twinning, rest)| self.keyword_and(TWINNINGS, twinning, rest);
        let changes = || Vec::from_iter(twin.changes.iter().filter_map(change).map(command)).join(" ");
        let words = twin.words.clone().unwrap_or_else(changes);
        if twin.is_continued { command((Twinning::Continued, words)) } else { words }
    }
}
