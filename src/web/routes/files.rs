//! Files as the page opens and saves them. Their bytes travel in Base64, and the server keeps none.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use seriatim::{
    Collection, Entry, Fields, Format, InputError, RULE_WORDS, Score, holds_scores, read_entries, read_scores,
};

use super::composing::DraftFields;
use super::game::Game;
use super::{Answer, Context};
use crate::web::refusal::Refusal;
use crate::web::{LARGEST_FILE, every_man};

/// So many games of a file are opened, and so many of its faults are named.
const MOST_GAMES: usize = 1000;
const MOST_FAULTS: usize = 20;

/// The games in which a score that names none is tried, in this order.
const USUAL_GAMES: [&str; 7] = ["italian", "scottish", "poc", "fibonacci", "english", "losing", "take-all"];

/// What the page needs before it can show anything.
pub fn start(context: &Context, _: IgnoredAny) -> Answer {
    let settings = &context.server.settings;
    let words = RULE_WORDS.iter().map(|word| json!({"name": word.name(), "summary": word.summary()}));
    let file = settings
        .file
        .as_ref()
        .map(|(name, bytes)| json!({"name": name, "bytes": BASE64_STANDARD.encode(bytes)}));
    Ok(json!({
        "words": Vec::from_iter(words), "file": file, "rules": settings.rules, "largestFile": LARGEST_FILE,
        "men": every_man(),
    }))
}

fn decode(bytes: &str) -> Result<Vec<u8>, Refusal> {
    let bytes =
        BASE64_STANDARD.decode(bytes).map_err(|why| Refusal::of_input(format!("bad Base64: {why}")))?;
    if bytes.len() > LARGEST_FILE {
        return Err(Refusal::of_input(format!("the file is larger than {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

fn placed(error: &InputError) -> String {
    let line = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
    format!("{line}{}{error}", error.id().map(|id| format!("{id}: ")).unwrap_or_default())
}

#[derive(Deserialize)]
pub struct Open {
    bytes: String,
    /// For whatever in the file leaves them out.
    rules: Option<String>,
    series: Option<usize>,
}

#[derive(Default)]
struct Opened {
    games: Vec<Value>,
    /// The composed problems of a file that is neither Olive's nor Popeye's, as an Olive collection.
    converted: Vec<String>,
    faults: Vec<String>,
}

pub fn open(context: &Context, Open { bytes, rules, series }: Open) -> Answer {
    let (bytes, mut opened, mut defaults) = (decode(&bytes)?, Opened::default(), Fields::default());
    (defaults.rules, defaults.series) = (rules, series.map(|series| series.to_string()));
    let mut collection = Collection::read(bytes.clone());
    if collection.is_none() && holds_scores(&bytes) {
        opened.scores(context, &bytes, defaults);
    } else if collection.is_none() {
        read_entries(&bytes[..], defaults).for_each(|entry| opened.entry(context, entry));
        collection = Collection::read(opened.converted.concat().into());
    }
    let Opened { mut games, converted, mut faults } = opened;
    faults.extend(collection.iter().flat_map(Collection::faults).map(placed));
    let collection = collection.filter(|collection| collection.drafts().next().is_some());
    if games.is_empty() && collection.is_none() {
        return Err(Refusal::of_input(
            faults.first().map_or("it holds no game and no problem", String::as_str),
        ));
    }
    if faults.len() > MOST_FAULTS {
        let more = faults.drain(MOST_FAULTS..).count();
        faults.push(format!("and {more} more"));
    }
    faults
        .extend((games.len() > MOST_GAMES).then(|| format!("only the first {MOST_GAMES} games are opened")));
    games.truncate(MOST_GAMES);
    let collection = collection.map(|collection| {
        let problems = collection.drafts().map(|(draft, refusal)| {
            json!({"draft": DraftFields::of(draft), "refusal": refusal.map(|why| why.to_string())})
        });
        let converted = (!converted.is_empty()).then(|| BASE64_STANDARD.encode(converted.concat()));
        json!({"problems": Vec::from_iter(problems), "converted": converted})
    });
    Ok(json!({"games": games, "collection": collection, "faults": faults}))
}

impl Opened {
    fn game(&mut self, context: &Context, score: Result<Score, InputError>) {
        match score {
            Err(error) => self.faults.push(placed(&error)),
            Ok(score) => {
                self.faults.extend(score.notices().iter().map(placed));
                let replay = context.solver.replay(&score);
                let (game, illegal) = (Game::of(&score, &replay), replay.illegal.as_ref().map(placed));
                self.games.push(json!({"name": score.id(), "game": game, "illegal": illegal}));
            }
        }
    }

    /// With no rules given, the file is read as the first of the usual games in which it goes furthest.
    fn scores(&mut self, context: &Context, bytes: &[u8], mut defaults: Fields) {
        let read = |defaults: &Fields| read_scores(bytes, defaults.clone());
        let reach = |rules: &&str| {
            let mut defaults = defaults.clone();
            defaults.rules = Some(rules.to_string());
            let plies = |score: Score| Game::of(&score, &context.solver.replay(&score)).length();
            std::cmp::Reverse(read(&defaults).take(10).flatten().map(plies).sum::<usize>())
        };
        defaults.rules =
            defaults.rules.clone().or_else(|| USUAL_GAMES.into_iter().min_by_key(reach).map(Into::into));
        read(&defaults).take(MOST_GAMES + 1).for_each(|score| self.game(context, score));
    }

    fn entry(&mut self, context: &Context, entry: Result<Entry, InputError>) {
        let place = self.converted.len() + 1;
        let sorted = entry.and_then(|entry| match entry.score() {
            Some(_) if self.games.len() > MOST_GAMES => Ok(()),
            Some(score) => {
                self.game(context, score);
                Ok(())
            }
            None => entry.write(Format::Olive, place).map(|written| self.converted.push(written.text)),
        });
        self.faults.extend(sorted.err().as_ref().map(placed));
    }
}

#[derive(Deserialize)]
pub struct Save {
    /// With none, the collection is a new one.
    bytes: Option<String>,
    changed: BTreeMap<usize, DraftFields>,
    added: Vec<DraftFields>,
}

pub fn save(_: &Context, Save { bytes, changed, added }: Save) -> Answer {
    let collection = match bytes {
        Some(bytes) => Collection::read(decode(&bytes)?),
        None => Some(Collection::default()),
    };
    let collection =
        collection.ok_or_else(|| Refusal::of_input("the file is neither Olive's nor Popeye's"))?;
    let changed = changed.into_iter().map(|(place, fields)| (place, fields.draft())).collect();
    let saved = collection.with(&changed, &Vec::from_iter(added.into_iter().map(DraftFields::draft)));
    Ok(json!({"bytes": BASE64_STANDARD.encode(saved.map_err(|error| Refusal::of_input(placed(&error)))?)}))
}
