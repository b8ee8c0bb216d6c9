//! The API. Every route takes JSON by POST, and `page/types.js` describes what comes back.

mod analysis;
mod composing;
mod files;
mod game;

use std::num::NonZeroUsize;
use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use seriatim::{Options, Player, Solution, Solver, Uci};

use super::Server;
use super::refusal::Refusal;
use super::searches::{self, CancelOnDrop, Search};

type Answer = Result<Value, Refusal>;

pub fn all() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/start", at_once(files::start))
        .route("/api/open", at_once(files::open))
        .route("/api/save", at_once(files::save))
        .route("/api/play", at_once(game::play))
        .route("/api/draw", at_once(game::draw))
        .route("/api/status", at_once(status))
        .route("/api/stop", at_once(stop))
        .route("/api/advice", search(analysis::advice))
        .route("/api/mistakes", search(analysis::mistakes))
        .route("/api/puzzles", search(analysis::puzzles))
        .route("/api/verify", search(composing::verify))
        .route("/api/verdicts", search(composing::verdicts))
        .route("/api/mend", search(composing::mend))
}

/// What a route that is no search has to work with.
struct Context {
    server: Arc<Server>,
    /// It has one thread and little memory, which is enough to replay a game.
    solver: Solver,
}

fn at_once<T: DeserializeOwned + Send + 'static>(
    answer: fn(&Context, T) -> Answer,
) -> MethodRouter<Arc<Server>> {
    post(move |State(server): State<Arc<Server>>, request: Result<Json<T>, JsonRejection>| async move {
        let (Json(request), mut options) = (request?, Options::default());
        (options.threads, options.memory) = (Some(NonZeroUsize::MIN), Options::LEAST_MEMORY);
        let _request = CancelOnDrop(options.cancel.clone());
        let context = Context { server, solver: Solver::new(options) };
        let answered = tokio::task::spawn_blocking(move || answer(&context, request)).await;
        let failed =
            |_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the program failed at this request");
        answered.map_err(failed)?.map(Json)
    })
}

fn search<T: DeserializeOwned + Send + 'static>(
    work: fn(&Search, T) -> Result<(), Refusal>,
) -> MethodRouter<Arc<Server>> {
    post(move |State(server): State<Arc<Server>>, request: Result<Json<T>, JsonRejection>| async move {
        let Json(request) = request?;
        searches::stream(server, move |search| work(search, request)).await
    })
}

fn status(context: &Context, _: IgnoredAny) -> Answer {
    Ok(json!({"searches": context.server.searches.running()}))
}

#[derive(Deserialize)]
struct Stop {
    search: u64,
}

fn stop(context: &Context, Stop { search }: Stop) -> Answer {
    context.server.searches.stop(search);
    Ok(json!({}))
}

fn line(line: &Solution) -> Value {
    json!({"uci": Vec::from_iter(line.uci().iter().map(Uci::as_str)), "text": line.text()})
}

fn player(player: Player) -> String {
    player.to_string().to_lowercase()
}
