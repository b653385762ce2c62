//! A position drawn in text. Rows above and below the board are passed over, and so are numbers to its left.

use ringside_sdk::dots::{Dot, Grid, Square};

use super::Complaint;

const DOTS: &str = "+.•·●*o";
const ACROSS: &str = "-_=─━═–—";
const DOWN: &str = "|│┃║";
/// A replay marks free lines with these: the better ones, and those of a refused turn.
const FREE: &str = "*!";

pub(super) fn is_picture(rows: &[(usize, &str)]) -> bool {
    rows.iter().any(|(_, row)| dot_columns(row).is_some())
}

/// Where the dots are, if this is a row of dots.
fn dot_columns(row: &str) -> Option<Vec<usize>> {
    let board = row.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit());
    let dot = board.chars().next().filter(|&first| DOTS.contains(first))?;
    let is_only_board = board.chars().all(|c| c.is_whitespace() || c == dot || ACROSS.contains(c) || FREE.contains(c));
    let columns: Vec<_> = row.chars().enumerate().filter(|&(_, c)| c == dot).map(|(x, _)| x).collect();
    let are_apart = columns.len() > 1 && columns.windows(2).all(|pair| pair[1] > pair[0] + 1);
    (is_only_board && are_apart).then_some(columns)
}

pub(super) fn parse(rows: &[(usize, &str)]) -> Result<(Grid, Vec<u32>), Complaint> {
    let dot_rows: Vec<_> = (0..rows.len()).filter_map(|index| Some((index, dot_columns(rows[index].1)?))).collect();
    let Some((first, columns)) = dot_rows.first() else { return Err((1, "there is no row of dots".into())) };
    let first_line = rows[*first].0;
    let last = dot_rows[dot_rows.len() - 1].0;
    let dot = rows[*first].1.chars().nth(columns[0]).unwrap_or('+');
    check_captions(&rows[..*first], dot, columns)?;
    check_captions(&rows[last + 1..], dot, columns)?;
    let grid = Grid::new(dot_rows.len(), columns.len()).ok_or_else(|| {
        let size = format!("{}x{}", dot_rows.len(), columns.len());
        (first_line, format!("this drawing has {size} dots; draw from 2 to {} a side", Grid::MAX_SIDE))
    })?;

    let mut picture = Picture { grid, columns, lines: Vec::new(), letters: Vec::new() };
    for (row, (index, own_columns)) in dot_rows.iter().enumerate() {
        let next = dot_rows.get(row + 1).map_or(index + 1, |&(next, _)| next);
        if let Some(&(line, _)) = rows[*index..next].iter().find(|(_, text)| text.contains('\t')) {
            return Err((line, "a tab has no fixed width; draw with spaces".into()));
        }
        if own_columns != columns {
            return Err((rows[*index].0, format!("these dots are not below those of line {first_line}; line them up")));
        }
        picture.read_across(row, rows[*index])?;
        rows[index + 1..next].iter().try_for_each(|&between| picture.read_down(row, between))?;
    }
    picture.finish()
}

/// A row of the board with a slip or a remark in it must not pass for a caption, since the rest is a board too.
fn check_captions(captions: &[(usize, &str)], dot: char, columns: &[usize]) -> Result<(), Complaint> {
    for &(line, row) in captions {
        let below_dots = || row.chars().enumerate().filter(|(x, _)| columns.binary_search(x).is_ok()).map(|(_, c)| c);
        if below_dots().filter(|&c| c == dot).count() >= columns.len().div_ceil(2).max(2) {
            return Err((line, "this row of dots holds more than dots and lines; start a remark with #".into()));
        }
    }
    let has_line =
        |row: &str| row.chars().enumerate().any(|(x, c)| DOWN.contains(c) && columns.binary_search(&x).is_ok());
    match captions.iter().find(|(_, row)| has_line(row)) {
        Some(&(line, _)) => Err((line, "a line here has no row of dots on one side; add it, like `+--+  +`".into())),
        None => Ok(()),
    }
}

struct Picture<'a> {
    grid: Grid,
    columns: &'a [usize],
    lines: Vec<u32>,
    /// Each letter, with its line of the file and the top left dot of its square.
    letters: Vec<(usize, char, Dot)>,
}

impl Picture<'_> {
    fn draw(&mut self, from: Dot, to: Dot) {
        self.lines.extend(self.grid.join(from, to).map(u32::from));
    }

    /// The last column of dots that is not to the right of `x`, if `x` lies within the board.
    fn column_at(&self, x: usize) -> Option<usize> {
        let col = self.columns.partition_point(|&column| column <= x).checked_sub(1)?;
        (col + 1 < self.columns.len() || self.columns[col] == x).then_some(col)
    }

    fn read_across(&mut self, row: usize, (line, text): (usize, &str)) -> Result<(), Complaint> {
        for (x, symbol) in text.chars().enumerate().filter(|&(_, c)| ACROSS.contains(c)) {
            let outside = || (line, format!("the {symbol:?} in column {} is outside the dots; remove it", x + 1));
            let col = self.column_at(x).ok_or_else(outside)?;
            self.draw(Dot { row, col }, Dot { row, col: col + 1 });
        }
        Ok(())
    }

    fn read_down(&mut self, row: usize, (line, text): (usize, &str)) -> Result<(), Complaint> {
        for (x, symbol) in text.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
            let is_below_dot = self.columns.binary_search(&x).is_ok();
            let complaint = |cause| Err((line, format!("the {symbol:?} in column {} {cause}", x + 1)));
            match (self.column_at(x), DOWN.contains(symbol)) {
                (Some(col), true) if is_below_dot => self.draw(Dot { row, col }, Dot { row: row + 1, col }),
                (_, true) => return complaint("is not below a dot; line it up"),
                (Some(col), false) if !is_below_dot && symbol.is_alphanumeric() => {
                    self.letters.push((line, symbol, Dot { row, col }));
                }
                (Some(_), false) if is_below_dot && FREE.contains(symbol) => {}
                (None, false) if symbol.is_ascii_digit() => {}
                _ => return complaint("means nothing here; draw a line down as `|`, and a row of dots like `+--+  +`"),
            }
        }
        Ok(())
    }

    /// A letter in an open square shows that a line was forgotten.
    fn finish(mut self) -> Result<(Grid, Vec<u32>), Complaint> {
        self.lines.sort_unstable();
        self.lines.dedup();
        for &(line, letter, Dot { row, col }) in &self.letters {
            let square = Square((row * (self.grid.cols() - 1) + col) as u16);
            if self.grid.sides(square).iter().any(|&side| self.lines.binary_search(&side.into()).is_err()) {
                let cause = format!("the square with {letter:?} in column {} lacks a side", self.columns[col] + 2);
                return Err((line, cause + "; draw all four, or remove the letter"));
            }
        }
        Ok((self.grid, self.lines))
    }
}
