//! How a stranger checks the site.

use maud::{Markup, html};
use provost_tournament::Edition;

const FILES: [(&str, &str); 7] = [
    ("manifest.b3", "the hash of every other file"),
    ("manifest.b3.sig", "the organiser's signature of that list"),
    ("publication.json", "the standings as exact fractions, and every result"),
    ("event.toml", "the scoring, the players and the adjustments"),
    ("results.csv", "the results that were reported without a log"),
    ("allowed_signers", "the players' and judges' keys"),
    ("organiser.pub", "a copy of the key that signed this site"),
];

pub(super) fn guide(edition: &Edition) -> Markup {
    html! {
        p {
            "You needn't trust these pages. The site holds everything that the standings were worked out from, "
            "and the organiser has signed all of it."
        }
        h3 { "1. Get the organiser's key" }
        p {
            "Ask the organiser for it, or take it from somewhere that you already trust, and save it as "
            code { "organiser.pub" } ". Whoever could change this site could also change the copy in it, which is:"
        }
        pre { (edition.key) "\n" (edition.key.fingerprint()) }
        h3 { "2. Get the site" }
        p { "If you don't have it as a folder, fetch what its manifest lists. Put the site's address first:" }
        pre {
            "address=https://example.org/event\n"
            "curl -f --create-dirs -o 'site/#1' \"$address/{manifest.b3,manifest.b3.sig}\"\n"
            "cut -c67- site/manifest.b3 | grep -v '[.][.]' |\n"
            "  while read -r file; do curl -f --create-dirs -o \"site/$file\" \"$address/$file\"; done"
        }
        h3 { "3. Check it" }
        pre { "provost event verify site --signer organiser.pub" }
        p {
            "That checks the hash of every file and every signature, replays every game, and works out the table again. "
            "With " code { "--since OLD" } " and a copy of an earlier publication, it lists whatever changed in the rounds that had been played. "
            "For one game's findings, run " code { "provost verify" } " on its file."
        }
        p { "Without Provost, OpenSSH and b3sum can show that the files are the ones that were signed:" }
        pre #without-provost {
            "echo \"organiser $(cat organiser.pub)\" > signers\n"
            "ssh-keygen -Y verify -f signers -I organiser -n provost -s site/manifest.b3.sig < site/manifest.b3\n"
            "cd site && b3sum --check manifest.b3"
        }
        h3 { "What that proves" }
        p {
            "The organiser published exactly this, the table follows from the results, and each player whose key is listed signed their logged games. "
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
