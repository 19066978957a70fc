//! HTTP by hand, so that a test can say anything in it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use crate::support::PATIENCE;

/// `line` is the method and the path. `headers` take the place of the usual ones.
pub fn request(address: &str, line: &str, headers: &[&str], body: &str) -> (u16, String) {
    let usual = [format!("Host: {address}"), format!("Content-Length: {}", body.len())];
    let is_replaced =
        |usual: &str| headers.iter().any(|it| it.split(':').next() == usual.split(':').next());
    let all = usual
        .iter()
        .map(String::as_str)
        .filter(|it| !is_replaced(it))
        .chain(headers.iter().copied());
    let head = String::from_iter(all.map(|header| format!("{header}\r\n")));
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(format!("{line} HTTP/1.1\r\n{head}\r\n{body}").as_bytes()).unwrap();

    let mut reply = BufReader::new(stream);
    let lines = reply.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(lines.map(|line| line.to_lowercase()));
    let length = head.iter().find_map(|it| it.strip_prefix("content-length:")?.trim().parse().ok());
    let mut text = String::new();
    reply.take(length.unwrap_or(0)).read_to_string(&mut text).unwrap();
    (head[0].split(' ').nth(1).unwrap().parse().unwrap(), text)
}
