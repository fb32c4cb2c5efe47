//! A sealed file's records, as `docs/format.md` gives them.

pub struct Event {
    pub kind: usize,
    pub line: usize,
    pub words: Vec<String>,
}

pub struct Signature {
    pub text: String,
    /// The head of the bytes before it, and that head's length.
    pub covers: (String, usize),
}

#[derive(Default)]
pub struct Sealed {
    pub events: Vec<Event>,
    /// The state hashes that count.
    pub states: Vec<String>,
    pub withdrawn: usize,
    pub signatures: Vec<Signature>,
    pub head: (String, usize),
    pub closed: bool,
}

pub fn take<'a>(bytes: &mut &'a [u8], count: usize) -> &'a [u8] {
    bytes.split_off(..count).expect("enough bytes")
}

fn little(bytes: &[u8]) -> usize {
    (bytes.iter().rev()).fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

fn number(body: &mut &[u8]) -> usize {
    match take(body, 1)[0] {
        0xfb => little(take(body, 2)),
        0xfc => little(take(body, 4)),
        byte @ 0..=250 => byte.into(),
        byte => panic!("no number starts with {byte:x}"),
    }
}

fn list<T>(body: &mut &[u8], mut item: impl FnMut(&mut &[u8]) -> T) -> Vec<T> {
    (0..number(body)).map(|_| item(body)).collect()
}

fn text(body: &mut &[u8]) -> String {
    let length = number(body);
    String::from_utf8(take(body, length).to_vec()).unwrap()
}

fn hash(body: &mut &[u8]) -> String {
    take(body, 32).iter().map(|b| format!("{b:02x}")).collect()
}

/// Panics unless every header, checkpoint and body is as specified.
pub fn read(file: &[u8]) -> Sealed {
    let mut rest = file;
    assert_eq!(take(&mut rest, 10), b"\x89PRV\r\n\x1a\n\x01\x00");
    let mut sealed = Sealed::default();
    let mut words = Vec::new();
    let mut head_is_due = true;
    while !rest.is_empty() {
        let offset = file.len() - rest.len();
        let header = take(&mut rest, 6);
        assert_eq!(header.iter().fold(0, |xor, byte| xor ^ byte), 0xff);
        let body = &mut take(&mut rest, little(&header[1..5]));
        match header[0] {
            0x01 | 0x02 => {
                let hash = hash(body);
                assert_eq!(hash, blake3::hash(&file[..offset]).to_string());
                if head_is_due {
                    sealed.head = (hash, offset);
                }
            }
            0x03 => words.extend(list(body, text)),
            0x04 => sealed.events.extend(list(body, |body| Event {
                kind: number(body),
                line: number(body),
                words: list(body, |body| words[number(body)].clone()),
            })),
            0x81 => {
                assert_eq!(number(body), 1, "the scheme");
                sealed.states.push(hash(body));
            }
            0x82 => sealed.signatures.push(Signature {
                text: String::from_utf8(std::mem::take(body).to_vec()).unwrap(),
                covers: sealed.head.clone(),
            }),
            0x83 => sealed.withdrawn += sealed.states.drain(..).count(),
            kind => panic!("a record of kind {kind:x} isn't in the manual"),
        }
        assert!(body.is_empty(), "bytes after the last value");
        head_is_due = match header[0] {
            0x01 | 0x02 => false,
            0x82 => head_is_due,
            _ => true,
        };
        sealed.closed = header[0] == 0x02;
    }
    sealed
}
