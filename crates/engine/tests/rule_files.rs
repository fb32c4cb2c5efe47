//! Reading files of rules, through a game that has words and no play: each error, its place, and each limit.

use std::sync::LazyLock;

use provost_engine::terms::*;
use provost_engine::{
    Bearing, Book, BuiltIn, Cell, Cx, Flow, Game, GameDoc, Key, Layout, Muster, Problem, RuleFile,
    RuleProblem, Ruleset, Verb, Watch, replay, ruleset_of, terms,
};

const SHOOTS: Bearing = Bearing::SHOOTING;

terms! {
    enum Moment: MomentKind {
        Shooting ["shooting"] "" = MomentKind::during(Stance::Attacker, SHOOTS);
        Moving ["moving"] "" = MomentKind::during(Stance::Either, Bearing::MOVING);
        Shot ["after shooting"] "" = MomentKind::event(Stance::Attacker, SHOOTS);
    }
}

terms! {
    enum Value: ValueKind {
        Range ["range"] "" = ValueKind::new(Scale::More, Stance::Attacker, SHOOTS);
        Save ["save"] "" = ValueKind::new(Scale::Score, Stance::Defender, Bearing::SHOT);
        Run ["run"] "" = ValueKind::new(Scale::Permission, Stance::Either, Bearing::MOVING);
        Hits ["hit rolls"] "" = ValueKind::new(Scale::Reroll, Stance::Attacker, SHOOTS);
    }
}

const fn term<K>(words: &'static [&'static str], kind: K) -> Term<K> {
    Term { words, about: "", kind }
}

struct Toy;

static GAME: LazyLock<GameDoc> = LazyLock::new(GameDoc::of::<Toy>);

impl Game for Toy {
    type Action = ();

    const NAME: &'static str = "toy";
    const RULESETS: &'static [BuiltIn] = &[BuiltIn { name: "toy-1", summary: "", picks: &[] }];
    const VOCABULARY: &'static Vocabulary = &Vocabulary {
        moments: Moment::TERMS,
        values: Value::TERMS,
        facts: &[term(&["stationary"], FactKind::Seen)],
        deeds: &[term(&["takes # wounds"], ())],
        dice: &[term(&["hit die"], ())],
        uses: &[term(
            &["ability"],
            UseKind { lasts: Duration::Turn, paid_by: None, is_replaced: false },
        )],
        tables: &[term(&["to hit"], TableKind { rows: &["near", "far"], columns: &[], none: 7 })],
        types: &["Walker"],
        ..Vocabulary::NONE
    };
    const RULES: &'static [RuleFile] = &[RuleFile {
        name: "toy.rules",
        text: "revision: 1\nrule \"Long (X)\"\n  always: range +X\ncore rule \"Aim\"\n",
    }];
    const WEAPON_STATS: &'static [&'static str] = &[];
    const MODEL_STATS: &'static [&'static str] = &["W"];
    const KEYS: &'static [&'static Key] = &[];
    const VERBS: &'static [Verb<Toy>] = &[];

    fn set_up(_: &mut Muster, _: &mut Layout) -> Result<Toy, Vec<Problem>> {
        Ok(Toy)
    }

    fn play(&self, _: &mut Cx, (): &()) -> Flow {
        Ok(())
    }

    fn writes(&self, _: &Cx, (): &()) -> Vec<Cell> {
        Vec::new()
    }

    fn check_owed(&self, _: &mut Cx) -> Flow {
        Ok(())
    }

    fn next_turn(&self, _: &mut Cx) {}
}

fn base() -> Ruleset {
    Ruleset::built_in(&GAME, "toy-1").unwrap()
}

fn read(text: &str) -> Result<Ruleset, Vec<RuleProblem>> {
    let mut ruleset = base();
    ruleset.add_rules("house.rules", text).map(|()| ruleset)
}

fn headed(lines: &str) -> String {
    format!("rule \"Mine\"\n{lines}\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// The ruleset as another build would read it from a sealed game.
fn resealed(ruleset: &Ruleset) -> Ruleset {
    let text = lines(ruleset.lines().len(), |index| ruleset.lines()[index].join(" "));
    let (log, errors) = provost_notation::parse(&text);
    assert_eq!(errors, []);
    ruleset_of(&log, base()).unwrap()
}

#[test]
fn a_mistake_in_a_clause_is_pointed_at() {
    // The line, the words that are marked, and part of the message or the help.
    let cases = [
        ("when shoting: range +1", "shoting", "did you mean `shooting`?"),
        ("when shooting: rnage +1", "rnage", "did you mean `range`?"),
        ("if stationery: range +1", "stationery", "did you mean `stationary`?"),
        ("if the target is Walkr: range +1", "Walkr", "did you mean `Walker`?"),
        ("if the target is Ogre: range +1", "Ogre", "goes in double quotes"),
        ("whn shooting: range +1", "whn shooting", "did you mean `when`?"),
        ("when shooting range +1", "when", "has no colon"),
        ("always: gains Lnog (2)", "Lnog", "did you mean `Long`?"),
        ("always: gains Long (far)", "Long (far)", "aren't brackets that Long (X) takes"),
        ("always: range +X", "+", "head the rule with it"),
        ("always: save +1", "+1", "`improves by 1`"),
        ("always: range 5+", "5+", "this isn't a score"),
        ("always: must run", "must run", "`may` or `can't`"),
        ("always: re-roll failed saves", "saves", "isn't a roll that can be re-rolled"),
        ("always: range +1 if stationary", "if", "conditions go before the colon"),
        ("when moving: range +1", "range +1", "nothing asks for `range` at this moment"),
        ("when shooting: takes 1 wound", "takes 1 wound", "needs an event"),
        ("after shooting: range +1", "range +1", "say for how long"),
        ("if a D6 is 4+: range +1", "if a D6 is 4+: range +1", "only at an event"),
        ("unless stationary and moving: may run", "and", "unclear after `unless`"),
        ("if the target is \"Ogre: range +1", "\"Ogre: range +1", "this quote isn't closed"),
        ("always: range + 1 = 2", "=", "means nothing in a rule"),
        ("for passers-by: may run", "passers-by", "`friendly units`"),
        ("table to hit", "table to hit", "`core rule` or `mission`"),
    ];
    for (line, marked, words) in cases {
        let problems = read(&headed(line)).expect_err(line);
        let [RuleProblem { line: 2, span, message, help, .. }] = &problems[..] else {
            panic!("{line}: {problems:?}");
        };
        let said = format!("{message}; {}", help.as_deref().unwrap_or_default());
        assert!(said.contains(words), "{line}: {said}");
        assert_eq!(&line[span.clone()], marked, "{line}: {said}");
    }
}

#[test]
fn a_mistake_in_the_frame_of_a_file_has_its_line() {
    let cases = [
        ("always: may run", 1, "above the first rule"),
        ("game chess\nrule \"Mine\"\nno bearing", 1, "these rules are for `chess`"),
        ("test \"early\"", 1, "goes under the rule"),
        ("rule \"\"", 1, "needs a name"),
        ("\nrule \"Mine\"", 2, "does nothing"),
        ("rule \"Mine (5+)\"\nalways: may run", 1, "has X in its brackets"),
        ("rule \"Mine\"\nno bearing\nalways: may run", 1, "has no clause"),
        ("rule \"Mine\"\nid: yours\nno bearing", 2, "comes from its name"),
        ("rule \"Mine\"\nno bearing\nrevision 2", 3, "has no revisions"),
        ("rule \"Mine\"\nreplaces: toy.lonk\nno bearing", 2, "no rule `toy.lonk`"),
        ("rule \"Mine\"\nreplaces: Aim\nno bearing", 2, "only a `core rule` can replace"),
        ("rule \"Mine\"\nunchecked \"x\": sometimes", 2, "doesn't say what the rest can bear on"),
        ("rule \"Mine\"\nno bearing\nrule \"mine\"\nalways: may run", 3, "is taken by line 1"),
        ("core rule \"Mine\"\ntable to hit\nnaer: 3+", 3, "has no row `naer`"),
        ("core rule \"Mine\"\ntable to hit\nnear: 3+ 4+", 3, "takes one number"),
        ("rule \"Mine\"\nability: may run\nability: range +1", 3, "is used in one way"),
        ("rule \"Note\"\nafter shooting, if a D6 is 6: takes 1 wound", 1, "means something else"),
    ];
    for (text, line, words) in cases {
        let problems = read(text).expect_err(text);
        let is_it = |problem: &RuleProblem| problem.line == line && problem.message.contains(words);
        assert!(problems.len() == 1 && is_it(&problems[0]), "{text}: {problems:?}");
    }
}

#[test]
fn every_mistake_comes_in_one_pass_and_in_order() {
    let text = "rule \"A1\"\nwhen shoting: range +1\nalways: rnage +1\n\
                rule \"B1\"\nid: b\nif stationery: may run\n";
    let lines: Vec<u32> = read(text).unwrap_err().iter().map(|problem| problem.line).collect();
    assert_eq!(lines, [2, 3, 5, 6]);
}

#[test]
fn a_file_names_its_game_above_its_first_rule() {
    assert_eq!(Book::game_of("# ours\nGame: \"Toy-1\" # x\n"), Some((2, "toy-1".to_owned())));
    assert_eq!(Book::game_of("rule \"Mine\"\ntest \"x\"\ngame toy-1\n"), None);
}

#[test]
fn sealing_keeps_what_a_rule_means() {
    let text = "rule \"Far (X)\"  # a comment\n  for friendly units within 12\", if the target is \"Ogre\":\n\n\
                # a gap\n    gains Long (X\"),\n    gains Long (3\")\n  always: range +1\n";
    let ruleset = read(text).unwrap();
    let parts = |ruleset: &Ruleset| ruleset.rule("house.far").unwrap().parts(&GAME, 0);
    let again = resealed(&ruleset);
    assert_eq!((parts(&again).len(), parts(&again)), (2, parts(&ruleset)));
    assert_eq!(again.lines(), ruleset.lines());
}

#[test]
fn a_later_file_replaces_a_rule_and_a_copy_of_one_does_no_harm() {
    let mut ruleset = read(&headed("always: range +1").repeat(2)).unwrap();
    let first = ruleset.clone();
    ruleset.add_rules("more.rules", &headed("always: range +2")).unwrap();
    assert_eq!(ruleset.house_rules().rules().count(), 1);
    assert_eq!(ruleset.reworded_in(&first).count(), 1);
}

/// `file` makes one with so many of the thing.
#[track_caller]
fn check(most: usize, what: &str, file: impl Fn(usize) -> String) {
    let at = read(&file(most)).unwrap_or_else(|problems| panic!("{problems:?}"));
    assert_eq!(resealed(&at).house_rules().rules().count(), at.house_rules().rules().count());
    let problems = read(&file(most + 1)).expect_err(what);
    let limit = format!("past the limit of {most} {what}");
    assert!(problems.iter().any(|problem| problem.message == limit), "{problems:?}");
}

#[test]
fn limits_on_a_file() {
    let rule = |number: usize| format!("rule \"R{number:03}\"\nno bearing");
    check(200, "house rules", |count| lines(count, rule));
    // Each of 128 rules has 11 + 10 + 7 bytes, and its words. Comments and tests are free.
    check(65_536, "bytes of house rules", |bytes| {
        lines(128, |number| {
            let words = "x".repeat(484 + if number == 0 { bytes - 65_536 } else { 0 });
            format!("{}\nabout: {words} # {words}\ntest \"{words}\"", rule(number))
        })
    });
}

#[test]
fn limits_on_a_heading() {
    let idle = |lines: String| headed(&format!("{lines}\nno bearing"));
    check(128, "bytes in a name", |bytes| format!("rule \"{}\"\nno bearing", "x".repeat(bytes)));
    check(600, "bytes in a line of a rule", |bytes| {
        idle(format!("about: {}", "x".repeat(bytes - 7)))
    });
    check(32, "names of a rule", |count| {
        idle(lines(count - 1, |number| format!("also: N{number}")))
    });
    check(8, "marks and counters in a rule", |count| {
        idle(lines(count, |number| format!("mark m{number}")))
    });
}

#[test]
fn limits_on_clauses() {
    check(40, "clauses in a rule", |count| headed(&"always: range +1\n".repeat(count)));
    check(40, "clauses in a rule", |count| headed(&"unchecked: may bearer shot\n".repeat(count)));
    check(200, "words in a clause", |count| {
        headed(&format!("always: may{} run", " a".repeat(count - 4)))
    });
    check(1_000, "for a number in a rule", |number| headed(&format!("always: range +{number}")));
    check(12, "dice in a rule's roll", |dice| {
        headed(&format!("after shooting: takes {dice}D6 wounds"))
    });
}

#[test]
fn grants_go_neither_far_nor_round_in_a_circle() {
    let link =
        |number: usize, next: usize| format!("rule \"R{number}\"\nwhen shooting: gains R{next}");
    let last = |number: usize| format!("rule \"R{number}\"\nalways: range +1\n");
    check(4, "grants in a chain", |count| {
        lines(count, |number| link(number, number + 1)) + &last(count)
    });
    check(4, "grants in a chain", |count| {
        last(0) + &lines(count, |number| link(number + 1, number))
    });
    for count in [1, 3] {
        let problems =
            read(&lines(count, |number| link(number, (number + 1) % count))).unwrap_err();
        assert_eq!((problems[0].line, &*problems[0].message), (1, "R0 ends up granting itself"));
    }
}

#[test]
fn a_later_file_may_not_spoil_an_earlier_one() {
    let mut ruleset = read(&headed("always: gains Long (2)")).unwrap();
    let problems =
        ruleset.add_rules("more.rules", "\nrule \"Long\"\nalways: range +1").unwrap_err();
    assert_eq!((&*problems[0].file, problems[0].line), ("more.rules", 2));
    assert!(problems[0].message.contains("`always: gains Long (2)` can't be read"));
}

#[test]
fn a_built_in_rule_has_at_most_sixteen_revisions() {
    let problems = |count: usize| {
        let text =
            headed(&format!("no bearing\n{}", lines(count, |number| format!("revision {number}"))));
        let files = vec![RuleFile { name: "toy.rules", text: text.leak() }];
        Book::problems(&GAME.with_files(files.leak()))
    };
    assert_eq!(problems(16), []);
    assert_eq!(problems(17)[0].message, "past the limit of 16 revisions of a rule");
}

/// What is wrong with a log whose player has the rules `R0` and so on, and so many units.
fn mustered(ruleset: &Ruleset, rules: usize, units: usize) -> Option<String> {
    let rules = lines(rules, |number| format!("player ada: R{number}"));
    let units = lines(units, |number| format!("unit u{number}: ada, 1 pawn"));
    let log = provost_notation::parse(&format!("model pawn: W 1\n{rules}{units}")).0;
    Some(replay(&log, ruleset, &Watch::default()).err()?.remove(0).message)
}

#[test]
fn limits_on_one_game() {
    let each = |count, body: &dyn Fn(usize) -> String| {
        lines(count, |number| format!("rule \"R{number}\"\n{}", body(number)))
    };
    let past = |limit: &str| Some(format!("past the limit of {limit}"));

    let dice = read(&each(65, &|_| "if the hit die is 6: range +1".into())).unwrap();
    assert_eq!(mustered(&dice, 64, 1), None);
    assert_eq!(mustered(&dice, 65, 1), past("64 clauses about natural dice in one game"));

    let marks = read(&each(100, &|number| format!("mark m{number}\nafter shooting: is m{number}")))
        .unwrap();
    assert_eq!(mustered(&marks, 100, 500), None);
    assert_eq!(mustered(&marks, 100, 501), past("50000 marks and counters over all units"));

    let files =
        vec![RuleFile { name: "toy.rules", text: each(2_001, &|_| "no bearing".into()).leak() }];
    let large =
        Ruleset::built_in(Box::leak(Box::new(GAME.with_files(files.leak()))), "toy-1").unwrap();
    assert_eq!(mustered(&large, 2_000, 1), None);
    assert_eq!(mustered(&large, 2_001, 1), past("2000 different rules in one game"));
}
