//! Simplifies or expands a formula, and keeps the original if the table can tell the two apart.

use super::{Error, space::typical, subject::side_of};
use crate::crew::Crew;
use crate::formula::Expr;
use crate::table::{Table, wording::counted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RewriteOptions {
    pub formula: String,
    pub rewrite: Rewrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Rewrite {
    Simplify,
    Expand,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rewritten {
    /// The rewritten formula, or the original if that was kept.
    pub text: String,
    pub size: usize,
    /// The rows on which the rewrite would change the class, or the value by more than rounding.
    pub changed_rows: usize,
    /// Why the original was kept, if it was.
    pub note: Option<String>,
}

pub async fn rewrite(crew: Crew<'_>, table: &Table, options: &RewriteOptions) -> Result<Rewritten, Error> {
    let original = Expr::parse_for(&options.formula, table)?;
    let kept = |changed_rows, note: String| {
        Ok(Rewritten { text: original.to_string(), size: original.size(), changed_rows, note: Some(note) })
    };
    let rewritten = match options.rewrite {
        Rewrite::Simplify => Ok(original.simplify()),
        Rewrite::Expand => original.expand(),
    };
    let rewritten = match rewritten {
        Ok(same) if same == original && options.rewrite == Rewrite::Expand => {
            return kept(0, "There is nothing to multiply out.".into());
        }
        Ok(same) if same == original => return kept(0, "No shorter form was found.".into()),
        Ok(rewritten) => rewritten,
        Err(too_long) => return kept(0, too_long.to_string()),
    };
    let before = original.evaluate_in_steps(table, crew).await?;
    let after = rewritten.evaluate_in_steps(table, crew).await?;
    let usual = typical(&before).1;
    let differs = |(a, b): &(&f64, &f64)| {
        side_of(**a) != side_of(**b) || (*a - *b).abs() > 1e-6 * a.abs().min(b.abs()) + 1e-9 * usual
    };
    match before.iter().zip(&after).filter(differs).count() {
        0 => {
            Ok(Rewritten { text: rewritten.to_string(), size: rewritten.size(), changed_rows: 0, note: None })
        }
        rows => kept(
            rows,
            format!(
                "The original is kept, because {rewritten} gives another class or value on {}.",
                counted(rows, "row")
            ),
        ),
    }
}
