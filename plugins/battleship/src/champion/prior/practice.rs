//! Reads a boards file without being told its rules, which a player learns only when a game begins.

use std::collections::BTreeMap;
use std::iter;

use ringside_sdk::battleship::{Cell, Layout, Placement, Rules};

/// The boards after these would teach nothing more, and are not read.
const MOST_BOARDS: usize = 100_000;
const MOST_CELLS: usize = Rules::MAX_SIDE * Rules::MAX_SIDE;
const WATER: u8 = b'.';

struct Board {
    line: usize,
    /// Water, or a letter in upper case.
    cells: Vec<u8>,
}

/// How many cells a board has, and how many of each letter.
type Outline = (usize, BTreeMap<u8, usize>);

/// The file's layouts, once for each shape of sea that fits all of them; usually there is one. Their rules allow
/// diagonals, whether or not the file has any.
pub(super) fn read(data: &[u8]) -> Result<Vec<Vec<Layout>>, String> {
    let boards = boards(data)?;
    let (cells, fleet) = usual_outline(&boards)?;
    let fleet: Vec<_> = fleet.into_iter().map(|(letter, length)| (char::from(letter), length)).collect();
    let shapes = (1..=cells).filter(|rows| cells.is_multiple_of(*rows)).map(|rows| (rows, cells / rows));
    let (mut fitting, mut furthest) = (Vec::new(), None);
    for rules in shapes.filter_map(|(rows, cols)| Rules::new(rows, cols, true, &fleet)) {
        match boards.iter().map(|board| layout(rules, board)).collect() {
            Ok(layouts) => fitting.push(layouts),
            Err(flaw) => furthest = furthest.max(Some(flaw)),
        }
    }
    match furthest {
        _ if !fitting.is_empty() => Ok(fitting),
        Some((line, _, letter)) => {
            Err(format!("line {line}: the cells of ship {letter} are not in one unbroken, straight row"))
        }
        None => Err(format!(
            "line {}: no sea has {cells} cells and these ships; sides run from 2 to 26, and a fleet has 1 to 16 ships of 2 cells or more",
            boards[0].line
        )),
    }
}

/// The file's text, from UTF-8 or UTF-16. Without a byte order mark, UTF-16 shows as a zero in the first two bytes.
fn characters(data: &[u8]) -> Box<dyn Iterator<Item = char> + '_> {
    let wide = |decode: fn([u8; 2]) -> u16| {
        let units = data.as_chunks().0.iter().copied().map(decode);
        Box::new(char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    };
    match data {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => wide(u16::from_be_bytes),
        _ => Box::new(data.utf8_chunks().flat_map(|chunk| {
            chunk.valid().chars().chain(chunk.invalid().first().map(|_| char::REPLACEMENT_CHARACTER))
        })),
    }
}

fn boards(data: &[u8]) -> Result<Vec<Board>, String> {
    let (mut boards, mut cells, mut line, mut column) = (Vec::new(), Vec::new(), 1, 0);
    let (mut in_comment, mut after_gap, mut previous) = (false, false, '\n');
    // A byte order mark also turns up inside files that were joined, and Ctrl-Z ends old DOS files.
    let visible = characters(data).filter(|character| !matches!(character, '\u{feff}' | '\u{1a}'));
    for character in visible.chain(iter::once('\n')) {
        column += 1;
        match character {
            '\n' if previous == '\r' => column = 0,
            '\n' | '\r' => {
                if !cells.is_empty() {
                    boards.push(Board { line, cells: std::mem::take(&mut cells) });
                }
                if boards.len() == MOST_BOARDS {
                    break;
                }
                (line, column, in_comment, after_gap) = (line + 1, 0, false, false);
            }
            _ if in_comment => {}
            '#' => in_comment = true,
            _ if character.is_whitespace() => after_gap = !cells.is_empty(),
            _ if character != WATER.into() && !character.is_ascii_alphabetic() => {
                return Err(format!("line {line}, column {column}: {character:?} is neither '.' nor a ship's letter"));
            }
            _ if after_gap => {
                return Err(format!("line {line}, column {column}: a board has no spaces in it; start a note with #"));
            }
            _ if cells.len() == MOST_CELLS => {
                return Err(format!("line {line}: a board has at most {MOST_CELLS} cells; put each on its own line"));
            }
            _ => cells.push(character.to_ascii_uppercase() as u8),
        }
        previous = character;
    }
    Ok(boards)
}

fn outline(board: &Board) -> Outline {
    let mut fleet = BTreeMap::new();
    board.cells.iter().filter(|&&cell| cell != WATER).for_each(|&letter| *fleet.entry(letter).or_default() += 1);
    (board.cells.len(), fleet)
}

/// The outline of all the boards. If they differ, the first that is unlike most is at fault.
fn usual_outline(boards: &[Board]) -> Result<Outline, String> {
    let sample: Vec<_> = boards.iter().take(100).map(outline).collect();
    let usual = sample.iter().rev().max_by_key(|&one| sample.iter().filter(|&other| one == other).count());
    let usual = usual.ok_or("it holds no boards; `ringside boards generate` writes some")?;
    for board in boards {
        let ((cells, fleet), line) = (outline(board), board.line);
        if cells != usual.0 {
            return Err(format!("line {line}: this board has {cells} cells, but the others have {}", usual.0));
        }
        let count = |fleet: &BTreeMap<u8, usize>, letter| fleet.get(letter).copied().unwrap_or(0);
        if let Some(letter) =
            fleet.keys().chain(usual.1.keys()).find(|letter| count(&fleet, letter) != count(&usual.1, letter))
        {
            let (here, elsewhere, letter) = (count(&fleet, letter), count(&usual.1, letter), char::from(*letter));
            return Err(format!(
                "line {line}: ship {letter} has {here} cells, but the other boards give it {elsewhere}"
            ));
        }
    }
    Ok(usual.clone())
}

/// Fails with the line, the number of ships that did fit, and the letter of the one that did not.
fn layout(rules: Rules, board: &Board) -> Result<Layout, (usize, usize, char)> {
    let place = |ship| {
        let own = |cell: &Cell| char::from(board.cells[cell.index()]) == rules.letter(ship);
        let first = rules.cells().find(own)?;
        rules.directions().iter().find_map(|&(down, right)| {
            let along = |steps| rules.offset(first, down * steps, right * steps).filter(own);
            let step = (along(1)?.0 - first.0) as u8;
            let length = rules.length(ship);
            (2..length as isize).all(|steps| along(steps).is_some()).then_some(Placement {
                first,
                step,
                length: length as u8,
            })
        })
    };
    let placements = rules.ships().map(|ship| place(ship).ok_or((board.line, ship.index(), rules.letter(ship))));
    Layout::new(rules, placements.collect::<Result<_, _>>()?).ok_or((board.line, 0, '?'))
}
