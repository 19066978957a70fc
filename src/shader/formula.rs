//! A creature's formula, ready to be joined to a shader.
//!
//! The helpers, the parameters, the author's file and its includes are preprocessed on their own.
//! The rewrites then see all of the code, whichever macro or library it came from, and no macro of
//! the author's reaches the renderer.

use std::collections::HashSet;

use anyhow::Result;
use shaderc::{Compiler, ResolvedInclude};

use super::{
    GENERATED, create_options, diagnosis, extract_log, globals,
    includes::Includer,
    loops,
    names::{PREFIX, Resolver},
    tree::{Location, Node, Tree},
};
use crate::{
    content::{Creature, Files, Part},
    survey::Sample,
};

/// For all the loops of one point together. Past it they all stop, and the point is not drawn.
const MAX_ITERATION_COUNT: u32 = 1000;
/// The red of such a point. Its green is minus the index of the loop, and its position is NaN.
const OVER_LIMIT_RED: f32 = -12345.0;
const HELPERS_PATH: &str = "shaders/lib/formula.glsl";

pub struct Formula<'a> {
    creature: &'a Creature,
    tree: Tree,
    prefixed_names: HashSet<String>,
    /// The keyword of each loop, by the index that its guard reports.
    loops: Vec<Node>,
}

impl<'a> Formula<'a> {
    pub fn new(compiler: &Compiler, files: &Files, creature: &'a Creature) -> Result<Self> {
        let mut tree = Tree::parse(&preprocess(compiler, files, creature)?, GENERATED)
            .map_err(|error| diagnosis::explain_syntax_error(error, files))?;
        if let Some(Node { text, location, .. }) = globals::find_interface_qualifier(&tree.nodes) {
            let message = format!("a formula has no `{text}` variables; use a manifest parameter");
            return Err(diagnosis::locate(files, location, text, &message));
        }
        let (prefixed_names, mut loops) =
            (Resolver::rewrite(&mut tree.nodes, HELPERS_PATH), vec![]);
        loops::insert_guards(&mut tree.nodes, &mut loops);
        globals::defer_initializers(&mut tree.nodes, &Location { path: GENERATED.into(), line: 1 });
        Ok(Self { creature, tree, prefixed_names, loops })
    }

    /// Returns GLSL that defines `set_parameters`, and `formula_of_part` and `point_of_part`, which
    /// number `parts` from 0. The macros in `defines` do not apply to the formula.
    pub fn to_glsl(&self, parts: &[Part], defines: &[(&str, u32)]) -> String {
        let parameters = &self.creature.parameters;
        let inputs = join_lines(parameters, |index, _| format!("float parameter_{index}_;"));
        let assignments = join_lines(parameters, |index, _| {
            format!("parameter_{index}_ = values_[{}][{}];", index / 4, index % 4)
        });
        let undefined = join_lines(defines, |_, (name, _)| format!("#undef {name}"));
        let restored = join_lines(defines, |_, (name, value)| format!("#define {name} {value}"));
        let (formula_calls, point_calls) =
            (self.call_part(parts, ""), self.call_part(parts, "_point"));
        let formula = self.tree.to_glsl();
        format!(
            "#include \"lib/builtins.glsl\"
            {inputs}
            void set_parameters(vec4 values_[4]) {{ {assignments} }}
            int iteration_count_ = 0, last_loop_ = 0;
            bool is_over_limit_() {{ return iteration_count_ > {MAX_ITERATION_COUNT}; }}
            bool exceeds_limit_(int loop_) {{
                if (!is_over_limit_()) last_loop_ = loop_;
                return ++iteration_count_ > {MAX_ITERATION_COUNT};
            }}
            {undefined}{formula}{restored}
            Point get_over_limit_point_() {{
                return Point(vec3(uintBitsToFloat(~0u)), vec3({OVER_LIMIT_RED:?}, -last_loop_, 0), 0);
            }}
            vec3 call_formula_(uint part_, float a_, float b_) {{ {formula_calls} }}
            Point call_point_(uint part_, float a_, float b_) {{ {point_calls} }}
            vec3 formula_of_part(uint part_, float a_, float b_) {{
                iteration_count_ = 0;
                initialize_globals_();
                return call_formula_(part_, a_, b_);
            }}
            Point point_of_part(uint part_, float a_, float b_) {{
                // The formula may assign to `t`, and the thread goes on to another point.
                float clock_ = t;
                iteration_count_ = 0;
                initialize_globals_();
                Point point_ = call_point_(part_, a_, b_);
                t = clock_;
                if (is_over_limit_()) return get_over_limit_point_();
                return point_;
            }}\n"
        )
    }

    /// Returns statements that call the function, with `suffix` in its name, of the part `part_`.
    fn call_part(&self, parts: &[Part], suffix: &str) -> String {
        join_lines(parts.iter().enumerate().rev(), |_, (index, part)| {
            let name = format!("{}{suffix}", part.id);
            let prefix = if self.prefixed_names.contains(&name) { PREFIX } else { "" };
            let condition = if index > 0 { format!("if (part_ == {index})") } else { "".into() };
            format!("{condition} return {prefix}{name}(a_, b_);")
        })
    }
}

/// Names the loop that was cut short in any of these samples.
pub fn ensure_loops_ended(samples: &[Sample], files: &Files, creature: &Creature) -> Result<()> {
    let is_over_limit =
        |sample: &&Sample| sample.light.x == OVER_LIMIT_RED && sample.position.is_nan();
    let Some(sample) = samples.iter().find(is_over_limit) else { return Ok(()) };
    let formula = Formula::new(&Compiler::new()?, files, creature)?;
    let location = formula.loops.get(-sample.light.y as usize).map(|keyword| &keyword.location);
    // A location has no column, so the error points at the first loop of the line.
    let keyword = formula.loops.iter().find(|keyword| Some(&keyword.location) == location);
    keyword.map_or(Ok(()), |Node { text, location, .. }| {
        let message = format!(
            "a loop does not end within the {MAX_ITERATION_COUNT} rounds that all of a point's loops share"
        );
        Err(diagnosis::locate(files, location, text, &message))
    })
}

fn preprocess(compiler: &Compiler, files: &Files, creature: &Creature) -> Result<String> {
    // Capitals, so that a parameter called `length` does not hide the function.
    let parameters = join_lines(&creature.parameters, |index, parameter| {
        format!("float {} = parameter_{index}_;", parameter.id.to_uppercase())
    });
    let source = format!(
        "#version 460
        #include \"helpers\"
        const float PERIOD = {:?};
        {parameters}
        #include \"creature\"\n",
        creature.clock.period
    );
    let includer = Includer::new(files);
    let options = create_options(|name, includer_path, depth| match (depth, name) {
        (1, "helpers") => includer.read_file(HELPERS_PATH),
        (1, _) => includer.read_file(&creature.glsl_path()),
        // Every formula has the helpers already.
        _ if files.resolve_include(name, includer_path).is_ok_and(|path| path == HELPERS_PATH) => {
            Ok(ResolvedInclude { resolved_name: HELPERS_PATH.into(), content: String::new() })
        }
        _ => includer.include(name, includer_path, depth - 1),
    })?;
    let result = extract_log(compiler.preprocess(&source, GENERATED, "main", Some(&options)))?;
    includer.ensure_sources_valid()?;
    result
        .map(|artifact| artifact.as_text())
        .map_err(|log| diagnosis::explain(&log, files, creature))
}

fn join_lines<T>(
    items: impl IntoIterator<Item = T>,
    format_line: impl Fn(usize, T) -> String,
) -> String {
    items.into_iter().enumerate().map(|(index, item)| format_line(index, item) + "\n").collect()
}
