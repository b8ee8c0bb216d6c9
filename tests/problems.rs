//! Known answers: every file of `problems/`.

mod support;

use std::fs;

use rayon::prelude::*;
use seriatim::Problem;
use support::{options, problems, solve};

#[test]
fn every_problem_has_its_stated_number_of_solutions() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap();
    let all: Vec<_> = files.flat_map(|file| problems(file.unwrap().file_name().to_str().unwrap())).collect();
    assert!(all.len() > 50);
    all.par_iter().for_each(|problem| {
        let report = solve(problem, options(1));
        assert!(report.is_complete() && problem.intended_solutions().is_some(), "{:?}", problem.id());
        assert_eq!(report.count().to_u64(), problem.intended_solutions(), "{:?}", problem.id());
    });
}

#[test]
fn every_rule_word_has_an_example() {
    let examples = ["progressive.epd", "poc.epd", "variants.epd", "forced.epd"].map(problems).concat();
    let questions: Vec<_> = examples.iter().map(Problem::to_string).collect();
    for word in seriatim::RULE_WORDS {
        let has_word =
            |question: &String| question.split([' ', ',']).any(|part| part.starts_with(word.name()));
        assert!(questions.iter().any(has_word), "{}", word.name());
    }
}

/// A change that is not meant to alter the cooperative search keeps this number. One that is, states the new one.
#[test]
fn the_search_keeps_its_signature() {
    assert_eq!(support::nodes("benchmark.epd").0, 645_683);
}
