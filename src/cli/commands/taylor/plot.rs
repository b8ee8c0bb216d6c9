//! Plots against the series, as SVG: the chance of mate, and who wins.

use std::error::Error;
use std::io;
use std::ops::{Range, RangeInclusive};

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use seriatim::taylor::{Figure, Measure, Results, Sample, Study};

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLORS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

/// A curve for each game, on the same positions.
pub fn twins(study: &Study) -> io::Result<String> {
    let figures = study.figures.iter().filter(|figure| figure.sample == Sample::Twins);
    draw("The same positions under each series' budget", figures, |figure| figure.rules.clone())
}

/// A curve for each sample of one game's own positions.
pub fn samples(figures: &[Figure]) -> io::Result<String> {
    let own = figures.iter().filter(|figure| figure.sample != Sample::Twins);
    draw(&format!("{}: the positions in which each series begins", figures[0].rules), own, |figure| {
        figure.sample.to_string()
    })
}

fn draw<'a>(
    title: &str,
    figures: impl Iterator<Item = &'a Figure>,
    name: fn(&Figure) -> String,
) -> io::Result<String> {
    let figures = Vec::from_iter(
        figures.filter(|figure| figure.measure == Measure::Mate && figure.unfinished < figure.total),
    );
    let curves =
        Vec::from_iter(figures.chunk_by(|a, b| name(a) == name(b)).map(|curve| (name(curve[0]), curve)));
    let series = span(figures.iter().map(|figure| figure.series.get()));
    frame(title, series, ("% with a mate, and 95% interval", 0.0..100.0), |chart| {
        for (index, (name, curve)) in curves.iter().enumerate() {
            let color = COLORS[index % COLORS.len()];
            // The curves stand a little apart, so that their intervals do not hide each other.
            let shift = 0.07 * (index as f64 - (curves.len() - 1) as f64 / 2.0);
            let at = |figure: &Figure, share: f64| (figure.series.get() as f64 + shift, 100.0 * share);
            let bar = |figure: &&Figure| {
                PathElement::new([at(figure, figure.interval.0), at(figure, figure.interval.1)], color)
            };
            chart.draw_series(curve.iter().map(bar))?;
            chart.draw_series(
                curve.iter().map(|figure| Circle::new(at(figure, figure.value), 3, color.filled())),
            )?;
            chart
                .draw_series(LineSeries::new(
                    curve.iter().map(|figure| at(figure, figure.value)),
                    color.stroke_width(2),
                ))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2)));
        }
        Ok(())
    })
}

/// For some named sets of games under the same rules, a bar for each series: White's wins above the axis, and Black's below.
pub fn wins(games: &[(String, &Results)]) -> io::Result<String> {
    let series = span(
        [1].into_iter().chain(games.iter().flat_map(|(_, it)| it.ended.keys().map(|series| series.get()))),
    );
    let title = format!("{}: who wins at which series", games[0].1.rules);
    frame(&title, series, ("% of games: Black's wins below, White's above", -100.0..100.0), |chart| {
        for (index, (name, results)) in games.iter().enumerate() {
            let (color, width) = (COLORS[index % COLORS.len()], 0.8 / games.len() as f64);
            let bars = results.ended.keys().map(|&series| {
                let [white, black] =
                    results.wins_in(series).map(|wins| 100.0 * wins as f64 / results.games() as f64);
                let left = series.get() as f64 - 0.4 + width * index as f64;
                Rectangle::new([(left, white), (left + width, -black)], color.filled())
            });
            let key = move |(x, y)| Rectangle::new([(x, y - 5), (x + 18, y + 5)], color.filled());
            chart.draw_series(bars)?.label(name).legend(key);
        }
        Ok(())
    })
}

fn span(series: impl Iterator<Item = usize> + Clone) -> RangeInclusive<usize> {
    series.clone().min().unwrap_or(1)..=series.max().unwrap_or(1)
}

type Chart<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A plot with its axes and its legend, into which `fill` draws.
fn frame(
    title: &str,
    series: RangeInclusive<usize>,
    (measure, heights): (&str, Range<f64>),
    fill: impl FnOnce(&mut Chart) -> Result<(), Box<dyn Error>>,
) -> io::Result<String> {
    let (mut svg, (first, last), font) = (String::new(), series.into_inner(), ("sans-serif", 16));
    let draw = || -> Result<(), Box<dyn Error>> {
        let area = SVGBackend::with_string(&mut svg, (680, 380)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 19))
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(first as f64 - 0.5..last as f64 + 0.5, heights)?;
        let whole = |x: &f64| if x.fract() == 0.0 { format!("{:.0}", x.abs()) } else { String::new() };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(font)
            .x_labels((last - first + 2).min(20))
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .x_desc("series (Black has the even ones)")
            .y_desc(measure)
            .draw()?;
        fill(&mut chart)?;
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(font)
            .background_style(WHITE.mix(0.85))
            .draw()?;
        Ok(area.present()?)
    };
    draw().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(svg)
}
