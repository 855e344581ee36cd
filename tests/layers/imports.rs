//! Works out which of the crate's files each file imports from, and finds cycles among them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proc_macro2::{TokenStream, TokenTree};

/// A path such as `super::board::Board`, as its names.
type Names = Vec<String>;

/// One name or `*` of a `use` item.
struct Import {
    path: Names,
    /// What the importing file calls it.
    name: String,
    is_public: bool,
}

#[derive(Default)]
struct File {
    file_name: String,
    imports: Vec<Import>,
    /// The paths outside `use` items, single names included.
    paths: BTreeSet<Names>,
    /// The names of parameters and fields, which hide a re-exported function of the same name.
    variables: BTreeSet<String>,
}

pub fn tokens_of(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

pub fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

impl File {
    /// Reads tokens and not syntax, so that paths inside macro calls count too.
    fn read(&mut self, tokens: &[TokenTree]) {
        let mut rest = tokens;
        while let Some((token, after)) = rest.split_first() {
            let before = &tokens[..tokens.len() - rest.len()];
            rest = after;
            match token {
                TokenTree::Group(group) => self.read(&tokens_of(group.stream())),
                // `use<..>` is a bound on an `impl Trait`, and no import.
                TokenTree::Ident(word) if word == "use" && !is_mark(&rest[0], '<') => {
                    let is_public = before.iter().rev().take(2).any(|token| is_word(token, "pub"));
                    let end = rest.iter().position(|token| is_mark(token, ';')).unwrap();
                    self.read_use(Names::new(), &rest[..end], is_public);
                    rest = &rest[end..];
                }
                // Neither a module's declaration nor a visibility such as `pub(in crate::gpu)` uses anything.
                TokenTree::Ident(word) if word == "mod" => rest = &rest[1..],
                TokenTree::Ident(word) if word == "pub" && matches!(rest[0], TokenTree::Group(_)) => {
                    rest = &rest[1..];
                }
                // A method or a field.
                TokenTree::Ident(_) if matches!(before, [.., a, dot] if is_mark(dot, '.') && !is_mark(a, '.')) =>
                    {}
                TokenTree::Ident(name) if matches!(rest, [colon, next, ..] if is_mark(colon, ':') && !is_mark(next, ':')) =>
                {
                    self.variables.insert(name.to_string());
                }
                TokenTree::Ident(first) => {
                    let mut path = vec![first.to_string()];
                    while let [a, b, TokenTree::Ident(name), after @ ..] = rest
                        && is_mark(a, ':')
                        && is_mark(b, ':')
                    {
                        path.push(name.to_string());
                        rest = after;
                    }
                    self.paths.insert(path);
                }
                _ => {}
            }
        }
    }

    fn read_use(&mut self, mut path: Names, tree: &[TokenTree], is_public: bool) {
        let mut alias = None;
        for (index, token) in tree.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    let branches = tokens_of(group.stream());
                    for branch in branches.split(|token| is_mark(token, ',')) {
                        if !branch.is_empty() {
                            self.read_use(path.clone(), branch, is_public);
                        }
                    }
                    return;
                }
                _ if is_word(token, "as") => {
                    alias = Some(tree[index + 1].to_string());
                    break;
                }
                _ if is_mark(token, ':') || is_word(token, "self") => {}
                _ => path.push(token.to_string()),
            }
        }
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        self.imports.push(Import {
            path,
            name,
            is_public,
        });
    }

    /// What the file uses itself. A name that it only re-exports is left out.
    fn used_paths(&self) -> impl Iterator<Item = &Names> {
        let is_named =
            |name: &String| !self.variables.contains(name) && self.paths.iter().any(|path| path[0] == *name);
        let is_used = move |import: &&Import| !import.is_public || is_named(&import.name);
        let imported = self.imports.iter().filter(is_used).map(|import| &import.path);
        imported.chain(self.paths.iter().filter(|path| path.len() > 1))
    }
}

/// The files, by the path of the module that each one is.
struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn new<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let read = |(file_name, source): (&str, &str)| {
            let parts = file_name.trim_end_matches(".rs").split(['/', '\\']);
            let module = parts
                .filter(|part| !["lib", "mod"].contains(part))
                .map(String::from);
            let mut file = File {
                file_name: file_name.to_owned(),
                ..File::default()
            };
            file.read(&tokens_of(source.parse().unwrap()));
            (module.collect(), file)
        };
        Self(sources.into_iter().map(read).collect())
    }

    /// The module that defines what `path` means inside `module`, after following re-exports. Anything that
    /// is not one of the crate's, such as `std::fmt`, counts as the module's own.
    fn defining_module(&self, module: &[String], path: &[String]) -> Names {
        let Some((first, rest)) = path.split_first() else {
            return module.to_vec();
        };
        let child = [module, &path[..1]].concat();
        // The second test keeps `use open::open` from leading back to itself.
        let is_import = |import: &&Import| import.name == *first && import.path[0] != *first;
        match first.as_str() {
            "crate" => self.defining_module(&[], rest),
            "self" => self.defining_module(module, rest),
            "super" => self.defining_module(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.defining_module(&child, rest),
            _ => match self.0[module].imports.iter().find(is_import) {
                Some(import) => self.defining_module(module, &[&import.path, rest].concat()),
                None => module.to_vec(),
            },
        }
    }

    /// The other files that each file uses.
    fn graph(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut graph = BTreeMap::new();
        for (module, file) in &self.0 {
            let hides_origin = |import: &Import| import.is_public && import.name == "*";
            assert!(
                module.is_empty() || !file.imports.iter().any(hides_origin),
                "{} re-exports `*`; name the items",
                file.file_name
            );
            let used = file.used_paths().map(|path| self.defining_module(module, path));
            let others = used
                .filter(|used| used != module)
                .map(|used| self.0[&used].file_name.as_str());
            graph.insert(file.file_name.as_str(), others.collect());
        }
        graph
    }
}

/// The shortest cycle through each file that is on one. `sources` are file names under `src`, with their text.
pub fn cycles<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> BTreeSet<Vec<String>> {
    let files = Crate::new(sources);
    let graph = files.graph();
    let shortest_from = |&start: &&str| {
        let mut visited = BTreeSet::new();
        let mut routes = VecDeque::from([vec![start.to_owned()]]);
        while let Some(mut route) = routes.pop_front() {
            for &next in &graph[route[route.len() - 1].as_str()] {
                if next == start {
                    // Start at the first name, so that each cycle is listed once.
                    let first = (0..route.len()).min_by_key(|&index| &route[index])?;
                    route.rotate_left(first);
                    return Some(route);
                }
                if visited.insert(next) {
                    routes.push_back([&route[..], &[next.to_owned()]].concat());
                }
            }
        }
        None
    };
    graph.keys().filter_map(shortest_from).collect()
}
