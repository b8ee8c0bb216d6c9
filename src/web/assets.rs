//! The page's files, which are part of the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::rejection::Rejection;

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_bytes!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = embedded!(
    "game/engine.js" "game/game-board.js" "game/gestures.js" "game/move-list.js" "game/promotion.js"
    "game/rules-picker.js" "game/tree.js" "game/turns.js" "help/games.js" "help/rules.js" "icon.svg"
    "index.html" "library/database.js" "library/dialog.js" "library/document.js" "library/library.js"
    "library/release-2.js" "shared/arrows.js" "shared/base.css" "shared/board.css" "shared/board.js"
    "shared/dom.js" "shared/lines.js" "shared/men.js" "shared/notices.js" "shared/shapes.js" "shared/steps.js"
    "shell/api.js" "shell/backend.js" "shell/examples.js" "shell/export.js" "shell/files.js" "shell/main.js" "shell/open.js"
    "shell/search.js" "shell/store.js" "shell/undo.js" "shell/views.css" "shell/wording.js"
    "views/analyse/advice.js" "views/analyse/analyse.js" "views/analyse/games.js" "views/analyse/mistakes.js"
    "views/analyse/notes.js" "views/analyse/reply.js" "views/analyse/tags.js"
    "views/compose/collection-list.js" "views/compose/collection.js" "views/compose/compose.js"
    "views/compose/editor.js" "views/compose/mend.js" "views/compose/transforms.js" "views/compose/verdict.js"
    "views/play/play.js" "views/puzzles/outcomes.js" "views/puzzles/puzzles.js" "views/puzzles/supply.js"
);

pub async fn serve(method: Method, uri: Uri) -> Result<Response, Rejection> {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let found = FILES.iter().find(|(name, _)| *name == wanted);
    let &(name, bytes) = found
        .filter(|_| [Method::GET, Method::HEAD].contains(&method))
        .ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, "there is nothing at this address"))?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    Ok(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], bytes).into_response())
}
