//! A `localdost serve` of the test's own, and the terminal's side of a dot's day.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use serde_json::Value;

pub use crate::tested::ADDS;
use crate::world::*;

pub const BREAK_ADD: (&str, &str) = ("a + b", "a - b");

pub struct Served {
    process: Child,
    pub address: String,
    pub owner: String,
    pub phone: String,
    pub phone_link: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl World {
    pub fn serve(&self, args: &[&str]) -> Served {
        Served::start(&mut self.localdost(&[&["serve", "--port", "0"], args].concat()))
    }

    /// The JSON of a command that exits 0.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--format", "json"]].concat()).exits(0).json()
    }

    /// The cart, whose `topic` fails its one test, with a dot that has checked it.
    pub fn broken_cart(&self, flags: &[&str]) -> Repo<'_> {
        let repo = self.cart(&[ADDS], &[]);
        repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
        let dot = self.json(&[&["dot", "add", "cart"], flags].concat());
        assert_eq!(each(&dot["runs"], "conclusion"), ["failure"]);
        repo
    }

    /// The one draft of a defect, in any state.
    #[track_caller]
    pub fn only_defect(&self) -> Value {
        let drafts = self.json(&["inbox", "list", "--all"]);
        let defects: Vec<_> =
            list(&drafts).iter().filter(|it| it["kind"] != "post_report").collect();
        assert_eq!(defects.len(), 1, "{drafts:#}");
        defects[0].clone()
    }
}

impl Served {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut after =
            |mark| lines.next().unwrap().unwrap().split_once(mark).unwrap().1.to_owned();
        let (address, owner, phone_link) = (after("http://"), after("#token="), after("Phone: "));
        let phone = phone_link.split_once("#token=").unwrap().1.to_owned();
        Self { process, address, owner, phone, phone_link }
    }

    /// `line` is a method and a path. The Host header is the server's own unless one is given.
    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let mut request = format!("{line} HTTP/1.1\r\nConnection: close\r\n");
        if !headers.iter().any(|(name, _)| *name == "Host") {
            request += &format!("Host: {}\r\n", self.address);
        }
        request.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        request += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    pub fn with(&self, token: &str, line: &str, body: &Value) -> Reply {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.send(line, &[("Authorization", &format!("Bearer {token}"))], &body)
    }

    pub fn call(&self, line: &str, body: Value) -> Reply {
        self.with(&self.owner, line, &body)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}"), Value::Null).is(200)
    }

    /// Asks until the answer is as wanted.
    #[track_caller]
    pub fn until(&self, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..1200 {
            let answer = self.get(path);
            if wanted(&answer) {
                return answer;
            }
            sleep(Duration::from_millis(150));
        }
        panic!("{path} stays {:#}", self.get(path))
    }

    /// The exit status, after a signal such as `TERM`.
    pub fn stop(mut self, signal: &str) -> Option<i32> {
        let kill = format!("kill -{signal} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.process.wait().unwrap().code()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// A 400 that names the field.
    #[track_caller]
    pub fn blames(self, field: &str) {
        assert_has(text(&self.is(400)["message"]), field);
    }
}
