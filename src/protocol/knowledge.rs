//! Tasks that learn, check, apply and exchange knowledge.

use crate::knowledge::{
    self, Agreement, AgreementOptions, Applied, ApplyOptions, Conflict, ConflictOptions, Domain, Flip,
    FlipOptions, Harvest, HarvestOptions, Item, LearnOptions, Learned, RankOptions, Ranking, RefineOptions,
    Refined,
};
use serde::{Deserialize, Serialize};

/// Asks for a domain with some kept items added.
#[derive(Serialize, Deserialize)]
pub struct Promotion {
    domain: Domain,
    items: Vec<Item>,
}

tasks! {
    "learnKnowledge": LearnOptions => Learned =
        |options, call| knowledge::learn(call.crew, call.table, &options).await?;
    "checkKnowledge": ConflictOptions => Vec<Conflict> =
        |options, call| knowledge::conflicts(call.crew, call.table, &options).await?;
    "checkSlopes": AgreementOptions => Vec<Agreement> =
        |options, call| knowledge::check_slopes(call.crew, call.table, &options).await?;
    "describeFlip": FlipOptions => Flip =
        |options, call| knowledge::describe_flip(call.crew, call.table, &options).await?;
    "harvestTerms": HarvestOptions => Harvest =
        |options, call| knowledge::harvest(call.crew, call.table, &options).await?;
    "refineFormulas": RefineOptions => Refined =
        |options, call| knowledge::refine(call.crew, call.table, &options).await?;
    "rankTerms": RankOptions => Ranking = |options, call| options.rank(call.crew, call.table).await?;
    "applyDomain": ApplyOptions => Applied = |options, call| options.apply(call.table)?;
    "promote": Promotion => Domain = |Promotion { mut domain, items }, _| {
        items.iter().try_for_each(|item| domain.absorb(item.into()).map(drop))?;
        domain
    };
}
