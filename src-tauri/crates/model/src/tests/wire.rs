//! A server that shows each request byte for byte, which aimock's journal does not.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

#[derive(Clone)]
pub struct Heard {
    pub path: String,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

impl Heard {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Wire {
    pub url: String,
    heard: Arc<Mutex<Vec<Heard>>>,
}

impl Wire {
    /// `answer` gives the status, with any headers on lines after it, and the body.
    pub fn serve(answer: impl Fn(&Heard) -> (String, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let heard = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&heard);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&mut BufReader::new(&stream));
                log.lock().unwrap().push(request.clone());
                let (head, body) = answer(&request);
                // The client may have left.
                let _ = write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{body}");
            }
        });
        Self { url, heard }
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }

    pub fn last(&self) -> Heard {
        self.heard().pop().unwrap()
    }
}

pub fn ok(body: Value) -> (String, Value) {
    ("200 OK".to_owned(), body)
}

fn read(stream: &mut impl BufRead) -> Heard {
    let head: Vec<_> = stream.lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
    let headers = head[1..].join("\n").to_lowercase();
    let length = headers.lines().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    BufReader::new(stream.take(length.unwrap_or(0))).read_to_string(&mut body).unwrap();
    Heard { path: head[0].split(' ').nth(1).unwrap().to_owned(), headers, body }
}
