use provost_audit::{Fortune, PlayerLuck};
use serde_json::json;

use crate::batch::Corpus;
use crate::columns::{self, row};
use crate::json;
use crate::terminal::{Failure, Page, Terminal};

/// Set each player's dice against what fair dice would give
///
/// Over several logs, players of one name are one player.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  provost luck round2.game\n  provost luck games/ --json")]
pub struct Luck {
    #[command(flatten)]
    corpus: Corpus,
    /// Print one JSON object a player
    #[arg(long)]
    json: bool,
}

impl Luck {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut luck = provost_audit::Luck::default();
        let read = self.corpus.gather(terminal, |game| game.luck(), |it| luck.add(it))?;
        let mut page = Page::default();
        if self.json {
            luck.players().for_each(|it| json::print(&mut page, &object(&it)));
        } else if read > 0 {
            write(&mut page, luck.players().collect());
        }
        terminal.print(&page);
        Ok(())
    }
}

fn object(luck: &PlayerLuck) -> serde_json::Value {
    let of = |it: &Fortune| json!({ "dice": it.dice, "passed": it.passed, "expected": it.expected, "usual": it.usual });
    let mut object = of(&luck.all);
    object["player"] = json!(luck.player);
    object["kinds"] = luck.kinds.iter().map(|(kind, it)| (*kind, of(it))).collect();
    object
}

fn write(page: &mut Page, players: Vec<PlayerLuck>) {
    if players.is_empty() {
        return page.line("no rolls to hit, to wound or to save are written down");
    }
    let mut rows = vec![row!["player", "roll", "dice", "passed", "expected", "usual range"]];
    for PlayerLuck { player, all, kinds, .. } in &players {
        for (kind, Fortune { dice, passed, expected, usual: (least, most), .. }) in
            [&("all", *all)].into_iter().chain(kinds)
        {
            let name = if *kind == "all" { player } else { "" };
            let word = match (passed < least, passed > most) {
                (true, _) => "unlucky",
                (_, true) => "lucky",
                _ => "",
            };
            let range = format!("{least} to {most}");
            rows.push(row![name, kind, dice, passed, format!("{expected:.1}"), range, word]);
        }
    }
    columns::print(page, "", "<<>>>><", &rows);
    page.line("");
    page.line(
        "Fair dice fall in the usual range 95 times in 100, so up to one row in 20 is lucky or",
    );
    page.line("unlucky by chance alone. That is no sign of cheating.");
}
