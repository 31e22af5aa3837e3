//! What each key of a policy means.

use super::{group, results};

const VERDICT: &str = "mean letter status needs reason";

/// The numbers are those of the test suites of Canvas LMS (the first nine), Moodle and gradelib.
#[test]
fn other_gradebooks_own_cases_hold() {
    let five = "max = { H1 = 100, H2 = 91, H3 = 55, H4 = 38, H5 = 1000 }";
    let cases = [
        (five.to_owned(), "100,42,14,3,", "12.38"),
        (
            format!("{five}; blank = 'skip'; drop_lowest = 1"),
            "100,42,14,3,",
            "63.41",
        ),
        (
            format!("{five}; blank = 'skip'; drop_lowest = 2"),
            "100,42,14,3,",
            "74.64",
        ),
        (
            format!("{five}; blank = 'skip'; drop_lowest = 1; never_drop = ['H4']"),
            "100,42,14,3,",
            "63.32",
        ),
        (
            "max = { 'H*' = 10, H1 = 0 }; blank = 'skip'; drop_lowest = 1".to_owned(),
            "10,10,10,",
            "200.00",
        ),
        (
            "max = { H1 = 20, H2 = 10, H3 = 40, H4 = 100 }; drop_lowest = 1; never_drop = ['H4']"
                .to_owned(),
            "10,5,20,0",
            "18.75",
        ),
        (
            "max = { 'H*' = 100, H4 = 0 }; extra_credit = 6; drop_lowest = 1; never_drop = ['H3']"
                .to_owned(),
            "101.9,105.65,103.8,0",
            "104.73",
        ),
        ("max = { H1 = 10, H2 = 90 }".to_owned(), "10,EX", "100.00"),
        (
            "max = { H1 = 200, H2 = 100 }; extra_credit = { H1 = 70 }; weights = {}".to_owned(),
            "267.9,53.7",
            "93.83",
        ),
        (
            "max = { 'H*' = 100, H1 = 300, H3 = 150, H4 = 150 }; bonus = ['H1']; blank = 'skip'"
                .to_owned(),
            "60,20,40,,50,33.3333",
            "45.19",
        ),
    ];
    for (keys, scores, mean) in cases {
        let titles: Vec<String> = (1..=scores.split(',').count())
            .map(|item| format!("H{item}"))
            .collect();
        let sheet = format!("id,{}\n1,{scores}\n", titles.join(","));
        let homework = group("G", 1, &format!("items = ['H*']; {keys}"));
        let policy = format!("scale = 100\n{homework}");
        assert_eq!(results(&policy, &sheet, "mean"), [mean], "{keys}");
    }

    let homework = group(
        "H",
        60,
        "items = ['H*']; max = { H1 = 2, H2 = 50, H3 = 100 }",
    );
    let quiz = group("Q", 40, "items = ['Q1']; max = 20");
    let policy = format!("scale = 100\n{homework}{quiz}");
    let sheet = "id,H1,H2,H3,Q1\n1,1,EX,90,20\n";
    assert_eq!(results(&policy, sheet, "mean"), ["93.53"]);
}

#[test]
fn a_mean_on_a_cut_off_gets_its_letter_and_one_just_below_is_shown_below() {
    let policy = format!(
        "scale = 100\n{}[letters]\n'A-' = 90\n'B+' = 87\nC = 70.004\nF = 0",
        group("G", 1, "items = ['*']; max = 100")
    );
    let sheet = "id,a,b,c\n1,70,100,100\n2,69.99,100,100\n3,70.004,70.004,70.004\n";
    assert_eq!(
        results(&policy, sheet, "mean letter"),
        ["90.00 A-", "89.99 B+", "70.01 C"]
    );
}

#[test]
fn pass_at_seven_or_at_five_on_the_average_with_a_resit() {
    let policy = format!(
        "pass = 7\n{}[resit]\ncolumn = 'Final'\naverage = true\npass = 5\nfrom = 3",
        group("G", 1, "items = ['P']; max = 10")
    );
    let sheet = "id,P,Final\n1,7,\n2,6,\n3,3,\n4,2.99,\n5,6,4\n6,6,3.99\n7,2,10\n8,7,0\n";
    let expected = [
        "7.00 passed",
        "6.00 resit 4.00",
        "3.00 resit 7.00",
        "2.99 failed grade",
        "5.00 passed",
        "4.99 failed grade",
        "2.00 failed grade",
        "7.00 passed",
    ];
    assert_eq!(results(&policy, sheet, VERDICT), expected);
}

#[test]
fn exams_and_exercises_must_each_reach_five() {
    let groups = group("Exams", 2, "items = ['P1', 'P2']; max = 10; minimum = 5")
        + &group("Exercises", 1, "items = ['E']; max = 10; minimum = 5");
    let policy = format!("pass = 5\n{groups}[resit]\ncolumn = 'Sub'\nreplaces = 'Exams'");
    let sheet =
        "id,P1,P2,E,Sub\n1,5,5,5,\n2,10,10,4.999,\n3,6,3,10,\n4,6,3,10,4\n5,6,3,10,2\n6,8,6,10,9\n";
    let expected = [
        "5.00 5.00 passed",
        "4.99 8.33 failed minimum",
        "10.00 6.33 resit 4.00",
        "10.00 6.67 passed",
        "10.00 6.33 failed minimum",
        "10.00 9.00 passed",
    ];
    assert_eq!(
        results(&policy, sheet, &format!("Exercises {VERDICT}")),
        expected
    );
}

#[test]
fn seven_absences_give_the_letter_o() {
    let policy = format!(
        "pass = 5\n{}[attendance]\ncolumn = 'Faltas'\nmax_absences = 6\nletter = 'O'\n\
         [letters]\nA = 8.5\nF = 0",
        group("G", 1, "items = ['*']; max = 10")
    );
    assert_eq!(
        results(&policy, "id,P,Faltas\n1,10,6\n2,10,7\n3,10,\n", VERDICT),
        ["10.00 A passed", "10.00 O failed absence", "10.00 A passed"]
    );
}

#[test]
fn each_key_of_a_group_does_what_it_says() {
    let cases = [
        ("max = 10; weights = { a = 2 }", "10,4,4", "7.00"),
        (
            "max = { a = 40, b = 10, c = 3 }; weights = { c = 2 }",
            "20,10,3",
            "8.75",
        ),
        ("max = 10; bonus = ['c']", "10,9,5", "12.00"),
        ("max = 10; bonus = ['c']; cap = true", "10,9,5", "10.00"),
        ("max = 10; bonus = ['c']; drop_lowest = 1", "8,6,0", "8.00"),
        ("max = 10; keep_best = 2", "8,6,N/A", "7.00"),
        ("max = 10; drop_lowest = 2", "8,EX,ex", "8.00"),
        (
            "max = 10; keep_best = 2; never_drop = ['a']",
            "0,6,8",
            "4.00",
        ),
        ("max = 10; divide_by = 2", "8,6,", "7.00"),
        ("max = 10", "EX,EX,EX", ""),
    ];
    for (keys, scores, mean) in cases {
        let policy = group("G", 1, &format!("items = ['a', 'b', 'c']; {keys}"));
        let sheet = format!("id,a,b,c\n1,{scores}\n");
        assert_eq!(results(&policy, &sheet, "mean"), [mean], "{keys}");
    }
    let with_empty_group = group("A", 1, "items = ['a']; max = 10")
        + &group("B", 9, "items = ['b']; max = 10; blank = 'skip'");
    assert_eq!(
        results(&with_empty_group, "id,a,b\n1,8,\n2,8,6\n", "mean"),
        ["8.00", "6.20"]
    );
}

#[test]
fn a_resit_with_its_own_maximum_replaces_the_lowest_percentage() {
    let policy = format!(
        "pass = 6\n{}[resit]\ncolumn = 'R'\nreplaces = 'G'\nmax = 100",
        group("G", 1, "items = ['a', 'b']; max = { a = 10, b = 30 }")
    );
    assert_eq!(
        results(&policy, "id,a,b,R\n1,6,9,\n2,6,9,80\n3,0,0,\n", VERDICT),
        ["3.75 resit 60.00", "7.50 passed", "0.00 resit 80.00"]
    );
}
