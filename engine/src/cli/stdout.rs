//! Standard output, whose reader may leave early.

use std::io::{self, Write};

pub(super) struct Stdout {
    /// Whether a closed pipe is ignored. A command whose exit status is a verdict must finish even if nobody reads on.
    pub outlives_reader: bool,
}

impl Stdout {
    fn ignore_closed_pipe<T>(&self, written: io::Result<T>, success: T) -> io::Result<T> {
        match written {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => Ok(success),
            written => written,
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.ignore_closed_pipe(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.ignore_closed_pipe(io::stdout().flush(), ())
    }
}
