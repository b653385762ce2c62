use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

fn grid(rows: usize, cols: usize) -> Grid {
    Grid::new(rows, cols).unwrap()
}

fn read(text: &str, size: Option<Grid>) -> Result<(String, Vec<u32>), Complaint> {
    let mut position = DrawnLines::parse(text, false, size)?;
    position.lines.sort_unstable();
    Ok((label(position.grid), position.lines))
}

/// On 3×4 dots: the four sides of the top left square, the bottom right line across, and the rim to its right.
fn known() -> Result<(String, Vec<u32>), Complaint> {
    Ok(("3x4".into(), vec![0, 3, 8, 9, 10, 16]))
}

#[test]
fn every_notation_gives_the_same_position() {
    let notations = [
        "# size 3x4\n0 3, 8\n[9, 10, 16]",
        "A title\n+--+  +  +\n|A |\n+--+  +  +\n         |\n+  +  +--+\nB to move.",
        "*-* * *\n|x|\n*-* * *\n      |\n* * *-*",
        ".-. . .\n|x|\n\n.-. . .\n      |\n. . .-.",
        "    0   1   2   3\n  0 •━━━•***•!!!•\n    │ A ║   *   !\n  1 •───•   •   •\n                ┃\n  2 •   •   •═══•",
        "3,2\n(0, 2) - (1, 2)\n(0, 1) - (1, 1)\n(3, 0) - (2, 0)\n(0, 1) - (0, 2)\n(1, 1) - (1, 2)\n(3,0)-(3,1)",
    ];
    for text in notations {
        assert_eq!(read(text, None), known(), "{text}");
    }
}

#[test]
fn a_save_that_both_programs_could_have_made_goes_by_the_size() {
    let onwards =
        "4,3\n(1, 2) - (1, 3)\n(1, 2) - (1, 1)\n(3, 0) - (3, 1)\n(0, 2) - (1, 2)\n(1, 2) - (2, 2)\n(3, 1) - (4, 1)";
    assert_eq!(read(onwards, Some(grid(3, 4))), known());
    assert_eq!(read(onwards, Some(grid(4, 5))).unwrap().0, "4x5");
    assert!(read(onwards, None).unwrap_err().1.contains("--size 4x5 for the first, or --size 3x4"));
    let zeroes = onwards.replace("(1, 3)", "(1, 0)").replace("(4, 1)", "(0, 1)");
    assert_eq!(read(&zeroes, None), known());
}

#[test]
fn a_wrong_position_is_refused_at_its_line() {
    let wrong = [
        ("+-+ +\n |\n+ + +", 2, "not below a dot"),
        ("+-+ +\n\n+  + +", 3, "line them up"),
        ("+-+ +\n|A\n+-+ +", 2, "lacks a side"),
        ("+-+ +\n\t|\n+ + +", 2, "tab"),
        ("+-+ +\n|\n+ +~+\n\n+ + +", 3, "means nothing"),
        ("+-+ +\n\n+ + +\n|", 4, "no row of dots"),
        ("+-+ +\n\n+ + +\n\n+ +~+", 5, "more than dots and lines"),
        ("+-+ +  top\n\n+ + +\n\n+ + +", 1, "more than dots and lines"),
        ("+-+ +\n|\n+ + +  <- to move", 3, "more than dots and lines"),
        ("+-+\n| |\n+-+", 1, "every line"),
        ("2,2\n(0, 0) - (0, 1)\n(0, 0) - (1, 1)", 3, "no line of the board"),
        ("2,2\n(0, 0) - (-1, 0)", 2, "write a drawn line like"),
        ("2,2\n(0, 0) - (0, 1)\n(0, 1) - (0, 0)", 1, "drawn already"),
        (" \n", 1, "is empty"),
        ("\n3 4", 2, "give --size"),
        ("# size 3\n3 four", 2, "not a line number"),
        ("# size 300\n3", 1, "limit of 128"),
    ];
    for (text, line, cause) in wrong {
        let complaint = read(text, None).unwrap_err();
        assert!(complaint.0 == line && complaint.1.contains(cause), "{text}: {complaint:?}");
    }
}

#[test]
fn a_suite_has_sizes_groups_and_comments() {
    let text = "0 1 | 2 # beside\n# size 3x4\n## Late\n# above\n| 5, 6\n\n3 | 16 |";
    let rows = suite::parse(&format!("# size 2\n{text}"), None).unwrap();
    let told = |row: &SuiteRow| (row.line, label(row.position.grid), row.group.clone(), row.comment.clone());
    let expected = [(2, "2x2", "", "beside"), (6, "3x4", "Late", "above"), (8, "3x4", "Late", "")];
    let expected = expected.map(|(line, size, group, comment)| (line, size.into(), group.into(), comment.into()));
    assert_eq!(rows.iter().map(told).collect::<Vec<_>>(), expected);
    assert_eq!(suite::parse(text, Some(grid(2, 2))).unwrap().len(), 3);
    assert!(suite::parse(text, None).unwrap_err().1.contains("give --size"));
    assert!(suite::parse("1 2 | 2", Some(grid(3, 3))).unwrap_err().1.contains("not a free line"));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_text_gives_a_legal_position_or_a_complaint_at_one_of_its_lines(
        pieces in vec(select(vec![
            "+", "+ +", "+-+", "-", " ", "|", "\n", "\n", "A", "1", "0", "2,2\n", "(0, 1) - (1, 1)\n", "(1,1)-(0,0)\n",
            "# size 3\n", "é", "\t", "18446744073709551615,", "•",
        ]), 0..14),
    ) {
        let text = pieces.concat();
        match DrawnLines::parse(&text, false, None) {
            Ok(position) => prop_assert_eq!(position.board().history().len(), position.lines.len()),
            Err((line, _)) => prop_assert!((1..=text.lines().count().max(1)).contains(&line)),
        }
        if let Ok(rows) = suite::parse(&text, Some(grid(3, 3))) {
            prop_assert!(rows.iter().all(|row| !row.best.is_empty()));
        }
    }

    #[test]
    fn a_written_suite_is_read_back(lines in proptest::sample::subsequence((0..12).collect::<Vec<u32>>(), 1..12)) {
        let position = DrawnLines::new(grid(3, 3), lines[1..].to_vec()).unwrap();
        let row = SuiteRow { line: 4, group: "A group".into(), position, best: lines[..1].to_vec(), comment: "why".into() };
        let mut text = Vec::new();
        Suite::write(std::slice::from_ref(&row), &mut text).unwrap();
        prop_assert_eq!(suite::parse(&String::from_utf8(text).unwrap(), None), Ok(vec![row]));
    }
}
