//! What every page has around its content.

use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLE: &str = include_str!("style.css");
/// Holds even if a name somehow got past the escaping.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub struct Link {
    pub href: String,
    pub text: String,
}

pub struct Layout<'a> {
    /// What all the pages are about, such as an event's name.
    pub subject: &'a str,
    pub summary: &'a str,
    /// Empty for a page that stands alone.
    pub links: &'a [Link],
    pub footer: Markup,
}

impl Layout<'_> {
    /// `href` is the page's own, to mark it among the links.
    pub fn page(&self, href: &str, title: &str, content: Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (title) " · " (self.subject) }
                    style { (PreEscaped(STYLE)) }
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
                    main { h2 { (title) } (content) }
                    footer { (self.footer) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// A verdict, in its colour.
pub fn verdict(verdict: &str) -> Markup {
    html! { span class={ "tag " (verdict) } { (verdict) } }
}

/// "1 game", "2 games".
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
