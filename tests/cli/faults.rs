//! Runs that are interrupted, hindered or watched on a terminal.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, geteuid};

use crate::support::{BINARY, Folder};

const RECORDS: usize = 6000;
const UNTOUCHED: [&str; 2] = ["in.csv", "in.out"];

/// Each record draws a warning, and so a kilobyte of `--debug` lines.
fn job(keys: &str, records: usize) -> Folder {
    let input = format!("A,B\n{}", format!("1,{}\n", "x".repeat(1000)).repeat(records));
    Folder::with(keys, &[("a", "[A]"), ("b", "[A] * [B]")]).file("in.csv", input).file("in.out", "earlier")
}

fn long_job() -> Folder {
    job("", RECORDS)
}

fn whole_output() -> String {
    format!("a,b\n{}", "1,\n".repeat(RECORDS))
}

/// A run that stands in the middle of its file for as long as nobody reads its stdout.
struct Held {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Held {
    fn start(folder: &Folder, stderr: impl Into<Stdio>) -> Self {
        let mut child =
            folder.command(BINARY).arg("--debug").stdout(Stdio::piped()).stderr(stderr).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout
            .by_ref()
            .lines()
            .find(|line| line.as_ref().unwrap().starts_with("[expr error]"))
            .unwrap()
            .unwrap();
        assert_eq!(folder.names().len(), UNTOUCHED.len() + 1, "an output is under way");
        Self { child, stdout }
    }

    fn signal(self, signal: Signal) -> Self {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        self
    }

    fn release(mut self) -> ExitStatus {
        io::copy(&mut self.stdout, &mut io::sink()).unwrap();
        self.child.wait().unwrap()
    }
}

#[test]
fn a_killed_run_leaves_the_earlier_output_and_the_next_run_tidies_up() {
    let folder = long_job();
    Held::start(&folder, Stdio::null()).signal(Signal::SIGKILL).release();
    assert_eq!(folder.read("in.out"), "earlier");
    folder.run(&[]).exits(2).wrote(&whole_output());
    assert_eq!(folder.names(), UNTOUCHED);
}

#[test]
fn an_input_that_changes_while_it_is_read_is_an_error() {
    for keys in ["", "csv_input_encoding: 'windows-1252'"] {
        let (folder, log) = (job(keys, RECORDS), tempfile::NamedTempFile::new().unwrap());
        let held = Held::start(&folder, log.reopen().unwrap());
        let folder = folder.file("in.csv", "A,B\n1,2\n");
        assert_eq!(held.release().code(), Some(1), "{keys}");
        assert!(fs::read_to_string(log).unwrap().contains("has changed"));
        assert_eq!(folder.read("in.out"), "earlier");
    }
}

#[test]
fn ctrl_c_leaves_nothing_behind() {
    // More than any number of workers reads ahead, so that the signal finds work left to cancel.
    let folder = job("", 64_000);
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        assert_eq!(
            Held::start(&folder, Stdio::null()).signal(signal).release().signal(),
            Some(signal as i32)
        );
        assert_eq!(folder.read("in.out"), "earlier");
        assert_eq!(folder.names(), UNTOUCHED);
    }
}

#[test]
fn a_closed_pipe_loses_no_output() {
    let folder = long_job();
    let (reader, writer) = io::pipe().unwrap();
    let Held { mut child, stdout } = Held::start(&folder, writer);
    drop((reader, stdout));
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(folder.read("in.out"), whole_output());
}

#[test]
fn two_runs_share_a_folder() {
    let folder = long_job();
    let first = Held::start(&folder, Stdio::null());
    folder.run(&[]).exits(2).wrote(&whole_output());
    assert_eq!(first.release().code(), Some(2));
    assert_eq!(folder.read("in.out"), whole_output());
    assert_eq!(folder.names(), UNTOUCHED);
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_earlier_output() {
    let folder = long_job();
    let limited = |script| {
        folder.run_command(folder.command("sh").args([
            "-c",
            &format!("ulimit -f 1; exec \"$0\" {script}"),
            BINARY,
        ]))
    };
    limited("").exits(1).wrote("earlier").reports("error", &["in.out", "cannot be written"]);
    assert_eq!(folder.names(), UNTOUCHED);
    limited("--dry-run --debug >log").exits(1).reports("error", &["standard output"]);
    limited("--dry-run --trace-file log").exits(1).reports("error", &["trace"]);
}

#[test]
fn a_read_only_folder_is_an_error() {
    let folder = long_job();
    // Permissions do not bind root, and another user may not reach the binary where it is.
    folder.run_command(folder.command("cp").args([BINARY, "copy"])).exits(0);
    let mut command = folder.command(folder.path("copy"));
    if geteuid().is_root() {
        command.uid(65534);
    }
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o555)).unwrap();
    let ran = folder.run_command(&mut command);
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
    ran.exits(1).wrote("earlier").reports("error", &["in.out", "permissions"]);
}

#[test]
fn a_terminal_gets_a_progress_bar_and_colour() {
    let (folder, terminal) = (long_job(), nix::pty::openpty(None, None).unwrap());
    let mut screen = BufReader::new(File::from(terminal.master));
    let mut wait_for = |last: u8| {
        let mut shown = Vec::new();
        screen.read_until(last, &mut shown).unwrap();
        String::from_utf8(shown).unwrap()
    };
    let run = Held::start(&folder, terminal.slave);
    assert!(wait_for(b'%').contains('░'));
    // The rest of what it shows must be read while it runs.
    let status = std::thread::spawn(|| run.release());
    assert!(wait_for(b'^').contains("mwarning\u{1b}["));
    assert_eq!(status.join().unwrap().code(), Some(2));
}
