//! The limits of the web server.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::config;
use super::server::{Reply, Server, bearer, invite};
use crate::arena::{Arena, assert_mentions, list};

fn empty_ladder(arena: &Arena, flags: &[&str]) -> (Server, String) {
    let server = Server::start(arena, &config(arena, "dots", "", &[]), flags);
    (server, invite(arena, "ada"))
}

#[test]
fn an_upload_past_a_limit_is_refused_and_makes_no_version() {
    let arena = Arena::new();
    let (server, token) = empty_ladder(&arena, &["--upload-mb", "1", "--uploads-per-hour", "2"]);
    let refused = |reply: Reply, status, words: &str| {
        assert_eq!(reply.status, status, "{}", reply.text());
        assert_mentions(&(reply.text() + &reply.head), &[words]);
    };
    let line = "POST /api/submit?file=a.so";
    refused(server.upload(&token, "a.so", vec![1; (1 << 20) + 1]), 413, "1 MB");
    let announced = [bearer(&token), "Content-Length: 99999999999".into(), "Expect: 100-continue".into()];
    refused(Reply::read(server.begin(line, &announced)), 413, "1 MB");
    let mut chunked = server.begin(line, &[bearer(&token), "Transfer-Encoding: chunked".into()]);
    chunked.write_all(format!("100001\r\n{}\r\n0\r\n\r\n", "x".repeat(0x100001)).as_bytes()).unwrap();
    refused(Reply::read(chunked), 413, "1 MB");
    refused(server.upload(&token, "a.exe", "x"), 415, "hand in a .c");
    refused(server.upload(&token, "a.so", ""), 400, "empty");
    refused(server.ask("POST /api/submit", &[bearer(&token)], b"x"), 400, "?file=");
    refused(
        server.ask(line, &[bearer(&token), "Content-Type: multipart/form-data".into()], b"x"),
        415,
        "--data-binary",
    );
    refused(server.get("/api/submit"), 405, "allow: post");
    refused(server.get("/../state/ladder.db"), 404, "nothing at this address");

    assert_eq!([1 << 20, 1].map(|bytes| server.upload(&token, "a.so", vec![1; bytes]).status), [202; 2]);
    refused(server.upload(&token, "a.so", "third"), 429, "retry-after: 3");
    assert_eq!(list(&server.get_as(&token, "/api/me").json()["versions"]).len(), 2);
}

#[test]
fn a_page_of_another_origin_gets_nothing() {
    let arena = Arena::new();
    let (server, token) = empty_ladder(&arena, &["--host", "ladder.example"]);
    let status = |line, header: &str| server.ask(line, &[bearer(&token), header.into()], b"x").status;
    for line in ["POST /api/submit?file=a.so", "GET /api/me"] {
        for header in ["Origin: http://other.example", "Origin: null", "Sec-Fetch-Site: same-site"] {
            assert_eq!(status(line, header), 403);
        }
    }
    assert_eq!(status("GET /", "Host: other.example"), 421);
    for header in ["Host: Ladder.example:443", "Host: localhost", "Host: [::1]:80", "Origin: https://ladder.example"] {
        assert_eq!(status("GET /api/me", header), 200);
    }
    let preflight = server.ask("OPTIONS /api/submit?file=a.so", &["Origin: http://other.example".into()], b"");
    assert!(preflight.status == 405 && !preflight.head.contains("access-control"));
    assert_mentions(&server.get("/").head, &["frame-ancestors 'none'", "nosniff"]);
}

#[test]
fn idle_connections_shut_out_no_reader_and_break_no_upload() {
    let arena = Arena::new();
    let (server, token) = empty_ladder(&arena, &[]);
    let headers = [bearer(&token), "Content-Length: 2".into(), "Expect: 100-continue".into()];
    let mut upload = server.begin("POST /api/submit?file=a.so", &headers);
    upload.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    assert_eq!(server.upload(&token, "a.so", "meanwhile").status, 429);
    let hold = |number| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(b"GET / HT").unwrap();
        // The kernel drops what does not fit its queue, and the client would wait a second to try again.
        (number % 50 == 0).then(|| server.get("/api/status"));
        stream
    };
    let _idle: Vec<_> = (0..600).map(hold).collect();

    assert_eq!(server.get("/api/standings").status, 200);
    assert!(std::fs::read_dir(format!("/proc/{}/fd", server.process.id())).unwrap().count() < 580);
    upload.write_all(b"ab").unwrap();
    assert_eq!(Reply::read(upload).status, 202);
}

#[test]
fn a_reader_that_takes_gzip_gets_the_same_bytes_in_less() {
    let arena = Arena::new();
    let (server, _) = empty_ladder(&arena, &[]);
    server.rest();
    let packed = server.ask("GET /", &["Accept-Encoding: br, gzip".into()], b"").body;
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
    assert!(unpacked == server.get("/").body && packed.len() < unpacked.len() / 2);
}
