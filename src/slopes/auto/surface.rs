//! Fits the trend and the patchwork to a cloud. The work is bounded, however many rows there are.

use super::axis::Axis;
use super::local::{Field, MOST_DIMS, Metric, Outlook, Patchwork, Tuner};
use super::rows::{complete_rows, fit_trend};
use super::trend::{Kind, Role, Scratch, Trend};
use super::{Reading, algebra, turns};
use crate::crew::Crew;
use crate::slopes::Cloud;
use crate::slopes::batch::{self, Batch};
use crate::table::order::sorted_by;
use std::ops::Range;

/// A trend with more settings than this is more likely an approximation than the truth.
const ELABORATE: usize = 18;
const FIELD_CELLS: usize = 600_000;
const FEWEST_ROWS_FOR_PATCHES: usize = 30;
/// With at most this many inputs, patches try even those that the trend found no use for.
const FEW_INPUTS: usize = 6;

pub struct Surface<'a> {
    pub cloud: &'a Cloud<'a>,
    pub axes: Vec<Axis>,
    pub trend: Trend,
    /// The rows that the trend was fitted to.
    pub trend_rows: Vec<usize>,
    /// See [`turns::doubtful`].
    pub false_turns: Vec<(usize, f64)>,
    pub patchwork: Option<Patchwork>,
    /// The rows that the patches were fitted to.
    pub field_rows: Vec<usize>,
    /// For each input, whether there is evidence that the target goes with it.
    pub matters: Vec<bool>,
}

impl<'a> Surface<'a> {
    pub async fn fit(crew: Crew<'_>, cloud: &'a Cloud<'a>) -> Self {
        let mut axes = Vec::new();
        for input in &cloud.inputs {
            crew.breathe().await;
            axes.push(Axis::new(cloud, input));
        }
        let (trend, trend_rows) = fit_trend(crew, cloud, &axes).await;
        let matters = trend.inputs[..axes.len()].iter().map(|role| role.matters).collect();
        let (false_turns, patchwork, field_rows) = Default::default();
        let mut surface =
            Self { cloud, axes, trend, trend_rows, false_turns, patchwork, field_rows, matters };
        surface.false_turns = turns::doubtful(crew, &surface).await;
        surface.fit_patchwork(crew).await;
        surface
    }

    /// Roughly how long it takes to read at one row.
    pub fn nanoseconds(&self) -> f64 {
        3.0 * self.trend.nanoseconds() + if self.patchwork.is_some() { 6000.0 } else { 0.0 }
    }

    /// Writes a row's place on each axis. A gap is NaN if its input matters.
    pub fn locate(&self, row: usize, point: &mut Vec<f64>) {
        point.clear();
        point.extend(self.axes.iter().zip(&self.cloud.inputs).zip(&self.matters).map(
            |((axis, input), matters)| {
                Some(axis.place(input, row)).filter(|place| *matters || !place.is_nan()).unwrap_or(0.0)
            },
        ));
        point.resize(self.trend.inputs.len(), 0.0);
    }

    async fn fit_patchwork(&mut self, crew: Crew<'_>) {
        let candidates = self.candidates_for_patches();
        let metric = |inputs: &mut dyn Iterator<Item = usize>| {
            let (numbers, categories): (Vec<_>, _) =
                inputs.partition(|&input| self.axes[input].scale().is_some());
            let stretched = |input: usize| (input, 1.0 / self.trend.inputs[input].spread.max(0.05));
            Metric { numbers: numbers.into_iter().map(stretched).collect(), categories }
        };
        let all = metric(&mut candidates.iter().copied());
        let mattering = || candidates.iter().copied().filter(|&input| self.matters[input]);
        let mut starts = vec![metric(&mut mattering().take(MOST_DIMS))];
        if starts[0].numbers.len() < 2 && all.numbers.len() <= 3 {
            starts.push(all.clone());
        }
        if let Some(pair) =
            self.trend.unexplained_pair.filter(|pair| pair.iter().all(|input| candidates.contains(input)))
        {
            starts.extend((all.dims() > 2).then(|| metric(&mut pair.into_iter())));
        }
        starts.retain(|start| !start.numbers.is_empty());
        starts.dedup();
        if starts.is_empty() {
            return;
        }

        let field = self.field(crew, &candidates).await;
        let is_exact = field.values.iter().all(|[_, residual]| residual.abs() < 1e-5);
        if is_exact || field.rows.len() < FEWEST_ROWS_FOR_PATCHES {
            return;
        }
        let resolution = if self.trend.link.kind == Kind::Odds { 0.5 } else { 1e-12 };
        let tuner =
            Tuner { crew, field: &field, resolution, outlook: self.outlook(&field), matters: &self.matters };
        let Some(metric) = tuner.choose_metric(starts, &all).await else { return };
        self.patchwork = Patchwork::plan(&tuner, metric).await;
        if let Some(patchwork) = &self.patchwork {
            self.trend.straightened.clear();
            if patchwork.stands_alone {
                self.matters.fill(false);
            }
            patchwork.metric().inputs().for_each(|input| self.matters[input] = true);
            self.field_rows = field.rows;
        }
    }

    fn outlook(&self, field: &Field) -> Outlook {
        let trend = &self.trend;
        let wild = field.values.iter().filter(|[_, residual]| residual.abs() > 100.0 * trend.scatter).count();
        let tied = |role: &Role| role.matters && role.ties > 2.0;
        if !trend.straightened.is_empty() {
            Outlook::Unwanted
        } else if trend.scatter < 1e-3 && 300 * wild > field.rows.len() {
            Outlook::Needed
        } else if trend.inputs.iter().any(tied) {
            Outlook::Doubtful
        } else if trend.settings > ELABORATE || field.rows.len() > 2 * self.trend_rows.len() {
            Outlook::Hopeful
        } else {
            Outlook::Plain
        }
    }

    /// The inputs that patches might use, those along which the trend bends most first.
    fn candidates_for_patches(&self) -> Vec<usize> {
        let varying = (0..self.axes.len()).filter(|&input| !matches!(self.axes[input], Axis::Constant));
        let few = varying.clone().count() <= FEW_INPUTS;
        let paired = |input: &usize| self.trend.unexplained_pair.is_some_and(|pair| pair.contains(input));
        let mut candidates: Vec<_> =
            varying.filter(|input| few || self.matters[*input] || paired(input)).collect();
        let mut slopes = vec![Vec::new(); self.axes.len()];
        let (mut point, mut reading, mut scratch) =
            (Vec::new(), Reading::new(self.axes.len()), Scratch::default());
        for &row in self.trend_rows.iter().take(200) {
            self.locate(row, &mut point);
            if !point.iter().any(|place| place.is_nan()) {
                self.trend.read(&self.axes, &point, &mut reading, &mut scratch);
                candidates.iter().for_each(|&input| slopes[input].push(reading.slopes[input]));
            }
        }
        let bend = |input: usize| match self.axes[input] {
            _ if paired(&input) => f64::INFINITY,
            Axis::Category(_) => f64::MAX,
            _ => algebra::variance(&slopes[input]).sqrt() * self.trend.inputs[input].spread,
        };
        candidates = sorted_by(candidates, |&input| -bend(input));
        candidates.truncate(MOST_DIMS + 4);
        candidates
    }

    async fn field(&self, crew: Crew<'_>, candidates: &[usize]) -> Field {
        let needed: Vec<_> =
            (0..self.axes.len()).filter(|input| self.matters[*input] || candidates.contains(input)).collect();
        let rows =
            complete_rows(crew, self.cloud, &self.axes, &needed, FIELD_CELLS / candidates.len().max(3)).await;
        let mut optimism = vec![1.0; self.cloud.table_rows()];
        self.trend_rows.iter().zip(&self.trend.optimism).for_each(|(&row, &own)| optimism[row] = own as f32);
        let optimism = rows.iter().map(|&row| optimism[row].into()).collect();

        let (mut point, mut scratch) = (Vec::new(), Scratch::default());
        let mut work = |piece: Range<usize>, bytes: &mut Vec<u8>| {
            for &row in &rows[piece] {
                self.locate(row, &mut point);
                let response = self.trend.link.response(self.cloud.target[row]);
                batch::write_numbers(bytes, &[response, response - self.trend.predict(&point, &mut scratch)]);
                candidates.iter().for_each(|&input| batch::write_numbers(bytes, &[point[input]]));
            }
        };
        let (mut columns, mut values) = (vec![Vec::new(); self.axes.len()], Vec::new());
        let mut take = |_, bytes: &[u8]| {
            let mut numbers = batch::read_numbers(bytes);
            while let (Some(response), Some(residual)) = (numbers.next(), numbers.next()) {
                values.push([response, residual]);
                candidates.iter().zip(&mut numbers).for_each(|(&input, place)| columns[input].push(place));
            }
        };
        let nanoseconds = self.trend.nanoseconds();
        Batch { stage: None, items: rows.len(), nanoseconds }.run(crew, &mut work, &mut take).await;
        Field { rows, columns, values, optimism }
    }
}
