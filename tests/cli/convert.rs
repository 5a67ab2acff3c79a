//! `convert`.

use serde_json::json;

use crate::common::Sandbox;

/// The sorted cells that a conversion gives.
fn cells(sandbox: &Sandbox, arguments: &str) -> Vec<(i64, i64)> {
    let listing = sandbox.ok(&format!("convert {arguments} -o - --format lif"));
    let pairs = listing.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let (x, y) = line.split_once(' ').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    });
    let mut cells: Vec<_> = pairs.collect();
    cells.sort();
    cells
}

#[test]
fn every_format_keeps_the_cells() {
    let sandbox = Sandbox::stocked();
    let files = ["a.rle", "a.mc", "a.rle.gz", "A.MC.GZ", "a.cells", "a.lif"];
    sandbox.ok(&format!("convert glider.rle -o {}", files.join(" -o ")));
    for file in files {
        assert_eq!(cells(&sandbox, file), [(0, 2), (1, 0), (1, 2), (2, 1), (2, 2)], "{file}");
        assert_eq!(
            sandbox.bytes(file).starts_with(&[0x1f, 0x8b]),
            file.len() > 6 && file != "a.cells"
        );
    }
}

#[test]
fn it_crops_then_transforms_then_shifts() {
    let sandbox = Sandbox::stocked();
    let images = [
        ("identity", (2, 1)),
        ("rot90", (-1, 2)),
        ("rot180", (-2, -1)),
        ("rot270", (1, -2)),
        ("flip-x", (-2, 1)),
        ("flip-y", (2, -1)),
        ("transpose", (1, 2)),
        ("anti-transpose", (-1, -2)),
    ];
    for (name, (x, y)) in images {
        let arguments = format!("glider.rle --shift -10,20 --transform {name} --crop -5,1,10,1");
        assert_eq!(cells(&sandbox, &arguments), [(x - 10, y + 20)], "{name}");
    }
    sandbox.run("convert glider.rle --shift 1,024 -o a.rle").expect(2);
    sandbox.run("convert glider.rle --crop 0,0,5 -o a.rle").expect(2).says("X,Y,W,H");
    sandbox.run("convert glider.rle").expect(2).says("--output");
}

#[test]
fn it_works_on_the_tree() {
    let sandbox = Sandbox::new();
    let before = sandbox.json("run breeder --gens 1e9 -o big.mc");
    sandbox.ok("convert big.mc --transform rot90 --shift 1e30,3 -o turned.mc");
    let after = sandbox.json("info turned.mc");
    assert_eq!(after["population"], "1302084180212404");
    assert_eq!(after["bounds"]["width"], before["bounds"]["height"]);
    let report = sandbox.json("diff big.mc turned.mc --any-orientation");
    assert_eq!(report["shift"], json!({ "x": format!("1{}", "0".repeat(30)), "y": "3" }));
}

#[test]
fn it_warns_of_what_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("row.rle", "#CXRLE Pos=0,0\nx = 4, y = 1, rule = B3/S23:P10,2\n4o!");
    sandbox.run("convert row.rle --shift 3,0 -o a.rle").expect(0).says("dropped 2 cells");
    let kept = cells(&sandbox, "row.rle --transform rot90 --shift 0,-3");
    assert_eq!(kept, [(0, -1), (0, 0)]);
    sandbox
        .run("convert glider --rule B2/S34H --transform rot90 -o a.rle")
        .expect(0)
        .says("symmetry");
}
