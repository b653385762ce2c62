//! A ladder of 100 entrants: how soon a newcomer is ranked, its games a second beside those of `run`, how quickly it
//! answers, and what 1,000 submissions leave behind.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use crate::arena::{Arena, compiled, number};
use crate::play;
use crate::server::{Server, games, invite};

const ENTRANTS: usize = 100;
const READERS: usize = 50;
/// Each reader asks for the whole page once a second, so many times.
const READS: usize = 10;
const SUBMISSIONS: usize = 1000;

/// Each game with its settings. The first has games so short that taking in the entrants is much of the work.
const LADDERS: [(&str, &str); 3] = [
    ("dots", "dots.sizes = [4, 6]\nschedule.rounds = 50"),
    ("dots", "dots.sizes = [4, 6, 10]\nschedule.rounds = 50"),
    ("battleship", "battleship.boards = 10000"),
];

pub fn hundred_entrants(_: &Arena) {
    for (game, settings) in LADDERS {
        let config = &format!("game = '{game}'\nenter = ['entries']\n{settings}");
        let arena = Arena::new();
        let library = template(game);
        let enter = |number| _ = arena.write(&format!("entries/entrant-{number}.so"), version(&library, number));
        (0..ENTRANTS).for_each(enter);
        let plain_seconds = play(&arena, config, &[]).seconds;

        let started = Instant::now();
        let mut server = Server::start(&arena, config, &[]);
        server.patience = Duration::from_secs(3600);
        server.wait_for("/api/status", |_| server.log().matches("has passed").count() == ENTRANTS);
        server.rest();
        let total = number(&server.get("/api/status").json()["games"]);
        let seconds = started.elapsed().as_secs_f64();
        println!("A ladder of {ENTRANTS} copies of the C template for {game}, with {total} games:");
        println!("  `run`   {:7.0} games a second", total / plain_seconds);
        println!("  `serve` {:7.0}, {:.2} of that (target: at least 0.8)", total / seconds, plain_seconds / seconds);

        let mut newcomers = ENTRANTS..;
        let mut drop_one = || {
            let number = newcomers.next().unwrap();
            let mut stamp = server.get("/api/status").json()["stamp"].take();
            let dropped = Instant::now();
            enter(number);
            // The standings are large, and reading them all the time would take a core from the server.
            let name = format!("entrant-{number}");
            while games(&server.get("/api/standings").json(), &name) == 0 {
                server.wait_for("/api/status", |status| status["stamp"] != stamp);
                stamp = server.get("/api/status").json()["stamp"].take();
            }
            dropped
        };
        let dropped = drop_one();
        let first_rank = dropped.elapsed();
        server.wait_for("/api/status", |status| status["state"] == "resting");
        println!("  a drop is ranked in {first_rank:.1?} (target: 5 s), and settled in {:.1?}", dropped.elapsed());
        drop_one();
        println!("  one that comes while another plays is ranked in {:.1?}", drop_one().elapsed());

        let page = server.ask("GET /", &["Accept-Encoding: gzip".into()], b"").body;
        let served = answer_times(&server.address);
        let bare = answer_times(&bare_server(page.clone()));
        println!("  its page of {} kB, to {READERS} readers while it plays:", page.len() / 1000);
        println!("    a bare server of those bytes: median {:.1?}, 99th percentile {:.1?}", bare[0], bare[1]);
        println!("    the ladder:                   median {:.1?}, 99th percentile {:.1?}", served[0], served[1]);
    }
}

pub fn many_submissions(_: &Arena) {
    let arena = Arena::new();
    let library = template("battleship");
    let server = Server::start(&arena, "game = 'battleship'\nbattleship.boards = 100", &[]);
    let tokens: Vec<_> = (0..ENTRANTS).map(|number| invite(&arena, &format!("entrant-{number}"))).collect();
    let process = format!("/proc/{}", server.process.id());
    let count = |folder| fs::read_dir(format!("{process}/{folder}")).unwrap().count();
    println!("A ladder at rest, as each of {ENTRANTS} entrants uploads again and again:");
    for uploads in (ENTRANTS..=SUBMISSIONS).step_by(ENTRANTS) {
        for (token, number) in tokens.iter().zip(uploads..) {
            server.upload(token, "bot.so", version(&library, number)).json();
        }
        server.rest();
        // The last review starts threads of its own.
        thread::sleep(Duration::from_secs(2));
        let status = fs::read_to_string(format!("{process}/status")).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim();
        let tasks = fs::read_dir(format!("{process}/task")).unwrap().flatten();
        let children: String = tasks.flat_map(|task| fs::read_to_string(task.path().join("children"))).collect();
        println!(
            "  {uploads:4} submissions: {memory}, {} descriptors, {} threads, {} child processes",
            count("fd"),
            count("task"),
            children.split_whitespace().count()
        );
    }
}

fn template(game: &str) -> Vec<u8> {
    let source = format!("../../plugins/examples/c/{game}/strategy.c");
    fs::read(compiled(&source, &["-O2", "-shared", "-fPIC"])).unwrap()
}

/// The same library with other bytes at its end, so that it has a hash of its own.
fn version(library: &[u8], number: usize) -> Vec<u8> {
    [library, &number.to_le_bytes()].concat()
}

/// The median and the 99th percentile of the times from connecting to the page's last byte.
fn answer_times(address: &str) -> [Duration; 2] {
    let read = |_| {
        let started = Instant::now();
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n").unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
        let taken = started.elapsed();
        thread::sleep(Duration::from_secs(1).saturating_sub(taken));
        taken
    };
    let mut times: Vec<_> = thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(|| (0..READS).map(read).collect::<Vec<_>>())).collect();
        readers.into_iter().flat_map(|reader| reader.join().unwrap()).collect()
    });
    times.sort();
    [50, 99].map(|percent| times[times.len() * percent / 100])
}

/// Starts a thread that sends these bytes to whoever asks, and returns its address.
fn bare_server(page: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().take(READERS * READS).flatten() {
            assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
            stream.write_all(&page).unwrap();
        }
    });
    address
}
