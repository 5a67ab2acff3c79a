//! What rules do, by facts that do not come from this crate. The naive engine shares the rule's
//! table, so it cannot vouch for that.

use hashlife::{Engine, Options, Universe};

use crate::common::{self, Cells};

fn after(rule: &str, cells: impl IntoIterator<Item = (i64, i64)>, generations: u64) -> Cells {
    let cells: Vec<_> = cells.into_iter().collect();
    let [fast, naive] = [Engine::Auto, Engine::Naive].map(|engine| {
        let universe = Universe::with_options(Options::default().engine(engine)).unwrap();
        let start =
            universe.from_cells(cells.clone()).unwrap().with_rule(rule.parse().unwrap()).unwrap();
        common::cells(&common::advance(&start, generations))
    });
    assert_eq!(fast, naive, "{rule}");
    fast
}

/// Whether the centre is born among the neighbours that are named by the compass.
fn is_born(rule: &str, neighbours: &str) -> bool {
    let offset =
        |name: &str, less, more| i64::from(name.contains(more)) - i64::from(name.contains(less));
    let cells = neighbours.split(' ').map(|name| (offset(name, 'W', 'E'), offset(name, 'N', 'S')));
    after(rule, cells, 1).contains(&(0, 0))
}

#[test]
fn letters_name_their_arrangements() {
    let moore = "1c SE,1e E,2a S SE,2c SW SE,2e S E,2i W E,2k S NE,2n NE SW,\
        3a S SE E,3c NE SE SW,3e N E S,3i NE E SE,3j E NE S,3k N E SW,3n S SE NE,3q S SE NW,3r N S SE,3y N SW SE,\
        4a SW S SE E,4c NW NE SW SE,4e N E S W,4i W E SW SE,4j N S E SW,4k S SE W NE,4n SW S SE NE,\
        4q S SE E NW,4r S SE E W,4t SW S SE N,4w SE S W NW,4y SE S NE NW,4z SE S N NW,\
        5i W E SW S SE,5y N W E SW SE,6a W SW S SE E NE,7c N NE E SE S SW W";
    let hexagonal = "2o S SE,2m N W,2p W E,3o W S SE,3m W E N,3p N W SE,4o NW N E SE,4p N NW S SE";
    for (list, suffix) in [(moore, ""), (hexagonal, "H")] {
        for (name, neighbours) in list.split(',').filter_map(|entry| entry.split_once(' ')) {
            assert!(is_born(&format!("B{name}/S{suffix}"), neighbours), "{name}{suffix}");
            let others = format!("B{}-{}/S{suffix}", &name[..1], &name[1..]);
            assert!(!is_born(&others, neighbours), "{others}");
        }
    }
}

#[test]
fn neighbourhoods_have_their_shapes() {
    let cross = Cells::from([(0, -1), (-1, 0), (1, 0), (0, 1)]);
    assert_eq!(after("B1/SV", [(0, 0)], 1), cross);
    assert_eq!(after("B1/SH", [(0, 0)], 1), &cross | &Cells::from([(-1, -1), (1, 1)]));
}

#[test]
fn a_map_orders_neighbours_as_golly_does() {
    for order in ["NW N NE W C E SW S SE", "S SE W C E NW N", "N W C E S"] {
        let order: Vec<_> = order.split(' ').rev().collect();
        for (bit, neighbour) in order.iter().enumerate().filter(|(_, name)| **name != "C") {
            assert!(is_born(&copying(bit, order.len()), neighbour), "{neighbour} of {order:?}");
        }
    }
}

#[test]
fn a_wolfram_rule_draws_its_history() {
    let rule_30 = [(0, 0), (-1, 1), (0, 1), (1, 1), (-2, 2), (-1, 2), (2, 2)];
    assert_eq!(after("W30", [(0, 0)], 2), Cells::from(rule_30));
}

#[test]
fn b0_rules_store_a_live_background_inverted() {
    let soup = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];
    assert_eq!(after("B0123478/S01234678", soup, 9), after("B3/S23", soup, 9));
    let odd = after("B1245678/S0145678", soup, 1);
    assert_eq!(after("B03/S23", soup, 1), odd);
    assert_eq!(after("B03/S23", soup, 2), after("B56/S58", odd, 1));
}

/// The MAP rule for blocks of `cells` in which each cell copies its neighbour at `bit`.
fn copying(bit: usize, cells: usize) -> String {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = |place: usize| {
        (6 * place..6 * place + 6).fold(0, |digit, block| digit << 1 | block >> bit & 1)
    };
    format!(
        "MAP{}",
        (0..(1usize << cells).div_ceil(6))
            .map(|place| BASE64[digit(place)] as char)
            .collect::<String>()
    )
}

#[test]
fn edges_are_joined_as_in_golly() {
    // Each grid is lettered in reading order, inside the ring of cells that its edges see.
    // The shifted Klein bottles are as bgolly runs them, not as Golly's help draws them.
    for (grid, picture) in [
        ("P4,3", "...... .ABCD. .EFGH. .IJKL. ......"),
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
        ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
        ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
    ] {
        let rows: Vec<&[u8]> = picture.split(' ').map(str::as_bytes).collect();
        let (width, height) = (rows[0].len() - 2, rows.len() - 2);
        let inside = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let place =
            |(x, y): (usize, usize)| (x as i64 - width as i64 / 2, y as i64 - height as i64 / 2);
        // The four diagonal neighbours between them see the whole ring.
        for (bit, dx, dy) in [(8, 0, 0), (6, 2, 0), (2, 0, 2), (0, 2, 2)] {
            for (x, y) in inside() {
                let seeing =
                    inside().filter(|cell| rows[cell.1 + dy][cell.0 + dx] == rows[y + 1][x + 1]);
                let next = after(&format!("{}:{grid}", copying(bit, 9)), [place((x, y))], 1);
                assert_eq!(next, seeing.map(place).collect(), "{grid}, bit {bit}, from {x},{y}");
            }
        }
    }
}
