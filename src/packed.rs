//! Serializes a long column of numbers as one run of bytes: `#[serde(with = "crate::packed")]`.
//!
//! JavaScript receives a `Uint8Array` to view as a typed array, in place of one value per row. The
//! bytes are in the machine's order, so this is for messages, not for stored files.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
    if bytes.len() % size_of::<T>() != 0 {
        return Err(D::Error::custom("a packed column ends in the middle of a value"));
    }
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}
