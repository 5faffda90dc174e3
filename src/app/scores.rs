//! A formula's errors as tables of text, for the page and for the report.

use super::wording::{percent, quantity};
use crate::search::{Confusion, Details, Findings, Member, Residuals};
use crate::table::wording::grouped;

/// Its first row and its first column are headings.
pub struct Grid {
    pub caption: String,
    pub rows: Vec<Vec<String>>,
}

/// The confusion matrices, if there are classes, and then the other measures.
pub fn errors(found: &Findings, member: &Member) -> Vec<Grid> {
    let parts: Vec<_> = [("Training", Some(&member.train)), ("Test", member.test.as_ref())]
        .into_iter()
        .filter_map(|(name, details)| Some((name, details?)))
        .collect();
    let classes = match (&found.positive, &found.negative, &found.by_class) {
        (Some(positive), Some(negative), None) => [positive.clone(), negative.clone()],
        _ => ["this class".into(), "another".into()],
    };
    let matrices = parts.iter().filter_map(|(name, details)| {
        Some(confusion(name, &classes, &matrix(details.confusion?).map(Vec::from)))
    });
    matrices.chain([measures(&parts)]).collect()
}

/// By true class and then by the class given, with the positive class first.
fn matrix(counts: Confusion) -> [[usize; 2]; 2] {
    [[counts.true_positives, counts.false_negatives], [counts.false_positives, counts.true_negatives]]
}

fn measures(parts: &[(&str, &Details)]) -> Grid {
    let line = |name: &str, cell: &dyn Fn(&Details) -> Option<String>| {
        let cells: Vec<_> = parts.iter().map(|(_, details)| cell(details)).collect();
        let is_known = cells.iter().any(Option::is_some);
        is_known.then(|| headed(name, cells.into_iter().map(|cell| cell.unwrap_or("–".into()))))
    };
    let recall = |name, class: usize| {
        line(name, &|details| {
            let row = matrix(details.confusion?)[class];
            (row != [0, 0]).then(|| percent(row[class] as f64 / (row[0] + row[1]) as f64))
        })
    };
    let residual =
        |name, part: fn(Residuals) -> f64| line(name, &|details| details.residuals.map(part).map(quantity));
    let lines = [
        Some(headed("", parts.iter().map(|(name, _)| name.to_string()))),
        line("Rows", &|details| Some(grouped(details.rows))),
        line("Rows where it is undefined", &|details| Some(grouped(details.undefined))),
        recall("Sensitivity", 0),
        recall("Specificity", 1),
        line("AUC", &|details| details.auc.map(|auc| format!("{auc:.3}"))),
        residual("Root mean square error", |residuals| residuals.root_mean_square),
        residual("Mean absolute error", |residuals| residuals.mean_absolute),
        residual("Largest error", |residuals| residuals.largest_absolute),
        residual("Mean residual", |residuals| residuals.mean),
    ];
    Grid { caption: "Measures".into(), rows: lines.into_iter().flatten().collect() }
}

/// `part` is "Training" or "Test".
pub fn confusion(part: &str, classes: &[String], counts: &[Vec<usize>]) -> Grid {
    let head = headed("", classes.iter().map(|class| format!("Called {class}")));
    let line = |(class, counts): (&String, &Vec<usize>)| {
        headed(&format!("Truly {class}"), counts.iter().map(|&rows| grouped(rows)))
    };
    let rows = [head].into_iter().chain(classes.iter().zip(counts).map(line)).collect();
    Grid { caption: format!("{part} rows by class"), rows }
}

fn headed(heading: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    [heading.to_owned()].into_iter().chain(cells).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_its_share_called_right() {
        let counts =
            Confusion { true_positives: 3, false_negatives: 1, false_positives: 5, true_negatives: 5 };
        let train = Details { confusion: Some(counts), ..Details::default() };
        let measures = errors(&Findings::default(), &Member { train, ..Member::default() }).pop().unwrap();
        assert_eq!(measures.rows[3..], [["Sensitivity", "75.0%"], ["Specificity", "50.0%"]]);
    }
}
