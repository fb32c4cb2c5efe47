//! CSV, in and out.

use super::cup;

#[test]
fn a_sheet_is_read_as_spreadsheets_save_it() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sheets = [
        "\u{feff}Cup, day one;;;;\r\n;;;;\r\nRound;Player 1;SCORE 1;player_2;Score2\r\n\r\n\
         Round 1; Zoë ;12,0;\"Bo\";7\r\n;;;;\r\nDay two;;;;\r\nRound;Player 1;Score 1;Player 2;Score 2\r\n\
         R2;ZOË;;BYE;\r\n".into(),
        b"sep=,\rnotes,score2,player2,score1,player1,round\r\"a, \"\"b\"\"\n c\",7,Bo,12,Zo\xeb,1\r,,Zo\xeb,,,2".to_vec(),
        utf16("\u{feff}round\tplayer1\tscore1\tplayer2\tscore2\n1\tZoë\t12\tBo\t7\n2\tzoe\u{308}\n"),
    ];
    for sheet in sheets {
        let desk = cup("", "");
        desk.write("cup/results.csv", sheet);
        assert_eq!(desk.table("points margin"), ["Zoë 6 5", "Bo 0 -5"]);
    }
}

#[test]
fn columns_are_mapped_by_heading_or_number() {
    for mapping in [
        "round = 'Rnd'\nplayer1 = 'Home'\nscore1 = 'VP'\nplayer2 = 'Away'\nscore2 = 'vp'",
        "round = 2\nplayer1 = 3\nscore1 = 4\nplayer2 = 5\nscore2 = 6",
    ] {
        let desk = cup(&format!("[columns]\n{mapping}"), "");
        desk.write("cup/results.csv", "Table,Rnd,Home,VP,Away,VP\n4,1,a,3,b,8\n");
        assert_eq!(desk.table("margin"), ["b 5", "a -5"]);
    }
}

#[test]
fn players_are_told_apart_by_id() {
    let plan = "player = [{ id = 's1', name = 'Sam' }, { id = 's2', name = 'Sam' }, { id = 'b', name = 'Bo B' }]";
    assert_eq!(cup(plan, "1,s2,3,bo  b,1\n").table("name points")[0], "s2 Sam 3");
    cup(plan, "1,Sam,3,b,1\n").standings().exits(2).complains("could be s1 or s2");
    cup(plan, "1,s3,3,b,1\n").standings().exits(0).complains("s3 isn't among");
}

#[test]
fn every_bad_row_is_named() {
    let rows = "1,a,x,b,1\r\n\r\n0,a,1,b,1\r\n1,a,1,,4\r\n1,a,1.5,b,1\r\n1,a,1,b,9999999\r\n\
                1,a\u{1b},1,b,1\r\n1,a,1,b,1,\"open\r\n1,c,1,d,1\r\n";
    let run = cup("", rows).standings().exits(2);
    for line in [2, 4, 5, 6, 7, 8, 9] {
        assert!(run.err.contains(&format!("results.csv:{line}:")), "{line}: {}", run.err);
    }
    assert!(!run.err.contains('\u{1b}'));
    let desk = cup("", "");
    desk.write("cup/results.csv", "round,player1,player2\n1,a,b\n");
    desk.standings().exits(2).complains("no column is headed score1, score2");
}

#[test]
fn a_name_like_a_formula_stays_text() {
    let desk = cup("", "1,=1+1,1,\"@a,b\",9\n");
    let due = "rank,player,points,margin,opponent-points\n1,\"'@a,b\",3,8,0\n2,'=1+1,0,-8,3\n";
    assert_eq!(desk.run("event standings cup --csv").exits(0).out, due);
}
