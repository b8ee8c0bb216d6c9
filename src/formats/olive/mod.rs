//! Olive's collections: a YAML document for each problem. YACPDB's entries have the same keys, in YAML or JSON.

pub mod yaml;

use serde_json::{Map, Value, json};

use super::caption::FileLetters;
use super::popeye::{Language::English, Parser, writer};
use super::records::cells::{Effect, effect};
use super::records::json::text_of;
use super::text::lines::ReadLine;
use super::text::typography::{self, plain};
use crate::board::Color;
use crate::problem::composition::{Composition, Credit};
use crate::problem::fairy::Fairy;
use crate::problem::{InputError, SourceLine};
use crate::rules::{nearest, suggestion};

/// The keys that say what is to be solved. To ignore a misspelling of one would be to solve another problem.
const TASK: [&str; 5] = ["algebraic", "stipulation", "options", "twins", "intended-solutions"];

/// The keys from which the origin, the award and the title are read.
pub const CREDITS: [&str; 5] = ["source", "date", "award", "distinction", "title"];

/// Olive has no name for a problem. Its `id` is a database's number.
pub const ID: &str = "seriatim-id";

fn has_key(line: &SourceLine, keys: &[&str]) -> bool {
    line.text().split_once(':').is_some_and(|(key, _)| keys.contains(&key.to_lowercase().as_str()))
}

pub fn opens_olive(line: &SourceLine) -> bool {
    yaml::is_marker(line) || has_key(line, &TASK)
}

/// Whether a line may open a collection that has no marker, or may be a title such as `Source: a book`.
pub fn may_open_olive(line: &SourceLine) -> bool {
    has_key(line, &["authors", "comments", "source", "id"])
}

pub fn compositions(
    input: impl Iterator<Item = ReadLine>,
) -> impl Iterator<Item = Result<Composition, InputError>> {
    let is_empty = |(value, _): &yaml::Document| matches!(value, Ok(Value::Null));
    let documents = yaml::documents(input).filter(move |document| !document.as_ref().is_ok_and(is_empty));
    documents.map(|document| document.map(|(value, lines)| composition(keys(value, &lines), lines)))
}

/// The composition of one document, which is refused if it cannot be read.
pub fn composition(keys: Result<Map<String, Value>, InputError>, lines: Vec<SourceLine>) -> Composition {
    let mut composition = Composition { lines, ..Composition::default() };
    let in_lower_case =
        |keys: Map<_, _>| keys.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
    if let Err(why) = keys.and_then(|keys| read(in_lower_case(keys), &mut composition)) {
        composition.diagram.refuse(why);
    }
    composition
}

/// The document read again with straight quotes, if it has none and some value opens with a curly one.
fn requoted(lines: &[SourceLine]) -> Option<Value> {
    let text = Vec::from_iter(lines.iter().map(|line| &*line.whole)).join("\n");
    let requoted = typography::requoted(&text).filter(|_| !text.contains('\''))?;
    let opens_value = |(at, _): (usize, _)| {
        [": ", "- ", "– ", "[", "unicode "].iter().any(|lead| requoted[..at].ends_with(lead))
    };
    requoted.match_indices(['"', '\'']).any(opens_value).then_some(())?;
    let lines = requoted.lines().map(|whole| Ok(SourceLine { number: 0, whole: whole.into() }));
    yaml::documents(lines).next()?.ok()?.0.ok()
}

/// The document's keys with their values.
fn keys(as_typed: Result<Value, InputError>, lines: &[SourceLine]) -> Result<Map<String, Value>, InputError> {
    // Curly quotes around a name are part of it, unless the men or the stipulation have them too.
    let is_curled = |(key, value): (&String, &Value)| {
        TASK.contains(&&*key.to_lowercase()) && value.to_string().contains(typography::is_curly)
    };
    let document = match as_typed {
        Ok(value) if !value.as_object().into_iter().flatten().any(is_curled) => value,
        _ => requoted(lines).map_or(as_typed, Ok)?,
    };
    let is_unquoted = |line: &&SourceLine| {
        has_key(line, &["stipulation"])
            && line.whole.split_once(':').is_some_and(|(_, it)| it.trim().starts_with('#'))
    };
    if let Some(line) = lines.iter().find(is_unquoted).filter(|line| !line.whole.starts_with(' ')) {
        let why = "YAML takes what follows # for a comment, so put the stipulation in quotes";
        return Err(InputError::new(why).marking(line, line.whole.find('#').unwrap_or(0)..line.whole.len()));
    }
    match document {
        Value::Object(object) => Ok(object),
        _ => Err(InputError::new("the problem has no `algebraic`")),
    }
}

fn scalar(value: &Value) -> Option<String> {
    value
        .as_str()
        .map(Into::into)
        .or_else(|| (value.is_number() || value.is_boolean()).then(|| value.to_string()))
}

/// The entries of a list, or the one that stands in its place.
fn entries(value: &Value, name: &str) -> Result<Vec<String>, InputError> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts = values.iter().filter(|value| !value.is_null()).map(scalar).collect::<Option<_>>();
    texts.ok_or_else(|| InputError::new(format!("`{name}` must be a list of texts")).about(name))
}

fn read(mut document: Map<String, Value>, composition: &mut Composition) -> Result<(), InputError> {
    let mut take = |key: &str| document.remove(key).unwrap_or_default();
    let [men, stipulation, options, twins, intended] = TASK.map(&mut take);
    let rules = take("rules");
    let notation = |value| scalar(value).map(|text| plain(&text).replace(['\'', '"'], ""));
    (composition.id, composition.solution) = (scalar(&take(ID)), scalar(&take("solution")));
    composition
        .credits
        .extend(entries(&take("authors"), "authors")?.into_iter().map(|name| (Credit::Author, name)));
    if let Some(comments) = document.get("comments").and_then(|comments| entries(comments, "comments").ok()) {
        composition.credits.extend(comments.into_iter().map(|text| (Credit::Remark, text)));
        document.remove("comments");
    }
    composition.credits.extend(credits(&document));
    if let Some(key) = document.keys().find(|key| nearest(key, TASK).is_some()) {
        return Err(
            InputError::new(format!("`{key}` is no key of Olive's{}", suggestion(key, TASK))).about(key)
        );
    }
    // White's go first, as Olive hands them to Popeye.
    for (color, men) in men.as_object().ok_or("the problem has no `algebraic`")?.iter().rev() {
        for man in entries(men, color)? {
            let mut parser = Parser::of_text(&format!("{color} {man}"));
            parser.put_men(composition)?;
            parser.finish()?;
        }
    }
    composition.add_caption(&notation(&stipulation).unwrap_or_default(), FileLetters::Popeye);
    // Olive lists options and conditions together.
    [entries(&options, "options")?, entries(&rules, "rules")?]
        .concat()
        .iter()
        .for_each(|it| composition.add_option(it));
    for (key, value) in document {
        match effect(&key, &text_of(&value))? {
            Effect::Conditions(text) => composition.add_conditions(&text, FileLetters::Popeye),
            Effect::Twins(text) => composition.add_twins(&text, FileLetters::Popeye),
            Effect::None => _ = composition.extras.insert(key, value),
        }
    }
    notation(&intended).iter().for_each(|text| composition.intend(&text.replace(' ', "")));
    let Some(twins) = twins.as_object() else {
        composition.add_twins(&text_of(&twins), FileLetters::Popeye);
        return Ok(());
    };
    let mut twins = Vec::from_iter(
        twins.iter().map(|(key, commands)| (key.trim_matches(['+', ')']).to_lowercase(), key, commands)),
    );
    twins.sort_by_key(|(letter, ..)| (letter.len(), letter.clone()));
    for (letter, key, commands) in twins {
        let is_letter = letter.starts_with(|it: char| it.is_ascii_lowercase())
            && letter.chars().all(|it| it.is_ascii_alphanumeric());
        let commands = text_of(commands).replace('\n', " ");
        composition.add_twin(
            is_letter.then_some(letter),
            key.starts_with('+'),
            &commands,
            FileLetters::Popeye,
        );
    }
    Ok(())
}

/// The origin, the award and the title, each as one text. Old collections have texts where new ones have maps.
fn credits(document: &Map<String, Value>) -> impl Iterator<Item = (Credit, String)> {
    let [source, date, award, distinction, title] =
        CREDITS.map(|key| document.get(key).unwrap_or(&Value::Null));
    let day = Vec::from_iter(["year", "month", "day"].iter().map_while(|part| scalar(&source["date"][part])));
    let day = Some(Vec::from_iter(day.iter().map(|part| format!("{part:0>2}"))).join("-"));
    let numbers = [("volume", "vol."), ("issue", "issue"), ("round", "round"), ("problemid", "no.")]
        .map(|(key, label)| scalar(&source[key]).map(|number| format!("{label} {number}")));
    let join = |texts: Vec<Option<String>>| {
        Vec::from_iter(texts.into_iter().flatten().filter(|text| !text.is_empty())).join(", ")
    };
    let origin =
        [vec![scalar(source), scalar(&source["name"])], numbers.into(), vec![day, scalar(date)]].concat();
    let award = [distinction, award, &award["distinction"], &award["tourney"]["name"]].map(scalar);
    let texts = [join(origin), join(award.into()), join(vec![scalar(title)])];
    [Credit::Origin, Credit::Award, Credit::Title].into_iter().zip(texts).filter(|(_, text)| !text.is_empty())
}

/// One problem's document.
pub fn write(composition: &Composition) -> String {
    let Composition { diagram, extras, .. } = composition;
    let texts = |kind| Vec::from_iter(composition.credited(kind));
    let joined = |kind| Some(texts(kind).join(", ")).filter(|text| !text.is_empty());
    let mut sides =
        Map::from_iter(Color::ALL.map(|color| (color.to_string(), json!(English.men(&diagram.men, color)))));
    let rules = diagram.rules.as_deref().map(writer::rule_words).unwrap_or_default();
    let mut conditions = Vec::from_iter(rules.split_whitespace().map(String::from));
    for fairy in &diagram.fairy {
        match fairy {
            Fairy::Man(man) => {
                let side = sides
                    .entry(man.color.map_or("neutral".into(), |color| color.to_string()))
                    .or_insert(json!([]));
                side.as_array_mut().into_iter().for_each(|men| men.push(writer::fairy_man(man).into()));
            }
            Fairy::Condition(words) | Fairy::Option(words) => conditions.push(words.clone()),
        }
    }
    let twins = composition
        .letters()
        .into_iter()
        .skip(usize::from(!composition.is_zero))
        .zip(composition.twins.iter().map(writer::twin));
    let mut document = json!({
        ID: composition.id,
        "authors": texts(Credit::Author),
        "comments": texts(Credit::Remark),
        "algebraic": sides,
        "stipulation": diagram.stipulation,
        "options": Vec::from_iter(writer::options(composition).into_iter().chain(conditions)),
        "twins": Map::from_iter(twins.map(|(letter, commands)| (letter, commands.into()))),
        "intended-solutions": composition.intended,
        "solution": composition.solution,
    });
    if !CREDITS.iter().any(|&key| extras.contains_key(key)) {
        document["source"] = joined(Credit::Origin).map(|name| json!({"name": name})).into();
        document["award"] = joined(Credit::Award).map(|text| json!({"distinction": text})).into();
        document["title"] = joined(Credit::Title).into();
    }
    let is_given = |(_, value): &(&String, &Value)| ![json!(null), json!([]), json!({})].contains(value);
    let given = document.as_object().into_iter().flatten().filter(is_given).chain(extras);
    let document = Map::from_iter(given.map(|(key, value)| (key.clone(), value.clone())));
    // Beside straight quotes, no curly one in a name is taken for a word processor's.
    let options = serde_saphyr::ser_options! { quote_all: !json!(document).to_string().is_ascii() };
    let text = serde_saphyr::to_string_with_options(&document, options);
    format!("---\n{}", text.expect("YAML holds whatever JSON does"))
}
