//! The saves of KSquares and of Dabble, which look alike: a row `W,H`, and then each line as `(x, y) - (x, y)`.
//!
//! KSquares counts squares in the first row, and gives a line's two dots. Dabble counts dots, and gives the squares on
//! either side of the line, from 1, so that 0 is off the board. In both, y is counted up from the bottom.

use ringside_sdk::dots::{Dot, Grid, Line, Square};

use super::{Complaint, NumberedRow, label};

/// A drawn line as it is saved: the x and y of one dot or square, and then those of the other.
type SavedLine = [usize; 4];
/// The position that a file holds if one of the two programs saved it.
type Reading = Result<(Grid, Vec<u32>), Complaint>;

pub(super) fn parse(rows: &[NumberedRow], size: Option<Grid>) -> Reading {
    let (first_line, head) = *rows.first().unwrap_or(&(1, ""));
    let no_head = || (first_line, "a saved game begins with its width and height, like `5,5`".into());
    let [width, height] = numbers(head).ok_or_else(no_head)?;
    let mut saved_lines: Vec<(usize, SavedLine)> = Vec::new();
    for &(line, row) in &rows[1..] {
        let saved = numbers(row).ok_or((line, "write a drawn line like `(0, 1) - (1, 1)`".into()))?;
        saved_lines.push((line, saved));
    }
    let read = |extra_dots: usize, line_of: fn(Grid, SavedLine, &[u32]) -> Option<Line>| -> Reading {
        let grid = Grid::new(height.saturating_add(extra_dots), width.saturating_add(extra_dots));
        let grid = grid.ok_or((first_line, format!("a board is limited to {} dots a side", Grid::MAX_SIDE)))?;
        let mut lines = Vec::new();
        // One line more than the board has is sure to repeat another, so the rest need not be read.
        for &(line, saved) in saved_lines.iter().take(grid.line_count() + 1) {
            let cause = "this is no line of the board, as KSquares or as Dabble writes one; check the first row";
            let drawn = line_of(grid, saved, &lines).ok_or((line, cause.into()))?;
            lines.push(drawn.into());
        }
        Ok((grid, lines))
    };
    let as_ksquares = read(1, between_dots);
    let as_dabble = read(0, between_squares);
    match (as_ksquares, as_dabble) {
        (Ok(ksquares), Ok(dabble)) => match size {
            Some(size) if size == dabble.0 => Ok(dabble),
            Some(_) => Ok(ksquares),
            None => {
                let sizes = format!("--size {} for the first, or --size {}", label(ksquares.0), label(dabble.0));
                Err((first_line, format!("KSquares and Dabble could both have saved this; give {sizes}")))
            }
        },
        (Ok(position), Err(_)) | (Err(_), Ok(position)) => Ok(position),
        // The reading that came further is the likelier one.
        (Err(ksquares), Err(dabble)) => Err(ksquares.max(dabble)),
    }
}

/// The row's numbers, if it has just so many, and nothing else but punctuation.
fn numbers<const N: usize>(row: &str) -> Option<[usize; N]> {
    let has_minus_sign = row.replace(' ', "").split(['(', ',']).any(|part| part.starts_with('-'));
    if has_minus_sign {
        return None;
    }
    let words = row.split(|c: char| c.is_whitespace() || "(),;-–\"".contains(c)).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

fn between_dots(grid: Grid, [x1, y1, x2, y2]: SavedLine, _drawn: &[u32]) -> Option<Line> {
    let dot = |x, y| Some(Dot { row: (grid.rows() - 1).checked_sub(y)?, col: x });
    grid.join(dot(x1, y1)?, dot(x2, y2)?)
}

/// A corner square has two sides that lead off the board, and may be saved alike for both. A free one is then chosen.
fn between_squares(grid: Grid, [x1, y1, x2, y2]: SavedLine, drawn: &[u32]) -> Option<Line> {
    let square_at = |x: usize, y: usize| {
        let is_on_board = (1..grid.cols()).contains(&x) && (1..grid.rows()).contains(&y);
        is_on_board.then(|| Square(((grid.rows() - 1 - y) * (grid.cols() - 1) + x - 1) as u16))
    };
    let [(x, y), beyond] = if square_at(x1, y1).is_some() { [(x1, y1), (x2, y2)] } else { [(x2, y2), (x1, y1)] };
    let square = square_at(x, y)?;
    let sides = grid.sides(square).into_iter().zip([(x, y + 1), (x, y - 1), (x - 1, y), (x + 1, y)]);
    // Past the top or the right, the square off the board may be numbered onwards, or 0 like the others.
    let wrapped = |(x, y): (usize, usize)| (x % grid.cols(), y % grid.rows());
    let is_free = |side: &Line| !drawn.contains(&u32::from(*side));
    let leads_beyond = |&(side, next): &(Line, (usize, usize))| {
        let is_rim = grid.across(side, square).is_none();
        let is_saved_with_zero = beyond == (0, 0) || beyond == wrapped(next);
        let leads_off_board = is_rim && is_saved_with_zero && is_free(&side);
        next == beyond || leads_off_board
    };
    sides.filter(leads_beyond).map(|(side, _)| side).min_by_key(|side| !is_free(side))
}
