//! What every request must pass, so that no other site can use the server and no request can wear it out.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;

use super::rejection::Rejection;

/// Room for the largest file in Base64, and for the changes to it.
pub const LARGEST_BODY: usize = 12 << 20;

/// At most `MOST_REQUESTS` requests are read and answered at once, each within `PATIENCE`. A search does not count
/// once it has begun.
const MOST_REQUESTS: usize = 16;
pub const PATIENCE: Duration = Duration::from_secs(30);

/// The page runs only its own scripts, talks only to this server, and cannot be framed.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    requests: Semaphore,
}

impl Guard {
    pub fn new(port: u16) -> Guard {
        Guard { port, requests: Semaphore::new(MOST_REQUESTS) }
    }

    pub fn around<S: Clone + Send + Sync + 'static>(self, routes: Router<S>) -> Router<S> {
        let guard = async |State(guard): State<Arc<Guard>>, request: Request, next: Next| {
            let mut response = guard.answer(request, next).await.into_response();
            let headers =
                HEADERS.map(|(name, it)| (HeaderName::from_static(name), HeaderValue::from_static(it)));
            response.headers_mut().extend(headers);
            response
        };
        routes
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(middleware::from_fn_with_state(Arc::new(self), guard))
    }

    async fn answer(&self, request: Request, next: Next) -> Result<Response, Rejection> {
        self.check(&request)?;
        if request.method() == Method::GET {
            return Ok(next.run(request).await);
        }
        let busy = format!("the limit is {MOST_REQUESTS} requests at once");
        let _place =
            self.requests.try_acquire().map_err(|_| Rejection::new(StatusCode::TOO_MANY_REQUESTS, busy))?;
        let late = format!("the request took over {} s", PATIENCE.as_secs());
        let answer = tokio::time::timeout(PATIENCE, next.run(request)).await;
        answer.map_err(|_| Rejection::new(StatusCode::REQUEST_TIMEOUT, late))
    }

    /// Another site can point a name of its own at this address, and then the `Host` gives it away. If it uses the
    /// address itself, the `Origin` does.
    fn check(&self, request: &Request) -> Result<(), Rejection> {
        let values = |name| Vec::from_iter(request.headers().get_all(name).iter().map(|it| it.to_str().ok()));
        let is_ours = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
        };
        let forbidden = |why: String| Err(Rejection::new(StatusCode::FORBIDDEN, why));
        let host = match values(header::HOST)[..] {
            [Some(host)] if is_ours(host) && request.uri().authority().is_none() => host,
            _ => return forbidden(format!("the Host must be 127.0.0.1:{0} or localhost:{0}", self.port)),
        };
        if values(header::ORIGIN)
            .iter()
            .any(|origin| origin.and_then(|it| it.strip_prefix("http://")) != Some(host))
        {
            return forbidden("the Origin is another site, and only the board's own page is answered".into());
        }
        match values(header::CONTENT_LENGTH).first().and_then(|&length| length?.parse::<u64>().ok()) {
            Some(length) if length > LARGEST_BODY as u64 => Err(Rejection::too_large()),
            _ => Ok(()),
        }
    }
}
