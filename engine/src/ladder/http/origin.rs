//! Keeps the pages of other sites from using the ladder through a visitor's browser.
//!
//! A token travels only in a header that such a page cannot set, and no answer allows another origin to read it. These
//! checks stand behind that.

use std::net::IpAddr;

use hyper::StatusCode;
use hyper::header::{HOST, HeaderMap, ORIGIN};
use hyper::http::uri::Authority;

use super::answer::Refusal;

/// A site can point its own name at 127.0.0.1, and so become the origin of a ladder on loopback. Such a ladder, and
/// any that has been told its names, answers to no other name.
pub(super) fn check_host(headers: &HeaderMap, is_local: bool, names: &[String]) -> Result<(), Refusal> {
    if !is_local && names.is_empty() {
        return Ok(());
    }
    let Some(host) = text(headers, HOST.as_str()) else { return Ok(()) };
    let authority = host.parse::<Authority>().ok();
    let name = authority.as_ref().map_or(host, Authority::host);
    let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let mut known_names = names.iter().map(String::as_str).chain(["localhost"]);
    if is_address || known_names.any(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let reason = "the ladder does not answer to this name; its organiser can allow it with `serve --host NAME`";
    Err(Refusal::new(StatusCode::MISDIRECTED_REQUEST, reason))
}

/// Refuses a request that a browser has made for a page of another origin. Other clients send neither header.
pub(super) fn check_same_origin(headers: &HeaderMap, names: &[String]) -> Result<(), Refusal> {
    let is_own = |origin: &str| {
        let Some((_, authority)) = origin.split_once("://") else { return false };
        Some(authority) == text(headers, HOST.as_str()) || names.iter().any(|name| name == authority)
    };
    let is_same = match text(headers, "sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => text(headers, ORIGIN.as_str()).is_none_or(is_own),
    };
    if is_same {
        Ok(())
    } else {
        Err(Refusal::new(StatusCode::FORBIDDEN, "a page of another site cannot act for an entrant"))
    }
}

/// A header's value. One that is not text counts as empty, which matches nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
