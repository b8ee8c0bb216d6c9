//! The `rules` command.

use std::io::{self, Write};

use clap::Args;
use seriatim::{RULE_WORDS, RuleWord, Rules};

use crate::cli::wording::printable;
use crate::cli::{Exit, complain};

const HELP: &str = "\
Examples:
  seriatim rules
  seriatim rules poc
  seriatim rules switch=primes,double-trouble";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct RulesArgs {
    /// Rule words joined by commas
    words: Option<String>,
}

/// The table of turns ends after `PLIES` plies or `TURNS` turns, whichever comes first.
const PLIES: usize = 36;
const TURNS: usize = 26;

const COLUMNS: usize = 78;

pub fn run(out: &mut impl Write, args: &RulesArgs) -> io::Result<Exit> {
    let Some(words) = &args.words else {
        RULE_WORDS.iter().try_for_each(|word| writeln!(out, "{:20}{}", word.name(), word.summary()))?;
        writeln!(out, "\nJoin words with commas. `seriatim rules WORD` explains one.")?;
        return Ok(Exit::Success);
    };
    let lacks_value = |word: &&RuleWord| word.name().strip_suffix('=') == Some(words.trim_end_matches('='));
    match (RULE_WORDS.iter().find(lacks_value), words.parse::<Rules>()) {
        (Some(word), _) => explain(out, word)?,
        (None, Ok(rules)) => {
            rules.words().iter().try_for_each(|word| explain(out, word))?;
            turns(out, &rules)?;
        }
        (None, Err(error)) => {
            complain(format_args!("{}", printable(&error.to_string())));
            return Ok(Exit::BadInput);
        }
    }
    Ok(Exit::Success)
}

fn explain(out: &mut impl Write, word: &RuleWord) -> io::Result<()> {
    writeln!(out, "{}: {}\n", word.name(), word.summary())?;
    writeln!(out, "{}\n", textwrap::indent(&textwrap::fill(word.meaning(), COLUMNS), "  "))
}

fn turns(out: &mut impl Write, rules: &Rules) -> io::Result<()> {
    writeln!(out, "turn       chosen by  colour of each ply")?;
    let mut plies = 0;
    for (name, chooser, colors) in rules.turns().take(TURNS) {
        plies += colors.len();
        if plies > PLIES {
            break;
        }
        let letters = Vec::from_iter(colors.iter().map(|color| format!("{color:.1}")));
        writeln!(out, "{name:11}{chooser:11}{}", letters.join(" "))?;
    }
    Ok(())
}
