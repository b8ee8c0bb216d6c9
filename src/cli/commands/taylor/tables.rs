//! A study as tables of text, for the terminal and the report alike.

use seriatim::taylor::{Budget, Figure, Measure, Row, Sample, Study};

pub struct TextTable {
    pub title: String,
    /// The headings, and then the rows.
    pub cells: Vec<Vec<String>>,
}

pub const LEGEND: &str = "Figures are percentages, with 95% intervals in brackets. ?N counts searches that were given \
    up: the figure leaves them out, and the interval allows for either result. In careful play neither side \
    allows a mate, as far as a search can find a safe series. The same positions serve every series, once with each \
    colour as the attacker, and the gain is their rise from the series before.";

fn strings<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).into()
}

pub fn rows(study: &Study) -> TextTable {
    let numbers = |budget: Budget| [budget.white_men, budget.black_men, budget.mate_moves, budget.helps];
    let row = |Row { series, player, derived, published, .. }: &Row| {
        let theirs = published.map(numbers);
        let printed = theirs.map_or("-".into(), |numbers| numbers.map(|number| number.to_string()).join(" "));
        let marked = numbers(*derived).into_iter().enumerate().map(|(index, number)| {
            format!(
                "{number}{}",
                if theirs.is_some_and(|theirs| theirs[index] != number) { " *" } else { "" }
            )
        });
        [series.to_string(), player.to_string()].into_iter().chain(marked).chain([printed]).collect()
    };
    let headings =
        strings(["series", "player", "white men", "black men", "mate moves", "helps", "published"]);
    let title = "Taylor's table, derived from the rules. * marks a difference from the published row.".into();
    TextTable { title, cells: [headings].into_iter().chain(study.rows.iter().map(row)).collect() }
}

pub fn witnesses(study: &Study) -> TextTable {
    let row = |row: &Row| match &row.witness {
        Some(witness) => strings([&row.series.to_string(), &witness.fen, witness.mate.text()]),
        None => strings([&row.series.to_string(), "none was found before the search was given up", ""]),
    };
    let title =
        "Witnesses: positions whose shortest mate needs the whole row. --json and --html give their games.";
    let headings = strings(["series", "position", "a mate"]);
    TextTable {
        title: title.into(),
        cells: [headings].into_iter().chain(study.rows.iter().map(row)).collect(),
    }
}

fn share(figure: &Figure) -> String {
    let [value, low, high] = [figure.value, figure.interval.0, figure.interval.1].map(|share| 100.0 * share);
    let unfinished = if figure.unfinished > 0 { format!(" ?{}", figure.unfinished) } else { String::new() };
    match (figure.sample, figure.measure) {
        (Sample::Exact, _) => format!("{value:.3}"),
        _ if figure.unfinished == figure.total => unfinished.trim().into(),
        (_, Measure::Gain) => format!("{value:+.0} ({low:.0} to {high:.0}){unfinished}"),
        _ => format!("{value:.0} ({low:.0}-{high:.0}){unfinished}"),
    }
}

fn lengths(figure: &Figure) -> String {
    let lengths =
        Vec::from_iter(figure.by_length.iter().map(|(length, count)| format!("{count} in {length}")));
    format!("{} of {}", if lengths.is_empty() { "0".into() } else { lengths.join(", ") }, figure.total)
}

/// One column of figures, by series.
type Column<'a> = (String, Sample, Measure, &'a dyn Fn(&Figure) -> String);

fn by_series(title: String, study: &Study, figures: &[Figure], columns: &[Column]) -> Option<TextTable> {
    let of_column = |&(_, sample, measure, _): &Column| {
        figures.iter().filter(move |figure| figure.sample == sample && figure.measure == measure)
    };
    let columns = Vec::from_iter(columns.iter().filter(|column| of_column(column).next().is_some()));
    let row = |row: &Row| {
        let cell =
            |column: &&Column| of_column(column).find(|figure| figure.series == row.series).map(column.3);
        let cells = columns.iter().map(|column| cell(column).unwrap_or_default());
        [format!("{} {}", row.series, row.player)].into_iter().chain(cells).collect()
    };
    let headings =
        ["series".into()].into_iter().chain(columns.iter().map(|column| column.0.clone())).collect();
    (!columns.is_empty()).then(|| TextTable {
        title,
        cells: [headings].into_iter().chain(study.rows.iter().map(row)).collect(),
    })
}

fn heading(sample: Sample) -> &'static str {
    match sample {
        Sample::Exact => "every position",
        Sample::Random => "random play",
        Sample::Careful => "careful play",
        Sample::Real => "real games",
        Sample::Survival => "the engine's games",
        _ => "the same positions",
    }
}

/// The tables of one game's figures.
pub fn of_game(study: &Study, figures: &[Figure]) -> Vec<TextTable> {
    use Measure::{Gain, LastPly, Mate, Undefended};
    use Sample::{Careful, Exact, Random, Real, Survival, Twins};
    let each = |samples: &[Sample], measure, cell: &'static dyn Fn(&Figure) -> String| -> Vec<Column> {
        samples.iter().map(|&sample| (heading(sample).into(), sample, measure, cell)).collect()
    };
    let mut chances = each(&[Exact, Random, Careful, Real, Twins], Mate, &share);
    chances.push(("gain".into(), Twins, Gain, &share));
    let mut endings = each(&[Random, Real, Survival], LastPly, &share);
    endings.push(("careful play gave up before it".into(), Careful, Undefended, &share));
    let tables = [
        ("positions in which the series holds a mate", chances),
        (
            "those positions, by the plies of their shortest mate",
            each(&[Exact, Random, Careful, Real], Mate, &lengths),
        ),
        ("series whose last ply decides whether the opponent can mate", endings),
    ];
    let table = |(title, columns): (_, Vec<_>)| {
        by_series(format!("{}: {title}", figures[0].rules), study, figures, &columns)
    };
    tables.into_iter().filter_map(table).collect()
}

pub fn games(study: &Study) -> impl Iterator<Item = &[Figure]> {
    study.figures.chunk_by(|a, b| a.rules == b.rules)
}

pub fn census(study: &Study) -> impl Iterator<Item = TextTable> {
    games(study).flat_map(|figures| of_game(study, figures))
}
