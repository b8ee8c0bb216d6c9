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
    "shared/base.css" "shared/board.css" "shared/dom.js" "shared/men.js" "shared/shapes.js" "shared/arrows.js"
    "shared/board.js" "shared/steps.js" "shared/lines.js" "shared/notices.js"
);

const REPORT: Files = embedded!("report/report.css" "report/report.js");

const BOARD: Files = embedded!(
    "game/engine.js" "game/game-board.js" "game/gestures.js" "game/move-list.js" "game/promotion.js"
    "game/rules-picker.js" "game/tree.js" "game/turns.js" "game/variations.js" "icon.svg" "index.html"
    "shell/api.js" "shell/examples.js" "shell/export.js" "shell/main.js" "shell/open.js" "shell/search.js"
    "shell/store.js" "shell/views.css" "views/analyse/advice.js" "views/analyse/analyse.js"
    "views/analyse/mistakes.js" "views/compose/collection-list.js" "views/compose/collection.js"
    "views/compose/compose.js" "views/compose/editor.js" "views/compose/mend.js" "views/compose/verdict.js"
    "views/play/play.js" "views/puzzles/puzzles.js"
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
