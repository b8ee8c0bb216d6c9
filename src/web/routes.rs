//! The routes under `/api/`. Each takes JSON by POST, and `page/shell/types.js` describes what comes back.

use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use seriatim::Cancel;
use seriatim::api::{Answer, Query};

use super::Server;
use super::rejection::Rejection;
use super::searches::{self, CancelOnDrop};

type Body<T = Value> = Result<Json<T>, JsonRejection>;

pub fn all() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/start", post(start))
        .route("/api/status", post(status))
        .route("/api/stop", post(stop))
        .route("/api/{kind}", post(query))
        .route("/api/search/{kind}", post(search))
}

/// The request of this kind that a body holds.
fn request<T: DeserializeOwned>(kind: String, body: Body) -> Result<T, Rejection> {
    let request = Value::from_iter([(kind, body?.0)]);
    serde_json::from_value(request)
        .map_err(|why| Rejection::new(StatusCode::UNPROCESSABLE_ENTITY, why.to_string()))
}

async fn query(Path(kind): Path<String>, body: Body) -> Result<Json<Answer>, Rejection> {
    let (query, cancel) = (request::<Query>(kind, body)?, Cancel::default());
    let _request = CancelOnDrop(cancel.clone());
    let answered = tokio::task::spawn_blocking(move || query.answer(cancel)).await;
    let failed = |_| Rejection::new(StatusCode::INTERNAL_SERVER_ERROR, "the program failed at this request");
    Ok(Json(answered.map_err(failed)??))
}

async fn search(
    State(server): State<Arc<Server>>,
    Path(kind): Path<String>,
    body: Body,
) -> Result<Response, Rejection> {
    searches::stream(server, request(kind, body)?).await
}

async fn start(State(server): State<Arc<Server>>, body: Body) -> Result<Json<Value>, Rejection> {
    Ok(body.map(|_| Json(json!(server.start)))?)
}

async fn status(State(server): State<Arc<Server>>, body: Body) -> Result<Json<Value>, Rejection> {
    Ok(body.map(|_| Json(json!({"searches": server.searches.running()})))?)
}

#[derive(Deserialize)]
struct SearchNumber {
    search: u64,
}

async fn stop(State(server): State<Arc<Server>>, body: Body<SearchNumber>) -> Result<Json<Value>, Rejection> {
    server.searches.stop(body?.search);
    Ok(Json(json!({})))
}
