//! Publishing, and each way of tampering with a site.

use std::fs;

use provost_log::SigningKey;
use provost_tournament::{BUNDLE, Manifest, Site, write_bundle};
use serde_json::json;

use super::{HEADINGS, cup, game, signed_cup};
use crate::desk::{Desk, each, has_tools, in_repository};
use crate::nothing_lost::ATTRIBUTES;

const VERIFY: &str = "event verify site --signer host.pub";

fn published() -> Desk {
    let desk = signed_cup();
    desk.run("event publish cup -o site --key host").exits(0);
    desk
}

fn listed(desk: &Desk) -> Vec<String> {
    desk.text("site/manifest.b3").lines().map(|line| line[66..].to_owned()).collect()
}

/// As a dishonest organiser would: changes a file, then hashes and signs the site afresh.
pub fn doctor(desk: &Desk, file: &str, from: &str, to: &str) {
    desk.replace(&format!("site/{file}"), from, to);
    sign_afresh(desk);
}

fn sign_afresh(desk: &Desk) {
    let key = SigningKey::read(&desk.read("host"), None).unwrap();
    let (open, mut manifest) =
        (|name: &str| fs::File::open(desk.path(&format!("site/{name}"))), Manifest::default());
    for name in listed(desk).iter().filter(|name| *name != BUNDLE) {
        manifest.add(name, open(name).unwrap()).unwrap();
    }
    if open(BUNDLE).is_ok() {
        write_bundle(
            fs::File::create(desk.path("site").join(BUNDLE)).unwrap(),
            &manifest,
            &key,
            open,
        )
        .unwrap();
        manifest.add(BUNDLE, open(BUNDLE).unwrap()).unwrap();
    }
    desk.write("site/manifest.b3.sig", key.sign(manifest.to_string().as_bytes()));
    desk.write("site/manifest.b3", manifest.to_string());
}

/// Makes a site with no saved pairing look as if release 0.1 had written it.
fn backdate(desk: &Desk) {
    fs::remove_file(desk.path("site").join(BUNDLE)).unwrap();
    let page = desk
        .text("site/index.html")
        .replace("<td class=\"record\" data-record>", "<td class=\"wide\">");
    desk.write("site/index.html", page);
    desk.replace("site/publication.json", env!("CARGO_PKG_VERSION"), "0.1.0");
    doctor(desk, "publication.json", "\"format\": 2", "\"format\": 1");
}

#[test]
fn each_game_has_a_report_that_is_checked_too() {
    let desk = published();
    let is_report = |name: &String| name.starts_with("games/") && name.ends_with(".html");
    let report = listed(&desk).into_iter().find(is_report).unwrap();
    assert!(desk.text("site/round-1.html").contains(&format!("href=\"{report}\"")));
    let page = desk.text(&format!("site/{report}"));
    assert!(page.contains("href=\"../../round-1.html\""));
    assert!(page.contains("signed by every player with a listed key"));
    doctor(&desk, &report, "<h2>legal", "<h2>illegal");
    desk.run(VERIFY).exits(1).says(&format!("doesn't give {report}"));

    desk.run("event publish cup -o site --key host --force --no-reports").exits(0);
    assert!(!listed(&desk).iter().any(is_report));
    assert!(!desk.text("site/round-1.html").contains(&report));
    desk.run(&format!("{VERIFY} --strict")).exits(0);
}

#[test]
fn a_site_verifies_with_nothing_but_the_key() {
    let desk = published();
    for own in ["kit.pub", "noor.pub", "cup/event.toml"] {
        fs::remove_file(desk.path(own)).unwrap();
    }
    desk.run(&format!("{VERIFY} --strict")).exits(0).says("1 signed by both players");
    let report = desk.run(&format!("{VERIFY} --json")).exits(0).json();
    assert_eq!(report["digest"], blake3::hash(&desk.read("site/manifest.b3")).to_string());
    assert_eq!(each(&report["standings"], "points"), json!([3, 1, 1, 0]));
    desk.run("verify site --signers site/allowed_signers").exits(0);
    desk.run("event verify site --signer jo.pub").exits(3).complains("signed with the key");
    desk.run("event verify site --signer host").exits(2).complains("this is a private key");
    desk.run("event verify site --signer site/organiser.pub").exits(0).says("came with the site");
}

#[test]
fn a_changed_missing_or_extra_file_is_caught() {
    let desk = published();
    for name in listed(&desk).into_iter().chain(["manifest.b3".into(), "manifest.b3.sig".into()]) {
        let (path, bytes) = (format!("site/{name}"), desk.read(&format!("site/{name}")));
        let mut changed = bytes.clone();
        changed[bytes.len() / 2] ^= 1;
        desk.write(&path, changed);
        desk.run(VERIFY).exits(3).complains(&name);
        fs::remove_file(desk.path(&path)).unwrap();
        desk.run(VERIFY).exits(3).complains(&format!("{name} is missing"));
        desk.write(&path, bytes);
    }
    desk.write("site/games/.more", "");
    assert_eq!(desk.run(&format!("{VERIFY} --json")).exits(3).json()["verdict"], "altered");
    desk.run(VERIFY).complains("games/.more is extra");
}

#[test]
fn a_signed_table_that_does_not_follow_is_refused() {
    let desk = published();
    sign_afresh(&desk);
    desk.run(&format!("{VERIFY} --strict")).exits(0);
    for (file, from, to) in [
        ("publication.json", "\"points\": \"3\"", "\"points\": \"4\""),
        ("publication.json", "\"score\": 9", "\"score\": 19"),
        ("publication.json", "\"legal\"", "\"unproven\""),
        ("standings.csv", "1,kit", "1,ash"),
        ("results.csv", "ash,3", "ash,30"),
        ("event.toml", "ruleset", "scoring.win = 5\nruleset"),
        ("rules.txt", "ruleset closed", "ruleset ignore: Stubborn"),
        ("index.html", "data-signed>kit<", "data-signed>ash<"),
        ("index.html", "data-record>1–0–0", "data-record>2–0–0"),
        ("index.html", "<main>", "<main><p>Noor wins on appeal</p>"),
        ("index.html", "</style>", "tbody tr:first-child { display: none }</style>"),
        ("round-1.html", "tag legal\">legal", "tag illegal\">illegal"),
        ("working.html", "a win", "a loss"),
        ("publication.json", "\"breaches\": []", "\"breaches\": [\"noor\"]"),
        ("round-1.html", "data-signed>9<", "data-signed>19<"),
    ] {
        let desk = published();
        doctor(&desk, file, from, to);
        desk.run(VERIFY).exits(1).says("site: refused");
    }
}

#[test]
fn a_game_swapped_before_signing_the_site_is_caught() {
    let desk = published();
    desk.enter("one.replay", &game(1).replace("hit: 5 4", "hit: 6 4"), &[]);
    let path = listed(&desk).into_iter().find(|it| it.ends_with(".replay")).unwrap();
    desk.write(&format!("site/{path}"), desk.read("cup/one.replay"));
    sign_afresh(&desk);
    desk.run(VERIFY).exits(3).says("kit hasn't signed");
}

#[test]
fn only_an_older_builds_pages_may_be_drawn_otherwise_and_a_later_format_is_named() {
    let desk = published();
    desk.run("event publish cup -o old --key host").exits(0);
    doctor(&desk, "index.html", "<main>", "<main><p>Thanks for coming</p>");
    let version = format!("\"provost\": \"{}\"", env!("CARGO_PKG_VERSION"));
    for (claimed, code) in [("0.1.0", 1), ("soon", 1), ("999.0.0", 2)] {
        let claimed = format!("\"provost\": \"{claimed}\"");
        doctor(&desk, "publication.json", &version, &claimed);
        desk.run(VERIFY).exits(code).says("[page]");
        doctor(&desk, "publication.json", &claimed, &version);
    }
    backdate(&desk);
    desk.run(VERIFY).exits(0).says("another build drew index.html");
    desk.run(&format!("{VERIFY} --strict")).exits(1);
    desk.run(&format!("{VERIFY} --since old")).exits(1).says("an older Provost made it");
    doctor(&desk, "index.html", "wide\">1–0–0", "wide\">2–0–0");
    desk.run(VERIFY).exits(1).says("`2–0–0` where `1–0–0` is due");
    doctor(&desk, "publication.json", "\"scoring-version\": 1", "\"scoring-version\": 2");
    desk.run(VERIFY).exits(2).complains("needs a newer Provost");
}

#[test]
fn publications_link_up_and_changes_to_old_rounds_are_listed() {
    let desk = published();
    let digest = blake3::hash(&desk.read("site/manifest.b3")).to_string();
    desk.run("event publish cup -o cup/old --key host").exits(0).says(&digest);
    assert_eq!(desk.read("cup/old/manifest.b3"), desk.read("site/manifest.b3"));

    let round_two = "2,ash,1,kit,2\n2,bay,5,noor,0\n";
    let since = |rows: &str| {
        desk.write("cup/results.csv", format!("{HEADINGS}{rows}{round_two}"));
        desk.run("event publish cup -o site --key host --force").exits(0);
        desk.run(&format!("{VERIFY} --since cup/old"))
    };
    since("1,bay,3,ash,3\n").exits(0).says(&format!("previous    {digest}")).says("0 changes");
    since("1,Ash,3,BAY,3\n").exits(0).says("0 changes");
    since("1,ash,4,bay,3\n").exits(1).says("was ash 3 v bay 3, and is now ash 4 v bay 3");
    since("1,ash,,,\n")
        .exits(1)
        .says("was removed: ash 3 v bay 3")
        .says("was added: a bye for ash");
    desk.enter("one.replay", &game(1).replace("hit: 5 4", "hit: 6 4"), &["kit", "noor"]);
    desk.write("cup/event.toml", desk.text("cup/event.toml") + "scoring.draw = 2");
    fs::remove_file(desk.path("cup/published.txt")).unwrap();
    since("1,ash,3,bay,3\n")
        .exits(1)
        .says("the sealed game has changed")
        .says("the scoring has changed");

    desk.run("event publish cup -o next --key host --previous cup/old").exits(0).says(&digest);
    desk.run("event verify next --signer host.pub --since site").exits(0).says("not-linked");
}

#[test]
fn publishing_replaces_only_a_site_and_only_when_told_to() {
    let desk = published();
    desk.run("event publish cup -o site --key host").exits(2).complains("--force");
    desk.run("event publish cup -o cup --key host --force").exits(2).complains("didn't publish");
    desk.write("site/CNAME", "");
    desk.run("event publish cup -o site --key host --force").exits(2).complains("holds CNAME");
}

#[test]
fn names_are_escaped_and_other_columns_stay_private() {
    let desk = cup("", "");
    desk.keys(&["host"]);
    let rows = "1,<script>x</script>,2,=1+1,1,a@example.org\n1,'quote,2, data-signed>,1\n";
    desk.write("cup/results.csv", format!("{}, email\n{rows}", HEADINGS.trim()));
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run(&format!("{VERIFY} --strict")).exits(0);
    for name in listed(&desk).into_iter().filter(|name| name != BUNDLE) {
        let text = desk.text(&format!("site/{name}"));
        assert!(!text.contains("a@example.org"), "{name}");
        assert!(!(name.ends_with(".html") && text.contains("<script")), "{name}");
        assert!(!(name.ends_with(".csv") && text.contains(",=1+1")), "{name}");
        for link in text.split("href=\"").skip(1).map(|it| it.split(['"', '#']).next().unwrap()) {
            assert!(link == "data:," || desk.path("site").join(link).is_file(), "{name}: {link}");
        }
    }
}

#[test]
fn the_site_says_how_to_check_it_without_provost() {
    if !has_tools(&["ssh-keygen", "b3sum"]) {
        return;
    }
    let desk = published();
    let page = desk.text("site/recheck.html");
    let script = page.split("without-provost\">").nth(1).unwrap().split("</pre>").next().unwrap();
    let escapes = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    let script = escapes.iter().fold(script.to_owned(), |text, (from, to)| text.replace(from, to));
    desk.write("organiser.pub", desk.read("host.pub"));
    desk.shell(&script).exits(0).says("Good \"provost\" signature").says("index.html: OK");
    desk.write("site/index.html", "");
    desk.shell(&script).exits(1);
}

#[test]
fn litter_neither_alters_a_site_nor_hides_a_page() {
    let desk = published();
    for litter in [".DS_Store", "games/.DS_Store", "Thumbs.db", "desktop.ini", "._index.html"] {
        desk.write(&format!("site/{litter}"), ATTRIBUTES);
    }
    desk.write("cup/._one.replay", ATTRIBUTES);
    desk.run(&format!("{VERIFY} --strict")).exits(0);
    desk.run("event publish cup -o site --key host --force").exits(0);
    desk.write("site/._index.html", "<h1>Noor wins</h1>");
    desk.run(VERIFY).exits(3).complains("._index.html is extra");
    desk.write("cup/two.game.txt", game(2));
    desk.standings().exits(0).complains("two.game.txt: only a sealed game");
}

#[test]
fn a_site_is_not_published_over_itself() {
    let desk = cup("", "1,ash,3,bay,3\n");
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event publish site -o site --key host --force").exits(2).complains("holds the event");
}

fn digest(desk: &Desk, site: &str) -> String {
    blake3::hash(&desk.read(&format!("{site}/manifest.b3"))).to_string()
}

#[test]
fn a_publication_killed_between_any_two_steps_is_linked_to() {
    let publish = |desk: &Desk, score: u32, site: &str| {
        desk.write("cup/results.csv", format!("{HEADINGS}1,ash,{score},bay,3\n"));
        desk.run(&format!("event publish cup -o {site} --key host --force")).exits(0)
    };
    // The site is in place, and the list lacks it.
    for next in ["site", "elsewhere"] {
        let desk = published();
        let list = desk.read("cup/published.txt");
        publish(&desk, 4, "site");
        desk.write("cup/published.txt", list);
        if next == "elsewhere" {
            desk.write("cup/.publishing", desk.path("site").to_str().unwrap());
        }
        let last = digest(&desk, "site");
        publish(&desk, 5, next).says(&format!("previous   {last}"));
        assert_eq!(desk.text("cup/published.txt").lines().count(), 3);
    }
    // Folders couldn't swap places, and the old site has been moved aside.
    let desk = published();
    let last = digest(&desk, "site");
    desk.write(".provost-site/new/index.html", "half");
    fs::rename(desk.path("site"), desk.path(".provost-site/old")).unwrap();
    desk.run("event publish cup -o site --key host").exits(2).complains("--force");
    assert_eq!(digest(&desk, "site"), last);
    assert!(!desk.path(".provost-site").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_reader_never_finds_the_site_missing_while_it_is_replaced() {
    let desk = cup("", "");
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    let site = desk.path("site");
    for score in 0..10 {
        desk.write("cup/results.csv", format!("{HEADINGS}1,ash,{score},bay,3\n"));
        let args = "event publish cup -o site --key host --force".split(' ');
        let mut child = desk.command().args(args).spawn().unwrap();
        let mut was_missing = false;
        while child.try_wait().unwrap().is_none() {
            was_missing |= !site.exists();
        }
        assert!(child.wait().unwrap().success() && !was_missing);
    }
}

#[test]
fn a_site_from_before_rulings_needed_signing_keeps_its_standings() {
    let desk = signed_cup();
    desk.enter("one.replay", &(game(1) + "ruling penalty kit 9 by jo\n"), &["kit", "noor"]);
    let exception = "exception = [{ kind = 'unsigned-ruling', round = 1, player = 'kit', reason = '', by = 'jo' }]";
    desk.write("cup/event.toml", desk.text("cup/event.toml") + exception);
    desk.run("event publish cup -o site --key host").exits(0);
    backdate(&desk);
    doctor(&desk, "event.toml", exception, "");
    desk.run(VERIFY).exits(1).says("doesn't follow");
    doctor(&desk, "publication.json", "\"rulings-need-signing\": true,", "");
    desk.run(VERIFY).exits(0).says("[unsigned-ruling]");
}

#[test]
fn the_one_file_is_the_same_publication() {
    let desk = published();
    let run =
        desk.run("event verify site/publication.zip --signer host.pub --strict --json").exits(0);
    assert_eq!(run.json()["digest"], digest(&desk, "site"));
    assert_eq!(run.json()["results"], desk.run(&format!("{VERIFY} --json")).json()["results"]);
    desk.run("event verify site/publication.zip --signer jo.pub").exits(3);
    desk.run("event verify host.pub --signer host.pub")
        .exits(2)
        .complains("neither a site's folder");

    let (bytes, key) = (desk.read("site/publication.zip"), desk.text("host.pub").parse().unwrap());
    assert!(Site::is_bundle(&bytes) && Site::signer_of(&bytes).as_ref() == Some(&key));
    assert!(Site::unpack(bytes[..bytes.len() / 2].to_vec(), &key).is_err());
    // A changed byte is either caught, or in the archive's own book-keeping, which changes the digest.
    for at in (0..bytes.len()).step_by(97) {
        let mut changed = bytes.clone();
        changed[at] ^= 0x55;
        if let Ok(site) = Site::unpack(changed, &key) {
            assert!(site.digest() != digest(&desk, "site") && site.recheck().unwrap().is_sound());
        }
    }

    // The app's users get another event than the web's readers.
    desk.write("cup/results.csv", format!("{HEADINGS}1,ash,9,bay,3\n"));
    desk.run("event publish cup -o other --key host").exits(0);
    desk.write("site/publication.zip", desk.read("other/publication.zip"));
    let mut manifest = Manifest::read(&desk.read("site/manifest.b3"));
    manifest.add(BUNDLE, &desk.read("site/publication.zip")[..]).unwrap();
    let key = SigningKey::read(&desk.read("host"), None).unwrap();
    desk.write("site/manifest.b3.sig", key.sign(manifest.to_string().as_bytes()));
    desk.write("site/manifest.b3", manifest.to_string());
    desk.run(VERIFY).exits(1).says("[bundle]");
}

#[test]
fn a_breach_and_a_penalty_stand_beside_the_player_who_answers_for_them() {
    let desk = signed_cup();
    // Noor rolls the saves, and takes off no model for the one that failed.
    let log = game(1).replace("lost 1", "lost 0") + "ruling penalty noor 2 by jo \"slow play\"\n";
    desk.enter("one.replay", &log, &["kit", "noor", "jo"]);
    desk.plan("adjustment = [{ player = 'ash', points = -1, reason = 'late list', by = 'jo' }]");
    desk.run("event publish cup -o site --key host").exits(0);
    let tags = |page: &str, id: &str| {
        let page = desk.text(&format!("site/{page}.html"));
        let cell = page
            .split(&format!("data-signed>{id}<"))
            .nth(1)
            .unwrap()
            .split("</th>")
            .next()
            .unwrap();
        cell.split("class=\"tag ")
            .skip(1)
            .map(|tag| tag.split('"').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [tags("round-1", "kit"), tags("round-1", "noor")],
        [vec![], vec!["breach", "penalty"]]
    );
    assert_eq!(
        ["kit", "noor", "ash"].map(|id| tags("index", id)),
        [vec![], vec!["penalty", "breach"], vec!["penalty"]]
    );
    let round = desk.text("site/round-1.html");
    assert!(
        round.contains("Ruling by jo: noor loses 2 victory points: slow play")
            && !round.contains("tag illegal")
    );
}

#[test]
fn only_the_organisers_key_can_call_a_site_format_1() {
    let desk = published();
    let [manifest, signature] =
        ["site/manifest.b3", "site/manifest.b3.sig"].map(|name| desk.read(name));
    desk.replace("site/index.html", "<main>", "<main><p>Noor wins on appeal</p>");
    backdate(&desk);
    // Without the key, there is only the old signature, of the old manifest.
    desk.write("site/manifest.b3.sig", signature);
    desk.run(VERIFY).exits(3).complains("isn't a signature of manifest.b3");
    desk.write("site/manifest.b3", &manifest);
    desk.run(VERIFY).exits(3).complains("publication.json has changed");

    // The one file's own manifest and signature, around the edited files.
    let mut inner = Manifest::read(&manifest);
    inner.remove(BUNDLE);
    let key = SigningKey::read(&desk.read("host"), None).unwrap();
    let open = |name: &str| fs::File::open(desk.path("site").join(name));
    write_bundle(fs::File::create(desk.path("a.zip")).unwrap(), &inner, &key, open).unwrap();
    desk.run("event verify a.zip --signer host.pub")
        .exits(3)
        .complains("publication.json has changed");

    // Even with the key, a release that writes format 2 can't claim format 1.
    doctor(&desk, "publication.json", "0.1.0", env!("CARGO_PKG_VERSION"));
    desk.run(VERIFY).exits(1).says("[page]");
}

#[test]
fn the_site_says_how_to_get_provost_as_the_readme_does() {
    let page = published().text("site/recheck.html");
    let command = page.split("id=\"install\">").nth(1).unwrap().split('<').next().unwrap();
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    assert!(command.starts_with("cargo install") && readme.contains(command), "{command}");
    assert!(page.contains("it opens this site's <code>publication.zip</code>"));
}
