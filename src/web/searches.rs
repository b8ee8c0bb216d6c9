//! Searches as streams of JSON lines. Each ends with its request, at its time limit, or when it is stopped.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use seriatim::Cancel;
use seriatim::api::{Event, Job, Search};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;

use super::Server;
use super::rejection::Rejection;

/// A browser opens six connections to a host, and two must stay free for plies.
const MOST_SEARCHES: usize = 4;

/// How long a new search waits for a place. One that was just cancelled needs a moment to give its place up.
const WAIT_FOR_PLACE: Duration = Duration::from_secs(2);

/// How often progress is sent. A failed write is also how the server notices that the page has gone.
const TICK: Duration = Duration::from_millis(250);

pub struct Searches {
    places: Arc<Semaphore>,
    running: Mutex<HashMap<u64, Cancel>>,
    begun: AtomicU64,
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

/// The lines are the search's number, then its own events among those of its progress, and last its end or an error.
pub async fn stream(server: Arc<Server>, search: Search) -> Result<Response, Rejection> {
    let Ok(Ok(place)) = timeout(WAIT_FOR_PLACE, server.searches.places.clone().acquire_owned()).await else {
        let why =
            format!("{MOST_SEARCHES} searches are running, which is the limit: stop one, or close its tab");
        return Err(Rejection::new(StatusCode::TOO_MANY_REQUESTS, why));
    };
    let mut options = server.options.clone();
    let (cancel, limit) = (options.cancel.child(), options.time_limit.unwrap_or(Duration::MAX));
    (options.memory, options.cancel) = (options.memory / MOST_SEARCHES, cancel.clone());
    let (number, (events, received)) =
        (server.searches.begun.fetch_add(1, Relaxed), mpsc::unbounded_channel());
    locked(&server.searches.running).insert(number, cancel.clone());
    let send = move |event| _ = events.send(event);
    send(Event::Search(number));
    let job = Arc::new(Job::new(options, send.clone()));
    // The stream ends when the job, which holds the sender, is dropped.
    let (watched, request) = (Arc::downgrade(&job), CancelOnDrop(cancel.clone()));
    let working = tokio::task::spawn_blocking(move || {
        let _place = place;
        send(job.run(search));
    });
    // The limit is for the whole request, however many searches it makes, and whether or not anyone reads.
    tokio::spawn(async move {
        let _ = timeout(limit.saturating_add(TICK), working).await;
        cancel.cancel();
        locked(&server.searches.running).remove(&number);
    });
    let lines = futures_util::stream::unfold((received, request), move |(mut received, request)| {
        let job = watched.clone();
        async move {
            let event = match timeout(TICK, received.recv()).await {
                Ok(event) => event?,
                Err(_) => match job.upgrade() {
                    Some(job) => job.progress(),
                    None => received.recv().await?,
                },
            };
            Some((Ok::<_, Infallible>(format!("{}\n", json!(event))), (received, request)))
        }
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}
