//! The kinds of file that are handed in as libraries, and which of them this system loads.

use crate::os::library::IS_APPLE;

/// A Java class starts as a Mach-O file for several processors does. Its version, in the place of their count, is at
/// least this.
const FIRST_JAVA_VERSION: u8 = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LibraryFormat {
    Elf,
    MachO,
    Windows,
}

impl LibraryFormat {
    pub const NATIVE: Self = if IS_APPLE { Self::MachO } else { Self::Elf };

    /// Says what the file is and how to rebuild it, unless it is in this format.
    pub fn check(self, bytes: &[u8]) -> Result<(), String> {
        let kind = match Self::of(bytes) {
            Some(format) if format == self => return Ok(()),
            Some(format) => format!("a {} library", format.system()),
            None if bytes.is_empty() => "empty".into(),
            None if !bytes.iter().take(4096).any(|&byte| byte == 0) => {
                "source code or other text, not a shared library".into()
            }
            None => "not a shared library".into(),
        };
        Err(format!("it is {kind}; {}", self.how_to_build()))
    }

    pub fn how_to_build(self) -> String {
        format!("build it on {} with `cc -shared -fPIC` or as a Rust cdylib, or hand in its source", self.system())
    }

    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x7f, b'E', b'L', b'F', ..] => Some(Self::Elf),
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => Some(Self::MachO),
            [0xca, 0xfe, 0xba, 0xbe | 0xbf, 0, 0, 0, ..FIRST_JAVA_VERSION, ..] => Some(Self::MachO),
            [b'M', b'Z', ..] => Some(Self::Windows),
            _ => None,
        }
    }

    fn system(self) -> &'static str {
        match self {
            Self::Elf => "Linux",
            Self::MachO => "macOS",
            Self::Windows => "Windows",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mac_takes_mach_o_files_for_one_processor_or_several_and_names_any_other_kind() {
        let on_mac = |bytes: &[u8]| LibraryFormat::MachO.check(bytes);
        assert_eq!(on_mac(b"\xcf\xfa\xed\xfe\x0c\0\0\x01"), Ok(()));
        assert_eq!(on_mac(b"\xca\xfe\xba\xbe\0\0\0\x02"), Ok(()));
        assert!(on_mac(b"\x7fELF\x02\x01").unwrap_err().starts_with("it is a Linux library; build it on macOS"));
        let java_class = b"\xca\xfe\xba\xbe\0\0\0\x3d";
        assert!(on_mac(java_class).unwrap_err().starts_with("it is not a shared library"));
    }
}
