//! A study as one page that needs no other file.

use std::io::{self, Write};

use seriatim::escape_html;
use seriatim::taylor::{Row, Sample, Study};

use super::tables::{self, TextTable};
use super::{plot, results};
use crate::cli::page::head;

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#222}\
    table{border-collapse:collapse;margin:0 0 1.5rem;font-variant-numeric:tabular-nums}\
    th,td{padding:.15rem .7rem;text-align:left;border-bottom:1px solid #ddd}\
    svg{max-width:100%;height:auto}code{overflow-wrap:anywhere}\
    .witnesses{display:grid;grid-template-columns:repeat(auto-fill,minmax(17rem,1fr));gap:1.5rem}\
    figure{margin:0;font-size:.9rem}.verdict p:first-child{font-weight:600}";

pub fn report(out: &mut impl Write, study: &Study, method: &str) -> io::Result<()> {
    head(out, "Taylor's table put to the test", STYLE)?;
    writeln!(out, "<div class=\"verdict\">")?;
    study.verdict.iter().try_for_each(|paragraph| writeln!(out, "<p>{}</p>", escape_html(paragraph)))?;
    writeln!(out, "</div><p>From <code>{}</code></p><h2>The table</h2>", escape_html(method))?;
    table(out, &tables::rows(study))?;
    let games = results::free_games(study);
    if !games.is_empty() {
        writeln!(out, "<h2>The games</h2>")?;
    }
    for games in games.chunk_by(|a, b| a.1.rules == b.1.rules) {
        writeln!(out, "{}", plot::wins(games)?)?;
    }
    results::tables(study).into_iter().chain(results::lengths(study)).try_for_each(|one| table(out, &one))?;
    writeln!(out, "<h2>The census</h2><p>{}</p>", escape_html(tables::LEGEND))?;
    if study.figures.iter().any(|figure| figure.sample == Sample::Twins) {
        writeln!(out, "{}", plot::twins(study)?)?;
    }
    for figures in tables::games(study) {
        writeln!(out, "<h3>{}</h3>{}", escape_html(&figures[0].rules), plot::samples(figures)?)?;
        tables::of_game(study, figures).iter().try_for_each(|one| table(out, one))?;
    }
    writeln!(
        out,
        "<h2>Witnesses</h2><p>The shortest mate in each needs all of its row's mate moves and helps.</p>"
    )?;
    writeln!(out, "<div class=\"witnesses\">")?;
    study.rows.iter().try_for_each(|row| witness(out, row))?;
    writeln!(out, "</div></html>")
}

fn table(out: &mut impl Write, table: &TextTable) -> io::Result<()> {
    writeln!(out, "<p>{}</p><table>", escape_html(&table.title))?;
    for (index, row) in table.cells.iter().enumerate() {
        let tag = if index == 0 { "th" } else { "td" };
        writeln!(
            out,
            "<tr>{}</tr>",
            String::from_iter(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape_html(cell))))
        )?;
    }
    writeln!(out, "</table>")
}

fn witness(out: &mut impl Write, row: &Row) -> io::Result<()> {
    let Some(witness) = &row.witness else {
        return writeln!(out, "<p>Series {}: none was found before the search was given up.</p>", row.series);
    };
    let late = if witness.is_on_time { "" } else { ", which is longer than the series before this one" };
    writeln!(
        out,
        "<figure>{}<figcaption><b>Series {}, {}:</b> {}<br><code>{}</code>\
         <details><summary>The game{late}</summary>{}</details></figcaption></figure>",
        witness.problem.svg(),
        row.series,
        row.player,
        witness.mate.text(),
        witness.fen,
        witness.game.text()
    )
}
