//! `info`, on one pattern.

use serde_json::json;

use crate::common::{GLIDER, Sandbox};

#[test]
fn it_reports_what_the_file_says() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", format!("#N Glider\n#O Richard Guy\n#C One\n#C Two\n{GLIDER}"));
    let report = sandbox.json("info a.rle");
    assert_eq!([&report["name"], &report["author"]], ["Glider", "Richard Guy"]);
    assert_eq!(report["comments"], json!(["One", "Two"]));
    assert_eq!(report["bounds"], json!({ "x": "0", "y": "0", "width": "3", "height": "3" }));
    let text = sandbox.ok("info a.rle");
    assert!(text.starts_with("file        a.rle\nname        Glider\n"), "{text}");
    assert!(text.ends_with("comments    One\n            Two\n"), "{text}");
}

#[test]
fn a_pattern_may_be_an_apgcode_or_stdin() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("info xq4_6frc")["population"], "12");
    let lines = sandbox.pipe("info - --json", GLIDER).expect(0).json_lines();
    assert_eq!([&lines[0]["file"], &lines[0]["population"]], ["-", "5"]);
    sandbox.pipe("info -", "").expect(1).says("stdin");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let text = format!("#N a\x1b[2Jb\n#C \u{9b}31m \x1b]0;title\x07\n{GLIDER}");
    for line in ["info -", "info - --json", "info - --each", "info \x1b[2J.rle"] {
        let outcome = sandbox.pipe(line, text.clone());
        let printed = outcome.text() + &outcome.stderr;
        assert!(printed.contains("[2J"), "{line}: {printed:?}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{line}: {printed:?}");
    }
}
