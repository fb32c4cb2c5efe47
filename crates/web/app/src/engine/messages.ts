// Written by `UPDATE=1 cargo test -p provost-web`, from the Rust types.

export type Action = { line: number, 
/**
 * Its own line, and those under it.
 */
lines: Array<string>, 
/**
 * Whether a correction or a ruling has taken it back.
 */
is_withdrawn: boolean, findings: Array<Remark>, };

/**
 * Where two answer one question about the action's own line, the later counts.
 */
export type Answer = { "kind": "Words", slot: number, words: Array<string>, } | { "kind": "Weapons", groups: Array<Group>, } | { "kind": "Inches", inches: number, } | { "kind": "Values", spot: Spot, values: Array<string>, } | { "kind": "Count", spot: Spot, passed: number, of: number, } | { "kind": "Shares", spot: Spot, shares: Array<Share>, } | { "kind": "Pass", spot: Spot, } | { "kind": "Claims", claims: string, };

export type Armoury = { 
/**
 * The open ones come first.
 */
weapons: Array<Weapon>, 
/**
 * Whether more than one may be picked.
 */
mixes: boolean, 
/**
 * The largest sets of them that can be used at once, by their names.
 */
together: Array<Array<string>>, };

export type Army = { name: string, game: string, points: number | null, 
/**
 * The player whom the lines name.
 */
owner: string, lines: string, 
/**
 * Its units, and then the models and weapons that can be amended too: each a name and a label.
 */
units: Array<[string, string]>, profiles: Array<[string, string]>, warnings: Array<string>, };

/**
 * What a player needs to start a game of the latest round.
 */
export type Briefing = { name: string, 
/**
 * Counted from 1.
 */
publication: number, 
/**
 * The game, and the lines that start its logs, if the event has fixed them.
 */
rules: [string, string] | null, round: string | null, tables: Array<Pairing>, };

/**
 * In Base64.
 */
export type Bytes = string;

/**
 * A model's profile, or a weapon's.
 */
export type Card = { label: string, stats: Array<[string, string]>, rules: Array<string>, };

export type Catalogue = { version: string, games: Array<System>, };

/**
 * What became of one unit or player.
 */
export type Change = { who: string, what: string, };

export type Choice = { label: string, note: string | null, 
/**
 * Why it isn't open. It can be chosen all the same.
 */
barred: string | null, answer: Answer, };

/**
 * How much of the armies' rules will be checked.
 */
export type Coverage = { checked: Array<string>, 
/**
 * Those that can bear on play and aren't checked, or only in part.
 */
unchecked: Array<string>, 
/**
 * How the rules differ from the built-in ones, and anything odd.
 */
notes: Array<string>, };

export type Ending = { "kind": "PlayedOut" } | { "kind": "Time" } | { "kind": "Conceded", player: string, };

export type Entrant = { id: string, name: string, army: Army | null, };

export type Entry = { start: Start, answers: Array<Answer>, 
/**
 * Seeded dice are logged as they are rolled, and so is whatever led to them.
 */
logged: Logged | null, };

export type Failure = { 
/**
 * `unreadable`, `altered` or `truncated`.
 */
verdict: string, 
/**
 * Never empty.
 */
faults: Array<Fault>, };

export type Fault = { 
/**
 * The file of rules that it is in, if it isn't in the log.
 */
file: string | null, 
/**
 * 0 if it has none.
 */
line: number, 
/**
 * That line before the fault, at it, and after it.
 */
text: [string, string, string], message: string, notes: Array<string>, };

export type File = { name: string, bytes: Bytes, };

export type Given = { label: string, value: string, };

/**
 * What the dice of a check or a charge have to make.
 */
export type Goal = { number: number, 
/**
 * Whether lower passes too, and not higher.
 */
is_most: boolean, 
/**
 * What the number is, or which dice count.
 */
note: string, };

/**
 * Weapons of one kind. With no count, it is all that the unit has.
 */
export type Group = { name: string, count: number | null, };

/**
 * A game with more in it. The app stores it before it shows any of this.
 */
export type Grown = { game: Saved, next: Next, };

export type Input = { "kind": "List", choices: Array<Choice>, } | { "kind": "Grid", choices: Array<Choice>, } | { "kind": "Weapons", armoury: Armoury, } | { "kind": "Dice", pool: Pool, } | { "kind": "Units", spot: Spot, units: Array<Named>, } | { "kind": "Friends", slot: number, units: Array<Named>, } | { "kind": "Shares", spot: Spot, units: Array<Named>, };

export type Key = { 
/**
 * As OpenSSH's two files have them.
 */
private: string, public: string, fingerprint: string, };

/**
 * How much of an entry is in the log already.
 */
export type Logged = { 
/**
 * The action's own.
 */
line: number, 
/**
 * The last section that has been opened.
 */
section: number, answers: number, };

export type Named = { name: string, label: string, barred: string | null, };

export type Next = { 
/**
 * 0 before the first.
 */
round: number, 
/**
 * The name of the player whose turn it is, in a game that has turns.
 */
active: string | null, players: Array<Player>, 
/**
 * What the rules call for now, and then the reactions that are open.
 */
owed: Array<Offer>, reactions: Array<Offer>, 
/**
 * The ways on to the next turn or round.
 */
turns: Array<Offer>, 
/**
 * What is open and is no one unit's to do.
 */
others: Array<Offer>, last: Played | null, 
/**
 * The breaches and queries that stand.
 */
faults: number, is_over: boolean, };

export type Odds = { 
/**
 * The target's mean losses, if it can have any.
 */
mean: string | null, 
/**
 * Each outcome, and its chance from 0 to 1.
 */
rows: Array<[string, number]>, notes: Array<string>, };

export type Offer = { label: string, 
/**
 * Whose it is, where that isn't plain.
 */
who: string | null, 
/**
 * Why it isn't open. It can be taken all the same.
 */
barred: string | null, entry: Entry, };

/**
 * The key that signed a publication. Nothing in it shows whose that is.
 */
export type Organiser = { key: string, fingerprint: string, };

export type Outcome = { changes: Array<Change>, findings: Array<Remark>, working: Array<string>, };

export type Pairing = { table: number | null, 
/**
 * One for a bye.
 */
players: Array<Entrant>, 
/**
 * What the event needs its log to say.
 */
meta: Array<[string, string]>, is_played: boolean, };

/**
 * The last action that stands, which is the one that an undo withdraws.
 */
export type Played = { line: number, text: string, findings: Array<Remark>, };

export type Player = { name: string, label: string, score: number, facts: Array<string>, units: Array<Unit>, };

/**
 * Dice that are due.
 */
export type Pool = { spot: Spot, dice: number, 
/**
 * The face that passes; 7 if none does.
 */
score: number | null, goal: Goal | null, reading: Reading, 
/**
 * How a die's faces are written.
 */
faces: Array<string>, 
/**
 * The faces of a die of another kind that comes before these; empty if none does.
 */
lead: Array<string>, 
/**
 * Whether it is the failures that players look for.
 */
is_a_defence: boolean, 
/**
 * Which dice may be re-rolled, in words.
 */
rerolls: string | null, 
/**
 * Whether the recorder rolls them.
 */
is_seeded: boolean, };

export type Question = { label: string, note: string | null, input: Input, 
/**
 * How to leave it unanswered, if it may be.
 */
pass: Choice | null, };

/**
 * The least that can be said of a pool for the action to be checked.
 */
export type Reading = "Count" | "Tally" | "Faces" | "Total";

export type Rechecked = { 
/**
 * `verified` or `refused`.
 */
verdict: string, digest: string, 
/**
 * Its warnings and worse, the gravest first.
 */
findings: Array<string>, 
/**
 * The standings.
 */
headings: Array<string>, rows: Array<Array<string>>, };

/**
 * A finding, for people to read.
 */
export type Remark = { 
/**
 * `breach`, `query`, `unchecked`, `waived` or `drift`.
 */
kind: string, 
/**
 * Whether the players should see it before they go on.
 */
is_pressing: boolean, player: string | null, line: number, 
/**
 * The line of its action; 0 if it has none.
 */
action: number, rule: string, message: string, notes: Array<string>, working: Array<string>, };

export type Reply = { "kind": "Catalogue", "value": Catalogue } | { "kind": "Armies", "value": Array<Army> } | { "kind": "Coverage", "value": Coverage } | { "kind": "Begin", "value": Grown } | { "kind": "Next", "value": Next } | { "kind": "Sheet", "value": Sheet } | { "kind": "Step", "value": Step } | { "kind": "Odds", "value": Odds } | { "kind": "Append", "value": Grown } | { "kind": "Roll", "value": [Grown, Entry] } | { "kind": "Undo", "value": Grown } | { "kind": "Log", "value": Verdict } | { "kind": "Working", "value": Array<string> } | { "kind": "Export", "value": Bytes } | { "kind": "Verify", "value": Verdict } | { "kind": "Report", "value": string } | { "kind": "Organiser", "value": Organiser | null } | { "kind": "Briefing", "value": Briefing } | { "kind": "Recheck", "value": Rechecked } | { "kind": "NewKey", "value": Key } | { "kind": "ReadKey", "value": Key } | { "kind": "Sign", "value": Bytes } | { "kind": "Countersign", "value": Bytes };

export type Request = { "kind": "Catalogue" } | { "kind": "Armies", file: File, game: string, } | { "kind": "Coverage", set_up: SetUp, } | { "kind": "Begin", set_up: SetUp, } | { "kind": "Next", game: Saved, } | { "kind": "Sheet", game: Saved, unit: string, } | { "kind": "Step", game: Saved, entry: Entry, } | { "kind": "Odds", game: Saved, entry: Entry, } | { "kind": "Append", game: Saved, entry: Entry, } | { "kind": "Roll", game: Saved, entry: Entry, } | { "kind": "Undo", game: Saved, } | { "kind": "Log", game: Saved, } | { "kind": "Working", game: Saved, line: number, } | { "kind": "Export", game: Saved, } | { "kind": "Verify", file: File, beside: Array<File>, } | { "kind": "Report", file: File, beside: Array<File>, } | { "kind": "Organiser", file: Bytes, } | { "kind": "Briefing", file: Bytes, key: string, } | { "kind": "Recheck", file: Bytes, key: string, } | { "kind": "NewKey", seed: Bytes, } | { "kind": "ReadKey", file: Bytes, passphrase: string | null, } | { "kind": "Sign", file: Bytes, key: Key, name: string, } | { "kind": "Countersign", file: Bytes, codes: Array<string>, };

export type Rules = { "kind": "Named", ruleset: string, house: Array<File>, } | { "kind": "Given", lines: string, };

export type Ruling = { "kind": "Stand", line: number, } | { "kind": "Rewind", line: number, } | { "kind": "Penalty", player: string, points: number, };

/**
 * A game in progress, as the app stores it.
 */
export type Saved = { 
/**
 * A sealed file, which is closed only once the game has a result.
 */
bytes: Bytes, 
/**
 * 32 secret bytes, if Provost rolls.
 */
seed: Bytes | null, };

export type SetUp = { rules: Rules, sides: Array<Side>, 
/**
 * Such as `mission`, `points`, `date` and `event`.
 */
meta: Array<[string, string]>, 
/**
 * Whether the players undertake to log everything.
 */
is_complete: boolean, 
/**
 * 32 random bytes, if Provost is to roll.
 */
seed: Bytes | null, };

/**
 * A number for a unit or a player.
 */
export type Share = { name: string, number: number, };

export type Sheet = { 
/**
 * With every offer, the open ones first.
 */
unit: Unit, 
/**
 * What its strength is counted in: "Models left" or "Wounds left".
 */
counted: string, 
/**
 * To set the table by agreement: its strength, its statuses, and whom it is with.
 */
strengths: Array<Offer>, statuses: Array<Offer>, states: Array<Offer>, rules: Array<string>, cards: Array<Card>, };

export type Side = { name: string, 
/**
 * The name to log, if an event has given one.
 */
id: string | null, army: Army | null, 
/**
 * By the army's own names: the units that stay at home, and what is changed in which.
 */
benched: Array<string>, amendments: Array<[string, string]>, 
/**
 * The player's share of seeded dice.
 */
nonce: string, };

export type Signature = { name: string, fingerprint: string, 
/**
 * Why it doesn't count, if it doesn't.
 */
doubt: string | null, 
/**
 * To carry it to another copy.
 */
code: string, };

export type Signer = { name: string, label: string, 
/**
 * In the stated result.
 */
score: number | null, has_signed: boolean, };

/**
 * Where a detail goes.
 */
export type Spot = { heading: string, section: number, };

export type Start = { "kind": "Offer", label: string, unit: string | null, } | { "kind": "Typed", text: string, } | { "kind": "Other", text: string, } | { "kind": "Score", player: string, points: number, } | { "kind": "Result", scores: Array<Share>, ending: Ending, } | { "kind": "Ruling", ruling: Ruling, by: Array<string>, why: string, };

/**
 * Where an entry has got to.
 */
export type Step = { title: string, 
/**
 * Its details so far.
 */
given: Array<Given>, 
/**
 * `None` once it can be appended.
 */
question: Question | null, 
/**
 * What can be answered first, or as well.
 */
extras: Array<Question>, 
/**
 * Ways to say what came of it, which end it whatever dice it lacks.
 */
results: Array<Question>, 
/**
 * What seems to stand in its way. Only the outcome's findings have been searched.
 */
objection: string | null, 
/**
 * What appending it would come to, once nothing is left to ask.
 */
outcome: Outcome | null, };

export type System = { name: string, 
/**
 * Each one's name and summary, the newest last.
 */
rulesets: Array<[string, string]>, missions: Array<string>, 
/**
 * The size of a battle between the example armies, in a game whose rules ask for one.
 */
points: number | null, armies: Array<Army>, };

export type Unit = { name: string, label: string, 
/**
 * "7/10", or "3/5 wounds" for a lone model.
 */
strength: string, 
/**
 * How much of it is left, from 0 to 100.
 */
percent: number, is_gone: boolean, 
/**
 * Whether the log leaves its losses or its state open.
 */
is_in_doubt: boolean, facts: Array<string>, owes: Array<string>, 
/**
 * The likeliest of those that are open.
 */
offers: Array<Offer>, };

export type Verdict = { 
/**
 * `legal`, `unproven`, `queried` or `illegal`.
 */
verdict: string, 
/**
 * "1 breach, 2 unchecked".
 */
counts: string, 
/**
 * The actions that were checked, and all that were played.
 */
checked: [number, number], 
/**
 * What it rests on: each a label, which may be empty, and a sentence.
 */
grounds: Array<[string, string]>, 
/**
 * The breaches and the queries.
 */
faults: Array<Remark>, 
/**
 * The other findings, summed up by cause.
 */
summaries: Array<string>, actions: Array<Action>, players: Array<Signer>, 
/**
 * The signatures over all of it.
 */
signatures: Array<Signature>, is_sealed: boolean, 
/**
 * For text, the head that sealing would give. A game in progress has none.
 */
head: string | null, state_hash: string, };

export type Weapon = { 
/**
 * Empty for an attack that names none.
 */
name: string, label: string, 
/**
 * Its characteristics and its rules.
 */
profile: string, 
/**
 * How many the unit has.
 */
count: number, barred: string | null, };
