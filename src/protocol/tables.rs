//! Tasks on tables.

use crate::crew::Crew;
use crate::sample::{ComputedColumn, Sampling};
use crate::table::{Column, Kind, Profile, Table};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ProfileColumns {}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ChangeKind {
    pub column: String,
    pub kind: Kind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WriteCsv {
    /// The columns to write as dates.
    #[serde(default)]
    pub dates: Vec<String>,
}

tasks! {
    "sampleFunction": Sampling => Table = |sampling, call| sampling.sample(call.crew).await?;
    "computeColumn": ComputedColumn => Column = |column, call| column.compute(call.table, call.crew).await?;
    "profileColumns": ProfileColumns => Vec<Profile> = |_, call| profiles(call.table, call.crew).await;
    "changeKind": ChangeKind => Column =
        |change, call| call.table.column(&change.column)?.to_kind(change.kind, call.crew).await;
    "writeCsv": WriteCsv => ByteBuf = |task, call| call.table.write_csv(&task.dates, call.crew).await.into_bytes().into();
}

async fn profiles(table: &Table, crew: Crew<'_>) -> Vec<Profile> {
    let mut profiles = Vec::new();
    for column in table.columns() {
        profiles.push(column.profile());
        crew.breathe().await;
    }
    profiles
}
