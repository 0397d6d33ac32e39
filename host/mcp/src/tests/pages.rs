//! JSON of any shape fits, and following the cuts gives all of it.

use serde_json::Map;

use super::*;
use crate::page::{LEFT_OUT, Page};

/// Asks for each part that is left out, as a client would, and puts the pages together.
fn reassembled(answer: &Value, pointer: &str, offset: usize, room: usize) -> Value {
    let page = Page::of(answer, pointer, offset, room).unwrap();
    let text = codegenie_base::json::line(&page).unwrap();
    assert!(text.len() <= room + r#"{"left_out":[],"data":}"#.len(), "{pointer}: {}", text.len());
    let Value::Array(cuts) = json!(page.left_out) else { panic!() };
    let mut data = page.data;
    for cut in cuts {
        let (at, from) = (cut["pointer"].as_str().unwrap(), cut["offset"].as_u64().unwrap() as usize);
        let mut steps: Vec<String> = at[pointer.len()..].split('/').map(str::to_owned).collect();
        if data.is_array() && steps.len() > 1 {
            steps[1] = (steps[1].parse::<usize>().unwrap() - offset).to_string();
        }
        match (data.pointer_mut(&steps.join("/")).unwrap(), reassembled(answer, at, from, room)) {
            (shown, rest) if from == 0 => assert_eq!(std::mem::replace(shown, rest), LEFT_OUT),
            (Value::Array(shown), Value::Array(rest)) if !shown.is_empty() => shown.extend(rest),
            (Value::Object(shown), Value::Object(rest)) if !shown.is_empty() => shown.extend(rest),
            (Value::String(shown), Value::String(rest)) if at == pointer => *shown += &rest,
            (shown, _) => panic!("{at} is cut to {shown}"),
        }
    }
    data
}

#[test]
fn following_the_cuts_gives_the_whole_answer() {
    let text = "a\"é\u{e0041}\n".repeat(900);
    let list: Value = (0..900).collect();
    let map =
        |count, value: &Value| (0..count).map(|index| (format!("a/~{index}"), value.clone())).collect::<Map<_, _>>();
    let deep = (0..60).fold(list.clone(), |inner, _| json!({"next": [inner, 1], "name": "x"}));
    for value in [
        json!(text),
        json!([text, 1, text]),
        json!([[], list, [list, list], {}]),
        json!({"run": text, "cwd": ".", "list": list}),
        json!(map(900, &json!(true))),
        json!(map(20, &list)),
        json!([map(4, &json!(map(4, &json!([text, list]))))]),
        deep,
    ] {
        let answer = json!({"slice": value, "not_read": list});
        for room in [2000, 2777, 10_000] {
            assert!(reassembled(&answer, "", 0, room) == answer, "{room}: {:.100}", value.to_string());
        }
    }
}

#[test]
fn a_name_too_long_for_a_reply_costs_only_its_entry() {
    let answer = json!({"scripts": {"a": 1, "b".repeat(5000): 2, "c": 3}});
    assert_eq!(json!(Page::of(&answer, "/scripts", 0, 2000).unwrap().left_out)[0]["offset"], 1);
    assert!(Page::of(&answer, "/scripts", 1, 2000).unwrap_err().hint.unwrap().contains("`offset` of 2"));
    assert_eq!(Page::of(&answer, "/scripts", 2, 2000).unwrap().data, json!({"c": 3}));
}
