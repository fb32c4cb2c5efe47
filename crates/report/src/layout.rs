//! What every page has around its content.

use base64ct::{Base64, Encoding};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::words::is_harmful;

const STYLE: &str = include_str!("style.css");
/// Holds even if a name somehow got past the escaping.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub struct Link {
    pub href: String,
    pub text: String,
}

impl Link {
    pub fn new(href: impl Into<String>, text: impl Into<String>) -> Link {
        Link { href: href.into(), text: text.into() }
    }
}

pub struct Layout<'a> {
    /// What all the pages are about, such as an event's name.
    pub subject: &'a str,
    pub summary: &'a str,
    pub links: &'a [Link],
    pub footer: Markup,
}

/// What one kind of page adds. Neither ever holds anything from a log.
#[derive(Clone, Copy, Default)]
pub struct Assets {
    pub style: &'static str,
    pub script: Option<&'static str>,
}

impl Layout<'_> {
    /// One of several pages. `href` is its own, to mark it among the links.
    pub fn page(&self, href: &str, title: &str, assets: Assets, content: Markup) -> String {
        self.whole(href, title, assets, html! { h2 { (title) } (content) })
    }

    /// A page that quotes a log, whose control characters could otherwise reorder a finding.
    pub fn quoting(&self, title: &str, assets: Assets, content: Markup) -> String {
        let page = self.whole("", title, assets, content);
        page.replace(|c| is_harmful(c) && !matches!(c, '\n' | '\r'), "\u{fffd}")
    }

    fn whole(&self, href: &str, title: &str, assets: Assets, content: Markup) -> String {
        let allowed = assets.script.map(|script| {
            // A browser hashes the text with its line ends made plain.
            let hash = Sha256::digest(script.replace('\r', ""));
            format!("; script-src 'sha256-{}'", Base64::encode_string(&hash))
        });
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content={ (POLICY) (allowed.unwrap_or_default()) };
                    link rel="icon" href="data:,";
                    title { (title) " · " (self.subject) }
                    style { (PreEscaped(STYLE)) (PreEscaped(assets.style)) }
                }
                body {
                    header {
                        h1 { bdi { (self.subject) } }
                        p { (self.summary) }
                        @if !self.links.is_empty() {
                            nav {
                                @for link in self.links {
                                    a href=(link.href) aria-current=[(link.href == href).then_some("page")] { (link.text) }
                                }
                            }
                        }
                    }
                    main { (content) }
                    footer { (self.footer) }
                    @if let Some(script) = assets.script { script { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// A verdict or the like, in its colour.
pub fn verdict(verdict: &str) -> Markup {
    html! { span class={ "tag " (verdict) } { (verdict) } }
}

/// A message, with what it has in backticks as code.
pub fn prose(text: &str) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else {
            (text)
        }
    }
}
