//! `run`: its reports, its targets and its stops.

use serde_json::{Value, json};

use crate::common::Sandbox;

fn generations(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["generation"].as_str().unwrap()).collect()
}

#[test]
fn the_breeder_needs_no_file() {
    let outcome = Sandbox::new().run("run breeder.rle --gens 1e9").expect(0).says("bundled");
    assert!(outcome.text().contains("population  1,302,084,180,212,404\n"), "{outcome:?}");
}

#[test]
fn reports_for_people_and_for_scripts() {
    let sandbox = Sandbox::stocked();
    assert_eq!(
        sandbox.ok("run glider.rle --gens 4,000"),
        "rule        B3/S23\ngeneration  4,000\npopulation  5\nbounds      3 x 3 at (1000, 1000)\n"
    );
    let far = format!("1{}", "0".repeat(30));
    assert_eq!(
        sandbox.json("run glider.rle --gens 4e30"),
        json!({
            "file": "glider.rle", "generation": format!("4{}", &far[1..]), "population": "5",
            "rule": "B3/S23", "bounds": { "x": far, "y": far, "width": "3", "height": "3" },
        })
    );
    assert_eq!(sandbox.json("run diehard --gens 130")["bounds"], Value::Null);
}

#[test]
fn gens_counts_on_and_to_is_absolute() {
    let sandbox = Sandbox::stocked();
    sandbox.ok("run glider.rle --gens 100 -o later.rle");
    assert_eq!(sandbox.json("run later.rle --gens 120")["generation"], "220");
    assert_eq!(sandbox.json("run later.rle --to 120")["generation"], "120");
    sandbox.run("run later.rle --to 99").expect(1).says("at generation 100");
    sandbox.run("run later.rle").expect(2).says("--gens");
    sandbox.run("run later.rle --gens 1 --to 200").expect(2);
    for bad in ["-1", "1.5", "soon", "1e999999999", "2^99999999999"] {
        sandbox.run(&format!("run later.rle --gens {bad}")).expect(2).says(bad);
    }
}

#[test]
fn the_shared_flags_take_effect() {
    let sandbox = Sandbox::stocked();
    assert_eq!(sandbox.json("run glider.rle --gens 1 --rule b36/s23")["rule"], "B36/S23");
    for engine in ["hashlife", "naive"] {
        let line = format!("run r-pentomino --gens 200 --engine {engine} --threads 3 --memory 64M");
        let report = sandbox.json(&format!("{line} --stats"));
        assert_eq!(report["population"], "120");
        assert_eq!(report["stats"]["engines"], json!([engine]));
        assert_eq!(report["stats"]["memory_cap"], (64 << 20).to_string());
    }
    assert_eq!(sandbox.run("run acorn --gens 1 --quiet").expect(0).stderr, "");
    assert!(sandbox.ok("run acorn --gens 100 --stats").contains("peak memory"));
}

#[test]
fn a_failure_is_a_line_of_json_too() {
    let outcome = Sandbox::new().run("run missing.rle --gens 1 --json").expect(1);
    let [line] = &outcome.json_lines()[..] else { panic!("{outcome:?}") };
    assert_eq!(line["file"], "missing.rle");
    assert!(line["error"].as_str().unwrap().contains("no such file"));
}

#[test]
fn every_stops_at_the_start_and_never_overshoots() {
    let sandbox = Sandbox::stocked();
    let line = "run glider.rle --gens 10 --every 4 --json -o stop-%03d.mc -o end.rle";
    let lines = sandbox.run(line).expect(0).json_lines();
    assert_eq!(generations(&lines), ["0", "4", "8", "10"]);
    let files = "info --json stop-000.mc stop-001.mc stop-002.mc stop-003.mc end.rle";
    assert_eq!(
        generations(&sandbox.run(files).expect(0).json_lines()),
        ["0", "4", "8", "10", "10"]
    );
    assert!(!sandbox.path("stop-004.mc").exists());
    assert_eq!(
        sandbox.ok("run glider.rle --gens 4 --every 4"),
        "generation 0: 5 cells, 3 x 3 at (0, 0)\ngeneration 4: 5 cells, 3 x 3 at (1, 1)\n"
    );
    sandbox.run("run glider.rle --gens 4 --every 0").expect(2);
    sandbox.run("run glider.rle --gens 4 -o stop-%d.mc").expect(2).says("--every");
}

#[test]
fn every_stop_is_shown_in_one_viewport() {
    let line = "run glider.rle --gens 4 --every 4 --show --style ascii --margin 0";
    let shown = Sandbox::stocked().ok(line);
    let rows: Vec<_> = shown.lines().filter(|line| !line.starts_with("generation")).collect();
    assert_eq!(rows, [".*..", "..*.", "***.", "....", "....", "..*.", "...*", ".***"]);
}

#[test]
fn stops_on_stdout_are_a_stream_that_each_reads() {
    let sandbox = Sandbox::stocked();
    let stream = sandbox.ok("run glider.rle --gens 8 --every 4 -o -");
    let lines = sandbox.pipe("info --each - --json", stream).expect(0).json_lines();
    assert_eq!(generations(&lines), ["0", "4", "8"]);
}
