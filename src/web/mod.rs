//! The board's server: the embedded page, and the library's `api` over HTTP.

mod assets;
mod guard;
mod rejection;
mod routes;
mod searches;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use seriatim::Options;
use seriatim::api::Start;

use guard::Guard;
use searches::Searches;

/// The readers and the shallow searches recurse.
const STACK_BYTES: usize = 16 << 20;

const POLL: Duration = Duration::from_millis(50);

struct Server {
    options: Options,
    start: Start,
    searches: Searches,
}

/// Serves until the options' switch is thrown. Their memory is for all the searches together, and their time limit
/// for each.
pub fn serve(listener: TcpListener, options: Options, start: Start) -> io::Result<()> {
    let (cancel, guard) = (options.cancel.clone(), Guard::new(listener.local_addr()?.port()));
    let server = Arc::new(Server { options, start, searches: Searches::new() });
    let app = guard.around(routes::all().fallback(assets::serve)).with_state(server);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    listener.set_nonblocking(true)?;
    let served = runtime.block_on(async {
        tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, app));
        while !cancel.is_cancelled() {
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    served
}

/// Serves each connection. Unlike `axum::serve`, it closes one on which the head of a request does not arrive in time.
async fn accept(mut listener: tokio::net::TcpListener, app: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(guard::PATIENCE);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        // A small answer must not wait for the acknowledgement of the last.
        let _ = stream.set_nodelay(true);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(app.clone())));
    }
}
