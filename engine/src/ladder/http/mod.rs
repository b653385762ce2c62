//! The ladder's web server. It has one thread, and hands whatever could block to a few others.

mod answer;
mod connections;
mod entrant;
mod origin;

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

pub(super) use answer::PublishedBody;
use answer::{Answer, HTML, JSON, Refusal};
use connections::{Connections, Protection};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::POLL_EVERY;
use super::shared::{Guarded, Shared};
use crate::error::{Error, Result};
use crate::results::ladder::LadderStore;

/// A request's head must come within this time and this size.
const HEAD_TIME: Duration = Duration::from_secs(10);
const HEAD_BYTES: usize = 16 << 10;
/// A connection serves one request, and is closed after this long whatever it is doing.
const CONNECTION_TIME: Duration = Duration::from_secs(150);
/// A player's history has about so many points.
const HISTORY_POINTS: u32 = 200;
const BLOCKING_THREADS: usize = 4;

type Request = hyper::Request<Incoming>;

pub(crate) struct WebOptions {
    /// The names by which the server may be asked for, beside its addresses and `localhost`.
    pub hosts: Vec<String>,
    pub upload_mb: u32,
    pub uploads_per_hour: u32,
}

struct Server {
    shared: Arc<Shared>,
    /// Whether it listens on loopback alone.
    is_local: bool,
    /// Strangers have a connection to the database of their own, so that they cannot keep entrants from theirs.
    public_store: SharedStore,
    entrants_store: SharedStore,
    /// The entrants that are uploading.
    uploading: Guarded<Vec<String>>,
}

/// A connection to the database that requests take in turn.
struct SharedStore(Arc<tokio::sync::Mutex<LadderStore>>);

impl SharedStore {
    fn new(store: LadderStore) -> Self {
        Self(Arc::new(store.into()))
    }

    /// Runs `work` on another thread. A request that is dropped while it waits for its turn leaves nothing behind.
    async fn run<T: Send + 'static>(&self, work: impl FnOnce(&LadderStore) -> Result<T> + Send + 'static) -> Result<T> {
        let store = self.0.clone().lock_owned().await;
        tokio::task::spawn_blocking(move || work(&store))
            .await
            .unwrap_or_else(|error| Err(Error::Failed(error.to_string())))
    }
}

/// Answers requests until the ladder stops.
pub(super) fn serve(listener: TcpListener, shared: Arc<Shared>) -> Result<()> {
    let failed = |error| Error::Failed(format!("cannot serve: {error}"));
    let server = Arc::new(Server {
        is_local: listener.local_addr().map_err(failed)?.ip().is_loopback(),
        public_store: SharedStore::new(shared.connect()?),
        entrants_store: SharedStore::new(shared.connect()?),
        uploading: Guarded::default(),
        shared,
    });
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_io().enable_time().max_blocking_threads(BLOCKING_THREADS).build().map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
        let mut connections = Connections::new();
        while !server.shared.stop.is_cancelled() {
            match timeout(POLL_EVERY, listener.accept()).await {
                Ok(Ok((stream, peer))) => {
                    connections.add(peer.ip(), |protection| serve_connection(server.clone(), stream, protection))
                }
                // The process may be out of descriptors for a moment.
                Ok(Err(_)) => tokio::time::sleep(POLL_EVERY).await,
                Err(_) => {}
            }
            // Those that have been accepted are answered before more are, however many wait.
            tokio::task::yield_now().await;
        }
        Ok(())
    })
}

async fn serve_connection(server: Arc<Server>, stream: TcpStream, protection: Protection) {
    let service = service_fn(|request| async { Ok::<_, Infallible>(server.answer(request, &protection).await) });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(HEAD_BYTES)
        .keep_alive(false)
        .half_close(true);
    let _ = timeout(CONNECTION_TIME, http.serve_connection(TokioIo::new(stream), service)).await;
}

impl Server {
    async fn answer(&self, mut request: Request, protection: &Protection) -> Answer {
        match self.route(&mut request, protection).await {
            Ok(answer) => answer,
            Err(refusal) => {
                entrant::discard_body(&mut request).await;
                refusal.into_answer(&self.shared)
            }
        }
    }

    async fn route(&self, request: &mut Request, protection: &Protection) -> Result<Answer, Refusal> {
        origin::check_host(request.headers(), self.is_local, &self.shared.options.web.hosts)?;
        let path = request.uri().path().to_owned();
        let expected = if path == "/api/submit" { Method::POST } else { Method::GET };
        let is_head_of_get = expected == Method::GET && request.method() == Method::HEAD;
        if request.method() != expected && !is_head_of_get {
            return Err(Refusal::of_method(expected));
        }
        let publication = self.shared.publication.lock().clone();
        let may_compress = answer::takes_gzip(request.headers());
        match path.as_str() {
            "/" => Ok(publication.page.answer(HTML, may_compress).await),
            "/api/standings" => Ok(publication.standings.answer(JSON, may_compress).await),
            "/api/page" => Ok(publication.page_data.answer(JSON, may_compress).await),
            "/api/status" => Ok(answer::of_bytes(StatusCode::OK, JSON, self.shared.status.lock().clone())),
            "/api/history" => {
                let player = query(request, "player")?;
                let ranks = self.public_store.run(move |store| store.history(&player, HISTORY_POINTS)).await?;
                Ok(answer::of_json(StatusCode::OK, &serde_json::json!({ "ranks": ranks })))
            }
            "/api/submit" => self.submit(request, protection).await,
            "/api/me" => self.own_state(request).await,
            "/api/file" => self.own_file(request).await,
            _ => {
                Err(Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address; the ladder's page is at /"))
            }
        }
    }
}

/// The value of a key that the address must have.
fn query(request: &Request, key: &str) -> Result<String, Refusal> {
    let mut pairs = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let value = pairs.find(|(name, _)| name == key).map(|(_, value)| value.into_owned());
    value.ok_or_else(|| {
        Refusal::new(StatusCode::BAD_REQUEST, format!("the address lacks `{key}`; end it with ?{key}=…"))
    })
}
