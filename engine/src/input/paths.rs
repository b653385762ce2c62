//! Users' paths: made absolute, and written as text without loss.
//!
//! TOML and JSON hold only Unicode, but a folder may be named in an older encoding. Each byte that is not UTF-8 is
//! written as a private-use character, so that a stored run finds its files again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serializer};

use crate::error::Error;
use crate::os::files::path_from_bytes;

/// Byte `b` is written as this character plus `b`.
const ESCAPES: u32 = 0x10_fe00;

/// The path from the root, with no link resolved. The error names the path as it was given.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(|error| Error::unreadable(path, &error))
}

pub(crate) fn to_text(path: &Path) -> String {
    let escaped = |bytes: &[u8]| -> String {
        bytes.iter().filter_map(|&byte| char::from_u32(ESCAPES + u32::from(byte))).collect()
    };
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for letter in chunk.valid().chars() {
            match byte_of(letter) {
                Some(_) => text += &escaped(letter.to_string().as_bytes()),
                None => text.push(letter),
            }
        }
        text += &escaped(chunk.invalid());
    }
    text
}

pub(crate) fn from_text(text: &str) -> PathBuf {
    let bytes = |letter: char| byte_of(letter).map_or_else(|| letter.to_string().into_bytes(), |byte| vec![byte]);
    path_from_bytes(text.chars().flat_map(bytes).collect())
}

/// This function and `deserialize` serve `#[serde(with)]`.
pub(crate) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&to_text(path))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    Ok(from_text(&String::deserialize(deserializer)?))
}

/// The byte that an escape stands for. ASCII needs none, so no escape can make a slash or a NUL.
fn byte_of(letter: char) -> Option<u8> {
    u8::try_from(u32::from(letter).checked_sub(ESCAPES)?).ok().filter(|byte| !byte.is_ascii())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_bytes_come_back(pieces in vec(prop_oneof![vec(any::<u8>(), 0..4), Just("\u{10fee9}é".into())], 0..8)) {
            let path = path_from_bytes(pieces.concat()).into_os_string();
            prop_assert_eq!(from_text(&to_text(path.as_ref())).into_os_string(), path);
        }
    }

    #[test]
    fn a_path_in_utf8_is_its_own_text() {
        assert_eq!(to_text("/été/a b.txt".as_ref()), "/été/a b.txt");
    }
}
