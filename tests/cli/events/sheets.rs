//! CSV, in and out.

use serde_json::json;

use super::{cup, game, listing};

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
    cup(plan, "1,visitor,3,b,1\n").standings().exits(2).complains("no player `visitor`");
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

#[test]
fn a_misspelt_player_is_an_error() {
    let desk = cup(&listing("ada bo cy dee"), "1,aad,9,bo,1\n1,cy,2,dee,1\n");
    desk.keys(&["host"]);
    let run = desk.standings().exits(2).complains("did you mean `ada`?").complains("results.csv:2");
    assert_eq!(run.out, "");
    desk.run("event publish cup -o site --key host").exits(2);
    let named = "player = [{ id = 'p1', name = 'Ada Lane' }, { id = 'bo' }]";
    cup(named, "1,Ada Lame,9,bo,1\n").standings().exits(2).complains("did you mean `p1`?");

    let desk = cup(&listing("kat noor"), "");
    desk.enter("a.replay", &game(1), &[]);
    desk.standings().exits(2).complains("a.replay").complains("did you mean `kat`?");
}

#[test]
fn a_row_with_more_cells_than_headings_is_an_error() {
    cup("", "1,a,820,b,1,020\n").standings().exits(2).complains("`020` is extra");
    cup("", "1,a,8,b,1,late\n").standings().exits(2).complains("`late` is extra");
    assert_eq!(cup("", "1,a,820,b,1020,,\n").table("margin"), ["b 200", "a -200"]);
    let desk = cup("", "");
    desk.write("cup/results.csv", "round,player1,score1,player2,score2,notes\n1,a,820,b,1,020,\n");
    desk.standings().exits(2).complains("was 1020 meant?");
}

#[test]
fn a_winner_column_settles_what_the_scores_do_not() {
    let desk = cup("", "");
    let with = |rows: &str| {
        desk.write("cup/results.csv", format!("round,player1,score1,player2,score2,Winner\n{rows}"))
    };
    with("1,a,8,b,8,B\n1,c,10,d,12,c\n1,e,,f,,2\n1,g,5,h,1,g\n1,i,4,j,3,draw\n");
    let due = [
        "g 3 4", "b 3 0", "c 3 0", "f 3 0", "i 1 1", "j 1 -1", "a 0 0", "d 0 0", "e 0 0", "h 0 -4",
    ];
    assert_eq!(desk.table("points margin"), due);
    assert_eq!(desk.kinds(), json!(["winner", "winner"]));
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --table").exits(0).says("a 8 v b 8 (won)");
    // A column that only repeats the scores doesn't stop a penalty from turning the game.
    with("1,g,5,h,1,g\n");
    desk.plan("adjustment = [{ player = 'g', vp = -5, round = 1, reason = 'late', by = 'jo' }]");
    assert_eq!(desk.table("points"), ["h 3", "g 0"]);
    for (row, why) in
        [("1,g,5,h,1,x\n", "can't be the winner"), ("1,g,conceded,h,1,g\n", "g conceded")]
    {
        with(row);
        desk.standings().exits(2).complains(why);
    }
    desk.plan("columns.winner = ''");
    desk.standings().exits(0);
}

#[test]
fn exported_csv_tells_excel_its_encoding_and_can_have_decimal_commas() {
    let desk = cup("scoring.draw = 0.5", "1,Zoë,1,b,1\n");
    let csv = |options: &str| desk.run(&format!("event standings cup --csv{options}")).exits(0).out;
    assert_eq!(
        csv(""),
        "\u{feff}rank,player,points,margin,opponent-points\n1,b,0.5,0,0.5\n1,Zoë,0.5,0,0.5\n"
    );
    assert!(csv(" --semicolons").ends_with("opponent-points\n1;b;0,5;0;0,5\n1;Zoë;0,5;0;0,5\n"));
    desk.keys(&["host"]);
    desk.run("event publish cup -o site --key host").exits(0);
    desk.run("event verify site --signer host.pub --strict").exits(0);
    assert!(
        ["standings", "results"]
            .iter()
            .all(|name| desk.text(&format!("site/{name}.csv")).starts_with('\u{feff}'))
    );
}

#[test]
fn a_typed_result_goes_into_the_organisers_own_sheet() {
    let desk = cup("[columns]\nplayer1 = 'Home'\nplayer2 = 'Away'", "");
    let sheet =
        "Cup;;;;;\r\nRound;Home;Score1;Away;Score2;Notes\r\n1;a;;b;;\"x;y\"\r\n1;c;;d;;\r\n";
    desk.write("cup/results.csv", sheet);
    desk.run("event score cup B 7 a 3").exits(0).says("1 result to come");
    desk.run("event score cup c 4 d 4 --winner d").exits(0).says("no result is missing");
    desk.run("event score cup a conceded c 2 --round 2").exits(0);
    let due = "Cup;;;;;\r\nRound;Home;Score1;Away;Score2;Notes;winner\r\n1;b;7;a;3;\"x;y\"\r\n1;c;4;d;4;;d\r\n2;a;conceded;c;2;;\r\n";
    assert_eq!(desk.text("cup/results.csv"), due);
    desk.run("event score cup a 1 b 2").exits(2).complains("already has b 7 v a 3");
    desk.run("event score cup a 1 d 2").exits(2).complains("aren't paired");
    desk.run("event score cup a 1 d 2 --round 1").exits(1).complains("paired twice");
    desk.run("event score cup a x b 2 --force").exits(2).complains("nothing was changed");
    assert_eq!(desk.text("cup/results.csv"), due);
    desk.run("event score cup a 1 b 2 --force").exits(0).says("a 1 v b 2");
}
