//! The duals and short variations after a key, as remarks.

use crate::compose::review::{Dual, Review};

/// Beyond those in the written solution, so many of each kind are shown, each with so many choices.
const SHOWN: usize = 8;
const CHOICES: usize = 6;

fn remark(dual: &Dual) -> String {
    let kind = match (dual.is_short, dual.is_threat) {
        (false, true) => "dual in the threat",
        (false, false) => "dual",
        (true, true) => "short threat",
        (true, false) => "short variation",
    };
    let mut choices =
        Vec::from_iter(dual.choices.iter().take(CHOICES).map(|choice| choice.text().to_string()));
    choices.extend((dual.choices.len() > CHOICES).then(|| format!("{} more", dual.choices.len() - CHOICES)));
    let place = if dual.is_written { ", in the written solution" } else { "" };
    format!("{kind}{place}: {} {}", dual.after.text(), choices.join(" or "))
}

pub fn remarks(review: &Review) -> Vec<String> {
    let mut remarks = Vec::from_iter(review.duals.iter().filter(|dual| dual.is_written).map(remark));
    for (is_short, kinds) in [(false, "duals"), (true, "short variations")] {
        let others =
            Vec::from_iter(review.duals.iter().filter(|it| !it.is_written && it.is_short == is_short));
        remarks.extend(others.iter().take(SHOWN).map(|dual| remark(dual)));
        remarks.extend(
            (others.len() > SHOWN)
                .then(|| format!("further {kinds}, which --json lists: {}", others.len() - SHOWN)),
        );
    }
    remarks
}
