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
        // A small answer must not wait for the acknowledgement of the last.
        let listener =
            axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
                let _ = stream.set_nodelay(true);
            });
        tokio::spawn(axum::serve(listener, app).into_future());
        while !cancel.is_cancelled() {
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    served
}
