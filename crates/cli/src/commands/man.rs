use std::path::PathBuf;

use clap::{Command, CommandFactory};

use crate::summary::count;
use crate::terminal::{Failure, Page, Terminal, name};
use crate::{Arguments, disk};

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost man > provost.1
  provost man -o ~/.local/share/man/man1")]
pub struct Man {
    /// Write provost.1, provost-verify.1 and the rest to this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long, requires = "output")]
    force: bool,
}

impl Man {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut root = Arguments::command().disable_help_subcommand(true);
        root.build();
        let (mut pages, mut page) = (Vec::new(), Page::default());
        gather(&root, &mut pages);
        match &self.output {
            Some(folder) => {
                let files: Vec<_> = pages.iter().map(|it| (&*it.0, it.1.as_bytes())).collect();
                disk::write_all(folder, &files, self.force)?;
                page.line(format!("{} in {}", count(files.len(), "page"), name(folder)));
            }
            None => page.rendered(pages[0].1.trim_end()),
        }
        terminal.print(&page);
        Ok(())
    }
}

/// Each page's file name and text, the command's own first.
fn gather(command: &Command, pages: &mut Vec<(String, String)>) {
    let man = clap_mangen::Man::new(command.clone().after_help(None::<&str>));
    let man = man.source(concat!("provost ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render(&mut text).expect("memory takes any write");
    let mut text = String::from_utf8_lossy(&text).into_owned();
    // Left to itself, roff would run the examples together into a paragraph.
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    for (heading, lines) in after.split("\n\n").filter_map(|it| it.split_once(":\n")) {
        let lines = lines.replace('\\', r"\e").replace('-', r"\-");
        text += &format!(".SH \"{}\"\n.nf\n{lines}\n.fi\n", heading.to_uppercase());
    }
    pages.push((man.get_filename(), text));
    command.get_subcommands().for_each(|it| gather(it, pages));
}
