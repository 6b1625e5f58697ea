//! The command line: its flags as `--help` lists them, and the outcome of each stored command.

use std::collections::BTreeMap;
use std::path::Path;

use pacsmith_test_support::{Run, read};
use serde_json::Value;

use crate::facts::{Facts, PRESENT};
use crate::release::Release;

/// The flags of every command. `help` gives what pacsmith prints for these arguments.
pub fn flags(help: impl Fn(&str) -> String) -> Facts {
    let (mut facts, overview) = (Facts::default(), help("--help"));
    add_flags("pacsmith", &overview, &mut facts);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in names.filter(|name| !name.is_empty()) {
        facts.add("pacsmith", command, "command");
        add_flags(command, &help(&format!("{command} --help")), &mut facts);
    }
    facts
}

fn add_flags(command: &str, help: &str, facts: &mut Facts) {
    // An entry's first line is indented less than the rest of it.
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in help.lines().take_while(|line| !line.starts_with("Example")) {
        let text = line.trim_start();
        if (1..=6).contains(&(line.len() - text.len())) && text.starts_with(['-', '[', '<']) {
            let (head, rest) = text.split_once("  ").unwrap_or((text, ""));
            entries.push((head, rest.to_owned()));
        } else if let Some((_, rest)) = entries.last_mut() {
            *rest += &format!("\n{text}");
        }
    }
    let mut position = 0;
    for (head, text) in entries {
        let words = Vec::from_iter(head.split([' ', ',']));
        let name = match words.iter().find(|word| word.starts_with("--")) {
            Some(long) => (*long).to_owned(),
            None => {
                position += 1;
                format!("argument {position}")
            }
        };
        let mut add = |value: &str| facts.add(command, &name, value);
        add(if head.contains(['<', '[']) { "takes a value" } else { "takes no value" });
        words.iter().filter(|word| word.len() == 2).for_each(|short| add(short));
        let flat = text.replace('\n', " ");
        let bracket = |label: &str| flat.split_once(label).and_then(|it| it.1.split(']').next());
        let in_a_row = bracket("[possible values: ").into_iter().flat_map(|it| it.split(", "));
        let in_a_list = text.lines().filter_map(|line| line.strip_prefix("- ")?.split(':').next());
        for value in in_a_row.chain(in_a_list) {
            add(&format!("accepts {value}"));
            if bracket("[default: ") == Some(value) {
                add(&format!("defaults to {value}"));
            }
        }
    }
}

/// Runs each line of the release's commands.toml in a new copy of its project.
pub fn outcomes(release: &Release, binary: &Path) -> Facts {
    let lines: BTreeMap<String, Vec<String>> =
        toml::from_str(&read(&release.folder.join("commands.toml"))).unwrap();
    let mut facts = Facts::default();
    for (line, exact) in &lines {
        let project = release.project();
        if line.contains("firmware.elf") {
            let link = "-nostdlib -Wl,--nmagic,-Ttext=0,-e0 firmware.s -o firmware.elf";
            project.run("arm-none-eabi-gcc", link).succeeded();
        }
        let mut steps = Vec::from_iter(line.split(" && "));
        let last = steps.pop().unwrap();
        for step in steps {
            match step.strip_prefix("rm ") {
                Some(file) => std::fs::remove_file(project.path(file)).unwrap(),
                None => drop(project.run(binary, step).succeeded()),
            }
        }
        add_outcome(line, &project.run(binary, last), exact, &mut facts);
    }
    facts
}

/// The exit code and the type of each JSON key. Keys that begin as one of `exact` does also give
/// their values, unless those are sentences.
pub fn add_outcome(line: &str, run: &Run, exact: &[String], facts: &mut Facts) {
    facts.add(line, "exit code", run.code.map_or("a signal".to_owned(), |code| code.to_string()));
    if let Ok(json) = serde_json::from_str(&run.stdout) {
        add_json("", &json, exact, &mut |path, value| facts.add(line, path, value));
    }
}

fn add_json(path: &str, json: &Value, exact: &[String], add: &mut dyn FnMut(&str, String)) {
    let is_exact = [".format_version", ".command"].contains(&path)
        || exact.iter().any(|start| path.starts_with(start));
    let value = match json {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| add_json(&format!("{path}.{key}"), it, exact, add));
            return;
        }
        Value::Array(elements) => {
            for element in elements {
                let name = element["id"].as_str().or(element["name"].as_str());
                let name = name.filter(|_| is_exact).unwrap_or_default();
                add_json(&format!("{path}[{name}]"), element, exact, add);
            }
            "array"
        }
        Value::String(text) if text.contains(' ') || path.ends_with("description") => "string",
        _ if is_exact => return add(path, json.to_string()),
        // What is unknown today may be known later.
        Value::Null => PRESENT,
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
    };
    add(path, value.to_owned());
}
