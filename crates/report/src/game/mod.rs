//! One game's page.
//!
//! Everything is drawn here, so that the page reads with no script. Step 0 is before the first
//! scene, and step N after the Nth. Whatever changes is drawn once for each of its states, with
//! the steps that it lasts for in `data-on`, and the script only chooses which to show.

mod charts;
mod dice;
mod luck;
mod map;
mod shapes;
mod stage;
mod story;
mod timeline;
mod verdict;

use maud::html;
use provost_audit::Refusal;

use crate::Grounds;
use crate::layout::{Assets, Layout, Link};
use story::Story;

const ASSETS: Assets =
    Assets { style: include_str!("game.css"), script: Some(include_str!("game.js")) };

/// A game's report. The same input gives the same text.
pub fn game_page(grounds: &Grounds) -> Result<String, Refusal> {
    page(grounds, None)
}

/// `back` leads to the page that links to this one.
pub(crate) fn page(grounds: &Grounds, back: Option<Link>) -> Result<String, Refusal> {
    let Grounds { game, audit, .. } = *grounds;
    let story = &Story::new(game, audit)?;
    let sections = [
        ("play", "Play", timeline::play(story)),
        ("score", "Score", charts::score(story)),
        ("forces", "Forces", charts::strengths(story)),
        ("luck", "Luck", luck::table(story, &game.luck()?)),
    ];
    let sections = sections.iter().filter_map(|it| Some((it.0, it.1, it.2.as_ref()?)));
    let own = sections.clone().map(|(id, title, _)| Link::new(format!("#{id}"), title));

    let meta = |key: &str| {
        let value = audit.replay.meta.iter().find(|it| it.0 == key);
        value.map(|it| it.1.trim_matches(['"', '“', '”'])).filter(|it| !it.is_empty())
    };
    let versus = story.chronicle.players.join(" v ");
    let about = [
        meta("title").map(|_| versus.clone()),
        meta("event").map(str::to_owned),
        meta("round").map(|round| format!("round {round}")),
        meta("mission").map(str::to_owned),
        Some(game.ruleset().base().to_owned()),
    ];
    let layout = Layout {
        subject: meta("title").unwrap_or(if versus.is_empty() { "A game" } else { &versus }),
        summary: &about.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        links: &back.into_iter().chain(own).collect::<Vec<_>>(),
        footer: html! {
            "Made with Provost, which is unofficial. Its rules come from fan transcriptions, so check a finding "
            "against your book. Anyone can edit a page: to be sure of this one, run "
            code { "provost verify" } " on the log."
        },
    };
    let content = html! {
        (verdict::card(grounds, story))
        (verdict::findings(story))
        @for (id, title, content) in sections { section id=(id) { h2 { (title) } (content) } "\n" }
    };
    Ok(layout.quoting(&audit.verdict.to_string(), ASSETS, content))
}
