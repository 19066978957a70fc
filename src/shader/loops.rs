//! Bounds every loop of a formula, since an endless one would hang the GPU.

use super::tree::{Location, Node};

/// Starts the body of each loop with a guard that counts the iteration. Appends each loop's keyword
/// to `loops`, in source order; the guard reports the loop by its index there.
pub fn insert_guards(nodes: &mut Vec<Node>, loops: &mut Vec<Node>) {
    let mut guarded = Vec::<Node>::with_capacity(nodes.len());
    let (mut open_do_count, mut pending_guard) = (0, None);
    for mut node in nodes.drain(..) {
        insert_guards(&mut node.children, loops);
        // The body of a `do` is one statement, so the `while` that follows a statement closes it.
        let follows_statement = guarded.last().is_some_and(|last| matches!(&*last.text, ";" | "{"));
        let mut register_loop = || {
            loops.push(node.clone());
            Some(make_guard(loops.len() - 1, &node.location))
        };
        let guard = match node.text.as_str() {
            "while" if open_do_count > 0 && follows_statement => {
                open_do_count -= 1;
                None
            }
            "for" | "while" => {
                pending_guard = register_loop();
                None
            }
            "do" => {
                open_do_count += 1;
                register_loop()
            }
            "(" => pending_guard.take(),
            _ => None,
        };
        guarded.push(node);
        guarded.extend(guard);
    }
    *nodes = guarded;
}

/// The loop's own body becomes the `else` branch, whatever kind of statement it is.
fn make_guard(loop_index: usize, location: &Location) -> Node {
    Node::new(format!("if (exceeds_limit_({loop_index})) break; else"), location)
}
