//! TOML as it comes from a phone, a web page or a chat.

use provost_notation::{is_fence, lines};

/// The text with the same lines, but no code fence, lone CR, odd space or curly quote in the way of
/// its syntax. Strings keep their content, and valid TOML is never touched.
pub fn plain_toml(text: String) -> String {
    if toml::de::DeTable::parse(&text).is_ok() {
        return text;
    }
    lines(&text).map(|line| if is_fence(line) { "\n".into() } else { plain(line) + "\n" }).collect()
}

fn plain(line: &str) -> String {
    // The plain quote of the string that is open, and the marks that close it.
    let (mut open, mut escaped) = (None::<(char, &str)>, false);
    let mut plain = String::new();
    for (at, c) in line.char_indices() {
        let Some((quote, closers)) = open else {
            open = match c {
                '#' => return plain + &line[at..],
                '"' => Some(('"', "\"")),
                '\'' => Some(('\'', "'")),
                '“' | '”' | '„' => Some(('"', "“”\"")),
                '‘' | '’' => Some(('\'', "‘’'")),
                _ => None,
            };
            let is_space = c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
            plain.push(open.map_or(if is_space { ' ' } else { c }, |it| it.0));
            continue;
        };
        let closes = !escaped && closers.contains(c);
        escaped = !escaped && quote == '"' && c == '\\';
        open = open.filter(|_| !closes);
        plain.push(if closes { quote } else { c });
    }
    plain
}

#[test]
fn only_the_syntax_is_made_plain() {
    let pasted = "```toml\ra\u{a0}= “Kit’s\u{a0}cup” # “x”\rb = \"\\\" “y”\"\r```";
    let plain = "\na = \"Kit’s\u{a0}cup\" # “x”\nb = \"\\\" “y”\"\n\n";
    assert_eq!(plain_toml(pasted.into()), plain);
    let valid = "a = '''\n```\n“x”\n'''";
    assert_eq!(plain_toml(valid.into()), valid);
}
