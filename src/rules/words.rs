//! The rule words: what each means, and the game that a set of them names.

use std::{fmt, str::FromStr};

use super::fibonacci::{Captures, Fibonacci, Switches};
use super::game::Turning;
use super::laws::Kings;
use super::{Game, Goal, Laws};
use crate::board::Passing;

/// A word that names a game, or changes one.
#[derive(Clone, Copy, Debug)]
pub struct RuleWord {
    name: &'static str,
    summary: &'static str,
    meaning: &'static str,
    family: GameFamily,
    /// Two different words that settle the same matter contradict each other.
    settles: Option<Matter>,
    /// Changes the game. It is given what follows `=`.
    apply: fn(&mut GameDraft, &str) -> Result<(), String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GameFamily {
    Progressive,
    Poc,
    Fibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Matter {
    Checks,
    Switches,
    Captures,
}

/// A game while its words are being read.
struct GameDraft {
    laws: Laws,
    goal: Goal,
    fibonacci: Fibonacci,
}

impl GameDraft {
    fn commoners(&mut self, goal: Goal, must_take: bool) {
        (self.goal, self.laws.kings, self.laws.castling) = (goal, Kings::Common { must_take }, false);
    }
}

/// The `apply` of a word that takes no value.
macro_rules! sets {
    (|$draft:pat_param| $change:expr) => {
        |$draft, _| {
            $change;
            Ok(())
        }
    };
}

/// Every rule word.
pub const RULE_WORDS: &[RuleWord] = &[
    RuleWord {
        name: "italian",
        summary: "Progressive chess in which only the last ply of a series may check",
        meaning: "White plays 1 ply, Black 2, White 3 and so on. Only the last ply of a series may give check, \
                  so mate comes exactly there. A parry opens a longer series and so may not give check: a king \
                  is mated if every parry would. This is the game when no word is given.",
        family: GameFamily::Progressive,
        settles: Some(Matter::Checks),
        apply: sets!(|draft| draft.laws.quiet = true),
    },
    RuleWord {
        name: "scottish",
        summary: "Progressive chess in which a check ends the series",
        meaning: "White plays 1 ply, Black 2, White 3 and so on. A check ends the series at once, and the next \
                  series has its usual length. Mate may come at any ply.",
        family: GameFamily::Progressive,
        settles: Some(Matter::Checks),
        apply: sets!(|draft| draft.laws.quiet = false),
    },
    RuleWord {
        name: "english",
        summary: "Progressive chess in which the men move in rounds",
        meaning: "A man who has moved in this round may move again only when no unmoved man has a legal ply, \
                  and that opens a new round. Each series starts one. Castling moves both men. Checks are \
                  Scottish unless another word says otherwise.",
        family: GameFamily::Progressive,
        settles: None,
        apply: sets!(|draft| draft.laws.rounds = true),
    },
    RuleWord {
        name: "logical",
        summary: "Progressive chess with no castling, double step or en passant",
        meaning: "There is no castling, no double step and so no en passant. Checks are Scottish unless another \
                  word says otherwise.",
        family: GameFamily::Progressive,
        settles: None,
        apply: sets!(|GameDraft { laws, .. }| {
            (laws.castling, laws.double_step, laws.passing) = (false, false, Passing::Never)
        }),
    },
    RuleWord {
        name: "no-en-passant",
        summary: "Progressive chess with no en passant",
        meaning: "No pawn can be taken en passant. Checks are Scottish unless another word says otherwise. \
                  English tournament play is english,no-en-passant.",
        family: GameFamily::Progressive,
        settles: None,
        apply: sets!(|draft| draft.laws.passing = Passing::Never),
    },
    RuleWord {
        name: "losing",
        summary: "Progressive losing chess: lose every man, or be left with no ply",
        meaning: "There is no check and no castling. The king is an ordinary man, to which a pawn may promote. \
                  A capture is compulsory at every ply. A player wins as soon as he has no men, or has no legal \
                  ply when one is due from him.",
        family: GameFamily::Progressive,
        settles: Some(Matter::Checks),
        apply: sets!(|draft| draft.commoners(Goal::Stuck, true)),
    },
    RuleWord {
        name: "take-all",
        summary: "Progressive Take-All: take every enemy man",
        meaning: "There is no check and no castling. The king is an ordinary man, to which a pawn may promote. \
                  Captures are optional. A player wins as soon as he takes the last enemy man, and the game is \
                  drawn if he has no legal ply.",
        family: GameFamily::Progressive,
        settles: Some(Matter::Checks),
        apply: sets!(|draft| draft.commoners(Goal::Sweep, false)),
    },
    RuleWord {
        name: "poc",
        summary: "Progressive Orthodox Chess, also 007: a series moves the men of both colours",
        meaning: "The plies form an orthodox game, but the players choose them in series of 1, 2, 3 and so on, \
                  White the odd ones. A check does not end a series. A player loses when his king is mated, \
                  whoever chose the ply.",
        family: GameFamily::Poc,
        settles: None,
        apply: |_, _| Ok(()),
    },
    RuleWord {
        name: "fibonacci",
        summary: "Fibonacci chess: on moves 1, 2, 3, 5, 8, ... each player moves the other's men",
        meaning: "The plies form an orthodox game, and each is a turn. On the switch moves 1, 2, 3, 5, 8, 13 \
                  and so on, each player chooses the ply of the other's colour. A FEN's last field gives the move.",
        family: GameFamily::Fibonacci,
        settles: None,
        apply: |_, _| Ok(()),
    },
    RuleWord {
        name: "one-switch",
        summary: "Fibonacci chess in which only move 1 is a switch move",
        meaning: "Each player chooses the other's first ply, and his own after that.",
        family: GameFamily::Fibonacci,
        settles: Some(Matter::Switches),
        apply: sets!(|draft| draft.fibonacci.switches = Switches::List([1].into())),
    },
    RuleWord {
        name: "switch=",
        summary: "Fibonacci chess with other switch moves: every-5, primes, or a list such as 4+7+9",
        meaning: "The switch moves are every k-th (switch=every-5), the primes (switch=primes), or those listed \
                  (switch=4+7+9).",
        family: GameFamily::Fibonacci,
        settles: Some(Matter::Switches),
        apply: |draft, value| parse_switches(value).map(|switches| draft.fibonacci.switches = switches),
    },
    RuleWord {
        name: "double-trouble",
        summary: "Fibonacci chess in which the players take whole switch moves in turn",
        meaning: "The first switch move is as usual. On the second Black chooses both plies, on the third White, \
                  and so on in turn.",
        family: GameFamily::Fibonacci,
        settles: None,
        apply: sets!(|draft| draft.fibonacci.double_trouble = true),
    },
    RuleWord {
        name: "no-forced-captures",
        summary: "Fibonacci chess in which a player may not take the man that he has just moved",
        meaning: "A man moved by his opponent on move N is shielded: that player may not choose a ply that takes \
                  him. The shield follows the man, and ends after the ply of that player's colour on move N+1, \
                  or, if all those plies gave check, after the first that gives none. Shields do not apply to a \
                  ply if they would leave none legal.",
        family: GameFamily::Fibonacci,
        settles: Some(Matter::Captures),
        apply: sets!(|draft| draft.fibonacci.captures = Captures::Shielded),
    },
    RuleWord {
        name: "forced-captures-a",
        summary: "Fibonacci chess in which a ply for the other colour captures, or is skipped",
        meaning: "A player who is due to choose a ply of the other colour must choose a capture. If there is \
                  none the ply is skipped, unless that colour is in check: then its owner chooses.",
        family: GameFamily::Fibonacci,
        settles: Some(Matter::Captures),
        apply: sets!(|draft| draft.fibonacci.captures = Captures::OrSkip),
    },
    RuleWord {
        name: "forced-captures-b",
        summary: "Fibonacci chess in which a ply for the other colour captures, or goes to its owner",
        meaning: "A player who is due to choose a ply of the other colour must choose a capture. If there is \
                  none, the owner of that colour chooses.",
        family: GameFamily::Fibonacci,
        settles: Some(Matter::Captures),
        apply: sets!(|draft| draft.fibonacci.captures = Captures::OrOwner),
    },
];

impl RuleWord {
    /// The word. It ends in `=` if it takes a value.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it means, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// What it means, in full.
    pub fn meaning(&self) -> &'static str {
        self.meaning
    }

    /// Each of the words joined by commas, with its text in lower case.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<(&'static RuleWord, String)>, String> {
        let parse = |written: &str| {
            let text = written.trim().to_ascii_lowercase();
            let text = if text == "007" { "poc".into() } else { text };
            let name = &text[..text.find('=').map_or(text.len(), |index| index + 1)];
            let word = RULE_WORDS.iter().find(|word| word.name == name).ok_or_else(|| {
                let known: Vec<_> = RULE_WORDS.iter().map(RuleWord::name).collect();
                let hint = super::suggestion(name, known.iter().copied());
                format!("unknown rule word `{}`{hint}: the words are {}", written.trim(), known.join(", "))
            })?;
            Ok((word, text))
        };
        text.split(',').map(parse).collect()
    }
}

fn parse_switches(value: &str) -> Result<Switches, String> {
    let number = |text: &str| text.parse().ok().filter(|&number: &u16| number > 0);
    let switches = match value.strip_prefix("every-") {
        Some(step) => number(step).map(Switches::Every),
        None if value == "primes" => Some(Switches::Primes),
        None => value.split('+').map(number).collect::<Option<Vec<_>>>().map(|mut numbers| {
            numbers.sort_unstable();
            numbers.dedup();
            Switches::List(numbers.into())
        }),
    };
    switches.ok_or_else(|| {
        format!(
            "bad rule word `switch={value}`: the forms are switch=every-5, switch=primes and switch=4+7+9"
        )
    })
}

impl Game {
    /// A game whose record is that of orthodox chess, with its move numbers.
    pub(crate) fn orthodox_record() -> Game {
        "one-switch".parse().expect("it is a rule word")
    }
}

impl Default for Game {
    fn default() -> Game {
        RULE_WORDS[0].name.parse().expect("the first word names a game")
    }
}

impl FromStr for Game {
    type Err = String;

    /// Reads rule words joined by commas.
    fn from_str(text: &str) -> Result<Game, String> {
        let words = RuleWord::parse_all(text)?;
        let family = words[0].0.family;
        let passing = if family == GameFamily::Progressive { Passing::WholeSeries } else { Passing::LastPly };
        let laws = Laws { passing, ..Laws::ORTHODOX };
        let mut draft = GameDraft { laws, goal: Goal::Mate, fibonacci: Fibonacci::default() };
        for (index, (word, text)) in words.iter().enumerate() {
            let contradicts = |(other, other_text): &&(&RuleWord, String)| {
                other.family != word.family
                    || word.settles.is_some() && other.settles == word.settles && other_text != text
            };
            if let Some((_, other)) = words[..index].iter().find(contradicts) {
                return Err(format!("the rule words `{other}` and `{text}` contradict each other"));
            }
            (word.apply)(&mut draft, &text[word.name.len()..])?;
        }
        let turning = match family {
            GameFamily::Progressive => Turning::Progressive,
            GameFamily::Poc => Turning::Poc,
            GameFamily::Fibonacci => Turning::Fibonacci(draft.fibonacci),
        };
        let name: Vec<_> = words.into_iter().map(|(_, text)| text).collect();
        Ok(Game {
            laws: draft.laws,
            goal: draft.goal,
            turning,
            words: name.join(",").into(),
            ends_with_run: false,
        })
    }
}

/// Its rule words.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}
