use std::path::PathBuf;

use provost_audit::{Diagnostic, Head, Refusal};
use provost_engine::{Watch, nearest};
use provost_log::{Role, SigningKey, limits};
use provost_recorder::signing::{self, Signed};

use crate::disk::LockedFile;
use crate::summary::Grounds;
use crate::terminal::{Failure, InFile, Page, Terminal, name};
use crate::{disk, keys};

/// Add your signature to a sealed game, as one of its players or as a judge
///
/// The head stays the same. A name that isn't a player's signs as a judge.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost sign round2.replay --key ~/.ssh/id_ed25519 --as ada")]
pub struct Sign {
    /// A sealed game, which is changed in place
    replay: PathBuf,
    /// Your private key. Its passphrase is typed, piped in or set as PROVOST_PASSPHRASE
    #[arg(long, value_name = "PATH")]
    key: PathBuf,
    /// Your name in the log
    #[arg(long = "as", value_name = "NAME")]
    name: String,
    /// Sign only if the game has this head, as the copy that you read did
    #[arg(long, value_name = "HEX")]
    head: Option<Head>,
}

impl Sign {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        if disk::is_stdin(&self.replay) {
            return Err(Diagnostic::new("signing changes a file, so it takes a file's name").into());
        }
        let key = keys::signing_key(&self.key)?;
        let page = self.sign(&key).in_file(&self.replay)?;
        terminal.print(&page);
        Ok(())
    }

    fn sign(&self, key: &SigningKey) -> Result<Page, Refusal> {
        let (file, bytes) = LockedFile::read(&self.replay, limits::FILE_BYTES)?;
        let game = signing::sealed(&bytes)?;
        self.head.map_or(Ok(()), |head| game.match_head(head))?;
        game.verify(&Watch::default())?;

        let mut page = Page::default();
        let Signed { bytes, game, signature, is_new, .. } = signing::sign(&bytes, key, &self.name)?;
        let (role, signer) = (signature.role, &signature.name);
        let near = nearest(&signer.to_lowercase(), game.players());
        if let Some(near) = near.filter(|_| role == Role::Judge && signer.len() > 2) {
            page.remark(format!("warning: {signer} signs as a judge; did you mean `{near}`?"));
        }
        if is_new {
            file.replace(&bytes)?;
            page.warnings(game.doubt(&signature).as_slice());
        } else {
            page.remark(format!("note: {signer} had already signed this head with this key"));
        }
        let audit = game.verify(&Watch::default())?;
        page.line(format!(
            "{}: {}, signed by {signer} as a {role}",
            name(&self.replay),
            audit.verdict
        ));
        let matched = self.head.is_some();
        page.grounds(&Grounds { game: &game, audit: &audit, matched, replaced: false });
        Ok(page)
    }
}
