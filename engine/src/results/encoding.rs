//! How numbers, sets of ids and other values are written into a column.

use roaring::RoaringBitmap;
use serde::Serialize;

use crate::error::{Error, Result};

pub(super) fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Failed(error.to_string()))
}

/// The ids in Roaring's portable format.
pub(super) fn bitmap_bytes(mut ids: RoaringBitmap) -> Vec<u8> {
    ids.optimize();
    let mut bytes = Vec::with_capacity(ids.serialized_size());
    ids.serialize_into(&mut bytes).expect("writing to memory cannot fail");
    bytes
}

#[inline]
pub(super) fn push_leb128(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Splits the first number off the bytes, or gives `None` if they do not begin with one.
#[inline]
pub(super) fn take_leb128(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(number);
        }
    }
    None
}
