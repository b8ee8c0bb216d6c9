//! Plots of the chance of mate against the series, as SVG.

use std::io;

use plotters::prelude::*;
use seriatim::taylor::{Figure, Measure, Sample, Study};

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
    let mut svg = String::new();
    draw_curves(&mut svg, title, &curves).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(svg)
}

fn draw_curves(
    svg: &mut String,
    title: &str,
    curves: &[(String, &[&Figure])],
) -> Result<(), Box<dyn std::error::Error>> {
    let series = || curves.iter().flat_map(|(_, curve)| curve.iter().map(|figure| figure.series.get()));
    let (first, last) = (series().min().unwrap_or(1), series().max().unwrap_or(1));
    let (area, font) = (SVGBackend::with_string(svg, (680, 380)).into_drawing_area(), ("sans-serif", 16));
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 19))
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d(first as f64 - 0.5..last as f64 + 0.5, 0.0..100.0)?;
    let whole = |x: &f64| if x.fract() == 0.0 { format!("{x:.0}") } else { String::new() };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(font)
        .x_labels((last - first + 2).min(20))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .x_desc("series (Black has the even ones)")
        .y_desc("% with a mate, and 95% interval")
        .draw()?;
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
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(font)
        .background_style(WHITE.mix(0.85))
        .draw()?;
    Ok(area.present()?)
}
