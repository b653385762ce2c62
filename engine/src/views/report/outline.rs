//! Which paragraphs and tables the report for people has, and in what order.

use super::blocks::{Block, Table};
use super::caveats::{self, Caveat};
use super::{hiders, luck, notes, output, stages, tables};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;

pub(crate) enum Extent {
    Whole,
    /// The standings, the prizes and all that the reader must be warned of, and then this command for the rest.
    Brief(String),
}

pub(super) fn blocks(header: &Header, summary: &Summary, extent: &Extent) -> Vec<Block> {
    let caveats = caveats::abridged(header, &caveats::of(header, summary));
    let (of_run, of_players): (Vec<_>, _) = caveats.into_iter().partition(Caveat::goes_first);
    let mut blocks = vec![
        Block::Title(notes::title(header, summary)),
        notes::preamble(header),
        Block::Sentences(stages::explanation(header)),
        sentences(of_run),
        Block::Table(stages::with_merits(tables::standings(header, summary, true), header, summary)),
        Block::Sentences(luck::explanation(summary).into_iter().map(String::from).collect()),
        sentences(of_players),
    ];
    blocks.extend(hiders::standings(header, summary));
    if matches!(extent, Extent::Whole) {
        blocks.extend(details(header, summary));
    }
    blocks.extend([notes::sprt(header, summary), notes::prizes(header, summary)]);
    blocks.extend(hiders::faults(summary));
    blocks.extend(notes::faults_and_rejections(header, summary));
    if let Extent::Brief(command) = extent
        && !details(header, summary).is_empty()
    {
        blocks.push(Block::Drawing("To see every table:".into(), vec![format!("  {command}")]));
    }
    blocks.retain(|block| !matches!(block, Block::Sentences(sentences) if sentences.is_empty()));
    blocks
}

/// What a brief report leaves out.
fn details(header: &Header, summary: &Summary) -> Vec<Block> {
    let mut tables = vec![tables::comparisons(header, summary)];
    tables.extend(match header.config.game.kind {
        GameKind::Duel => [tables::results(header, summary), tables::crosstable(summary)],
        GameKind::Solo => [tables::distribution(header, summary), tables::worst(header, summary)],
    });
    tables.extend(tables::by_size_against_field(header, summary));
    tables.extend([tables::slowest(summary), output::metrics_table(&summary.standings)]);

    let mut blocks = hiders::details(header, summary);
    blocks.extend(stages::block(header, summary));
    blocks.extend(tables.into_iter().filter_map(Table::into_block));
    blocks
}

pub(super) fn sentences(caveats: Vec<Caveat>) -> Block {
    Block::Sentences(caveats.into_iter().map(|caveat| caveat.text).collect())
}
