//! A position drawn in text. Rows above and below the board are passed over, and so are numbers to its left.

use ringside_sdk::dots::{Dot, Grid, Line, Square};

use super::{Complaint, NumberedRow};

const DOTS: &str = "+.•·●*o";
const ACROSS: &str = "-_=─━═–—";
const DOWN: &str = "|│┃║";
/// A replay marks free lines with these: the better ones, and those of a refused turn.
const FREE: &str = "*!";

pub(super) fn is_picture(rows: &[NumberedRow]) -> bool {
    rows.iter().any(|(_, row)| dot_columns(row).is_some())
}

/// Where the dots are, if this is a row of dots.
fn dot_columns(row: &str) -> Option<Vec<usize>> {
    let board = row.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit());
    let dot = board.chars().next().filter(|&first| DOTS.contains(first))?;
    let belongs_to_board = |c: char| c.is_whitespace() || c == dot || ACROSS.contains(c) || FREE.contains(c);
    let is_only_board = board.chars().all(belongs_to_board);
    let columns: Vec<_> = row.chars().enumerate().filter(|&(_, c)| c == dot).map(|(x, _)| x).collect();
    let are_apart = columns.len() > 1 && columns.windows(2).all(|pair| pair[1] > pair[0] + 1);
    (is_only_board && are_apart).then_some(columns)
}

/// A row of the text that is a row of dots.
struct DotRow {
    /// Its index among the rows.
    index: usize,
    columns: Vec<usize>,
}

pub(super) fn parse(rows: &[NumberedRow]) -> Result<(Grid, Vec<u32>), Complaint> {
    let as_dot_row = |(index, &(_, text))| Some(DotRow { index, columns: dot_columns(text)? });
    let dot_rows: Vec<_> = rows.iter().enumerate().filter_map(as_dot_row).collect();
    let (Some(first), Some(last)) = (dot_rows.first(), dot_rows.last()) else {
        return Err((1, "there is no row of dots".into()));
    };
    let columns = &first.columns;
    let (first_line, first_text) = rows[first.index];
    let dot = first_text.chars().nth(columns[0]).unwrap_or('+');
    check_captions(&rows[..first.index], dot, columns)?;
    check_captions(&rows[last.index + 1..], dot, columns)?;
    let grid = Grid::new(dot_rows.len(), columns.len()).ok_or_else(|| {
        let size = format!("{}x{}", dot_rows.len(), columns.len());
        (first_line, format!("this drawing has {size} dots; draw from 2 to {} a side", Grid::MAX_SIDE))
    })?;

    let mut picture = Picture { grid, columns, lines: Vec::new(), letters: Vec::new() };
    for (row, dots) in dot_rows.iter().enumerate() {
        let end = dot_rows.get(row + 1).map_or(dots.index + 1, |next| next.index);
        if let Some(&(line, _)) = rows[dots.index..end].iter().find(|(_, text)| text.contains('\t')) {
            return Err((line, "a tab has no fixed width; draw with spaces".into()));
        }
        if dots.columns != *columns {
            let (line, _) = rows[dots.index];
            return Err((line, format!("these dots are not below those of line {first_line}; line them up")));
        }
        picture.read_across(row, rows[dots.index])?;
        for &between in &rows[dots.index + 1..end] {
            picture.read_down(row, between)?;
        }
    }
    picture.finish()
}

/// Refuses a row above or below the board that looks like a part of it. If a row with a slip or a remark in it passed
/// for a caption, the rest would be read as a smaller board.
fn check_captions(captions: &[NumberedRow], dot: char, columns: &[usize]) -> Result<(), Complaint> {
    let too_many_dots = columns.len().div_ceil(2).max(2);
    for &(line, row) in captions {
        if symbols_in(columns, row).filter(|&symbol| symbol == dot).count() >= too_many_dots {
            return Err((line, "this row of dots holds more than dots and lines; start a remark with #".into()));
        }
    }
    for &(line, row) in captions {
        if symbols_in(columns, row).any(|symbol| DOWN.contains(symbol)) {
            return Err((line, "a line here has no row of dots on one side; add it, like `+--+  +`".into()));
        }
    }
    Ok(())
}

/// The symbols that a row has in these columns, which are in order.
fn symbols_in(columns: &[usize], row: &str) -> impl Iterator<Item = char> {
    row.chars().enumerate().filter(|(x, _)| columns.binary_search(x).is_ok()).map(|(_, symbol)| symbol)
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

    fn read_across(&mut self, row: usize, (line, text): NumberedRow) -> Result<(), Complaint> {
        for (x, symbol) in text.chars().enumerate().filter(|&(_, c)| ACROSS.contains(c)) {
            let outside = || (line, format!("the {symbol:?} in column {} is outside the dots; remove it", x + 1));
            let col = self.column_at(x).ok_or_else(outside)?;
            self.draw(Dot { row, col }, Dot { row, col: col + 1 });
        }
        Ok(())
    }

    fn read_down(&mut self, row: usize, (line, text): NumberedRow) -> Result<(), Complaint> {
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

    /// Gives the lines, unless a square with a letter lacks a side, which shows that a line was forgotten.
    fn finish(mut self) -> Result<(Grid, Vec<u32>), Complaint> {
        self.lines.sort_unstable();
        self.lines.dedup();
        let is_drawn = |side: &Line| self.lines.binary_search(&u32::from(*side)).is_ok();
        for &(line, letter, Dot { row, col }) in &self.letters {
            let square = Square((row * (self.grid.cols() - 1) + col) as u16);
            if !self.grid.sides(square).iter().all(is_drawn) {
                let cause = format!("the square with {letter:?} in column {} lacks a side", self.columns[col] + 2);
                return Err((line, cause + "; draw all four, or remove the letter"));
            }
        }
        Ok((self.grid, self.lines))
    }
}
