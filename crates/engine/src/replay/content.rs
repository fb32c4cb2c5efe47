//! What some lines of a log say, in a form that is quick to compare with another log's.

use provost_log::{Event, Log};

/// Equal for two runs of events exactly when they have the same words on the same lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Content {
    /// Each event's line and length, and then its words, numbered in the order of their first use.
    numbers: Vec<u32>,
    /// Each of those words once, after it a byte that no text has.
    spellings: Vec<u8>,
}

impl Content {
    pub fn of<'a>(log: &'a Log, events: impl Iterator<Item = Event<'a>>) -> Content {
        let (mut numbers, mut spellings) = (Vec::with_capacity(4096), Vec::with_capacity(8192));
        let (mut renumbered, mut used) = (vec![0_u32; log.words().len()], 0);
        for event in events {
            numbers.extend([event.line, event.words.len() as u32]);
            numbers.extend(event.words.iter().map(|&word| {
                let number = &mut renumbered[word.index()];
                if *number == 0 {
                    used += 1;
                    *number = used;
                    spellings.extend(log.text(word).as_bytes());
                    spellings.push(0xff);
                }
                *number
            }));
        }
        Content { numbers, spellings }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.numbers[..]) + self.spellings.len()
    }
}
