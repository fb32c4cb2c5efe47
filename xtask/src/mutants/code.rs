//! Mutants of the rules that are in Rust. cargo-mutants lists them, and they share one build.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use provost_engine::{Dice, Rule, key};
use serde_json::Value;

use super::switches::{self, CHOSEN, Mutant, source};
use super::tree::Tree;
use super::{Fate, Mutants};
use crate::tools::{cargo, output};

/// Gives the number of edits that there are, and the fate of each in the sample that compiles.
pub fn run(options: &Mutants, tree: &Tree) -> Result<(usize, Vec<Fate>), String> {
    let mut list = cargo("mutants --list --json --workspace");
    for game in provost_audit::games() {
        for folder in ["procedures", "native"] {
            list.args(["--file", &format!("crates/{}/src/{folder}/**/*.rs", game.name)]);
        }
    }
    let listed =
        output(&mut list).map_err(|_| "this needs `cargo install --locked cargo-mutants`")?;
    let mut all: Vec<Value> = serde_json::from_str(&listed).map_err(|error| error.to_string())?;
    let file = |listed: &Value| listed["file"].as_str().unwrap_or_default().to_owned();
    all.retain(|listed| file(listed).starts_with(&format!("crates/{}", options.only)));
    Dice::new(options.seed, 0).shuffle(&mut all);
    let drawn = all.iter().take(options.sample).enumerate();
    let read = drawn.map(|(number, listed)| Mutant::read(number, listed, &source(&file(listed))));
    let mut mutants =
        read.collect::<Option<Vec<_>>>().ok_or("cargo-mutants' list can't be read")?;

    let files = keep_viable(&mut mutants, tree)?;
    tree.build()?;
    let parts = tree.work.join("parts");
    fs::create_dir_all(&parts).map_err(|error| format!("{}: {error}", parts.display()))?;
    let (mut reached, mut every) = (BTreeMap::<usize, Vec<&str>>::new(), Vec::new());
    let recorded = output(tree.runner().arg("record").arg(&parts))?;
    for (word, number) in recorded.lines().filter_map(|line| line.split_once(' ')) {
        match (word, number.parse()) {
            ("reached", Ok(mutant)) => reached.entry(mutant).or_default().extend(every.last()),
            _ => every.push(number),
        }
    }
    let first_difference = |chosen: usize, numbers: &[&str]| {
        let mut runner = tree.runner();
        runner.env(CHOSEN, chosen.to_string()).arg("compare").arg(&parts).args(numbers);
        let done = runner.stderr(Stdio::null()).output().map_err(|error| error.to_string())?;
        let blame = String::from_utf8_lossy(&done.stdout).split('\t').nth(1).map(str::to_owned);
        Ok::<_, String>(blame.or_else(|| (!done.status.success()).then(String::new)))
    };
    // Were this to differ, every mutant would seem caught.
    if first_difference(usize::MAX, &every)?.is_some() {
        return Err("with no mutant, the corpus differs from its own baseline".into());
    }

    let mut fates = Vec::new();
    mutants.sort_by_key(|mutant| mutant.body.is_none());
    for mutant in &mutants {
        let blame = if mutant.body.is_some() {
            first_difference(mutant.number, reached.get(&mutant.number).map_or(&[], Vec::as_slice))?
        } else {
            let (text, mut files) = (source(&mutant.file), files.clone());
            files.insert(mutant.file.clone(), mutant.applied(&text, 0..text.len()));
            tree.copy(&files)?;
            if !tree.errors()?.is_empty() {
                continue;
            }
            tree.build()?;
            first_difference(usize::MAX, &every)?
        };
        let group = mutant.file.split('/').nth(1).unwrap_or_default().to_owned();
        let is_unreached = mutant.body.is_some() && !reached.contains_key(&mutant.number);
        let name = mutant.name.clone() + if is_unreached { " (never called)" } else { "" };
        fates.push(Fate { edited: rules_of(&mutant.file, &group), group, name, blame });
    }
    Ok((all.len(), fates))
}

/// Drops the mutants that don't compile, and leaves the tree with the rest. Where an error is no one
/// mutant's, those of its function are left to be built one by one.
fn keep_viable(mutants: &mut Vec<Mutant>, tree: &Tree) -> Result<BTreeMap<String, String>, String> {
    loop {
        let (files, placed) = switches::files(mutants);
        tree.copy(&files)?;
        let errors = tree.errors()?;
        if errors.is_empty() {
            return Ok(files);
        }
        let (mut unviable, mut apart) = (Vec::new(), Vec::new());
        for (file, byte) in errors {
            let function = placed.iter().find(|own| own.file == file && own.whole.contains(&byte));
            let Some(function) = function else { continue };
            match function.copies.iter().find(|copy| copy.1.contains(&byte)) {
                Some(copy) => unviable.push(copy.0),
                None => apart.extend(function.copies.iter().map(|copy| copy.0)),
            }
        }
        if unviable.is_empty() && apart.is_empty() {
            return Err(format!(
                "the copy under {} has an error that is no mutant's",
                tree.work.display()
            ));
        }
        mutants
            .retain(|mutant| !unviable.contains(&mutant.number) || apart.contains(&mutant.number));
        mutants
            .iter_mut()
            .filter(|mutant| apart.contains(&mutant.number))
            .for_each(|mutant| mutant.body = None);
    }
}

/// The rules that a file plays: those whose ids it holds or names by a constant, and under `native/`,
/// those that call on it. If none there has its name, that is any with a native part.
fn rules_of(file: &str, game: &str) -> Vec<String> {
    let Some(game) = provost_audit::games().iter().find(|own| own.name == game) else {
        return Vec::new();
    };
    let (text, constants) =
        (source(file), source(&format!("crates/{}/src/core_rules.rs", game.name)));
    let code = text
        .split("#[cfg(test)]")
        .flat_map(|code| code.split("#[test]"))
        .next()
        .unwrap_or_default();
    let words: Vec<&str> =
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let is_named = |rule: &&Rule| {
        let id = format!("\"{}\"", rule.id);
        let constant = constants
            .lines()
            .find(|line| line.contains(&id))
            .and_then(|line| line.split([' ', ':']).nth(2));
        code.contains(&id) || constant.is_some_and(|name| words.contains(&name))
    };
    let stem = key(file.rsplit('/').next().unwrap_or_default().trim_end_matches(".rs"));
    let natives = |rule: &Rule| -> Vec<String> {
        rule.lines().filter_map(|line| line.strip_prefix("native:")).map(key).collect()
    };
    let rules = || game.book().rules();
    let mut native: Vec<&Rule> =
        rules().filter(|rule| file.contains("/native/") && !natives(rule).is_empty()).collect();
    let is_its_own = |rule: &&Rule| natives(rule).contains(&stem) || key(rule.slug()) == stem;
    if native.iter().any(is_its_own) {
        native.retain(is_its_own);
    }
    rules().filter(is_named).chain(native).map(|rule| rule.id.to_owned()).collect()
}

#[test]
fn a_file_is_of_the_rules_that_it_names_or_that_call_on_it() {
    let has = |file: &str, id: &str| {
        let game = id.split('.').next().unwrap();
        rules_of(&format!("crates/{game}/src/{file}.rs"), game).iter().any(|own| own == id)
    };
    assert!(
        has("procedures/charge", "heresy.charges") && !has("procedures/charge", "heresy.saves")
    );
    assert!(has("procedures/nerve", "necromunda.rally"));
    assert!(has("native/toxin", "necromunda.toxin") && !has("native/toxin", "necromunda.blaze"));
}
