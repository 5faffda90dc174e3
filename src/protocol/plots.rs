//! Tasks on plots.

use crate::survey::{AssessOptions, Assessment, Sheet, SheetOptions, Truth, TruthOptions};

tasks! {
    "surveyPlane": SheetOptions => Sheet = |options, call| options.survey(call.crew, call.table).await?;
    "assessRows": AssessOptions => Assessment = |options, call| options.assess(call.crew, call.table).await?;
    "trueSigns": TruthOptions => Truth = |options, call| options.truth(call.crew, call.table).await?;
}
