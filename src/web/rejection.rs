//! Why a request is not answered, as HTTP says it.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use seriatim::api::{Event, Refusal};

use super::guard::LARGEST_BODY;

/// A status, and a body of the form `{"error": REFUSAL}`.
pub struct Rejection(StatusCode, Refusal);

impl Rejection {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Rejection {
        Rejection(status, Refusal::new(message))
    }

    pub fn too_large() -> Rejection {
        let message = format!("the request is too large: the limit is {} MiB", LARGEST_BODY >> 20);
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

/// The request is well formed, but what it holds is at fault.
impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Rejection {
        Rejection(StatusCode::UNPROCESSABLE_ENTITY, refusal)
    }
}

impl From<JsonRejection> for Rejection {
    fn from(rejection: JsonRejection) -> Rejection {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Rejection::too_large(),
            status => Rejection::new(status, rejection.body_text()),
        }
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.0, Json(Event::Error(self.1))).into_response()
    }
}
