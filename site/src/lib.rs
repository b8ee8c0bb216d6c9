//! The library's `api` for a Web Worker. Requests and answers cross as JSON, in the same form as over HTTP.
#![cfg(target_family = "wasm")]

use std::cell::{Cell, OnceCell};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use seriatim::api::{Event, Job, Query, Refusal, Start};
use seriatim::{Cancel, Options};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

/// What one search may spend. These are a server's defaults for each of its searches.
const MEMORY: usize = 256 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// A search reports its progress, and asks whether it is to stop, this often.
const TICK: Duration = Duration::from_millis(250);

// `page/worker.js` defines these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = sendToPage)]
    fn send_to_page(json: &str);
    #[wasm_bindgen(js_name = isAskedToStop)]
    fn is_asked_to_stop() -> bool;
}

thread_local! {
    /// A worker runs one search in its life.
    static JOB: OnceCell<Job> = const { OnceCell::new() };
    static LAST_TICK: Cell<Instant> = Cell::new(Instant::now());
}

fn send(answer: &impl Serialize) {
    send_to_page(&serde_json::to_string(answer).expect("every answer is JSON"));
}

fn read<T: DeserializeOwned>(request: &str) -> Result<T, Refusal> {
    serde_json::from_str(request).map_err(|why| Refusal::new(why.to_string()))
}

/// Sends what the page needs before it can show anything.
#[wasm_bindgen]
pub fn start() {
    send(&Start::new(None, None));
}

/// Sends the answer to a query, or an error.
#[wasm_bindgen]
pub fn query(request: &str) {
    match read::<Query>(request).and_then(|query| query.answer(Cancel::default())) {
        Ok(answer) => send(&answer),
        Err(refusal) => send(&Event::Error(refusal)),
    }
}

/// Runs a search, and sends each of its events.
#[wasm_bindgen]
pub fn search(request: &str) {
    let mut options = Options::default();
    (options.memory, options.time_limit, options.cancel) = (MEMORY, Some(TIME_LIMIT), Cancel::polling(tick));
    JOB.with(|job| {
        let job = job.get_or_init(|| Job::new(options, |event| send(&event)));
        send(&read(request).map_or_else(Event::Error, |search| job.run(search)));
    });
}

/// There is no second thread to watch the search, so the search calls this as it goes. It says whether to stop.
fn tick() -> bool {
    if LAST_TICK.get().elapsed() < TICK {
        return false;
    }
    LAST_TICK.set(Instant::now());
    JOB.with(|job| job.get().map(|job| send(&job.progress())));
    is_asked_to_stop()
}
