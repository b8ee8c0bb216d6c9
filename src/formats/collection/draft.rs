//! A composition as the texts that its composer edits.

use serde::{Deserialize, Serialize};

use crate::board::{Bitboard, Color};
use crate::formats::caption::FileLetters;
use crate::formats::popeye::{Parser, writer};
use crate::formats::text::typography::plain;
use crate::problem::composition::{AND, Credit};
use crate::problem::fen::{parse_men, write_board};
use crate::problem::twin::{Twin, letter};
use crate::problem::{Composition, Fields, InputError, Problem};

/// A problem that is being composed. Options and twins are in Popeye's English words. A text may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Draft {
    /// Its name, or its number in its file. A change to it is not saved.
    pub name: String,
    /// Where it was published.
    pub source: String,
    /// Its award and its title. A change to them is not saved.
    pub award: String,
    /// The composers, joined by ` & `.
    pub author: String,
    /// The first field of a FEN.
    pub board: String,
    /// Such as `h#2`.
    pub stipulation: String,
    /// Options, and then any rule words.
    pub options: String,
    /// A twin to a line, which may open with its letter, as `d)`. If the first opens with `ZeroPosition`, the
    /// diagram itself is not to be solved.
    pub twins: String,
    /// The number of solutions that is intended, or a form such as `2.1.1.1`.
    pub solutions: String,
    /// The solution as its composer wrote it.
    pub solution: String,
}

const ZERO: &str = "ZeroPosition";

/// What can be changed in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Author,
    Source,
    Solutions,
    Solution,
    Board,
    Stipulation,
    Options,
    Twins,
}

impl Field {
    /// The fields in which two compositions differ by more than spaces. The twins come last, as Popeye wants them.
    pub fn differing(one: &Composition, other: &Composition) -> Vec<Field> {
        let (one, other) = (Draft::of(one), Draft::of(other));
        let pairs = [
            (Field::Author, one.author, other.author),
            (Field::Source, one.source, other.source),
            (Field::Solutions, one.solutions, other.solutions),
            (Field::Solution, one.solution, other.solution),
            (Field::Board, one.board, other.board),
            (Field::Stipulation, one.stipulation, other.stipulation),
            (Field::Options, one.options, other.options),
            (Field::Twins, one.twins.replace('\n', " ; "), other.twins.replace('\n', " ; ")),
        ];
        let differs =
            |(_, one, other): &(_, String, String)| !one.split_whitespace().eq(other.split_whitespace());
        pairs.into_iter().filter(differs).map(|(field, ..)| field).collect()
    }
}

/// The first word of the diagram that was not understood. A twin that was not keeps its words, and so can be edited.
pub fn refusal(composition: &Composition) -> Option<InputError> {
    composition.diagram.refusal.as_ref().map(|why| composition.fault(why.clone(), None))
}

impl Draft {
    pub(super) fn of(composition: &Composition) -> Draft {
        let diagram = &composition.diagram;
        let credits = |kinds: &[Credit], between| {
            Vec::from_iter(kinds.iter().flat_map(|&kind| composition.credited(kind))).join(between)
        };
        let fen = write_board(&diagram.men, Color::White, Bitboard::EMPTY, Bitboard::EMPTY);
        let rules = diagram.rules.iter().map(|words| words.replace(',', " "));
        let twin = |(twin, place): (&Twin, usize)| match &twin.letter {
            Some(own) if *own != letter(place) => format!("{own}) {}", writer::twin(twin)),
            _ => writer::twin(twin),
        };
        let places = usize::from(!composition.is_zero)..;
        let twins = Vec::from_iter(composition.twins.iter().zip(places).map(twin)).join("\n");
        Draft {
            name: composition.name(),
            source: credits(&[Credit::Origin], ", "),
            award: credits(&[Credit::Award, Credit::Title], ", "),
            author: credits(&[Credit::Author], AND),
            board: fen.split(' ').next().unwrap_or_default().into(),
            stipulation: diagram.stipulation.clone().unwrap_or_default(),
            options: Vec::from_iter(writer::options(composition).into_iter().chain(rules)).join(" "),
            twins: if composition.is_zero { format!("{ZERO} {twins}") } else { twins },
            solutions: composition.intended.clone().unwrap_or_default(),
            solution: composition.solution.clone().unwrap_or_default(),
        }
    }

    /// Each twin, with its set play and duplex, as a problem. A twin that is impossible spoils no other.
    pub fn problems(&self) -> Result<Vec<Result<Problem, InputError>>, InputError> {
        Ok(Composition { id: Some(self.name.clone()), ..self.composition()? }.parts(&Fields::default()))
    }

    pub(super) fn composition(&self) -> Result<Composition, InputError> {
        self.parse().map_err(|why| why.of(Some(self.name.clone())))
    }

    fn parse(&self) -> Result<Composition, InputError> {
        let given = |text: &str| Some(text.trim().to_string()).filter(|text| !text.is_empty());
        let notation = |text| given(&plain(text).replace(char::is_whitespace, ""));
        let mut composition = Composition {
            credits: self.author.split(AND).filter_map(given).map(|name| (Credit::Author, name)).collect(),
            intended: notation(&self.solutions),
            solution: given(&self.solution),
            ..Composition::default()
        };
        composition.credits.extend(given(&self.source).map(|source| (Credit::Origin, source)));
        composition.diagram.men = parse_men(&self.board)?;
        composition.diagram.stipulation = notation(&self.stipulation);
        let mut options = Parser::of_text(&self.options);
        while options.option(&mut composition)? {}
        if options.finish().is_err() {
            composition.diagram.rules = Some(options.condition()?);
            options.finish()?;
        }
        let twins = self.twins.trim_start();
        let after_zero =
            twins.split_at_checked(ZERO.len()).filter(|(word, _)| word.eq_ignore_ascii_case(ZERO));
        for line in after_zero.map_or(twins, |(_, rest)| rest).lines().filter_map(given) {
            let named = line.split_once(')').filter(|(letter, _)| (1..=3).contains(&letter.len()));
            let (letter, words) = named.map_or((None, &*line), |(letter, words)| {
                (Some(letter.trim_start_matches('+').to_lowercase()), words)
            });
            composition.add_twin(
                letter,
                named.is_some() && line.starts_with('+'),
                words,
                FileLetters::Popeye,
            );
        }
        composition.is_zero |= after_zero.is_some() && !composition.twins.is_empty();
        Ok(composition)
    }
}
