//! Standard output, whose reader may leave early.

use std::io::{self, Write};

/// A command whose exit status is a verdict must reach it even if nobody reads on.
pub(super) struct Stdout {
    pub outlives_reader: bool,
}

impl Stdout {
    fn excuse<T>(&self, written: io::Result<T>, as_if: T) -> io::Result<T> {
        match written {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => Ok(as_if),
            written => written,
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.excuse(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.excuse(io::stdout().flush(), ())
    }
}
