//! The input with which Popeye can solve a twin that is refused here as fairy chess.

use super::words::{COMMANDS, Directive, split};
use super::writer::CommandLine;
use crate::problem::fairy::{FairyName, FairyProblem};
use crate::problem::twin::Twin;
use crate::problem::{Composition, Fields, InputError, Problem, Switch, intention};

impl Composition {
    /// Its [parts](Composition::parts). Each that is refused as fairy chess carries its input for Popeye.
    pub fn problems(&self, defaults: &Fields) -> Vec<Result<Problem, InputError>> {
        self.parts(defaults).into_iter().map(|part| part.map_err(|why| self.with_popeye_input(why))).collect()
    }

    /// Gives the refusal of one of its twins its input for Popeye, if it is fairy chess.
    pub fn with_popeye_input(&self, refusal: InputError) -> InputError {
        if !refusal.is_fairy() {
            return refusal;
        }
        let letter = refusal.id().and_then(|id| id.strip_prefix(&self.name()));
        let problem = self
            .letters()
            .iter()
            .position(|it| Some(&**it) == letter)
            .and_then(|place| self.fairy_problem(place));
        refusal.for_popeye(problem)
    }

    /// Whether Popeye's name is known for each of its men.
    pub fn names_its_men(&self) -> bool {
        self.diagram.fairy_men().all(|man| matches!(man.name, FairyName::Letters(_)))
    }

    /// The whole composition as Popeye's input, with its credits and all its twins.
    pub fn popeye_input(&self) -> Option<String> {
        let mut credits = self.language.commands(self);
        credits.retain(|(directive, _)| matches!(directive, Directive::Text(_)));
        self.clone().in_plain_terms().framed(credits)
    }

    /// A file of Popeye's input with these credits and its task. `None` if a man's name is not known.
    fn framed(&self, credits: Vec<CommandLine>) -> Option<String> {
        let (language, task) = (self.language, self.language.task(self));
        // A field's text must never make Popeye write a file.
        let writes = |word: &str| {
            word.len() > 1 && language.find(COMMANDS, word) == Some(Directive::File)
                || word.to_lowercase().starts_with("latex")
        };
        let is_safe = self.names_its_men() && !split(&language.lines(task.clone())).any(writes);
        let [begin, end] =
            [Directive::Begin, Directive::End].map(|directive| vec![(directive, String::new())]);
        is_safe.then(|| language.lines([begin, credits, task, end].concat()))
    }

    /// The twin at this place among the [letters](Composition::letters), as a zero position with one twin.
    fn fairy_problem(&self, place: usize) -> Option<FairyProblem> {
        let (language, mut alone) = (self.language, self.clone().in_plain_terms());
        let earlier = &alone.twins[..place + usize::from(self.is_zero)];
        let chain = &earlier[earlier.iter().rposition(|twin| !twin.is_continued).unwrap_or(0)..];
        let words = Vec::from_iter(
            chain.iter().map(|twin| language.twin(&Twin { is_continued: false, ..twin.clone() })),
        );
        let stipulation = self.settings().nth(earlier.len())?.stipulation?;
        alone.twins = Vec::from_iter(
            (!words.is_empty()).then(|| Twin { words: Some(words.join(" ")), ..Twin::default() }),
        );
        alone.is_zero = true;
        let input = alone.framed(Vec::new())?;
        let section =
            self.solution.as_deref().map(|text| intention::sections(text, &self.letters())[place].0.text);
        let (intended, [author, source]) =
            (self.intended.as_deref().and_then(|it| intention::count(it).ok()), self.byline());
        Some(FairyProblem {
            input,
            language,
            stipulation,
            intended,
            is_duplex: self.has(Switch::Duplex),
            solution: section.map(Into::into),
            author,
            source,
        })
    }
}
