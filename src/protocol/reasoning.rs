//! Tasks that compute with a formula and answer questions about it.

use crate::formula::{Expr, Language, parse};
use crate::reason::{self, *};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluate {
    pub formula: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluated {
    #[serde(with = "crate::packed")]
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Differentiate {
    pub formula: String,
    /// One column for a first derivative, two for a second.
    pub by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub formula: String,
    pub language: Language,
    #[serde(default)]
    pub placement: crate::table::Placement,
}

tasks! {
    "evaluate": Evaluate => Evaluated = |task, call| Evaluated {
        values: Expr::parse_for(&task.formula, call.table)?.evaluate_in_steps(call.table, call.crew).await?,
    };
    "differentiate": Differentiate => String =
        |task, _| task.by.iter().try_fold(parse(&task.formula)?, |expr, by| expr.derivative(by))?.to_string();
    "exportFormula": Export => String = |task, call| {
        Expr::parse_for(&task.formula, call.table)?.export(call.table, task.language, &task.placement, call.crew).await?
    };
    "rewriteFormula": RewriteOptions => Rewritten =
        |task, call| reason::rewrite(call.crew, call.table, &task).await?;
    "findSensitivity": SensitivityOptions => Sensitivities =
        |task, call| reason::sensitivity(call.crew, call.table, &task.subject).await?;
    "solveBoundary": BoundaryOptions => Boundary =
        |task, call| reason::boundary(call.crew, call.table, &task).await?;
    "deriveStatements": StatementOptions => Statements =
        |task, call| reason::statements(call.crew, call.table, &task.subject).await?;
    "findHazards": HazardOptions => Hazards =
        |task, call| reason::hazards(call.crew, call.table, &task.subject).await?;
    "describeRegion": RegionOptions => Region = |task, call| reason::region(call.crew, call.table, &task).await?;
    "findWayOut": WayOutOptions => WayOut = |task, call| reason::way_out(call.crew, call.table, &task).await?;
    "combineFormulas": CombineOptions => Combinations =
        |task, call| reason::combine(call.crew, call.table, &task).await?;
    "predict": Model => Predictions = |model, call| reason::predict(call.crew, call.table, &model).await?;
}
