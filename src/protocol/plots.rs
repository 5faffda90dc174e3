//! Tasks on plots.

use crate::survey::{
    AssessOptions, Assessment, LearningCurves, LearningOptions, Sheet, SheetOptions, Truth, TruthOptions,
};

tasks! {
    "surveyPlane": SheetOptions => Sheet = |options, call| options.survey(call.crew, call.table).await?;
    "assessRows": AssessOptions => Assessment = |options, call| options.assess(call.crew, call.table).await?;
    "trueSigns": TruthOptions => Truth = |options, call| options.truth(call.crew, call.table).await?;
    "learningCurves": LearningOptions => LearningCurves =
        |options, call| options.trace(call.crew, call.show).await?;
}
