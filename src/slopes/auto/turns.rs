//! Asks the rows whether the trend's turns along an input are real.
//!
//! A trend of nearly the right shape overshoots on a plateau, or ripples along a staircase, and is sure of the
//! slopes that this gives it. So its turns are ironed out, along the line through each row. If that fits the
//! rows about as well, they don't show a turn.

use super::Reading;
use super::surface::Surface;
use super::trend::{Kind, Scratch};
use crate::crew::Crew;
use crate::table::order::sorted_by;

/// The rows whose slopes say which inputs mostly go one way.
const ROWS_SURVEYED: usize = 300;
/// An input mostly goes one way if the sum of its slopes is this share of the sum of their sizes.
const MOSTLY: f64 = 0.25;
/// The points at which a line is read.
const STOPS: usize = 40;
/// Roughly the most that all the inputs may take.
const MOST_NANOSECONDS: f64 = 3e8;
/// The χ² that ironing must cost for the turns to stand, and the cost at which no more rows need be asked.
const PRICE: f64 = 4.0;
const OVERWHELMING: f64 = 50.0;

/// The inputs whose turns are in doubt, each with the way that it goes otherwise: 1 or −1.
pub async fn doubtful(crew: Crew<'_>, surface: &Surface<'_>) -> Vec<(usize, f64)> {
    let suspects = suspects(surface);
    let affordable = MOST_NANOSECONDS / (surface.trend.nanoseconds() * (STOPS * suspects.len()) as f64);
    let rows = &surface.trend_rows[..surface.trend_rows.len().min(ROWS_SURVEYED.max(affordable as usize))];
    let crew = if suspects.len() < 2 { crew.alone() } else { crew };
    let verdicts =
        crew.map_async(suspects.len(), async |at| fits_ironed(crew, surface, rows, suspects[at]).await);
    suspects.iter().zip(verdicts.await).filter_map(|(&suspect, fits)| fits.then_some(suspect)).collect()
}

/// The inputs along which the trend mostly goes one way, but not always.
fn suspects(surface: &Surface) -> Vec<(usize, f64)> {
    let Surface { axes, trend, trend_rows, .. } = surface;
    let (mut point, mut reading, mut scratch) = (Vec::new(), Reading::new(axes.len()), Scratch::default());
    // The sums of the rising slopes and of the falling ones.
    let mut sums = vec![[0.0; 2]; axes.len()];
    for &row in trend_rows.iter().take(ROWS_SURVEYED) {
        surface.locate(row, &mut point);
        if !point.iter().any(|place| place.is_nan()) {
            trend.read(axes, &point, &mut reading, &mut scratch);
            sums.iter_mut()
                .zip(&reading.slopes)
                .for_each(|(sums, &slope)| sums[usize::from(slope < 0.0)] += slope.abs());
        }
    }
    let suspect = |(input, [up, down]): (usize, [f64; 2])| {
        (up.min(down) > 0.0 && (up - down).abs() > MOSTLY * (up + down))
            .then(|| (input, (up - down).signum()))
    };
    sums.into_iter().enumerate().filter_map(suspect).collect()
}

/// Whether some of the trend's rows are fitted about as well if it only ever goes one way along an input.
async fn fits_ironed(
    crew: Crew<'_>,
    surface: &Surface<'_>,
    rows: &[usize],
    (input, way): (usize, f64),
) -> bool {
    let Surface { cloud, axes, trend, trend_rows, .. } = surface;
    let places = rows.iter().map(|&row| axes[input].place(cloud.inputs[input], row));
    let places = sorted_by(places.filter(|place| !place.is_nan()).collect(), |&place| place);
    let stops: Vec<_> = (0..STOPS).map(|stop| places[(2 * stop + 1) * places.len() / (2 * STOPS)]).collect();
    // A row's χ². Rows that share a value are fewer witnesses than they seem.
    let misfit = |miss: f64| {
        let own = match trend.link.kind {
            Kind::Odds => -2.0 * libm::log((1.0 - miss.abs()).max(0.5 / trend_rows.len() as f64)),
            _ => miss * miss / (trend.scatter * trend.scatter),
        };
        own / trend.inputs[input].ties
    };

    let (mut point, mut scratch, mut line) = (Vec::new(), Scratch::default(), Vec::new());
    let (mut harm, mut squares, mut count) = (0.0, 0.0, 0.0);
    for &row in rows {
        surface.locate(row, &mut point);
        if point.iter().any(|place| place.is_nan()) {
            continue;
        }
        let place = point[input];
        let own = stops.partition_point(|&stop| stop < place).min(STOPS - 1);
        line.clear();
        for (at, &stop) in stops.iter().enumerate() {
            point[input] = if at == own { place } else { stop };
            line.push(way * trend.predict(&point, &mut scratch));
        }
        let seen = way * trend.link.response(cloud.target[row]);
        let change = misfit(seen - ironed(&line, own)) - misfit(seen - line[own]);
        (harm, squares, count) = (harm + change, squares + change * change, count + 1.0);
        if harm > OVERWHELMING {
            return false;
        }
        crew.breathe().await;
    }
    // From these rows to all that the trend saw, allowing for the luck of the draw.
    let share = count / trend_rows.len() as f64;
    // A turn between two stops moves no row, and so hasn't been tested.
    squares > 0.0 && harm + 1.5 * (squares * (1.0 - share)).sqrt() < PRICE * share
}

/// The value at `own` of the nearest line that never falls (pooling adjacent violators).
fn ironed(line: &[f64], own: usize) -> f64 {
    // Each pool's first stop and its mean.
    let (mut pools, mut count) = ([(0, 0.0); STOPS], 0);
    for (at, &value) in line.iter().enumerate() {
        let (mut first, mut mean) = (at, value);
        while count > 0 && pools[count - 1].1 > mean {
            count -= 1;
            let (start, earlier) = pools[count];
            mean += (earlier - mean) * (first - start) as f64 / (at + 1 - start) as f64;
            first = start;
        }
        pools[count] = (first, mean);
        count += 1;
    }
    pools[..count].iter().rfind(|pool| pool.0 <= own).map_or(line[own], |pool| pool.1)
}
