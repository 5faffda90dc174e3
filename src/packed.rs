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

/// Serializes many texts as one, since each string is costly to hand to JavaScript and between its threads.
pub mod texts {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Joined {
        text: String,
        /// In UTF-16 units, as JavaScript counts.
        #[serde(with = "super")]
        lengths: Vec<u32>,
    }

    pub fn serialize<S: Serializer>(texts: &[String], serializer: S) -> Result<S::Ok, S::Error> {
        let length = |text: &String| if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let lengths = texts.iter().map(|text| length(text) as u32).collect();
        Joined { text: texts.concat(), lengths }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        let Joined { text, lengths } = Joined::deserialize(deserializer)?;
        let mut rest = text.as_str();
        let take = |&length: &u32| {
            let (text, later) = rest.split_at(bytes_in(rest, length as usize));
            rest = later;
            text.to_owned()
        };
        Ok(lengths.iter().map(take).collect())
    }

    /// How many bytes the first `units` of UTF-16 take up.
    fn bytes_in(text: &str, mut units: usize) -> usize {
        if text.get(..units).is_some_and(str::is_ascii) {
            return units;
        }
        let fits =
            |character: &char| units.checked_sub(character.len_utf16()).map(|left| units = left).is_some();
        text.chars().take_while(fits).map(char::len_utf8).sum()
    }
}
