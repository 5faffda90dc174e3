//! Four `f32` values at a time, for the search's inner loops.
//!
//! Invariant: only exactly rounded operations are used, so every machine computes the same bits. That
//! is why these series stand in for `wide`'s own, which fuse multiplications where the processor can.
//! Each is good to a few units in the last place.

use super::real::{Real, arithmetic};
use bytemuck::cast;
use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};
use wide::{f32x4, i32x4};

#[derive(Clone, Copy)]
pub(super) struct Lanes(pub f32x4);

/// Adding this rounds to a whole number and leaves that number in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// Past this angle an `f32` has too few digits left for a phase, so sine and cosine are NaN.
const LARGEST_ANGLE: f32 = 2e5;

#[inline(always)]
fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// A polynomial by Horner's rule, highest power first.
#[inline(always)]
fn series<const N: usize>(x: f32x4, coefficients: [f32; N]) -> f32x4 {
    coefficients[1..].iter().fold(all(coefficients[0]), |sum, &next| sum * x + all(next))
}

#[inline(always)]
fn shifted_up(bits: f32x4, by: i32) -> f32x4 {
    cast(cast::<_, i32x4>(bits) << by)
}

/// The sine of `x + half_turns·π`.
#[inline(always)]
fn shifted_sine(x: f32x4, half_turns: f32) -> f32x4 {
    let rounded = x * all(FRAC_1_PI) + all(half_turns) + all(ROUNDER);
    let turns = rounded - all(ROUNDER) - all(half_turns);
    // π in three parts, of which the first two multiply exactly.
    let rest = x - turns * all(3.140_625) - turns * all(9.675_026e-4) - turns * all(1.509_958e-7);
    let square = rest * rest;
    let tail = series(square, [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0]);
    ((rest + rest * square * tail) ^ shifted_up(rounded, 31)) | x.abs().simd_gt(all(LARGEST_ANGLE))
}

arithmetic!(Lanes, |a, b|
    Add::add => Self(a.0 + b.0),
    Sub::sub => Self(a.0 - b.0),
    Mul::mul => Self(a.0 * b.0),
    Div::div => Self(a.0 / b.0),
);

impl std::ops::Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ all(-0.0))
    }
}

// A true comparison has every bit set, which as a float is NaN: `value | mask` makes lanes undefined.
impl Real for Lanes {
    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self(all(value as f32))
    }

    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    #[inline(always)]
    fn pow(self, exponent: Self) -> Self {
        let magnitude = (exponent * self.abs().log()).exp().0;
        let rounded = exponent.0 + all(ROUNDER);
        let fractional = (rounded - all(ROUNDER)).simd_ne(exponent.0);
        let of_negative = (magnitude ^ shifted_up(rounded, 31)) | fractional;
        Self(self.0.simd_lt(all(0.0)).select(of_negative, magnitude))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn exp(self) -> Self {
        // At these two limits the power of two below comes out as zero and as infinity.
        let x = self.0.simd_lt(all(-88.0)).select(all(-88.0), self.0);
        let x = x.simd_gt(all(88.7)).select(all(88.7), x);
        let rounded = x * all(LOG2_E) + all(ROUNDER + 127.0);
        let twos = rounded - all(ROUNDER + 127.0);
        let rest = x - twos * all(0.693_359_4) + twos * all(2.121_944_4e-4);
        let sum = series(rest, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
        Self(sum * shifted_up(rounded, 23))
    }

    #[inline(always)]
    fn log(self) -> Self {
        // x = m·2^twos with m between √½ and √2, and log m = 2 artanh((m − 1)/(m + 1)).
        let x = self.0;
        let root_half: i32x4 = cast(all(FRAC_1_SQRT_2));
        let bits = cast::<_, i32x4>(x) - root_half;
        let twos = f32x4::from_i32x4(bits >> 23);
        let m: f32x4 = cast((bits & i32x4::splat(0x007f_ffff)) + root_half);
        let ratio = (m - all(1.0)) / (m + all(1.0));
        let log =
            ratio * series(ratio * ratio, [2.0 / 9.0, 2.0 / 7.0, 0.4, 2.0 / 3.0, 2.0]) + twos * all(LN_2);
        let log = x.simd_eq(all(0.0)).select(all(f32::NEG_INFINITY), log);
        Self(x.simd_lt(all(f32::INFINITY)).select(log, x) | x.simd_lt(all(0.0)))
    }

    #[inline(always)]
    fn sin(self) -> Self {
        Self(shifted_sine(self.0, 0.0))
    }

    #[inline(always)]
    fn cos(self) -> Self {
        Self(shifted_sine(self.0, 0.5))
    }

    #[inline(always)]
    fn tanh(self) -> Self {
        let x = self.0;
        let far = all(1.0) - all(2.0) / (Self(x + x).exp().0 + all(1.0));
        let near = x * series(x * x, [62.0 / 2835.0, -17.0 / 315.0, 2.0 / 15.0, -1.0 / 3.0, 1.0]);
        Self(x.abs().simd_lt(all(0.3)).select(near, far))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self(self.0.simd_lt(other.0).select(self.0, other.0) | self.0.is_nan())
    }

    #[inline(always)]
    fn greatest(self, other: Self) -> Self {
        Self(self.0.simd_gt(other.0).select(self.0, other.0) | self.0.is_nan())
    }

    #[inline(always)]
    fn sign(self) -> Self {
        Self((self.0.simd_gt(all(0.0)) & all(1.0)) | (self.0.simd_lt(all(0.0)) & all(-1.0)))
    }
}
