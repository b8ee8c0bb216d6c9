//! The plot of time against series length.

use std::error::Error;

use plotters::prelude::*;

use crate::Times;

/// Each class is one position, and the number in each id is the length of the series.
pub fn draw(times: &[Times], path: &str) -> Result<(), Box<dyn Error>> {
    let length =
        |times: &Times| times.case.id().rsplit('-').next().and_then(|number| number.parse::<i32>().ok());
    let lengths = || times.iter().filter_map(length);
    let area = SVGBackend::new(path, (640, 380)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart =
        ChartBuilder::on(&area).margin(16).x_label_area_size(40).y_label_area_size(56).build_cartesian_2d(
            lengths().min().unwrap_or(0)..lengths().max().unwrap_or(1),
            (0.001..100.0).log_scale(),
        )?;
    let font = ("sans-serif", 15);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(font)
        .x_desc("plies in the series")
        .y_desc("seconds")
        .y_label_formatter(&|seconds: &f64| format!("{}", *seconds as f32))
        .draw()?;
    for (index, position) in times.chunk_by(|a, b| a.case.class() == b.case.class()).enumerate() {
        for (name, color) in [("Popeye", RGBColor(213, 94, 0)), ("seriatim", RGBColor(0, 114, 178))] {
            let seconds = |times: &Times| if name == "Popeye" { times.theirs } else { Some(times.ours) };
            let points = position.iter().filter_map(|times| length(times).zip(seconds(times)));
            let line = chart.draw_series(LineSeries::new(points, color.stroke_width(2)).point_size(2))?;
            if index == 0 {
                line.label(name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2)));
            }
        }
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(font)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
