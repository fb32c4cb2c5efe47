//! Mutating one record of a sealed file, and making its frames and checkpoints hold again.

use fastrand::Rng;

use crate::scramble;

const PREAMBLE_BYTES: usize = 10;
const CHECKPOINT: u8 = 0x01;
const CLOSING: u8 = 0x02;
const WORDS: u8 = 0x03;
const EVENTS: u8 = 0x04;
const KINDS: [u8; 9] = [0x01, 0x02, 0x03, 0x04, 0x05, 0x81, 0x82, 0x83, 0x84];

/// A kind and a body.
type Record = (u8, Vec<u8>);
/// A kind, a line and words.
type Event = (u32, u32, Vec<u32>);

pub fn mutate(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut records = split(file);
    // Damage has to be read too.
    if records.is_empty() || rng.u8(..32) == 0 {
        let mut file = file.to_vec();
        scramble(&mut file);
        return file;
    }
    let content = (0..records.len()).filter(|&it| matches!(records[it].0, WORDS | EVENTS));
    let any = rng.usize(..records.len());
    let at = rng.choice(content.collect::<Vec<_>>()).unwrap_or(any);
    match rng.u8(..24) {
        0 => drop(records.remove(any)),
        1 => records.insert(at, records[any].clone()),
        2 => records[any].0 = KINDS[rng.usize(..KINDS.len())],
        3..6 => scramble(&mut records[any].1),
        _ if records[at].0 == WORDS => edit(&mut records[at].1, |it| change_word(it, rng)),
        _ => edit(&mut records[at].1, |it| change_event(it, rng)),
    }
    join(&file[..PREAMBLE_BYTES], &records)
}

fn split(file: &[u8]) -> Vec<Record> {
    let (mut rest, mut records) = (file.get(PREAMBLE_BYTES..).unwrap_or_default(), Vec::new());
    while let Some((&[kind, length @ .., _], after)) = rest.split_first_chunk::<6>() {
        let body;
        (body, rest) = after.split_at(after.len().min(u32::from_le_bytes(length) as usize));
        records.push((kind, body.to_vec()));
    }
    records
}

fn join(preamble: &[u8], records: &[Record]) -> Vec<u8> {
    let mut file = preamble.to_vec();
    for (kind, body) in records {
        let hash = matches!(*kind, CHECKPOINT | CLOSING).then(|| blake3::hash(&file));
        let body = hash.as_ref().map_or(&body[..], |it| it.as_bytes());
        let length = (body.len() as u32).to_le_bytes();
        file.push(*kind);
        file.extend(length);
        file.push(length.iter().fold(!kind, |check, byte| check ^ byte));
        file.extend(body);
    }
    file
}

/// Changes the list that a body holds, or else its bytes.
fn edit<T: bincode::Encode + bincode::Decode<()>>(
    body: &mut Vec<u8>,
    change: impl FnOnce(&mut Vec<T>),
) {
    let config = bincode::config::standard().with_limit::<{ 1 << 20 }>();
    match bincode::decode_from_slice::<Vec<T>, _>(body, config) {
        Ok((mut list, _)) if !list.is_empty() => {
            change(&mut list);
            *body = bincode::encode_to_vec(list, config).expect("memory takes any list");
        }
        _ => scramble(body),
    }
}

fn change_word(words: &mut [Vec<u8>], rng: &mut Rng) {
    let word = &mut words[rng.usize(..words.len())];
    match rng.bool() {
        true => scramble(word),
        false => *word = crate::words::awkward(rng).into(),
    }
}

fn change_event(events: &mut Vec<Event>, rng: &mut Rng) {
    let (at, other) = (rng.usize(..events.len()), events[rng.usize(..events.len())].clone());
    let (kind, line, words) = &mut events[at];
    let (place, word) = (rng.usize(..=words.len()), rng.choice(&other.2).copied());
    match rng.u8(..10) {
        0 => *kind = rng.u32(..6),
        1 => *line = [0, other.1, line.saturating_sub(1), 1 << 23, u32::MAX][rng.usize(..5)],
        2 => words.truncate(place),
        3 => drop(words.splice(place..place, word)),
        4 => drop(events.remove(at)),
        5 => {
            let copy = (other.0, *line, other.2);
            events.insert(at, copy);
        }
        6 => drop(words.drain(place..words.len().min(place + 1))),
        _ => drop(words.splice(place..words.len().min(place + 1), word)),
    }
}
