use std::path::PathBuf;

use provost_audit::Diagnostic;
use provost_log::SigningKey;

use crate::terminal::{Failure, InFile, Page, Terminal};
use crate::{disk, keys};

/// Make a key to sign with: PATH is private, and PATH.pub is for everyone
///
/// It is an OpenSSH Ed25519 key, and one from `ssh-keygen -t ed25519` does as well.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  provost keygen ada\n  provost keygen organiser --passphrase")]
pub struct Keygen {
    /// The file to write the private key to
    path: PathBuf,
    /// Lock the key with a passphrase, typed, piped in or set as PROVOST_PASSPHRASE
    #[arg(long)]
    passphrase: bool,
    /// Replace the files if they exist. The old key is then lost
    #[arg(long)]
    force: bool,
}

impl Keygen {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        if disk::is_stdin(&self.path) {
            return Err(Diagnostic::new("a key isn't written to standard output").into());
        }
        let public = self.path.with_added_extension("pub");
        let mut paths = [&self.path, &public].into_iter().filter(|_| !self.force);
        if let Some(taken) = paths.find(|it| it.symlink_metadata().is_ok()) {
            return Err(disk::already_exists()).in_file(taken);
        }
        let passphrase = self.passphrase.then(|| keys::passphrase("New passphrase: ", true));
        let passphrase = passphrase.transpose().in_file(&self.path)?;
        let key = SigningKey::generate().map_err(Diagnostic::new)?;
        let private = key.to_file(passphrase.as_deref()).map_err(Diagnostic::new)?;
        disk::write_private(&self.path, private.as_bytes(), self.force).in_file(&self.path)?;
        let line = format!("{}\n", key.public());
        disk::write(&public, line.as_bytes(), self.force).in_file(&public)?;
        let mut page = Page::default();
        page.line(format!("private  {}  (keep it to yourself)", self.path.display()));
        page.line(format!("public   {}", public.display()));
        page.line(format!("key      {}", key.public().fingerprint()));
        terminal.print(&page);
        Ok(())
    }
}
