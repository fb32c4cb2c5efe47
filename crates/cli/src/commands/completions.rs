use clap::CommandFactory;
use clap_complete::Shell;

use crate::Arguments;
use crate::terminal::{Failure, Page, Terminal};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost completions bash > ~/.local/share/bash-completion/completions/provost
  provost completions fish > ~/.config/fish/completions/provost.fish")]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        // Given a closed pipe, the generator would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "provost", &mut script);
        let mut page = Page::default();
        page.rendered(String::from_utf8_lossy(&script).trim_end());
        terminal.print(&page);
        Ok(())
    }
}
