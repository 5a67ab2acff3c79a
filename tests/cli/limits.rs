//! The limits of `docs/limits.md`: what is inside works, and what is past is refused by name.

use crate::common::Sandbox;

#[test]
fn the_largest_count_works_and_survives_a_file() {
    let sandbox = Sandbox::stocked();
    let report = sandbox.json("run glider.rle --gens 4e9999 -o far.mc -o far.rle");
    assert_eq!(report["bounds"]["x"], format!("1{}", "0".repeat(9999)));
    sandbox.ok("diff far.mc far.rle");
    sandbox.ok("diff glider.rle far.mc --align");
}

#[test]
fn past_a_limit_the_message_names_it() {
    let sandbox = Sandbox::stocked();
    sandbox.write("run.rle", "x = 1, y = 1\n1000000000001o!");
    sandbox.write("many.rle", "x = 1, y = 1\n1000000001o!");
    sandbox.write("wide.rle", "x = 1, y = 1\no40000$40000bo!");
    sandbox.write("digits.rle", format!("x = 1, y = 1\n{}bo!", "9".repeat(10_237)));
    sandbox.write("deep.mc", "[M2]\n34001 0 0 0 0\n");
    for (line, status, limit) in [
        ("run glider.rle --gens 1e10000", 2, "10000 digits"),
        ("run glider.rle --gens 1 --threads 1025", 2, "1024"),
        ("run glider.rle --gens 1 --memory 1023K", 2, "1M"),
        ("info glider.rle --rule B3/S23:T2000000001,5", 2, "2000000000"),
        ("info run.rle", 1, "10^12"),
        ("info digits.rle", 1, "digits"),
        ("info deep.mc", 1, "34000"),
        ("convert many.rle -o out.rle", 1, "1000000000 cells"),
        ("convert many.rle -o out.lif", 1, "1000000000 cells"),
        ("convert wide.rle -o out.cells", 1, ".mc"),
        ("census many.rle", 1, "10000000"),
    ] {
        let outcome = sandbox.run(line).expect(status);
        assert!(outcome.stderr.replace(',', "").contains(limit), "{line}: {}", outcome.stderr);
    }
}
