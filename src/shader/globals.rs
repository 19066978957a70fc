//! Moves the initializers of a formula's global variables into a function that runs for each point.
//!
//! GLSL runs them once, before `main` has set the clock, the parameters and `scatter`. A thread also
//! evaluates several points, and one point must not see what another has assigned.

use std::mem;

use super::tree::{Location, Node};

/// A formula has no interface of its own, so a variable with one of these would hold garbage.
const INTERFACE_QUALIFIERS: [&str; 6] = ["layout", "uniform", "buffer", "shared", "in", "out"];

pub fn find_interface_qualifier(nodes: &[Node]) -> Option<&Node> {
    nodes.iter().find(|node| INTERFACE_QUALIFIERS.contains(&node.text.as_str()))
}

/// Defines `initialize_globals_()`, at `location`, to run the initializers in their source order.
pub fn defer_initializers(nodes: &mut Vec<Node>, location: &Location) {
    let (mut statement, mut calls) = (Vec::<Node>::new(), String::new());
    for node in mem::take(nodes) {
        let has = |text| statement.iter().any(|node| node.text == text);
        let ends_function =
            node.text == "{" && statement.last().is_some_and(|last| last.text == "(");
        if node.text == ";" && has("=") && !has("const") {
            // Next to the declaration, the initializers see the same names as in the source.
            let function = format!("initialize_{}_()", nodes.len());
            let assignments = split_declaration(&mem::take(&mut statement), &node, nodes);
            nodes.push(Node::new(format!("void {function} {{"), &node.location));
            nodes.extend(assignments);
            nodes.push(Node::new("}", &node.location));
            calls.extend([&function, ";"]);
        } else if node.text == ";" || ends_function {
            nodes.append(&mut statement);
            nodes.push(node);
        } else {
            statement.push(node);
        }
    }
    nodes.append(&mut statement);
    nodes.push(Node::new(format!("void initialize_globals_() {{ {calls} }}"), location));
}

/// Appends the declaration to `output` without its initializers, and returns those as assignments.
fn split_declaration(statement: &[Node], semicolon: &Node, output: &mut Vec<Node>) -> Vec<Node> {
    let (mut assignments, mut type_nodes) = (Vec::new(), Vec::new());
    let generate = |text: &str| [Node::new(text, &semicolon.location)];
    for (index, declarator) in statement.split(|node| node.text == ",").enumerate() {
        let equals_index = declarator.iter().position(|node| node.text == "=");
        let (target, initializer) = declarator.split_at(equals_index.unwrap_or(declarator.len()));
        let name_index = target.iter().rposition(|node| node.text != "[").unwrap_or(0);
        match index {
            0 => type_nodes = get_type_reference(&target[..name_index]),
            _ => output.extend(generate(",")),
        }
        // An array with no size takes it from its initializer, which then also stays in place.
        let is_unsized = (type_nodes.iter().chain(target))
            .any(|node| node.text == "[" && node.children.len() == 1);
        output.extend_from_slice(if is_unsized || target.is_empty() { declarator } else { target });
        let Some((name, dimensions)) = target[name_index..].split_first() else { continue };
        let name = std::slice::from_ref(name);
        assignments.extend(match initializer {
            [] => Vec::new(),
            // An initializer list is valid only in a declaration.
            [_, list] if list.text == "{" => [
                &generate("{"),
                type_nodes.as_slice(),
                &generate("initial_value_"),
                dimensions,
                initializer,
                &generate(";"),
                name,
                &generate("= initial_value_; }"),
            ]
            .concat(),
            _ => [name, initializer, &generate(";")].concat(),
        });
    }
    output.push(semicolon.clone());
    assignments
}

/// Reduces `struct Name { ... }` to `Name`, and returns any other type unchanged.
fn get_type_reference(type_nodes: &[Node]) -> Vec<Node> {
    Vec::from_iter(type_nodes.iter().filter(|node| !matches!(&*node.text, "struct" | "{")).cloned())
}
