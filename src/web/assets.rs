//! The page's files, which are part of the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_bytes!(concat!("page/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static [u8])];

/// What the pages of `--html` have too. Each module comes after those that it imports.
const SHARED: Files = embedded!(
    "base.css" "board.css" "dom.js" "men.js" "shapes.js" "arrows.js" "board.js" "steps.js" "lines.js" "notices.js"
);

const REPORT: Files = embedded!("report.css" "report.js");

const BOARD: Files = embedded!(
    "index.html" "icon.svg" "views.css" "main.js" "api.js" "search.js" "store.js" "open.js" "export.js" "examples.js"
    "gestures.js" "promotion.js" "tree.js" "turns.js" "move-list.js" "game-board.js" "rules-picker.js"
    "analyse.js" "advice.js" "mistakes.js" "play.js" "puzzles.js" "engine.js" "variations.js"
    "compose.js" "editor.js" "verdict.js" "mend.js" "collection.js" "collection-list.js"
);

pub async fn serve(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let found = SHARED.iter().chain(BOARD).find(|(name, _)| *name == wanted);
    let &(name, bytes) = found
        .filter(|_| [Method::GET, Method::HEAD].contains(&method))
        .ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"))?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    Ok(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], bytes).into_response())
}

/// A diagram from which a page takes the shapes of the men.
pub fn every_man() -> String {
    seriatim::draw_board("kqrbnp2/KQRBNP2/8/8/8/8/8/8", &[]).expect("the board is well formed")
}

fn of_report(ending: &str) -> String {
    let files = SHARED.iter().chain(REPORT).filter(|(name, _)| name.ends_with(ending));
    files.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
}

pub fn report_style() -> String {
    of_report(".css")
}

/// The modules as one, since a page that needs no other file cannot import. So each import is one line, and no two
/// of these modules use one name at their top level.
pub fn report_script() -> String {
    of_report(".js").split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}
