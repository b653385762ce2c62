//! Which paragraphs and tables the report for people has, and in what order.

use super::blocks::Block;
use super::caveats::{self, Caveat};
use super::{hiders, luck, notes, output, stages, tables};
use crate::analysis::Summary;
use crate::games::GameKind;
use crate::results::Header;

pub(super) fn blocks(header: &Header, summary: &Summary) -> Vec<Block> {
    let caveats = caveats::abridged(header, &caveats::of(header, summary));
    let (of_run, of_players): (Vec<_>, _) = caveats.into_iter().partition(Caveat::goes_first);
    let mut blocks = vec![
        Block::Title(notes::title(header, summary)),
        notes::preamble(header),
        Block::Sentences(stages::explanation(header)),
        sentences(of_run),
        Block::Table(stages::with_merits(tables::standings(summary, true), header, summary)),
        Block::Sentences(luck::explanation(summary).into_iter().map(String::from).collect()),
        sentences(of_players),
    ];
    blocks.extend(hiders::blocks(header, summary));
    blocks.extend(stages::block(header, summary));
    let details = match header.config.game.kind {
        GameKind::Duel => [tables::results(header, summary), tables::crosstable(summary)],
        GameKind::Solo => [tables::distribution(header, summary), tables::worst(header, summary)],
    };
    let tables = [tables::comparisons(header, summary)].into_iter().chain(details);
    let tables = tables.chain(tables::by_size(header, summary, true)).chain([tables::slowest(summary)]);
    let tables = tables.chain([output::metrics_table(&summary.standings)]);
    blocks.extend(tables.filter(|table| !table.rows.is_empty()).map(Block::Table));
    blocks.extend([notes::sprt(header, summary), notes::prizes(header, summary)]);
    blocks.extend(hiders::faults(summary));
    blocks.extend(notes::faults_and_rejections(header, summary));
    blocks.retain(|block| !matches!(block, Block::Sentences(sentences) if sentences.is_empty()));
    blocks
}

pub(super) fn sentences(caveats: Vec<Caveat>) -> Block {
    Block::Sentences(caveats.into_iter().map(|caveat| caveat.text).collect())
}
