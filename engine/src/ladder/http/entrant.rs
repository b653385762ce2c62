//! The routes that need an entrant's token.

use std::time::Duration;

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::Body;
use hyper::header::{self, HeaderValue};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::answer::{self, Answer, Refusal};
use super::connections::Protection;
use super::{Request, Server, origin, query};
use crate::config::playable_ending;
use crate::error::Error;
use crate::ladder::shared::Guarded;
use crate::ladder::status::phase_of;
use crate::results::ladder::{NewVersion, Source, Version, VersionState};
use crate::setup::code::why_unplayable;
use crate::words::{counted, shortened};

const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// An upload is given up if nothing of it comes for this long.
const UPLOAD_SILENCE: Duration = Duration::from_secs(20);
/// The body of a refused request is read for this long, since many clients look at the answer only after sending it all.
const DISCARD_TIME: Duration = Duration::from_secs(2);
const SECONDS_IN_HOUR: u32 = 3600;
const FILE_NAME_LETTERS: usize = 100;
/// An entrant is sent so many of its latest versions.
const LISTED_VERSIONS: u32 = 100;

/// Marks an entrant as uploading for as long as it lives.
struct Uploading<'a> {
    all: &'a Guarded<Vec<String>>,
    entrant: &'a str,
}

impl<'a> Uploading<'a> {
    fn begin(all: &'a Guarded<Vec<String>>, entrant: &'a str) -> Result<Self, Refusal> {
        let mut entrants = all.lock();
        if entrants.iter().any(|other| other == entrant) {
            let reason = "another upload of yours is under way; wait for it";
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason));
        }
        entrants.push(entrant.into());
        Ok(Self { all, entrant })
    }
}

impl Drop for Uploading<'_> {
    fn drop(&mut self) {
        self.all.lock().retain(|other| other != self.entrant);
    }
}

impl Server {
    pub(super) async fn submit(&self, request: &mut Request, protection: &Protection) -> Result<Answer, Refusal> {
        let token = self.token_in(request)?;
        let entrant = self.holder_of(token.clone()).await?;
        let file = query(request, "file")?;
        let unplayable = || {
            Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, format!("`file` is refused: {}", why_unplayable(&file)))
        };
        let ending = playable_ending(&file).ok_or_else(unplayable)?;
        check_not_a_form(request)?;
        let _uploading = Uploading::begin(&self.uploading, &entrant)?;
        self.check_rate(entrant.clone()).await?;
        protection.grant();
        let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the upload took too long; send it again");
        let body = read_body(request, self.shared.options.web.upload_mb);
        let bytes = timeout(UPLOAD_TIME, body).await.map_err(too_slow)??;

        let stored = self.entrants_store.run(move |store| {
            // The token may have been revoked while the body came.
            let Some(entrant) = store.holder_of(&token)? else { return Ok(None) };
            let file = shortened(&file, FILE_NAME_LETTERS);
            let new = NewVersion {
                entrant: &entrant,
                source: Source::Upload,
                file: &file,
                ending,
                bytes: &bytes,
                findings: None,
            };
            store.add_version(&new).map(Some)
        });
        let (version, is_new) = stored.await?.ok_or_else(unknown_token)?;
        if is_new {
            self.shared.log(format!("{}, uploaded, is queued", version.label()));
        }
        let status = if is_new { StatusCode::ACCEPTED } else { StatusCode::OK };
        Ok(answer::of_json(status, &json!({ "entrant": version.entrant, "version": version.number, "new": is_new })))
    }

    /// The entrant's versions with their findings, its faults, and what it printed in practice.
    pub(super) async fn own_state(&self, request: &Request) -> Result<Answer, Refusal> {
        let entrant = self.holder_of(self.token_in(request)?).await?;
        let name = entrant.clone();
        let versions = self.entrants_store.run(move |store| store.versions_of(&name, LISTED_VERSIONS)).await?;
        let latest_accepted =
            versions.iter().find(|version| version.state == VersionState::Accepted).map(|version| version.id);
        let publication = self.shared.publication.lock().clone();
        let describe = |version: &Version| {
            let plays = self.shared.options.keeps_all_versions || Some(version.id) == latest_accepted;
            let activity = self.shared.activity.lock();
            let state = match version.state {
                VersionState::Queued => json!(phase_of(&activity, version)),
                VersionState::Accepted if !plays => json!("replaced"),
                VersionState::Accepted if publication.disqualified.contains(&version.id) => json!("disqualified"),
                VersionState::Accepted if activity.suspended.contains(&version.id) => json!("suspended"),
                VersionState::Accepted => json!("playing"),
                other => json!(other),
            };
            json!({
                "version": version.number,
                "file": version.file.rsplit('/').next(),
                "received": version.received,
                "state": state,
                "build_log": version.findings.build_log,
                "checks": version.findings.checks,
            })
        };
        let mut state = json!({ "entrant": entrant, "versions": versions.iter().map(describe).collect::<Value>() });
        for key in ["faults", "practice"] {
            state[key] = publication.of_entrants.get(&entrant).map_or(json!([]), |own| own[key].clone());
        }
        Ok(answer::of_json(StatusCode::OK, &state))
    }

    /// The file of one of the entrant's versions.
    pub(super) async fn own_file(&self, request: &Request) -> Result<Answer, Refusal> {
        let entrant = self.holder_of(self.token_in(request)?).await?;
        let missing =
            || Refusal::new(StatusCode::NOT_FOUND, "you have no such version; /api/me lists those that you have");
        let number = query(request, "version")?.parse().map_err(|_| missing())?;
        let found = self.entrants_store.run(move |store| {
            let Some(Version { path, .. }) = store.numbered_version(&entrant, number)? else { return Ok(None) };
            let bytes = std::fs::read(&path).map_err(|error| Error::unreadable(&path, &error))?;
            Ok(Some((bytes, path)))
        });
        let (bytes, path) = found.await?.ok_or_else(missing)?;
        let mut answer = answer::of_bytes(StatusCode::OK, "application/octet-stream", bytes.into());
        let disposition = format!("attachment; filename=version-{number}.{}", playable_ending(path).unwrap_or("txt"));
        if let Ok(value) = HeaderValue::try_from(disposition) {
            answer.headers_mut().insert(header::CONTENT_DISPOSITION, value);
        }
        Ok(answer)
    }

    fn token_in(&self, request: &Request) -> Result<Vec<u8>, Refusal> {
        let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let (scheme, token) = credentials.and_then(|text| text.split_once(' ')).ok_or_else(unknown_token)?;
        if !scheme.eq_ignore_ascii_case("bearer") {
            return Err(unknown_token());
        }
        origin::check_same_origin(request.headers(), &self.shared.options.web.hosts)?;
        Ok(token.trim().into())
    }

    async fn holder_of(&self, token: Vec<u8>) -> Result<String, Refusal> {
        self.entrants_store.run(move |store| store.holder_of(&token)).await?.ok_or_else(unknown_token)
    }

    async fn check_rate(&self, entrant: String) -> Result<(), Refusal> {
        let most = self.shared.options.web.uploads_per_hour;
        let ages = self.entrants_store.run(move |store| store.ages_of_uploads(&entrant, SECONDS_IN_HOUR)).await?;
        // There is room for another once the oldest of the last `most` uploads is an hour old.
        let Some(age) = ages.iter().rev().nth(most as usize - 1) else { return Ok(()) };
        let wait = SECONDS_IN_HOUR - age;
        let minutes = counted(wait.div_ceil(60).into(), "minute");
        let reason = format!("you may make {} an hour; try again in {minutes}", counted(most.into(), "upload"));
        Err(Refusal::with_header(StatusCode::TOO_MANY_REQUESTS, reason, header::RETRY_AFTER, wait))
    }
}

fn unknown_token() -> Refusal {
    let reason =
        "this needs your token, as `Authorization: Bearer TOKEN`; if it is refused, ask the organiser for a new one";
    Refusal::with_header(StatusCode::UNAUTHORIZED, reason, header::WWW_AUTHENTICATE, "Bearer")
}

fn check_not_a_form(request: &Request) -> Result<(), Refusal> {
    if request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let reason = "send the file itself as the body, and not a form; with curl, use --data-binary @FILE";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, reason));
    }
    Ok(())
}

async fn read_body(request: &mut Request, most_mb: u32) -> Result<Vec<u8>, Refusal> {
    let most = u64::from(most_mb) << 20;
    let too_large = || {
        let reason = format!("an upload is limited to {most_mb} MB; leave out what it does not need");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    let broken = || Refusal::new(StatusCode::BAD_REQUEST, "the upload broke off; send it again");
    if request.body().size_hint().lower() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    while let Some(frame) = timeout(UPLOAD_SILENCE, request.body_mut().frame()).await.map_err(|_| broken())? {
        let frame = frame.map_err(|_| broken())?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        if bytes.len() as u64 > most {
            return Err(too_large());
        }
    }
    if bytes.is_empty() {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "the body is empty; with curl, add --data-binary @FILE"));
    }
    Ok(bytes)
}

/// Reads what is left of a request and keeps none of it. A client that waits to be asked for its body is not asked.
pub(super) async fn discard_body(request: &mut Request) {
    if !request.headers().contains_key(header::EXPECT) {
        let read_to_end = async { while let Some(Ok(_)) = request.body_mut().frame().await {} };
        let _ = timeout(DISCARD_TIME, read_to_end).await;
    }
}
