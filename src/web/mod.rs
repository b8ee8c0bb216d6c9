//! The board's server: the embedded page, and the library behind a JSON API that is the page's own.

mod assets;
mod guard;
mod refusal;
mod routes;
mod searches;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use seriatim::{Options, Report};

pub use assets::{every_man, report_script, report_style};
use guard::Guard;
use searches::Searches;

/// The most bytes in a file that is opened.
pub const LARGEST_FILE: usize = 8 << 20;

/// The readers and the shallow searches recurse.
const STACK_BYTES: usize = 16 << 20;

const POLL: Duration = Duration::from_millis(50);

pub struct Settings {
    /// The memory is for all the searches together, and the time limit for each. The switch stops the server.
    pub options: Options,
    /// The name and the bytes of the file that the page is to open.
    pub file: Option<(String, Vec<u8>)>,
    /// The rules of the games in it that name none.
    pub rules: Option<String>,
    /// A verdict with its remarks and lines, as the `Card` of `page/types.js`.
    pub describe: fn(&Report) -> Value,
}

struct Server {
    settings: Settings,
    searches: Searches,
}

/// Serves until the options' switch is thrown.
pub fn serve(listener: TcpListener, settings: Settings) -> io::Result<()> {
    let (cancel, guard) = (settings.options.cancel.clone(), Guard::new(listener.local_addr()?.port()));
    let server = Arc::new(Server { settings, searches: Searches::new() });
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
