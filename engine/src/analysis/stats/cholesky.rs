//! Solves linear equations whose matrix is positive definite.

/// The upper triangle U of a positive definite matrix UᵀU.
pub(super) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Only the upper triangle of the matrix is read.
    pub fn of(mut rows: Vec<Vec<f64>>) -> Self {
        for pivot in 0..rows.len() {
            let (done, below) = rows.split_at_mut(pivot + 1);
            let row = &mut done[pivot];
            let root = row[pivot].max(1e-12).sqrt();
            row[pivot..].iter_mut().for_each(|entry| *entry /= root);
            row[pivot] = root;
            for (other, index) in below.iter_mut().zip(pivot + 1..) {
                add_scaled(&mut other[index..], &row[index..], -row[index]);
            }
        }
        Self(rows)
    }

    /// Multiplies `vector` by the matrix's inverse.
    pub fn solve(&self, vector: &mut [f64]) {
        for (index, row) in self.0.iter().enumerate() {
            vector[index] /= row[index];
            let known = vector[index];
            add_scaled(&mut vector[index + 1..], &row[index + 1..], -known);
        }
        for (index, row) in self.0.iter().enumerate().rev() {
            let known: f64 = row[index + 1..].iter().zip(&vector[index + 1..]).map(|(a, b)| a * b).sum();
            vector[index] = (vector[index] - known) / row[index];
        }
    }
}

pub(super) fn add_scaled(target: &mut [f64], source: &[f64], factor: f64) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
