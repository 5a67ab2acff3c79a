//! Outputs are checked before the work, and written whole or not at all.

use crate::common::{Running, Sandbox};

#[test]
fn bad_paths_are_refused_before_the_work() {
    let sandbox = Sandbox::stocked();
    std::fs::create_dir(sandbox.path("folder.rle")).unwrap();
    let endless =
        |flags: &str| sandbox.run(&format!("run chaos.rle --gens 1e9 --memory 64M {flags}"));
    endless("-o no/such/out.mc").expect(1).says("no/such");
    endless("--every 1e8 -o no/such/%d.mc").expect(1).says("no/such");
    endless("--checkpoint no/such/state.mc").expect(1).says("no/such");
    endless("-o folder.rle").expect(1).says("folder.rle");
    endless("-o out.jpg").expect(2).says("out.jpg");
    endless("-o - --format jpg").expect(2).says("jpg");
    endless("-o - --json").expect(2).says("stdout");
    endless("-o ./state.mc --checkpoint state.mc").expect(2).says("checkpoint");
    endless("-o big.ppm --viewport 0,0,1e9,1e9 --zoom 1").says("pixels");
    assert_eq!(sandbox.list("."), ["chaos.rle", "folder.rle", "glider.rle"]);
}

#[test]
fn too_many_cells_for_rle_cost_no_other_output() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "kept");
    let outcome = sandbox.run("run breeder --gens 1e9 -o old.rle -o new.mc").expect(1).says(".mc");
    assert!(outcome.text().contains("1,302,084,180,212,404"));
    assert_eq!(sandbox.text("old.rle"), "kept");
    assert_eq!(sandbox.json("info new.mc")["population"], "1302084180212404");
    assert_eq!(sandbox.list("."), ["new.mc", "old.rle"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::stocked();
    for flags in ["", "--json", "-o - --quiet"] {
        let line = format!("run glider.rle --gens 1e30 --every 1 {flags}");
        let mut run = Running::start(sandbox.command(&line));
        run.line();
        run.0.stdout = None;
        assert_eq!(run.finish().expect(0).stderr, "");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use crate::common::Sandbox;

    #[test]
    fn links_and_permissions_survive() {
        let sandbox = Sandbox::stocked();
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
        fs::create_dir(sandbox.path("links")).unwrap();
        sandbox.write("old.rle", "old");
        fs::set_permissions(sandbox.path("old.rle"), Permissions::from_mode(0o604)).unwrap();
        symlink("../old.rle", sandbox.path("links/a.rle")).unwrap();
        symlink("../new.rle", sandbox.path("links/b.rle")).unwrap();
        sandbox
            .shell("umask 027; hashlife convert glider.rle -o links/a.rle -o links/b.rle")
            .expect(0);
        assert!(
            sandbox.path("links/a.rle").is_symlink() && sandbox.path("links/b.rle").is_symlink()
        );
        sandbox.ok("diff old.rle new.rle");
        assert_eq!([mode("old.rle"), mode("new.rle")], [0o604, 0o640]);
    }

    #[test]
    fn streams_are_written_to_and_never_replaced() {
        let sandbox = Sandbox::stocked();
        let rle = sandbox.ok("run glider.rle --gens 4 -o -");
        let run = "hashlife run glider.rle --gens 4";
        sandbox.shell(&format!("{{ echo first; {run} -o /dev/stdout; }} > log")).expect(0);
        assert_eq!(sandbox.text("log"), format!("first\n{rle}"));
        sandbox.shell(&format!("{run} -o /dev/fd/3 3>> log")).expect(0);
        assert_eq!(sandbox.text("log"), format!("first\n{rle}{rle}"));
        let through_fifo =
            format!("mkfifo pipe; {run} -o pipe > /dev/null & cat pipe; test -p pipe");
        assert_eq!(sandbox.shell(&through_fifo).expect(0).text(), rle);
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file() {
        let sandbox = Sandbox::new();
        for name in ["old.mc", "old.mc.gz"] {
            sandbox.write(name, "kept");
            let script = format!("ulimit -f 1; hashlife convert breeder -o {name}");
            sandbox.shell(&script).expect(1).says(&format!("cannot write {name}"));
            assert_eq!(sandbox.text(name), "kept");
        }
        assert_eq!(sandbox.list("."), ["old.mc", "old.mc.gz"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_failed_flush_is_an_error() {
        let sandbox = Sandbox::new();
        for script in [
            "convert glider -o /dev/full",
            "convert glider -o - > /dev/full",
            "patterns > /dev/full",
        ] {
            sandbox.shell(&format!("hashlife {script}")).expect(1).says("No space left");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn every_command_writes_its_other_outputs_when_one_disk_is_full() {
    for (command, file) in [
        ("run glider --gens 1", "a.rle"),
        ("convert glider", "a.mc"),
        ("render glider", "a.png"),
        ("soup 8x8", "a.rle"),
        ("plot glider --gens 8", "a.svg"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{command} -o /dev/full -o {file}")).expect(1).says("/dev/full");
        assert_eq!(sandbox.list(""), [file], "{command}");
    }
    for command in ["info glider", "render glider", "patterns", "census glider --json"] {
        let full = Sandbox::new().shell(&format!("hashlife {command} >/dev/full"));
        full.expect(1).says("cannot write to stdout");
    }
}

#[test]
fn a_picture_that_does_not_fit_in_memory_is_not_blamed_on_the_pattern() {
    for command in ["render glider -o a.png", "animate glider --frames 2 -o a.gif"] {
        let line = format!("{command} --viewport 0,0,5000,4000 --zoom 1 --memory 16M");
        let outcome = Sandbox::new().run(&line).expect(1);
        outcome.says("a picture of 5000 x 4000 pixels does not fit").says("--memory");
    }
}
