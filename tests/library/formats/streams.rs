//! Cutting a stream of many patterns.

use std::io::{BufReader, Read};

use super::*;

/// Each piece's line and population, or None if it cannot be read.
fn pieces(stream: impl AsRef<[u8]>) -> Vec<(u64, Option<usize>)> {
    let summary = |piece: format::Piece| {
        (piece.line, read(piece.text).ok().map(|loaded| loaded.pattern.cells().count()))
    };
    format::split(stream.as_ref()).map(|piece| summary(piece.unwrap())).collect()
}

#[test]
fn patterns_are_found_among_a_programs_chatter() {
    let stream = "Searching B3/S23 to depth 20!\n\
        ............................................................\n\
        #C Found one!\n\nx = 3, y = 3\nbo$2bo$\n3o!\n\
        12 nodes, 0 sec\n\
        2o$2o! 3o!\n\
        \"xs6_696\",\"1021\"\n\
        x = 9, y = 9\no$o\n\
        [M2]\n**$\n4 0 0 0 1\n\
        xp2_7\n";
    let found = [
        (3, Some(5)),
        (9, Some(4)),
        (9, Some(3)),
        (10, Some(6)),
        (11, None),
        (13, Some(2)),
        (16, Some(3)),
    ];
    assert_eq!(pieces(stream), found);
    assert_eq!(pieces(gzip(stream.replace('\n', "\r\n"))), found);
}

#[test]
fn a_stream_of_something_else_is_one_piece() {
    assert_eq!(pieces("!Blinker\nOOO\n"), [(1, Some(3))]);
    assert_eq!(pieces("Nothing was found.\n"), [(1, None)]);
    assert_eq!(pieces("\n"), []);
}

#[test]
fn a_piece_is_given_before_more_input_is_asked_for() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("the search is still running"))
        }
    }
    let mut pieces = format::split(BufReader::new(b"x = 3, y = 1\n3o!\n".chain(Stalled)));
    assert_eq!(pieces.next().unwrap().unwrap().text, b"x = 3, y = 1\n3o!");
    assert!(pieces.next().unwrap().is_err());
    assert!(pieces.next().is_none());
}
