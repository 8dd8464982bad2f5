//! Starts programs and waits for them, but never for ever.

use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;
use wait_timeout::ChildExt;

/// Far longer than any program needs on a busy machine, so that only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// A program whose output is collected. It is killed if this is dropped before it has ended.
pub struct Process {
    command: String,
    child: Child,
    stdout: Receiver<Vec<u8>>,
    stderr: Receiver<Vec<u8>>,
}

/// Reads on a thread of its own, so that a full pipe does not stop the program.
fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        let mut pipe = BufReader::new(pipe);
        loop {
            let mut line = Vec::new();
            if !matches!(pipe.read_until(b'\n', &mut line), Ok(1..)) || sender.send(line).is_err() {
                return;
            }
        }
    });
    lines
}

/// Another test's child may hold a freshly written executable open for an instant, so that is waited out.
fn spawn(command: &mut Command) -> Child {
    const PAUSE: Duration = Duration::from_millis(10);
    for _ in 0..PATIENCE.as_millis() / PAUSE.as_millis() {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => std::thread::sleep(PAUSE),
            spawned => return spawned.unwrap_or_else(|error| panic!("{command:?} did not start: {error}")),
        }
    }
    panic!("the program of {command:?} is still being written")
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = spawn(command);
        Self {
            command: format!("{command:?}"),
            stdout: lines_of(child.stdout.take().unwrap()),
            stderr: lines_of(child.stderr.take().unwrap()),
            child,
        }
    }

    /// `None` once the pipe is closed.
    fn next_line(&self, pipe: &Receiver<Vec<u8>>) -> Option<Vec<u8>> {
        match pipe.recv_timeout(PATIENCE) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("{} has fallen silent", self.command),
        }
    }

    fn rest_of(&self, pipe: &Receiver<Vec<u8>>) -> Vec<u8> {
        std::iter::from_fn(|| self.next_line(pipe)).flatten().collect()
    }

    /// Waits for a line on standard error that begins so, and gives the rest of it.
    pub fn says(&mut self, start: &str) -> String {
        while let Some(line) = self.next_line(&self.stderr) {
            if let Some(rest) = String::from_utf8_lossy(&line).strip_prefix(start) {
                return rest.trim_end().to_owned();
            }
        }
        panic!("{} never said {start}", self.command)
    }

    fn wait(&mut self) -> ExitStatus {
        let status = self.child.wait_timeout(PATIENCE).unwrap();
        status.unwrap_or_else(|| panic!("{} did not end", self.command))
    }

    /// Waits for its end. The output lacks what [`Process::says`] has read.
    pub fn finish(mut self) -> Output {
        Output {
            status: self.wait(),
            stdout: self.rest_of(&self.stdout),
            stderr: self.rest_of(&self.stderr),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait_timeout(PATIENCE);
    }
}

pub fn output_of(command: &mut Command) -> Output {
    Process::start(command).finish()
}
