//! A random collection comes back the same from each format.

use fastrand::Rng;
use serde_json::{Value, json};
use seriatim::{Format, read_entries, read_problems};

const WORDS: [&str; 20] = [
    "Müller",
    "O’Neil",
    "Иванов",
    "若島",
    "כהן",
    "Benkő",
    "50%",
    "a&b",
    "#2",
    "x_y",
    "{z}",
    "\"q\"",
    "$5",
    "null",
    "08",
    "=1+1",
    "a--b",
    "~^",
    "<i>",
    "c:\\d",
];
const STIPULATIONS: [&str; 8] = ["#2", "h#2", "h#1.5", "s#3", "ser-h=4", "hs#2", "h#2*", "ser-zb85"];
const OPTIONS: [&str; 4] = ["Duplex", "HalfDuplex", "NoCastling e1", "SetPlay"];

fn pick<'a>(rng: &mut Rng, words: &[&'a str]) -> &'a str {
    words[rng.usize(..words.len())]
}

fn text(rng: &mut Rng) -> String {
    Vec::from_iter((0..rng.usize(1..4)).map(|_| pick(rng, &WORDS))).join(" ")
}

/// One problem in Popeye's words. Its men stand on the middle ranks, so that most twins can be made.
fn problem(rng: &mut Rng, is_fairy: bool) -> String {
    let mut squares =
        Vec::from_iter((2..8).flat_map(|rank| ('a'..='h').map(move |file| format!("{file}{rank}"))));
    rng.shuffle(&mut squares);
    let mut lines = vec![format!("Pieces White K{} Black K{}", squares[0], squares[1])];
    let man = |rng: &mut Rng| {
        format!("{} {}", pick(rng, &["White", "Black"]), pick(rng, &["Q", "R", "B", "S", "P", "P", "S"]))
    };
    lines.extend((2..5).map(|place| format!("Pieces {}{}", man(rng), squares[place])));
    lines.push(format!("Stipulation {}", pick(rng, &STIPULATIONS)));
    let maybe = [
        format!("Author {}, {}", text(rng), text(rng)),
        format!("Author {}, {}", text(rng), text(rng)),
        format!("Origin {}", text(rng)),
        format!("Award {}", text(rng)),
        format!("Remark seriatim id: No. {}", text(rng)),
        format!("Remark seriatim solutions: {}", rng.u8(2..9)),
        format!("Remark seriatim solution: 1.Qxa1 {}\nRemark seriatim solution: 2.Sb3#", text(rng)),
        format!("Option {}", pick(rng, &OPTIONS)),
    ];
    lines.extend(maybe.into_iter().filter(|_| rng.bool()));
    if is_fairy {
        let man = format!(
            "Pieces {}{}",
            pick(rng, &["White G", "Black Royal Z", "Neutral P", "White LI"]),
            squares[5]
        );
        lines.push(
            pick(rng, &[&man, "Condition Circe", "Condition Madrasi RexInclusive", "Option Quodlibet"])
                .into(),
        );
    }
    for place in 0..rng.usize(..4) {
        let (own, free) = (&squares[rng.usize(2..5)], &squares[10 + place]);
        let changes = [
            format!("Move {own} {free}"),
            format!("Remove {own}"),
            format!("Add {}{free}", man(rng)),
            format!("Add {}{own}", man(rng)),
            format!("Exchange {own} {}", squares[0]),
            "Rotate 180".into(),
            "Mirror a1<-->h1".into(),
            "Substitute S R".into(),
            "PolishType".into(),
            format!("Stipulation {}", pick(rng, &STIPULATIONS[..6])),
            if is_fairy { format!("Add White N{free}") } else { format!("Shift {own} {own}") },
        ];
        let lead = match place {
            0 if rng.u8(..5) == 0 => "ZeroPosition",
            1.. if rng.u8(..3) == 0 => "Twin Continued",
            _ => "Twin",
        };
        lines.push(format!("{lead} {}", changes[rng.usize(..changes.len())]));
    }
    lines.join("\n") + "\n"
}

/// All that is read of each problem, or the input for Popeye of one that is refused as fairy chess.
fn read(file: &str) -> Vec<Option<Value>> {
    let fields = |read: Result<seriatim::Problem, seriatim::InputError>| match read {
        Ok(problem) => {
            let mut fields: Value = serde_json::from_str(&problem.to_json()).unwrap();
            fields.as_object_mut().unwrap().remove("composition");
            Some(fields)
        }
        Err(error) => {
            error.fairy_problem().map(|it| json!([error.id(), it.input, it.intended, it.author, it.solution]))
        }
    };
    read_problems(file.as_bytes(), Default::default()).map(fields).collect()
}

fn written(file: &str, format: Format) -> String {
    let entries = read_entries(file.as_bytes(), Default::default()).zip(1..);
    let texts =
        Vec::from_iter(entries.map(|(entry, place)| entry.unwrap().write(format, place).unwrap().text));
    let [opening, between, closing] = format.frame();
    opening + &texts.join(&between) + &closing
}

fn check(is_fairy: bool, formats: &[Format]) {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let file =
            |problems: &[String]| format!("BeginProblem\n{}EndProblem\n", problems.join("NextProblem\n"));
        let is_possible = |text: &String| read(&file(std::slice::from_ref(text))).iter().all(Option::is_some);
        let file = file(&Vec::from_iter(
            std::iter::repeat_with(|| problem(rng, is_fairy)).filter(is_possible).take(3),
        ));
        let expected = read(&file);
        for &format in formats {
            let there = written(&file, format);
            assert_eq!(read(&there), expected, "seed {seed}:\n{file}\n{there}");
            assert_eq!(
                read(&written(&there, Format::Popeye)),
                expected,
                "seed {seed}, and back:\n{file}\n{there}"
            );
        }
    }
}

#[test]
fn orthodox_problems_come_back_from_every_format() {
    check(
        false,
        &[Format::Epd, Format::JsonLines, Format::Csv, Format::Popeye, Format::Olive, Format::Latex],
    );
}

#[test]
fn fairy_problems_come_back_from_popeyes_input_and_olive() {
    check(true, &[Format::Popeye, Format::Olive]);
}
