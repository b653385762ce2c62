//! The arithmetic on counts with AVX2, 32 cells at a time.
//!
//! A clearance's placements over a cell depend only on the cell's steps from the centre and on the arms of its line. So
//! each line's figures are one 16-byte row of a table, and a byte shuffle spreads that row over the sea.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use ringside_sdk::battleship::Cell;

use super::clearance::{Arms, Clearance, DIRECTIONS, LocatedCell};
use super::counts::{Fleet, Kernel, LONGEST_IN_VECTORS};
use super::portable::Portable;
use super::sea_tables::{BLOCK, Block, Bytes, SeaTables};
use crate::vector::Avx2;

/// The longest ship whose line fits in a row of the table.
const LONGEST: u8 = LONGEST_IN_VECTORS;
const REACH: u8 = LONGEST - 1;
const VECTORS: usize = BLOCK / 32;

/// [`Arms::covering`] by length − 1, by arms, and by steps from the centre plus `REACH`.
static COVERING: [[[u8; 16]; 64]; LONGEST as usize] = {
    let mut table = [[[0; 16]; 64]; LONGEST as usize];
    let mut entry = 0;
    while entry < LONGEST as usize * 64 * 16 {
        let length = entry / 1024;
        let arms = entry / 16 % 64;
        let step = entry % 16;
        let line = Arms { back: arms as u8 / 8, ahead: arms as u8 % 8 };
        table[length][arms][step] = line.covering(length as u8 + 1, step as i8 - REACH as i8);
        entry += 1;
    }
    table
};

impl Kernel for Avx2 {
    #[inline(always)]
    fn prefetch(self, fleet: &Fleet) {
        for counts in &fleet.counts[..fleet.size] {
            for cache_line in [&counts.0[0], &counts.0[BLOCK / 2]] {
                // SAFETY: every x86-64 processor has this instruction, and it reads nothing.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(cache_line).cast()) }
            }
        }
    }

    #[inline(always)]
    fn subtract(self, sea_tables: &SeaTables, clearance: &Clearance, fleet: &mut Fleet, ships: u16) {
        Portable.subtract(sea_tables, clearance, fleet, ships & fleet.long);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { subtract(sea_tables, clearance, fleet, ships & !fleet.long) }
    }

    #[inline(always)]
    fn confine(self, sea_tables: &SeaTables, fleet: &mut Fleet, ship: usize) {
        if fleet.ships[ship].length > LONGEST {
            return Portable.confine(sea_tables, fleet, ship);
        }
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { confine(sea_tables, fleet, ship) }
    }

    #[inline(always)]
    fn best(self, sea_tables: &SeaTables, fleet: &Fleet) -> Cell {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { best(sea_tables, fleet) }
    }
}

impl Bytes {
    #[inline(always)]
    fn vectors(&self) -> &[__m256i; VECTORS] {
        // SAFETY: the sizes are equal, `Bytes` is the more strictly aligned, and any bits are valid in both.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    fn vectors_mut(&mut self) -> &mut [__m256i; VECTORS] {
        // SAFETY: as in `vectors`.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }
}

/// For each vector of a block and each direction, the shuffle that takes a row of the table to the cells of the line
/// through `centre`. A byte with its top bit set gives 0.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffles(block: &Block, centre: LocatedCell) -> [[__m256i; DIRECTIONS]; VECTORS] {
    let mut shuffles = [[_mm256_setzero_si256(); DIRECTIONS]; VECTORS];
    let place = |steps| _mm256_adds_epu8(_mm256_add_epi8(steps, _mm256_set1_epi8(REACH as i8)), _mm256_set1_epi8(0x70));
    let only_if_equal =
        |a, b, place| _mm256_or_si256(place, _mm256_xor_si256(_mm256_cmpeq_epi8(a, b), _mm256_set1_epi8(-1)));
    for (vector, shuffles) in shuffles.iter_mut().enumerate() {
        let down = _mm256_sub_epi8(block.rows.vectors()[vector], _mm256_set1_epi8(centre.row as i8));
        let right = _mm256_sub_epi8(block.cols.vectors()[vector], _mm256_set1_epi8(centre.col as i8));
        let zero = _mm256_setzero_si256();
        *shuffles = [
            only_if_equal(down, zero, place(right)),
            only_if_equal(right, zero, place(down)),
            only_if_equal(down, right, place(down)),
            only_if_equal(down, _mm256_sub_epi8(zero, right), place(down)),
        ];
    }
    shuffles
}

/// Where each line of the clearance is among the rows for one length.
#[inline(always)]
fn table_rows(clearance: &Clearance) -> [usize; DIRECTIONS] {
    let row = |direction: usize| {
        let Arms { back, ahead } = clearance.arms[direction];
        usize::from(back.min(REACH)) * 8 + usize::from(ahead.min(REACH))
    };
    [row(0), row(1), row(2), row(3)]
}

/// A clearance's placements over each cell of a block.
#[inline]
#[target_feature(enable = "avx2")]
fn placements_per_cell(
    shuffles: &[[__m256i; DIRECTIONS]; VECTORS],
    rows: [usize; DIRECTIONS],
    length: u8,
) -> [__m256i; VECTORS] {
    let table = &COVERING[usize::from((length - 1) % LONGEST)];
    let mut sums = [_mm256_setzero_si256(); VECTORS];
    for direction in 0..DIRECTIONS {
        // SAFETY: the sizes are equal, and any bits are a valid vector.
        let line = _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; 16], __m128i>(table[rows[direction]]) });
        for (sum, shuffles) in sums.iter_mut().zip(shuffles) {
            *sum = _mm256_add_epi8(*sum, _mm256_shuffle_epi8(line, shuffles[direction]));
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx2")]
fn subtract(sea_tables: &SeaTables, clearance: &Clearance, fleet: &mut Fleet, ships: u16) {
    let rows = table_rows(clearance);
    for (index, block) in sea_tables.blocks.iter().enumerate() {
        let shuffles = shuffles(block, clearance.centre);
        for ship in Fleet::each(ships) {
            let lost = placements_per_cell(&shuffles, rows, fleet.ships[ship].length);
            for (counts, lost) in fleet.counts[index * fleet.size + ship].vectors_mut().iter_mut().zip(lost) {
                *counts = _mm256_sub_epi8(*counts, lost);
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn confine(sea_tables: &SeaTables, fleet: &mut Fleet, ship: usize) {
    let clearance = fleet.ships[ship].clearance;
    let length = fleet.ships[ship].length;
    for (index, block) in sea_tables.blocks.iter().enumerate() {
        let kept = placements_per_cell(&shuffles(block, clearance.centre), table_rows(&clearance), length);
        for (counts, kept) in fleet.counts[index * fleet.size + ship].vectors_mut().iter_mut().zip(kept) {
            *counts = _mm256_min_epu8(*counts, kept);
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn best(sea_tables: &SeaTables, fleet: &Fleet) -> Cell {
    let mut best = 0;
    let mut best_score = 0;
    let low_bytes = _mm256_set1_epi16(0xff);
    for (index, block) in sea_tables.blocks.iter().enumerate() {
        // Scores take two bytes, so the even and the odd cells of a vector of counts get a vector each.
        let mut scores = [[_mm256_setzero_si256(); 2]; VECTORS];
        for ship in Fleet::each(fleet.afloat) {
            let worth = _mm256_set1_epi16(fleet.ships[ship].worth as i16);
            for ([even, odd], &counts) in scores.iter_mut().zip(fleet.counts[index * fleet.size + ship].vectors()) {
                *even = _mm256_adds_epu16(*even, _mm256_mullo_epi16(_mm256_and_si256(counts, low_bytes), worth));
                *odd = _mm256_adds_epu16(*odd, _mm256_mullo_epi16(_mm256_srli_epi16::<8>(counts), worth));
            }
        }
        let mut tops = _mm256_setzero_si256();
        for ([even, odd], &discounts) in scores.iter_mut().zip(block.discounts.vectors()) {
            *even = _mm256_sub_epi16(*even, _mm256_mulhi_epu16(*even, _mm256_slli_epi16::<8>(discounts)));
            *odd = _mm256_sub_epi16(*odd, _mm256_mulhi_epu16(*odd, _mm256_andnot_si256(low_bytes, discounts)));
            tops = _mm256_max_epu16(tops, _mm256_max_epu16(*even, *odd));
        }
        let tops = _mm_max_epu16(_mm256_castsi256_si128(tops), _mm256_extracti128_si256::<1>(tops));
        let top = !_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(tops, _mm_set1_epi8(-1)))) as u16;
        let mut at_top = 0;
        for (vector, [even, odd]) in scores.into_iter().enumerate() {
            let equal = |scores| _mm256_cmpeq_epi16(scores, _mm256_set1_epi16(top as i16));
            let cells = _mm256_movemask_epi8(_mm256_blendv_epi8(equal(odd), equal(even), low_bytes));
            at_top |= u128::from(cells as u32) << (32 * vector);
        }
        if top > best_score {
            best = index * BLOCK + at_top.trailing_zeros() as usize;
            best_score = top;
        }
    }
    Cell(best as u16)
}
