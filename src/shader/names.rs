//! Resolves the identifiers of a formula, for two rewrites.
//!
//! The author's global names get a prefix, so they cannot collide with the renderer's. Calls of
//! `sin`, `cos` and `pow` go to the functions of `shaders/lib/builtins.glsl`, except where their
//! arguments are constant: a call of such a function would not be a constant expression.

use std::collections::{HashMap, HashSet};

use super::{
    GENERATED,
    tree::{Location, Node},
};

/// It has no underscore, since GLSL reserves names that contain two in a row.
pub const PREFIX: &str = "OWN0";
/// The macro repeats its arguments, so nesting it grows the code exponentially.
const CONSTANT_POW: &str = "CONSTANT_POW_";
const MAX_CONSTANT_POW_DEPTH: usize = 4;

/// An author's function with one of these names overloads the built-in one, so it keeps its name.
const BUILT_IN_FUNCTIONS: &str = "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh \
    acosh atanh pow exp log exp2 log2 sqrt inversesqrt abs sign floor trunc round roundEven ceil \
    fract mod modf min max clamp mix step smoothstep isnan isinf fma frexp ldexp length distance \
    dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose \
    determinant inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all \
    not floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat bitCount bitfieldExtract \
    bitfieldInsert bitfieldReverse findLSB findMSB";
/// An identifier that follows one of these is not being declared.
const NON_TYPE_KEYWORDS: &str =
    "const in out inout precise invariant precision highp mediump lowp return else case do";

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Variable,
    /// A `const` whose initializer is a constant expression.
    Constant,
    Function,
    Struct,
}

/// What a list of sibling nodes is part of.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    File,
    Parameters,
    StructMembers,
    /// The initializer of a global `const`, which GLSL requires to be constant.
    GlobalConstant,
    Other,
}

/// The state of the declaration that is being read.
#[derive(Default)]
struct Declaration {
    is_const: bool,
    has_declarator: bool,
    /// The last declarator's name, which comes into scope after its initializer.
    pending_name: Option<String>,
    has_constant_initializer: bool,
}

pub struct Resolver<'a> {
    /// The renderer also uses the names that this file declares, so they get no prefix.
    helpers_path: &'a str,
    built_in_functions: HashSet<&'static str>,
    scopes: Vec<HashMap<String, Symbol>>,
    prefixed_names: HashSet<String>,
}

impl<'a> Resolver<'a> {
    /// Rewrites `nodes`, and returns the global names that now have [`PREFIX`].
    pub fn rewrite(nodes: &mut [Node], helpers_path: &'a str) -> HashSet<String> {
        let mut resolver = Self {
            helpers_path,
            built_in_functions: BUILT_IN_FUNCTIONS.split(' ').collect(),
            scopes: vec![HashMap::new()],
            prefixed_names: HashSet::new(),
        };
        resolver.visit_nodes(nodes, Context::File);
        resolver.prefixed_names
    }

    /// Returns whether every identifier in `nodes` may appear in a constant expression.
    fn visit_nodes(&mut self, nodes: &mut [Node], context: Context) -> bool {
        let (mut declaration, mut are_all_constant) = (Declaration::default(), true);
        let (mut is_in_function_header, mut is_in_struct_header) = (false, false);
        for index in 0..nodes.len() {
            let (before, rest) = nodes.split_at_mut(index);
            let (node, after) = rest.split_first_mut().expect("`index` is in range");
            let previous_text = before.last().map_or("", |previous| previous.text.as_str());
            let next_text = after.first().map_or("", |next| next.text.as_str());
            let follows_type = before.last().is_some_and(|previous| match previous_text {
                "," => declaration.has_declarator,
                "{" => is_in_struct_header,
                "[" => true,
                _ => previous.is_identifier() && !is_non_type_keyword(previous_text),
            });
            let mut is_constant = true;
            match node.text.as_str() {
                "const" => declaration.is_const = true,
                "struct" => is_in_struct_header = true,
                "," | ";" | ")" => {
                    self.end_declarator(&mut declaration, context);
                    if node.text != "," || context == Context::Parameters {
                        declaration = Declaration::default();
                        (is_in_function_header, is_in_struct_header) = (false, false);
                    }
                }
                "{" if is_in_struct_header && !declaration.has_declarator => {
                    self.visit_nodes(&mut node.children, Context::StructMembers);
                }
                "(" | "[" | "{" => {
                    let inner_context = match context {
                        Context::File if is_in_function_header && node.text == "(" => {
                            Context::Parameters
                        }
                        Context::File if is_in_function_header => Context::Other,
                        Context::File if declaration.is_const => Context::GlobalConstant,
                        Context::GlobalConstant => context,
                        _ => Context::Other,
                    };
                    is_constant = self.visit_brackets(before.last_mut(), node, inner_context);
                    if is_in_function_header && node.text == "{" {
                        (declaration, is_in_function_header) = (Declaration::default(), false);
                    }
                }
                _ if !node.is_identifier() || previous_text == "." => {}
                _ if previous_text == "struct" => self.declare(node, Symbol::Struct),
                _ if follows_type && next_text == "(" && context == Context::File => {
                    self.declare(node, Symbol::Function);
                    self.scopes.push(HashMap::new());
                    is_in_function_header = true;
                }
                _ if follows_type && matches!(next_text, "=" | ";" | "," | "[" | ")") => {
                    declaration.has_declarator = true;
                    if context != Context::StructMembers {
                        declaration.pending_name = Some(node.text.clone());
                        declaration.has_constant_initializer = true;
                        self.rename_declared(node, Symbol::Variable);
                    }
                }
                _ => is_constant = self.resolve_reference(node, next_text == "("),
            }
            if context == Context::File && !is_in_function_header {
                self.scopes.truncate(1);
            }
            declaration.has_constant_initializer &= is_constant;
            are_all_constant &= is_constant;
        }
        are_all_constant
    }

    fn visit_brackets(
        &mut self,
        callee: Option<&mut Node>,
        node: &mut Node,
        context: Context,
    ) -> bool {
        // Names in parentheses belong to the enclosing scope: parameters, and a loop's variables.
        let is_block = node.text == "{";
        self.scopes.extend(is_block.then(HashMap::new));
        let is_constant = self.visit_nodes(&mut node.children, context);
        self.scopes.truncate(self.scopes.len() - usize::from(is_block));

        let is_wrapped = |callee: &&mut Node| matches!(&*callee.text, "sin" | "cos" | "pow");
        let Some(callee) = callee.filter(is_wrapped).filter(|_| node.text == "(") else {
            return is_constant;
        };
        let is_overloaded = self.find_symbol(&callee.text) == Some(Symbol::Function);
        let is_constant = (context == Context::GlobalConstant || is_constant && !is_overloaded)
            && (callee.text != "pow" || get_constant_pow_depth(node) < MAX_CONSTANT_POW_DEPTH);
        if !is_constant {
            callee.text = format!("safe_{}_", callee.text);
        } else if callee.text == "pow" {
            callee.text = CONSTANT_POW.into();
            // A `#line` directive is not allowed among a macro's arguments.
            set_location(node, &callee.location);
        }
        is_constant
    }

    /// Returns whether the identifier may appear in a constant expression.
    fn resolve_reference(&self, node: &mut Node, is_call: bool) -> bool {
        let symbol = self.find_symbol(&node.text);
        let is_constant = match symbol {
            Some(Symbol::Constant | Symbol::Struct) => true,
            Some(Symbol::Variable | Symbol::Function) => false,
            None => !node.text.starts_with("gl_"),
        };
        let hides_built_in = !is_call && self.built_in_functions.contains(node.text.as_str());
        let is_in_scope = symbol.is_some() && self.prefixed_names.contains(&node.text);
        // The generated names, such as the loop counter, end in `_` and are not for the author.
        let is_private =
            symbol.is_none() && node.text.ends_with('_') && *node.location.path != *GENERATED;
        if hides_built_in || is_in_scope || is_private {
            node.text.insert_str(0, PREFIX);
        }
        is_constant
    }

    fn declare(&mut self, node: &mut Node, symbol: Symbol) {
        let name = node.text.clone();
        self.rename_declared(node, symbol);
        self.insert_symbol(name, symbol);
    }

    /// A variable named like a built-in function always has the prefix, so that generated code can
    /// still call the function.
    fn rename_declared(&mut self, node: &mut Node, symbol: Symbol) {
        let is_built_in = self.built_in_functions.contains(node.text.as_str());
        let is_new_global = self.scopes.len() == 1 && !self.scopes[0].contains_key(&node.text);
        let keeps_built_in = is_built_in && symbol != Symbol::Struct;
        if is_new_global && !keeps_built_in && *node.location.path != *self.helpers_path {
            self.prefixed_names.insert(node.text.clone());
        }
        if self.prefixed_names.contains(&node.text) || is_built_in && symbol == Symbol::Variable {
            node.text.insert_str(0, PREFIX);
        }
    }

    fn end_declarator(&mut self, declaration: &mut Declaration, context: Context) {
        let is_constant = declaration.is_const
            && match context {
                Context::File => true,
                Context::Parameters => false,
                _ => declaration.has_constant_initializer,
            };
        if let Some(name) = declaration.pending_name.take() {
            self.insert_symbol(name, if is_constant { Symbol::Constant } else { Symbol::Variable });
        }
    }

    fn insert_symbol(&mut self, name: String, symbol: Symbol) {
        self.scopes.last_mut().expect("the global scope stays").insert(name, symbol);
    }

    fn find_symbol(&self, name: &str) -> Option<Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name).copied())
    }
}

/// Returns `text` from the compiler's log with each name as the author wrote it.
pub fn restore_names(text: &str) -> String {
    let wrappers = ["sin", "cos", "pow"].into_iter();
    wrappers
        .fold(text.replace(PREFIX, ""), |text, name| text.replace(&format!("safe_{name}_"), name))
}

fn is_non_type_keyword(text: &str) -> bool {
    NON_TYPE_KEYWORDS.split(' ').any(|keyword| keyword == text)
}

fn get_constant_pow_depth(node: &Node) -> usize {
    let callees = std::iter::once("").chain(node.children.iter().map(|child| child.text.as_str()));
    let depths = (callees.zip(&node.children))
        .map(|(callee, child)| usize::from(callee == CONSTANT_POW) + get_constant_pow_depth(child));
    depths.max().unwrap_or(0)
}

fn set_location(node: &mut Node, location: &Location) {
    node.location = location.clone();
    node.children.iter_mut().for_each(|child| set_location(child, location));
}
