//! Searches as streams of JSON lines. Each ends with its request, at its time limit, or when it is stopped.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use seriatim::{Cancel, Options, Solver};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;

use super::Server;
use super::refusal::Refusal;

/// A browser opens six connections to a host, and two must stay free for plies.
const MOST_SEARCHES: usize = 4;

/// A search that was cancelled a moment ago gets so long to give up its place.
const WAIT_FOR_PLACE: Duration = Duration::from_secs(2);

/// Progress is sent so often. A write that fails is also how a lost page is noticed.
const TICK: Duration = Duration::from_millis(250);

pub struct Searches {
    places: Arc<Semaphore>,
    running: Mutex<HashMap<u64, Cancel>>,
    begun: AtomicU64,
}

/// One search, as the thread that does it sees it.
pub struct Search {
    pub server: Arc<Server>,
    cancel: Cancel,
    events: mpsc::UnboundedSender<Value>,
    solver: Arc<Mutex<Option<Arc<Solver>>>>,
}

/// Throws the switch when the request that holds it is dropped.
pub struct CancelOnDrop(pub Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

impl Searches {
    pub fn new() -> Searches {
        let places = Arc::new(Semaphore::new(MOST_SEARCHES));
        Searches { places, running: Mutex::default(), begun: AtomicU64::new(0) }
    }

    pub fn running(&self) -> usize {
        MOST_SEARCHES - self.places.available_permits()
    }

    /// The search still sends what it has found.
    pub fn stop(&self, number: u64) {
        locked(&self.running).get(&number).inspect(|cancel| cancel.cancel());
    }
}

impl Search {
    /// A solver within this search's share of the memory and the server's time limit. Its progress is the search's.
    pub fn solver(&self, adjust: impl FnOnce(&mut Options)) -> Arc<Solver> {
        let mut options = self.server.settings.options.clone();
        let most = options.time_limit;
        (options.memory, options.cancel) = (options.memory / MOST_SEARCHES, self.cancel.clone());
        adjust(&mut options);
        options.time_limit = options.time_limit.into_iter().chain(most).min();
        locked(&self.solver).insert(Arc::new(Solver::new(options))).clone()
    }

    pub fn send(&self, event: Value) {
        let _ = self.events.send(event);
    }

    pub fn is_stopped(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

/// The lines are `{"search": NUMBER}`, then the search's own among `{"progress": …}`, and last `{"end": WHY}` or
/// `{"error": MESSAGE}`.
pub async fn stream(
    server: Arc<Server>,
    work: impl FnOnce(&Search) -> Result<(), Refusal> + Send + 'static,
) -> Result<Response, Refusal> {
    let Ok(Ok(place)) = timeout(WAIT_FOR_PLACE, server.searches.places.clone().acquire_owned()).await else {
        let why =
            format!("{MOST_SEARCHES} searches are running, which is the limit: stop one, or close its tab");
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, why));
    };
    let Options { cancel, time_limit, .. } = &server.settings.options;
    let (cancel, limit, started) = (cancel.child(), time_limit.unwrap_or(Duration::MAX), Instant::now());
    let (number, (events, received)) =
        (server.searches.begun.fetch_add(1, Relaxed), mpsc::unbounded_channel());
    locked(&server.searches.running).insert(number, cancel.clone());
    let search = Search { server: server.clone(), cancel: cancel.clone(), events, solver: Arc::default() };
    let (solver, request) = (search.solver.clone(), CancelOnDrop(cancel.clone()));
    search.send(json!({"search": number}));
    let working = tokio::task::spawn_blocking(move || {
        let (_place, result) = (place, work(&search));
        search.send(match result {
            Err(refusal) => json!({"error": refusal.message}),
            Ok(()) if started.elapsed() >= limit => json!({"end": "time"}),
            Ok(()) => json!({"end": if search.is_stopped() { "stopped" } else { "done" }}),
        });
    });
    // The limit is for the whole request, however many searches it makes, and whether or not anyone reads.
    tokio::spawn(async move {
        let _ = timeout(limit.saturating_add(TICK), working).await;
        cancel.cancel();
        locked(&server.searches.running).remove(&number);
    });
    let lines = futures_util::stream::unfold((received, request), move |(mut received, request)| {
        let solver = solver.clone();
        async move {
            let event = match timeout(TICK, received.recv()).await {
                Ok(event) => event?,
                Err(_) => progress(locked(&solver).as_deref(), started),
            };
            Some((Ok::<_, Infallible>(format!("{event}\n")), (received, request)))
        }
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

fn progress(solver: Option<&Solver>, started: Instant) -> Value {
    let progress = solver.map(Solver::progress);
    json!({"progress": {
        "seconds": started.elapsed().as_secs_f64(),
        "nodes": progress.map_or(0, |it| it.nodes()),
        "fraction": progress.map_or(0.0, |it| it.fraction()),
        "stage": progress.map(|it| it.stage()).unwrap_or_default(),
    }})
}
