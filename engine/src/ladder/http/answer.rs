//! Answers and refusals, with the headers that all of them have.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Method, Response, StatusCode};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::error::Error;
use crate::ladder::shared::Shared;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";

/// No other site may frame an answer or load it as a resource, and no browser may keep it or guess its type.
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub(super) type Answer = Response<Full<Bytes>>;

/// Bytes that many readers get. They are compressed once, when the first asks for that.
#[derive(Default)]
pub(in crate::ladder) struct PublishedBody {
    plain: Bytes,
    compressed: OnceCell<Option<Bytes>>,
}

impl PublishedBody {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { plain: bytes.into(), compressed: OnceCell::new() }
    }

    pub(super) async fn answer(&self, content_type: &'static str, may_compress: bool) -> Answer {
        let compress = || async {
            let plain = self.plain.clone();
            tokio::task::spawn_blocking(move || gzip(&plain)).await.ok()?.ok()
        };
        if may_compress && let Some(compressed) = self.compressed.get_or_init(compress).await {
            let mut answer = of_bytes(StatusCode::OK, content_type, compressed.clone());
            answer.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            return answer;
        }
        of_bytes(StatusCode::OK, content_type, self.plain.clone())
    }
}

fn gzip(bytes: &[u8]) -> std::io::Result<Bytes> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes)?;
    encoder.finish().map(Bytes::from)
}

pub(super) fn takes_gzip(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "gzip"))
}

pub(super) fn of_bytes(status: StatusCode, content_type: &'static str, bytes: Bytes) -> Answer {
    let mut answer = Response::new(Full::new(bytes));
    *answer.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", content_type)]) {
        answer.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    answer
}

pub(super) fn of_json(status: StatusCode, value: &Value) -> Answer {
    of_bytes(status, JSON, format!("{value:#}\n").into())
}

/// Why a request is not met.
pub(super) enum Refusal {
    /// The request is at fault. The reason says what to do.
    OfRequest { status: StatusCode, reason: String, header: Option<(HeaderName, String)> },
    /// The server is at fault. Only the organiser is told why, since the error has paths in it.
    OfServer(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::OfServer(error)
    }
}

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self::OfRequest { status, reason: reason.into(), header: None }
    }

    pub fn with_header(status: StatusCode, reason: impl Into<String>, name: HeaderName, value: impl ToString) -> Self {
        Self::OfRequest { status, reason: reason.into(), header: Some((name, value.to_string())) }
    }

    pub fn of_method(expected: Method) -> Self {
        let reason = format!("this address takes {expected}");
        Self::with_header(StatusCode::METHOD_NOT_ALLOWED, reason, header::ALLOW, expected)
    }

    pub fn into_answer(self, shared: &Shared) -> Answer {
        match self {
            Self::OfRequest { status, reason, header } => {
                let mut answer = of_json(status, &json!({ "error": reason }));
                if let Some((name, value)) = header
                    && let Ok(value) = HeaderValue::try_from(value)
                {
                    answer.headers_mut().insert(name, value);
                }
                answer
            }
            Self::OfServer(error) => {
                shared.log(format!("warning: a request has failed: {error}"));
                let reason = "the ladder cannot do this now, and has told its organiser why; try again later";
                of_json(StatusCode::SERVICE_UNAVAILABLE, &json!({ "error": reason }))
            }
        }
    }
}
