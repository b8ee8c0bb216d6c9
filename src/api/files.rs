//! Files as the page opens and saves them. Their bytes travel in Base64, and the server keeps none.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::tree::PageTree;
use crate::formats::{
    Collection, Draft, Entry, Format, Score, draw_board, holds_scores, read_entries, read_scores,
};
use crate::game::Rules;
use crate::problem::{Fields, InputError};
use crate::rules::RULE_WORDS;
use crate::rules::Turn;

/// The most bytes in a file that the board opens.
pub const LARGEST_FILE: usize = 8 << 20;

/// So many games of a file are opened, and so many of its faults are named.
const MOST_GAMES: usize = 1000;
const MOST_FAULTS: usize = 20;

/// The games in which a score that names none is tried, in this order.
const USUAL_GAMES: [&str; 7] = ["italian", "scottish", "poc", "fibonacci", "english", "losing", "take-all"];

/// What the page needs before it can show anything.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    words: Vec<WordSummary>,
    men: String,
    file: Option<NamedFile>,
    rules: Option<String>,
    largest_file: usize,
}

#[derive(Debug, Serialize)]
struct WordSummary {
    name: &'static str,
    summary: &'static str,
}

/// A file for the page to open.
#[derive(Debug, Serialize)]
pub struct NamedFile {
    name: String,
    bytes: String,
}

impl NamedFile {
    /// The name is shown to the user.
    pub fn new(name: String, bytes: Vec<u8>) -> NamedFile {
        NamedFile { name, bytes: BASE64_STANDARD.encode(bytes) }
    }
}

impl Start {
    /// The page opens `file`, whose games are under `rules` unless they name their own.
    pub fn new(file: Option<NamedFile>, rules: Option<&Rules>) -> Start {
        let words = RULE_WORDS.iter().map(|word| WordSummary { name: word.name(), summary: word.summary() });
        let rules = rules.map(Rules::to_string);
        Start { words: words.collect(), men: every_man(), file, rules, largest_file: LARGEST_FILE }
    }
}

/// An SVG diagram from which a page takes the shapes of the men.
pub fn every_man() -> String {
    draw_board("kqrbnp2/KQRBNP2/8/8/8/8/8/8", &[]).expect("the board is well formed")
}

fn decode(bytes: &str) -> Result<Vec<u8>, Refusal> {
    let bytes = BASE64_STANDARD.decode(bytes).map_err(|why| Refusal::new(format!("bad Base64: {why}")))?;
    if bytes.len() > LARGEST_FILE {
        return Err(Refusal::new(format!("the file is larger than {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

#[derive(Deserialize)]
pub struct Open {
    bytes: String,
    /// For whatever in the file leaves them out.
    rules: Option<String>,
    series: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct Opened {
    games: Vec<OpenedGame>,
    collection: Option<OpenedCollection>,
    /// The composed problems of a file that is neither Olive's nor Popeye's, as an Olive collection.
    #[serde(skip)]
    converted: Vec<String>,
    faults: Vec<Refusal>,
}

#[derive(Serialize)]
struct OpenedGame {
    name: Option<String>,
    record: PageTree,
    illegal: Option<Refusal>,
}

#[derive(Serialize)]
struct OpenedCollection {
    problems: Vec<OpenedProblem>,
    /// The collection's bytes, if they are not the file's own.
    converted: Option<String>,
}

#[derive(Serialize)]
struct OpenedProblem {
    draft: Draft,
    refusal: Option<String>,
}

pub fn open(Open { bytes, rules, series }: Open) -> Result<Opened, Refusal> {
    let (bytes, mut opened, mut defaults) = (decode(&bytes)?, Opened::default(), Fields::default());
    (defaults.rules, defaults.series) =
        (rules, series.map(Turn::try_from).transpose().map_err(Refusal::new)?);
    let mut collection = Collection::read(bytes.clone());
    if collection.is_none() && holds_scores(&bytes) {
        opened.scores(&bytes, defaults);
    } else if collection.is_none() {
        read_entries(&bytes[..], defaults).for_each(|entry| opened.entry(entry));
        collection = Collection::read(opened.converted.concat().into());
    }
    let Opened { mut games, converted, mut faults, .. } = opened;
    faults.extend(collection.iter().flat_map(Collection::faults).map(Refusal::from));
    let collection = collection.filter(|collection| collection.drafts().next().is_some());
    if games.is_empty() && collection.is_none() {
        return Err(faults.into_iter().next().unwrap_or(Refusal::new("it holds no game and no problem")));
    }
    if faults.len() > MOST_FAULTS {
        let more = faults.drain(MOST_FAULTS..).count();
        faults.push(Refusal::new(format!("and {more} more")));
    }
    faults.extend(
        (games.len() > MOST_GAMES)
            .then(|| Refusal::new(format!("only the first {MOST_GAMES} games are opened"))),
    );
    games.truncate(MOST_GAMES);
    let collection = collection.map(|collection| {
        let problems = collection
            .drafts()
            .map(|(draft, refusal)| OpenedProblem { draft, refusal: refusal.map(|why| why.to_string()) });
        let converted = (!converted.is_empty()).then(|| BASE64_STANDARD.encode(converted.concat()));
        OpenedCollection { problems: problems.collect(), converted }
    });
    Ok(Opened { games, collection, converted, faults })
}

impl Opened {
    fn game(&mut self, score: Result<Score, InputError>) {
        match score {
            Err(error) => self.faults.push(error.into()),
            Ok(Score { record, illegal, notices }) => {
                self.faults.extend(notices.into_iter().map(Refusal::from));
                let illegal = illegal.map(Refusal::from);
                self.games.push(OpenedGame { name: record.name(), record: PageTree::of(&record), illegal });
            }
        }
    }

    /// With no rules given, the file is read as the first of the usual games in which it goes furthest.
    fn scores(&mut self, bytes: &[u8], mut defaults: Fields) {
        let read = |defaults: &Fields| read_scores(bytes, defaults.clone());
        let reach = |rules: &&str| {
            let mut defaults = defaults.clone();
            defaults.rules = Some(rules.to_string());
            let plies = |score: Score| score.record.plies().count();
            std::cmp::Reverse(read(&defaults).take(10).flatten().map(plies).sum::<usize>())
        };
        defaults.rules =
            defaults.rules.clone().or_else(|| USUAL_GAMES.into_iter().min_by_key(reach).map(Into::into));
        read(&defaults).take(MOST_GAMES + 1).for_each(|score| self.game(score));
    }

    fn entry(&mut self, entry: Result<Entry, InputError>) {
        let place = self.converted.len() + 1;
        let sorted = entry.and_then(|entry| match entry.score() {
            Some(_) if self.games.len() > MOST_GAMES => Ok(()),
            Some(score) => {
                self.game(Ok(score));
                Ok(())
            }
            None => entry.write(Format::Olive, place).map(|written| self.converted.push(written.text)),
        });
        self.faults.extend(sorted.err().as_ref().map(Refusal::from));
    }
}

#[derive(Deserialize)]
pub struct Save {
    /// With none, the collection is a new one.
    bytes: Option<String>,
    changed: BTreeMap<usize, Draft>,
    added: Vec<Draft>,
}

#[derive(Serialize)]
pub struct Saved {
    bytes: String,
    /// Why some problems could not be written. Each is left as the file had it, or is left out if it is new.
    faults: Vec<Refusal>,
}

pub fn save(Save { bytes, mut changed, mut added }: Save) -> Result<Saved, Refusal> {
    let collection = match bytes {
        Some(bytes) => Collection::read(decode(&bytes)?),
        None => Some(Collection::default()),
    };
    let collection = collection.ok_or_else(|| Refusal::new("the file is neither Olive's nor Popeye's"))?;
    let mut faults = Vec::new();
    let bytes = collection.with(&changed, &added).or_else(|_| {
        let mut can_write = |draft: &Draft, alone: Result<_, InputError>| {
            let refusal = |why| Refusal { id: Some(draft.name.clone()), ..Refusal::from(why) };
            alone.map_err(|why| faults.push(refusal(why))).is_ok()
        };
        changed
            .retain(|&place, draft| can_write(draft, collection.with(&[(place, draft.clone())].into(), &[])));
        added
            .retain(|draft| can_write(draft, collection.with(&BTreeMap::new(), std::slice::from_ref(draft))));
        collection.with(&changed, &added)
    })?;
    Ok(Saved { bytes: BASE64_STANDARD.encode(bytes), faults })
}
