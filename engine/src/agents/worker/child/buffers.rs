//! Empties the buffers in which a library's language holds output back, so that it arrives with the call that printed it.
//!
//! C's `stdout` is flushed after every message in any case. Free Pascal offers no way to flush from outside, and is told
//! instead that it writes to a terminal.
#![allow(unsafe_code)]

use std::ffi::c_void;

use libloading::Library;

use crate::os::worker_process;

/// `export!` in the Rust SDK defines this, since a Rust library has a standard output of its own.
const RUST_FLUSH: &str = "ringside_sdk_flush";
/// The names of `std::ostream::flush`, and of `std::cout` and `std::clog`, in libstdc++ and in libc++.
const CXX_NAMES: [(&str, [&str; 2]); 2] = [
    ("_ZNSo5flushEv", ["_ZSt4cout", "_ZSt4clog"]),
    ("_ZNSt3__113basic_ostreamIcNS_11char_traitsIcEEE5flushEv", ["_ZNSt3__14coutE", "_ZNSt3__14clogE"]),
];

type StreamFlush = unsafe extern "C" fn(*mut c_void) -> *mut c_void;

#[derive(Clone, Default)]
pub(super) struct Buffers {
    rust_flush: Option<unsafe extern "C" fn()>,
    /// C++ streams have buffers of their own after `sync_with_stdio(false)`.
    streams: Vec<(StreamFlush, *mut c_void)>,
}

impl Buffers {
    /// Looks in the library and in those that it links. It must never be unloaded.
    pub fn of(library: &Library) -> Self {
        // SAFETY: the SDK gives the symbol this type.
        let rust_flush = unsafe { library.get::<unsafe extern "C" fn()>(RUST_FLUSH) }.ok().map(|symbol| *symbol);
        let mut streams = Vec::new();
        for (flush_name, stream_names) in CXX_NAMES {
            // SAFETY: in the C++ ABI, a member function with no arguments takes its object as a C function would.
            let Ok(flush) = (unsafe { library.get::<StreamFlush>(flush_name) }) else { continue };
            for name in stream_names {
                // SAFETY: this only takes the object's address.
                let stream = unsafe { library.get::<*mut c_void>(name) };
                streams.extend(stream.ok().map(|stream| (*flush, *stream)));
            }
        }
        Self { rust_flush, streams }
    }

    pub fn flush(&self) {
        if let Some(flush) = self.rust_flush {
            // SAFETY: the SDK's function may be called at any time.
            unsafe { flush() };
        }
        for &(flush, stream) in &self.streams {
            // SAFETY: a stream starts with the pointer to its virtual table. That is still null if it has never been
            // constructed, which older libraries do only for a program that includes <iostream>.
            let is_constructed = unsafe { !stream.cast::<*const c_void>().read().is_null() };
            if is_constructed {
                // SAFETY: the stream is constructed, and the standard ones are never destroyed.
                unsafe { flush(stream) };
            }
        }
        worker_process::flush_all_output();
    }
}
