//! Asks the rows whether the trend's turns along an input are real.
//!
//! A trend of nearly the right shape overshoots on a plateau, or ripples along a staircase, and is sure of the
//! slopes that this gives it. So its turns are ironed out, along the line through each row. If that fits the
//! rows about as well, they don't show a turn.

use super::surface::Surface;
use super::trend::Scratch;
use crate::crew::Crew;
use crate::table::order::sorted_by;

/// The points at which a line is read.
const STOPS: usize = 40;
const MOST_ROWS: usize = 1000;
/// The χ² that ironing must cost for the turns to stand, and the cost at which no more rows need be asked.
const PRICE: f64 = 10.0;
const OVERWHELMING: f64 = 6.0 * PRICE;

/// Whether the target may well go only `way`, which is 1 or −1, along an input.
pub async fn are_doubtful(crew: Crew<'_>, surface: &Surface<'_>, input: usize, way: f64) -> bool {
    let Surface { cloud, axes, trend, trend_rows, .. } = surface;
    let rows = &trend_rows[..trend_rows.len().min(MOST_ROWS)];
    let places = rows.iter().map(|&row| axes[input].place(cloud.inputs[input], row));
    let places = sorted_by(places.filter(|place| !place.is_nan()).collect(), |&place| place);
    let stops: Vec<_> = (0..STOPS).map(|stop| places[(2 * stop + 1) * places.len() / (2 * STOPS)]).collect();

    let (mut point, mut scratch, mut line) = (Vec::new(), Scratch::default(), Vec::new());
    // Rows that share a value are fewer witnesses than they seem.
    let noise = trend.scatter * trend.scatter * trend.inputs[input].ties;
    let (mut harm, mut moved, mut count) = (0.0, 0.0, 0.0);
    for &row in rows {
        surface.locate(row, &mut point);
        if point.iter().any(|place| place.is_nan()) {
            continue;
        }
        let own = stops.partition_point(|&stop| stop < point[input]).min(STOPS - 1);
        let place = point[input];
        line.clear();
        for (at, &stop) in stops.iter().enumerate() {
            point[input] = if at == own { place } else { stop };
            line.push(way * trend.predict(&point, &mut scratch));
        }
        let miss = way * trend.link.response(cloud.target[row]) - line[own];
        let change = ironed(&line, own) - line[own];
        harm += change * (change - 2.0 * miss);
        (moved, count) = (moved + change * change, count + 1.0);
        if harm > OVERWHELMING * noise {
            return false;
        }
        crew.breathe().await;
    }
    // From these rows to all that the trend saw, allowing for the luck of the draw.
    let share = count / trend_rows.len() as f64;
    let luck = 3.0 * (moved * noise * (1.0 - share)).sqrt();
    harm + luck < PRICE * share * noise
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
