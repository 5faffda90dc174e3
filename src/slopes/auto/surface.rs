//! Fits the trend and the patchwork to a cloud. The work is bounded, however many rows there are.

use super::axis::Axis;
use super::local::{Field, MOST_DIMS, Metric, Outlook, Patchwork, Tuner};
use super::sample::Sample;
use super::trend::{Kind, Role, Scratch, Trend};
use super::{Reading, algebra};
use crate::crew::Crew;
use crate::slopes::Cloud;
use crate::table::order::sorted_by;

/// The trend is fitted to as many rows as make this many cells, within the limits below.
const TREND_CELLS: usize = 400_000;
const TREND_ROWS: (usize, usize) = (3000, 20_000);
/// Scatter below this, in standard units, is little.
const QUIET: f64 = 0.04;
/// A trend with more settings than this is more likely an approximation than the truth.
const ELABORATE: usize = 18;
const FIELD_CELLS: usize = 600_000;
const FEWEST_ROWS_FOR_PATCHES: usize = 30;
/// With at most this many inputs, patches try even those that the trend found no use for.
const FEW_INPUTS: usize = 6;

pub struct Surface<'a> {
    pub cloud: &'a Cloud,
    pub axes: Vec<Axis>,
    pub trend: Trend,
    /// The cloud's rows that the trend was fitted to, in order.
    pub trend_rows: Vec<usize>,
    pub patchwork: Option<Patchwork>,
    /// The cloud's rows that the patches were fitted to.
    pub field_rows: Vec<usize>,
    /// For each input, whether there is evidence that the target goes with it.
    pub matters: Vec<bool>,
}

impl<'a> Surface<'a> {
    pub async fn fit(crew: Crew<'_>, cloud: &'a Cloud) -> Self {
        let mut axes = Vec::new();
        for input in &cloud.inputs {
            crew.breathe().await;
            axes.push(Axis::new(input));
        }
        let (trend, trend_rows) = fit_trend(crew, cloud, &axes).await;
        let matters = trend.inputs[..axes.len()].iter().map(|role| role.matters).collect();
        let mut surface =
            Self { cloud, axes, trend, trend_rows, patchwork: None, field_rows: Vec::new(), matters };
        if surface.trend.straightened.is_empty() {
            surface.fit_patchwork(crew).await;
        }
        surface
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
        let field = self.field(crew, &candidates).await;
        let is_exact = field.values.iter().all(|[_, residual]| residual.abs() < 1e-5);
        if is_exact || field.rows.len() < FEWEST_ROWS_FOR_PATCHES {
            return;
        }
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

        let resolution = if self.trend.link.kind == Kind::Odds { 0.5 } else { 1e-12 };
        let tuner =
            Tuner { crew, field: &field, resolution, outlook: self.outlook(&field), matters: &self.matters };
        let Some(metric) = tuner.choose_metric(starts, &all).await else { return };
        self.patchwork = Patchwork::fit(crew, &tuner, metric).await;
        if let Some(patchwork) = &self.patchwork {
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
        if trend.scatter < 1e-3 && 300 * wild > field.rows.len() {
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
        let mut field =
            Field { columns: vec![Vec::new(); self.axes.len()], values: vec![], optimism: vec![], rows };
        let (mut point, mut scratch) = (Vec::new(), Scratch::default());
        for piece in field.rows.chunks(1000) {
            crew.breathe().await;
            for &row in piece {
                self.locate(row, &mut point);
                candidates.iter().for_each(|&input| field.columns[input].push(point[input]));
                let response = self.trend.link.response(self.cloud.target[row]);
                field.values.push([response, response - self.trend.predict(&point, &mut scratch)]);
                field
                    .optimism
                    .push(self.trend_rows.binary_search(&row).map_or(1.0, |at| self.trend.optimism[at]));
            }
        }
        field
    }
}

/// Where there is little noise, a few rows show the trend as well as many.
async fn fit_trend(crew: Crew<'_>, cloud: &Cloud, axes: &[Axis]) -> (Trend, Vec<usize>) {
    let (few, most) = TREND_ROWS;
    let many = (TREND_CELLS / axes.len()).clamp(few, most).min(cloud.rows());
    if many > 2 * few {
        let (trend, rows) = fit_trend_to(crew, cloud, axes, few).await;
        if trend.scatter < QUIET {
            return (trend, rows);
        }
    }
    fit_trend_to(crew, cloud, axes, many).await
}

/// Rows with gaps are left out if there are enough others. If not, the gaps are filled to learn which inputs
/// matter, and only gaps in those count.
async fn fit_trend_to(crew: Crew<'_>, cloud: &Cloud, axes: &[Axis], wanted: usize) -> (Trend, Vec<usize>) {
    let fit = async |rows: Vec<usize>| {
        let sample = Sample::new(crew, cloud, axes, without_copies(cloud, rows)).await;
        (Trend::fit(crew, &sample).await, sample.rows)
    };
    let all: Vec<_> = (0..axes.len()).collect();
    let complete = complete_rows(crew, cloud, axes, &all, wanted).await;
    if 4 * complete.len() >= 3 * wanted {
        return fit(complete).await;
    }
    let (filled, rows) = fit((0..wanted).collect()).await;
    let mattering: Vec<_> = all.into_iter().filter(|&input| filled.inputs[input].matters).collect();
    let complete = complete_rows(crew, cloud, axes, &mattering, wanted).await;
    let enough = complete.len() >= (wanted / 4).max(20 * mattering.len());
    if enough && complete != rows { fit(complete).await } else { (filled, rows) }
}

/// The first rows that have a number for each of some inputs.
async fn complete_rows(
    crew: Crew<'_>,
    cloud: &Cloud,
    axes: &[Axis],
    inputs: &[usize],
    most: usize,
) -> Vec<usize> {
    let numbers = inputs.iter().filter(|&&input| axes[input].scale().is_some());
    let columns: Vec<_> = numbers.filter_map(|&input| cloud.inputs[input].numbers()).collect();
    let mut rows = Vec::new();
    for row in 0..cloud.rows() {
        if rows.len() == most {
            break;
        }
        rows.extend(columns.iter().all(|values| !values[row].is_nan()).then_some(row));
        if row % 50_000 == 0 {
            crew.breathe().await;
        }
    }
    rows
}

/// Where targets seldom tie, identical rows are one measurement written twice, and no extra evidence.
fn without_copies(cloud: &Cloud, rows: Vec<usize>) -> Vec<usize> {
    let mut seen = vec![false; cloud.rows()];
    let is_first =
        |&row: &usize| !std::mem::replace(&mut seen[cloud.place(cloud.origin(row)).unwrap_or(row)], true);
    let originals: Vec<_> = rows.iter().copied().filter(is_first).collect();
    let mut targets = sorted_by(originals.iter().map(|&row| cloud.target[row]).collect(), |&target| target);
    targets.dedup();
    if targets.len() >= 40 && 2 * targets.len() > originals.len() { originals } else { rows }
}
