//! Watches one process tree, and ends all of it.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read},
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{self, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Signal, kill_process, kill_process_group};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{
    Ending, Finished, Line, Result, Stop,
    output::{Ends, LineSplitter, plain},
};

const MOST_OUTPUT_BYTES: u64 = 256 << 20;
const TICK: Duration = Duration::from_millis(20);
const BETWEEN_MEMORY_CHECKS: Duration = Duration::from_millis(250);
/// Without a sandbox, a process that left the tree can hold the pipe open for ever.
const LONGEST_DRAIN: Duration = Duration::from_secs(2);

pub(crate) struct Watch<'a> {
    pub timeout: Duration,
    pub memory_mb: u32,
    pub events: Option<File>,
    pub is_cancelled: &'a dyn Fn() -> bool,
    /// Hears the id of the process group once it exists.
    pub on_start: &'a dyn Fn(u32),
}

pub(crate) fn run(
    mut command: process::Command,
    watch: Watch<'_>,
    on_line: &mut dyn FnMut(Line<'_>),
) -> Result<Finished> {
    let system = System::new()
        .map_err(|error| Stop::NotRun(format!("Processes cannot be watched here: {error}.")))?;
    let (pipe, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).process_group(0);
    let child = command.spawn().map_err(|error| {
        Stop::NotRun(format!("{} could not start: {error}.", command.get_program().display()))
    })?;
    // It holds our copies of the pipe's writing end.
    drop(command);
    (watch.on_start)(child.id());
    let mut tree = Tree { child, system, seen: HashSet::new() };
    let chunks = read_in_background(pipe);
    let mut reader = Reader { events: watch.events, on_line, state: ReaderState::default() };
    let (started, mut memory_checked) = (Instant::now(), Instant::now());
    let ending = loop {
        match chunks.recv_timeout(TICK) {
            Ok(chunk) => reader.output(&chunk),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(TICK / 10),
            Err(RecvTimeoutError::Timeout) => {}
        }
        reader.events();
        if let Some(status) = tree.child.try_wait()? {
            break Ending::Exited(status.code().unwrap_or(128 + status.signal().unwrap_or(0)));
        } else if (watch.is_cancelled)() {
            return Err(Stop::Cancelled);
        } else if started.elapsed() > watch.timeout {
            break Ending::TimedOut(watch.timeout);
        } else if reader.state.bytes > MOST_OUTPUT_BYTES {
            break Ending::TooMuchOutput;
        } else if memory_checked.elapsed() > BETWEEN_MEMORY_CHECKS {
            if tree.memory() > u64::from(watch.memory_mb) << 20 {
                break Ending::OutOfMemory { limit_mb: watch.memory_mb };
            }
            memory_checked = Instant::now();
        }
    };
    drop(tree);
    let deadline = Instant::now() + LONGEST_DRAIN;
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(chunk) = chunks.recv_timeout(left)
    {
        reader.output(&chunk);
    }
    Ok(Finished { ending, output: reader.finish() })
}

fn read_in_background(mut pipe: io::PipeReader) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {}
    });
    receiver
}

struct Reader<'a> {
    events: Option<File>,
    on_line: &'a mut dyn FnMut(Line<'_>),
    state: ReaderState,
}

#[derive(Default)]
struct ReaderState {
    output: LineSplitter,
    events: LineSplitter,
    kept: Ends,
    bytes: u64,
}

impl Reader<'_> {
    fn output(&mut self, chunk: &[u8]) {
        self.state.bytes += chunk.len() as u64;
        self.state.output.push(chunk, &mut |line| {
            let line = plain(&String::from_utf8_lossy(line));
            self.state.kept.push(&line);
            (self.on_line)(Line::Output(&line));
        });
    }

    fn events(&mut self) {
        let Some(file) = &mut self.events else { return };
        let mut buffer = [0; 32 << 10];
        while self.state.bytes <= MOST_OUTPUT_BYTES
            && let Ok(length @ 1..) = file.read(&mut buffer)
        {
            self.state.bytes += length as u64;
            self.state.events.push(&buffer[..length], &mut |line| {
                (self.on_line)(Line::Event(&String::from_utf8_lossy(line)));
            });
        }
    }

    fn finish(mut self) -> String {
        self.events();
        if self.state.output.has_pending() {
            self.output(b"\n");
        }
        self.state.kept.into_text()
    }
}

/// Dropping it kills the child and all that it started.
struct Tree {
    child: process::Child,
    system: System,
    /// With their start times, as an id may be used again. Some may have left the group since.
    seen: HashSet<(Pid, u64)>,
}

impl Tree {
    fn members(&mut self) -> Vec<&sysinfo::Process> {
        let facts = ProcessRefreshKind::nothing().with_memory().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, facts);
        let all = self.system.processes();
        let is_running = matches!(self.child.try_wait(), Ok(None));
        let is_ours = |it: &sysinfo::Process| {
            (is_running && it.pid().as_u32() == self.child.id())
                || self.seen.contains(&(it.pid(), it.start_time()))
        };
        let descends = |it: &&sysinfo::Process| {
            let line = std::iter::successors(Some(*it), |it| all.get(&it.parent()?));
            line.take(all.len()).any(is_ours)
        };
        let members: Vec<_> = all.values().filter(descends).collect();
        self.seen = members.iter().map(|it| (it.pid(), it.start_time())).collect();
        members
    }

    fn memory(&mut self) -> u64 {
        self.members().iter().map(|it| it.memory()).sum()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let id = |raw: u32| rustix::process::Pid::from_raw(raw.try_into().ok()?);
        let members: Vec<_> =
            self.members().iter().filter_map(|it| id(it.pid().as_u32())).collect();
        // An error means that they are gone already.
        let _ = id(self.child.id()).map(|group| kill_process_group(group, Signal::KILL));
        for member in members {
            let _ = kill_process(member, Signal::KILL);
        }
        let _ = self.child.wait();
    }
}
