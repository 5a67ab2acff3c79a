//! `hashlife soup`.

use crate::common::Sandbox;
use crate::render::Picture;

#[test]
fn a_seed_decides_the_cells() {
    let sandbox = Sandbox::new();
    let cells = |flags: &str| sandbox.ok(&format!("soup 30x20 {flags} --format txt --quiet"));
    assert_eq!(cells("--seed 7"), cells("--seed 7 --density 50%"));
    assert_ne!(cells("--seed 7"), cells("--seed 8"));
    assert_ne!(cells(""), cells(""));
}

#[test]
fn the_file_says_how_to_make_it_again() {
    let sandbox = Sandbox::new();
    let first = sandbox.ok("soup 20x10 --density 0.3");
    let command = first.lines().find_map(|line| line.split_once("hashlife ")).unwrap().1;
    assert_eq!(sandbox.ok(command), first);
}

#[test]
fn the_density_is_the_share_of_live_cells() {
    let sandbox = Sandbox::new();
    for (density, expected) in [("0", 0..=0), ("0.1", 5700..=6300), ("1", 60_000..=60_000)] {
        sandbox.ok(&format!("soup 300x200 --seed 1 --density {density} -o s.mc"));
        let info = sandbox.json("info s.mc");
        assert!(expected.contains(&info["population"].as_str().unwrap().parse::<u32>().unwrap()));
    }
}

#[test]
fn a_soup_fills_a_bounded_grid() {
    let sandbox = Sandbox::new();
    sandbox.ok("soup 41x20 --density 1 --rule B3/S23:T41,20 -o s.rle -o s.png");
    let info = sandbox.json("info s.rle");
    assert_eq!((&info["population"], &info["rule"]), (&"820".into(), &"B3/S23:T41,20".into()));
    assert_eq!(Picture::from_png(&sandbox.bytes("s.png")).size, (41 * 32, 20 * 32));
    sandbox.run("soup 42x20 --rule B3/S23:T41,20").expect(2).says("does not fit");
}

#[test]
fn bad_sizes_and_densities_are_refused() {
    let sandbox = Sandbox::new();
    for arguments in ["0x5", "5", "1e30x2", "5x5 --density 1.5", "5x5 --density NaN"] {
        sandbox.run(&format!("soup {arguments}")).expect(2);
    }
    sandbox.run("soup 1e9x1e9 -o s.mc").expect(1);
}
