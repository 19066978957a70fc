//! Which files the `#include` directives of GLSL refer to.

use super::Source;

/// Returns the names in the `#include` directives of `source`, whether or not an `#if` skips them.
pub fn find_included_names(source: &Source) -> Vec<&str> {
    let code = source.code();
    let directives =
        code.windows(3).filter(|tokens| [tokens[0].text, tokens[1].text] == ["#", "include"]);
    let names = directives.filter_map(|tokens| {
        source.text[tokens[2].at..].strip_prefix(['"', '<'])?.split(['"', '>', '\n']).next()
    });
    names.collect()
}

/// Returns the paths that `name` may mean, best first: relative to the includer, then to `shaders/`.
/// A path outside `shaders/` is left out.
pub fn get_candidate_paths(name: &str, includer_path: &str) -> Vec<String> {
    let includer_directory = includer_path.rsplit_once('/').map(|(directory, _)| directory);
    let directories = includer_directory.into_iter().chain(["shaders"]);
    directories.filter_map(|directory| join_path(directory, name)).collect()
}

fn join_path(directory: &str, name: &str) -> Option<String> {
    let mut components = Vec::from_iter(directory.split('/'));
    for component in name.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()?),
            _ => components.push(component),
        }
    }
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    let path = components.join("/").to_lowercase();
    (!is_absolute && path.starts_with("shaders/")).then_some(path)
}
