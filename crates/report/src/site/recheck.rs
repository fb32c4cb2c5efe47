//! How a stranger checks the site.

use maud::{Markup, html};
use provost_tournament::{BUNDLE, Edition, Event};

const FILES: [(&str, &str); 7] = [
    ("manifest.b3", "the hash of every other file"),
    ("manifest.b3.sig", "the organiser's signature of that list"),
    ("publication.json", "the standings as exact fractions, and every result"),
    ("event.toml", "the scoring, the players, the adjustments and the corrections"),
    ("results.csv", "the results that were reported without a log"),
    ("allowed_signers", "the players' and judges' keys"),
    ("organiser.pub", "a copy of the key that signed this site"),
];

pub(super) fn guide(event: &Event, edition: &Edition) -> Markup {
    html! {
        p {
            "You needn't trust these pages. The site holds everything that the standings were worked out from, "
            "and the organiser has signed all of it."
        }
        p {
            "Provost is a free, open-source program that replays recorded tabletop wargames through their rules, and "
            "runs events. It is unofficial. It comes as an app for a phone's browser, which needs no account, and as a command."
        }
        h3 { "1. Get Provost" }
        p {
            strong { "On a phone" } ", there is nothing to install: the app is a web page, and it opens this site's "
            code { (BUNDLE) } ". "
            @match event.app() {
                Some(address) => { a href=(address) rel="noreferrer" { "Open the app" } ". That address is the organiser's choice, so use another copy if you know of one." }
                None => "Ask the organiser or your club for its address.",
            }
        }
        p { strong { "On a computer" } ", install Rust, get a copy of Provost's source, and run this in its folder:" }
        pre #install { "cargo install --locked --path ." }
        p { "That gives you the " code { "provost" } " command. In the same folder, " code { "cargo xtask app" } " serves the phone app." }
        h3 { "2. Get the organiser's key" }
        p {
            "Ask the organiser for it, or take it from somewhere that you already trust, and save it as "
            code { "organiser.pub" } ". Whoever could change this site could also change the copy in it, which is:"
        }
        pre { (edition.key) "\n" (edition.key.fingerprint()) }
        h3 { "3. Check the publication" }
        p { a.button href=(BUNDLE) download { "Download it as one file" } }
        p { "Open that file, " code { (BUNDLE) } ", in the phone app, or run:" }
        pre { "provost event verify publication.zip --signer organiser.pub" }
        p {
            "That checks every hash and signature, replays every game, pairs every round again and works out the table. "
            "Keep the file: with " code { "--since OLD" } " a later check lists whatever has changed, and refuses "
            "anything that is neither a judge's ruling nor a correction with a reason."
        }
        h3 { "To check these pages too" }
        p { "Fetch what the site's manifest lists, with the site's address first:" }
        pre {
            "address=https://example.org/event\n"
            "curl -f --create-dirs -o 'site/#1' \"$address/{manifest.b3,manifest.b3.sig}\"\n"
            "cut -c67- site/manifest.b3 | grep -v '[.][.]' |\n"
            "  while read -r file; do curl -f --create-dirs -o \"site/$file\" \"$address/$file\"; done\n"
            "provost event verify site --signer organiser.pub"
        }
        p { "Without Provost, OpenSSH and b3sum can show that the files are the ones that were signed:" }
        pre #without-provost {
            "echo \"organiser $(cat organiser.pub)\" > signers\n"
            "ssh-keygen -Y verify -f signers -I organiser -n provost -s site/manifest.b3.sig < site/manifest.b3\n"
            "cd site && b3sum --check manifest.b3"
        }
        h3 { "What that proves" }
        p {
            "The organiser published exactly this, the table and the pairings follow from the results, and each player whose key is listed signed their logged games. "
            "It doesn't prove that a log matches what happened on the table, or whose the listed keys are. "
            "A game marked “result only” rests on the word of whoever reported it."
        }
        h3 { "Files" }
        dl { @for (file, what) in FILES { dt { a href=(file) { (file) } } dd { (what) } } }
        @if !edition.history.is_empty() {
            h3 { "Earlier publications" }
            p { "Each is named by the BLAKE3 hash of its manifest." }
            ol { @for digest in &edition.history { li { code { (digest) } } } }
        }
    }
}
