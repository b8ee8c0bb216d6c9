//! The board's server as a client sees it, and the saving of collections. `tests/browser` has the page.

#[path = "support/program.rs"]
mod program;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use program::{PROGRAM, run};
use serde_json::{Value, json};
use seriatim::{Collection, Draft};

struct Board {
    child: Child,
    host: String,
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Board {
    fn start(flags: &[&str]) -> Board {
        let mut command = Command::new(PROGRAM);
        command.args(["board", "--no-open", "--port", "0", "--threads", "1"]).args(flags);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Board { host: format!("127.0.0.1:{port}"), child }
    }

    /// HTTP/1.0, so that no answer comes in chunks.
    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        // The server may refuse a long body before all of it is sent. Its answer is what the tests check.
        let _ = stream.write_all(format!("{line} HTTP/1.0\r\n{headers}\r\n{body}").as_bytes());
        stream
    }

    fn headers(&self, length: usize) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n", self.host)
    }

    fn begin(&self, route: &str, body: &str) -> TcpStream {
        self.send(&format!("POST /api/{route}"), &self.headers(body.len()), body)
    }

    fn post(&self, route: &str, body: &Value) -> (u16, String) {
        answer(self.begin(route, &body.to_string()))
    }

    fn wait_for_searches(&self, count: usize) {
        let is_so = |_| {
            std::thread::sleep(Duration::from_millis(20));
            self.post("status", &json!({})).1 == format!(r#"{{"searches":{count}}}"#)
        };
        assert!((0..3000).any(is_so), "there are never {count} searches");
    }
}

/// The status and the body.
fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    // A reset may follow the answer to a body that was not read.
    let _ = stream.read_to_string(&mut text);
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.into())
}

#[track_caller]
fn assert_refused((status, body): (u16, String), wanted: u16, cause: &str) {
    let error = serde_json::from_str::<Value>(&body).unwrap()["error"].to_string();
    assert!(status == wanted && error.contains(cause), "{status}: {body}");
}

fn endless() -> Value {
    json!({"board": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "stipulation": "h=9.5"})
}

#[test]
fn only_its_own_page_is_answered() {
    let board = Board::start(&[]);
    let (host, port) = (&board.host, board.host.split(':').nth(1).unwrap());
    for own in [host, &format!("localhost:{port}")] {
        assert_eq!(
            answer(board.send("GET /", &format!("Host: {own}\r\nOrigin: http://{own}\r\n"), "")).0,
            200
        );
    }
    let twice = format!("{host}\r\nHost: other.test");
    for foreign in
        [&format!("other.test:{port}"), &format!("localhost.other.test:{port}"), "127.0.0.1:1", &twice]
    {
        assert_refused(answer(board.send("GET /", &format!("Host: {foreign}\r\n"), "")), 403, "Host");
    }
    assert_refused(answer(board.send("GET /", "", "")), 403, "Host");
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", &format!("https://{host}")] {
        let headers = format!("{}Origin: {origin}\r\n", board.headers(2));
        assert_refused(answer(board.send("POST /api/start", &headers, "{}")), 403, "Origin");
    }
    // A form on another site can send plain text without asking first.
    let plain = board.headers(2).replace("application/json", "text/plain");
    assert_refused(answer(board.send("POST /api/start", &plain, "{}")), 415, "application/json");
    let get = |path: &str| board.send(&format!("GET {path}"), &format!("Host: {host}\r\n"), "");
    assert_eq!(answer(get("/api/start")).0, 405);
    for path in ["/Cargo.toml", "/../Cargo.toml", "/%2e%2e/Cargo.toml", "/src/web/page/shell/main.js"] {
        assert_refused(answer(get(path)), 404, "nothing");
    }
    let mut page = String::new();
    get("/").read_to_string(&mut page).unwrap();
    assert!(page.contains("default-src 'self'") && page.contains("frame-ancestors 'none'"));
}

#[test]
fn a_bad_request_is_refused_with_its_cause_and_stops_nothing() {
    let board = Board::start(&[]);
    let play = |rules: &str, plies: &[&str]| {
        board.post("play", &json!({"game": {"rules": rules, "plies": plies}, "text": ""}))
    };
    assert_refused(answer(board.begin("play", "{")), 400, "JSON");
    assert_refused(board.post("play", &json!({"text": ""})), 422, "game");
    assert_refused(play("itallian", &[]), 422, "itallian");
    assert_refused(play("poc", &["e2e5"]), 422, "cannot reach e5");
    assert_refused(play("poc", &["[FEN"]), 422, "no ply in UCI");
    assert_refused(play("poc", &["g1f3"; 2001]), 422, "the limit is 2000 plies");
    assert_refused(board.post("draw", &json!({"fen": "8/8", "arrows": []})), 422, "bad FEN");
    assert_refused(board.post("open", &json!({"bytes": "*"})), 422, "Base64");
    assert_refused(board.post("open", &json!({"bytes": ""})), 422, "no game and no problem");
    assert_refused(board.post("open", &json!({"bytes": "AAEC"})), 422, "text");
    let (status, saved) = board.post("save", &json!({"changed": {"7": endless()}, "added": []}));
    assert!(status == 200 && saved.contains("no problem 8"), "{saved}");
    assert_refused(answer(board.send("POST /api/open", &board.headers(1 << 30), "")), 413, "12 MiB");
    assert!(board.post("search/verify", &json!({"board": "x"})).1.contains(r#""message":"the board `x`"#));
    assert!(
        board.post("search/verdicts", &json!(vec![endless(); 101])).1.contains("the limit is 100 problems")
    );
    assert_eq!(answer(board.send("\u{1}", "", "")).0, 400);
    drop(board.send("POST /api/play", &board.headers(100), "{"));
    assert_eq!(play("poc", &["e2e4"]).0, 200);
}

#[test]
fn requests_at_once_are_bounded() {
    let board = Board::start(&[]);
    let mut stalled = Vec::new();
    let refusal = (0..100).find_map(|_| {
        stalled.push(board.send("POST /api/status", &board.headers(2), "{"));
        Some(board.post("status", &json!({}))).filter(|(status, _)| *status != 200)
    });
    assert_refused(refusal.unwrap(), 429, "16 requests at once");
    drop(stalled);
    board.wait_for_searches(0);
}

#[test]
#[ignore = "waits for the server's 30 s"]
fn a_half_sent_request_is_closed() {
    let board = Board::start(&[]);
    let halves = [
        "",
        "POST /api/status HTTP/1.1\r\nHost: loc",
        &format!("POST /api/status HTTP/1.1\r\n{}\r\n{{", board.headers(2)),
    ];
    let streams = halves.map(|half| {
        let mut stream = TcpStream::connect(&board.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(half.as_bytes()).unwrap();
        stream
    });
    for (mut stream, half) in streams.into_iter().zip(halves) {
        assert!(stream.read_to_end(&mut Vec::new()).is_ok(), "it is still open after `{half}`");
    }
}

#[test]
fn searches_are_bounded_and_end_with_their_requests() {
    let board = Board::start(&[]);
    let first = board.begin("search/verify", &endless().to_string());
    board.wait_for_searches(1);
    let others = [(); 3].map(|()| board.begin("search/verify", &endless().to_string()));
    board.wait_for_searches(4);
    assert_refused(board.post("search/verify", &endless()), 429, "4 searches are running");
    assert_eq!(board.post("play", &json!({"game": {"rules": "poc", "plies": []}, "text": "e4"})).0, 200);
    drop(others);
    board.wait_for_searches(1);
    board.post("stop", &json!({"search": 0}));
    let lines = answer(first).1;
    assert!(lines.contains(r#""mark":"unknown""#) && lines.ends_with("{\"end\":\"stopped\"}\n"), "{lines}");
}

#[test]
fn the_time_limit_is_for_a_whole_request() {
    let mut twins = endless();
    twins["twins"] = "Remove a2\n".repeat(900).into();
    let lines = Board::start(&["--time-limit", "0.3"]).post("search/verify", &twins).1;
    assert!(lines.matches("\"card\"").count() < 4 && lines.ends_with("{\"end\":\"time\"}\n"), "{lines}");
}

#[test]
fn it_says_why_it_cannot_start() {
    let (taken, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let (port, large) = (taken.local_addr().unwrap().port().to_string(), program::path(&folder, "large.olv"));
    std::fs::File::create(&large).unwrap().set_len(9 << 20).unwrap();
    for (words, cause) in [
        (&["--port", &port][..], "is taken"),
        (&[&program::path(&folder, "none.olv")], "cannot open it"),
        (&[&large], "up to 8 MiB"),
    ] {
        let run = run("board", &[words, &["--no-open"]].concat(), "");
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn every_file_of_the_page_is_served() {
    let board = Board::start(&[]);
    let page = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page"));
    let mut paths = vec![page.to_path_buf()];
    while let Some(path) = paths.pop() {
        if let Ok(folder) = path.read_dir() {
            paths.extend(folder.map(|file| file.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(page).unwrap().to_str().unwrap().replace('\\', "/");
        let status = answer(board.send(&format!("GET /{name}"), &format!("Host: {}\r\n", board.host), "")).0;
        assert_eq!(status == 200, !name.starts_with("report/") && name != "shell/types.js", "{name}");
    }
}

/// The file with one of its problems changed.
fn saved(file: &[u8], place: usize, change: impl FnOnce(&mut Draft)) -> Vec<u8> {
    let collection = Collection::read(file.into()).unwrap();
    let mut draft = collection.drafts().nth(place).unwrap().0;
    change(&mut draft);
    collection.with(&[(place, draft)].into(), &[]).unwrap()
}

#[test]
fn a_collection_keeps_its_encoding_its_line_ends_and_its_other_keys() {
    let file = "# Mine\n---\nauthors: [Benkő]\nalgebraic:\n  white: [Kb6, Rh1]  # two\n  black: [Ka8]\n\
                stipulation: '#1'\n\n# why\nkeywords:\n- Miniature\n---\nalgebraic: {white: [Ka1]}\noptions: [Circe]";
    let wanted = file.replace("stipulation: '#1'", "stipulation: '#12'");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = |text: &str| text.replace('ő', "ö").chars().map(|letter| letter as u8).collect();
    let saves: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        utf16,
        latin,
    ];
    for save in saves {
        assert_eq!(saved(&save(file), 0, |_| {}), save(file));
        assert_eq!(saved(&save(file), 0, |draft| draft.stipulation = "#12".into()), save(&wanted));
    }
    let lettered = saved(file.as_bytes(), 0, |draft| draft.twins = "Remove h1\nd) Move h1 g1".into());
    assert_eq!(
        Collection::read(lettered).unwrap().drafts().next().unwrap().0.twins,
        "Remove h1\nd) Move h1 g1"
    );
    let collection = Collection::read(file.into()).unwrap();
    let (fairy, refusal) = collection.drafts().nth(1).unwrap();
    assert!(refusal.unwrap().to_string().contains("Circe"));
    assert!(collection.with(&[(1, fairy)].into(), &[]).is_err());
}

#[test]
fn popeyes_input_is_changed_in_its_own_language() {
    let file = "AnfangProblem\nBemerkung Steine bleiben\nSteine weiss Kb6 Th1\n  schwarz Ka8\nFord #1 Opti OhneBrett\n\
                WeiteresProblem Forsyth k7/8/1K6/8/8/8/8/7T Ford h#1 EndeProblem\n";
    let changed = saved(file.as_bytes(), 0, |draft| {
        (draft.board, draft.twins) = ("k7/8/1K6/8/8/8/8/6Q1".into(), "Substitute Q R".into());
    });
    let wanted = "AnfangProblem\nBemerkung Steine bleiben\nSteine weiss Kb6 Dg1\n  schwarz Ka8\nFord #1 Opti OhneBrett\n\
                  Zwilling Ersetze D T\nWeiteresProblem Forsyth k7/8/1K6/8/8/8/8/7T Ford h#1 EndeProblem\n";
    assert_eq!(String::from_utf8(changed).unwrap(), wanted);
    let changed = saved(file.as_bytes(), 1, |draft| draft.stipulation = "#2".into());
    assert_eq!(String::from_utf8(changed).unwrap(), file.replace("Ford h#1", "Forderung #2"));
}

#[test]
fn a_list_of_men_keeps_its_order_and_its_layout() {
    let olive = |white: &str| format!("algebraic:\n  black: [Ka8]\n  white:{white}\nstipulation: '#1'\n");
    let popeye = |white: &str| format!("BeginProblem\npieces white {white} black Ka8\nstip #1\nEndProblem\n");
    let (moved, other) = ("k7/8/1K6/8/8/8/P6P/7R", "k7/8/1K6/8/8/8/P7/3S2QR".replace('S', "N"));
    for (file, board, wanted) in [
        (olive(" [Ph2, Rh1, Pc2, Kb6]"), moved, olive(" [Ph2, Rh1, Pa2, Kb6]")),
        (olive(" [Pa2, Rh1, Pc2, Rg1, Kb6]"), &other, olive(" [Pa2, Rh1, Qg1, Kb6, Sd1]")),
        (olive("\n  - Rh1\n  - Kb6"), moved, olive("\n  - Rh1\n  - Kb6\n  - Pa2\n  - Ph2")),
        (popeye("Ph2c2 Rh1 Kb6"), moved, popeye("Ph2a2 Rh1 Kb6")),
        (popeye("Pc2a2 Rh1g1 Kb6"), &other, popeye("Pa2 Rh1 Qg1 Kb6 Sd1")),
    ] {
        for line_end in ["\n", "\r\n"] {
            let changed =
                saved(file.replace('\n', line_end).as_bytes(), 0, |draft| draft.board = board.into());
            assert_eq!(String::from_utf8(changed).unwrap(), wanted.replace('\n', line_end));
        }
    }
}

/// Changes every field of every problem and adds a problem, and then changes them all back.
fn change_everything(file: Vec<u8>) {
    let collection = Collection::read(file).unwrap();
    let old = collection.drafts().enumerate().filter(|(_, (_, refusal))| refusal.is_none());
    let old = BTreeMap::from_iter(old.map(|(place, (draft, _))| (place, draft)));
    let mut new = old.clone();
    for draft in new.values_mut() {
        (draft.board, draft.stipulation) = ("k7/8/1K6/8/8/8/8/5N1R".into(), "h#3".into());
        (draft.author, draft.solutions) = ("Ő: one & Twin Two".into(), "2.1.1".into());
        draft.source = "A book: page 3".into();
        (draft.options, draft.solution) = ("SetPlay NoCastling e1".into(), "1.Kb8 #\n2.Rh8".into());
        draft.twins = "ZeroPosition Add black Sa1\nContinued Mirror a1<-->h1 Stipulation #2".into();
    }
    let added = new.values().next().unwrap().clone();
    let changed = Collection::read(collection.with(&new, std::slice::from_ref(&added)).unwrap()).unwrap();
    let drafts = Vec::from_iter(changed.drafts().map(|(draft, _)| draft));
    assert!(new.iter().all(|(&place, draft)| drafts[place] == *draft));
    assert_eq!(
        (drafts.len(), &drafts.last().unwrap().twins),
        (collection.drafts().count() + 1, &added.twins)
    );
    let back = Collection::read(changed.with(&old, &[]).unwrap()).unwrap();
    let setting = |(draft, _): (Draft, _)| (draft.board, draft.stipulation, draft.twins, draft.source);
    assert!(collection.drafts().map(setting).zip(back.drafts().map(setting)).all(|(old, new)| old == new));
}

#[test]
fn every_field_of_a_problem_can_be_changed() {
    let olive = include_str!("../docs/collection.olv");
    let unread = "---\nalgebraic:\n  white: [Kb6, Rh1]\n  black: [Ka8]\nstipulation: '#1'\ntwins:\n  b: Continued ...\n";
    change_everything(format!("{olive}{unread}").into());
    change_everything(run("convert", &["--to", "popeye"], olive).out.into());
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_collections_can_be_changed() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/formats")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let paths =
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "olv" || it == "inp")));
    assert!(paths.len() > 5);
    for path in paths {
        println!("{path:?}");
        change_everything(std::fs::read(path).unwrap());
    }
}
