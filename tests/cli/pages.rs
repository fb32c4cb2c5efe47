//! `report` and `diff --html`. `cargo xtask browser` drives the same pages in Chromium.

use std::fs;

use crate::desk::{Desk, LEGAL, illegal, in_repository, unproven};
use crate::diff::BURNING;

struct Html(String);

impl Html {
    /// The part of a file that the stylesheet and the script aren't in.
    fn of(desk: &Desk, file: &str) -> Html {
        Html(desk.text(file)).between("<body>", "</footer>")
    }

    #[track_caller]
    fn between(&self, start: &str, end: &str) -> Html {
        let rest =
            self.0.split_once(start).unwrap_or_else(|| panic!("no `{start}` in {}", self.0)).1;
        Html(rest.split(end).next().unwrap().to_owned())
    }

    #[track_caller]
    fn action(&self, line: u32) -> Html {
        self.between(&format!("<details id=\"L{line}\""), "</details>")
    }

    #[track_caller]
    fn has(&self, text: &str) -> &Html {
        assert!(self.0.contains(text), "no `{text}` in {}", self.0);
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Html {
        assert!(!self.0.contains(text), "`{text}` in {}", self.0);
        self
    }
}

fn report(game: &str) -> Html {
    let desk = Desk::with(game);
    desk.run("report a.game -o a.html").exits(0);
    Html::of(&desk, "a.html")
}

fn example(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

#[test]
fn a_report_has_the_terminal_s_grounds_and_each_die_with_its_score() {
    let page = report(LEGAL);
    let verified = Desk::with(LEGAL).run("verify a.game").exits(0).out;
    let verdict = page.between("id=\"verdict\"", "</section>");
    verdict.has("<h2>legal</h2>");
    assert!(verified.lines().count() > 4);
    verified.lines().skip(1).for_each(|line| _ = verdict.has(&line[14..]));
    let action = page.action(11);
    action.has(" checked\"").has("Strength 4 wounds Toughness 4 on 4+");
    action
        .between("<label>hit", "</p>")
        .has(r#"<i class="d3 y">3</i><i class="d1 n">1</i><small>needs 3+: 3 of 4"#);
    page.between("id=\"forces\"", "id=\"luck\"").has("11 of 12").has("V-12H2V-11H3");
    page.between("id=\"luck\"", "</main>").has("<td>3 of 4</td><td>2.7</td>");
    page.lacks("id=\"map\"").lacks("id=\"score\"");
}

#[test]
fn a_breach_is_pinned_to_its_action_until_a_judge_takes_it_back() {
    let page = report(&illegal());
    page.has("<h2>illegal</h2>").between("id=\"findings\"", "</section>").has("href=\"#L11\"");
    page.action(11)
        .has(" open>")
        .has("breach by noor, line 16")
        .has("<mark>blue lost 0</mark>")
        .lacks("checked");

    let page = report(&(illegal() + "ruling rewind by jo \"again\"\n"));
    page.action(11).has("taken back").has("waived, line 16").lacks("tag breach").lacks("checked");
}

#[test]
fn a_query_is_a_question_for_its_player() {
    let page = report(&crate::answer::queried());
    page.has("<h2>queried</h2>").has("1 query").has("accuses nobody");
    page.between("id=\"findings\"", "</section>").has("tag query").has("<bdi>kit</bdi>");
    page.action(17).has(" open>").has("query for kit, line 17");
}

#[test]
fn a_long_game_is_folded_by_turn_and_its_findings_by_cause() {
    let page = report(&crate::answer::turns(30, "  => nothing\n"));
    let findings = page.between("id=\"findings\"", "</section>");
    findings.between("<details>", "</summary>").has("30, since dice weren't logged");
    assert_eq!(findings.0.matches("<details>").count(), 1);
    assert_eq!(findings.0.matches("<a href").count(), 30);
    assert_eq!(page.0.matches("<details class=\"fold\">").count(), 60);
    page.lacks(" open>");

    let page = report(&crate::answer::turns(30, "  => blue lost 5\n"));
    page.between("id=\"findings\"", "</summary>").has("24 more breaches");
    page.between("class=\"fold\"", "</summary>").has("turn 1 kit").has("tag breach");
    report(LEGAL).lacks("class=\"fold\"");
}

#[test]
fn what_the_log_lacks_is_never_drawn() {
    let page =
        report(&unproven().replace("  => blue lost 1\n", "").replace("  hit: 5 4 3 1\n", ""));
    page.has("<h2>unproven</h2>").lacks("breach, line");
    // The wound dice are as written, but what they needed rests on the missing hits.
    page.action(11)
        .has("tag unchecked")
        .has(r#"<i class="d5">"#)
        .lacks("needs ")
        .lacks(" checked\"");
    // Two wounds, and no saves.
    page.between("id=\"forces\"", "</main>").has("10 to 12 of 12").has("class=\"gap\"");

    let page = report(&LEGAL.replace("hit: 5 4 3 1", "hit: 3 of 4"));
    page.between("<label>hit", "</p>").has("3 of 4").has("needs 3+").lacks("<i ");
    let page = report(&format!("{LEGAL}check blue routed\n  roll: 11\n"));
    page.action(17).has("<code>11</code>").lacks("<i ");
    report(&LEGAL.replace("complete\n", "")).has("says nothing of what it leaves out");
}

#[test]
fn the_map_has_moves_scatter_and_templates_where_the_log_puts_them() {
    let game = example("replays/heresy-measured.game");
    let map = report(&game).between("<svg id=\"map\"", "</svg>");
    map.has("viewBox=\"0 -4800 4800 4800\"").has("M800 -2000 1300 -2000 1300 -2500 800 -2500z");
    map.has("class=\"move\" d=\"M2400 -1400 2400 -2100").lacks("unsure");
    map.has("class=\"scatter\" d=\"M2400 -2750 2700 -2750\"")
        .has("class=\"laid\" d=\"M2700 -2900a150 150");
    assert_eq!(map.0.matches("class=\"laid\"").count(), 3);
    // With nobody named as the casualty, any of them may be the one that is gone.
    let unit = report(&game.replace(", tactical.5 dead", "")).between("id=\"u3\"", "\n");
    unit.has("unsure\" data-on=\"10 11\"").has("class=\"on\" data-on=\"16 26\"");
    let map = report(&example("replays/necromunda-measured.game"));
    map.has("class=\"scatter\" d=\"M1000 -800 699 -401\"").has("<kbd>arrow</kbd>");
}

#[test]
fn names_and_notes_stay_text() {
    let desk = Desk::with(example("fixtures/pages/markup.game").replace("unclosed", "a\u{202e}b"));
    desk.write("<img>.toml", "extends = 'heresy-3'\n[models.trooper]\nT = 5\n");
    desk.run("report a.game -o a.html").exits(0);
    desk.run("diff a.game --to <img>.toml --html b.html").exits(1);
    for (file, scripts) in [("a.html", 1), ("b.html", 0)] {
        let page = Html(desk.text(file));
        page.has("&lt;img/src=unit.png&gt;")
            .lacks("<img")
            .lacks("<!--")
            .lacks("<b>&amp")
            .lacks("\u{202e}");
        assert_eq!(page.0.matches("<script").count(), scripts);
    }
    let page = Html(desk.text("a.html"));
    page.between("<title>", "</title>").has("&lt;/title&gt;");
    page.between("<svg id=\"map\"", "</svg>")
        .has("&lt;/text&gt;&lt;/svg&gt;")
        .has("&lt;b&gt;&amp;amp");
    page.has("<q>&lt;/q&gt;&lt;img src=note.png&gt; &amp;amp; &quot;quoted&quot;</q>");
    page.action(23).has("<q>&lt;hr&gt;</q>").has("<small>nothing</small>");
    page.between("<script>", "</script>").lacks(".png");
}

#[test]
fn a_page_replaces_nothing_unasked_and_never_its_log() {
    let desk = Desk::with(LEGAL);
    desk.write("a.html", "mine");
    desk.run("report a.game -o a.html").exits(2).complains("--force");
    desk.run("diff a.game --to heresy-3 --html a.html").exits(2).complains("--force");
    desk.run("report a.game -o a.game --force").exits(2).complains("the output would replace it");
    assert_eq!([desk.text("a.html"), desk.text("a.game")], ["mine", LEGAL]);
    desk.write("new.toml", "extends = 'heresy-3'\n[weapons.carbine]\nAP = 2\n");
    desk.run("report a.game -o a.html --force --rules new.toml").exits(0).says("illegal");
    Html::of(&desk, "a.html").has("(from --rules)");

    desk.feed("report - -o b.html", b"game heresy-3\nunit").exits(2).complains(":2");
    assert!(!desk.path("b.html").exists());
    desk.feed("report - -o b.html", b"game heresy-3\n").exits(0).says("unproven");
}

#[test]
fn a_diff_has_both_sides_with_their_odds_and_one_example_of_each_class() {
    let desk = Desk::with(BURNING);
    desk.write("b.game", BURNING);
    desk.write("c.game", "game necromunda-2017\nunit");
    desk.run("diff . --to necromunda-2023 --html all.html").exits(2);
    let page = Html::of(&desk, "all.html");
    page.has("a.game:10, the first of 2 games").has("c.game").lacks("change-2");
    page.between("id=\"change-1\"", "</section>").has("The roll comes first").lacks("b.game");
    page.between("id=\"games\"", "</section>").has("a.game:10").has("b.game:10");
    // In 2017 the fire burns five times in six, and in 2023 always. It wounds on 4+.
    page.between("class=\"pairs\"", "losses").has("0.417").has("0.500").has("+0.083");
    page.between("<td class=\"old\">", "</td>").has("goes out on 6+");
    page.between("<td class=\"new\">", "</td>").has("Strength 3");
    page.has("keeping the pools that still fit");
    // In 2017 only a 6 puts the fire out.
    page.between("rolled afresh", "</table>").between("as played", "</td><td><b>0%").has("1/6");

    desk.run("diff a.game --to necromunda-2017 --html same.html").exits(0);
    Html::of(&desk, "same.html").has("No action was found to differ").has("1 same");
}

#[test]
fn a_penalty_is_no_running_score() {
    let has_a_chart = |ending: &str| {
        let desk =
            Desk::with(format!("{}{ending}ruling penalty kit 6 by jo\n", crate::desk::LEGAL));
        desk.run("report a.game -o a.html").exits(0);
        String::from_utf8(desk.read("a.html")).unwrap().contains("id=\"score\"")
    };
    assert!(!has_a_chart("result kit 12 noor 7\n"));
    assert!(has_a_chart("score kit 12\n"));
}
