//! Reads the DOT language of Graphviz by recursive descent, and keeps its vertices and edges.

mod tokens;

use indexmap::IndexSet;
use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tokens::{Kind, Token, cut_short, tokens};

use crate::limits;
use crate::report::{Error, Result, fail};
use crate::value::{Network, Value};

const DEEPEST: usize = 200;
const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

type Vertices = IndexSet<u32, FxBuildHasher>;

struct Reader<'a> {
    rest: &'a [Token],
    network: Network,
    /// The edges so far of a `strict` graph, which has each at most once.
    distinct_edges: Option<FxHashSet<[u32; 2]>>,
    subgraphs: FxHashMap<String, Vertices>,
    depth: usize,
}

/// 7 and 007 are two vertices in DOT, so only the plain spelling is the integer.
fn vertex_name(name: &str) -> Value {
    const LONGEST_INTEGER: usize = 1000;
    let integer = (name.len() <= LONGEST_INTEGER).then(|| name.parse::<BigInt>().ok()).flatten();
    integer.filter(|n| n.to_string() == name).map_or_else(|| name.into(), Value::from)
}

impl Reader<'_> {
    fn peek(&self) -> Option<&Kind> {
        self.rest.first().map(|token| &token.kind)
    }

    fn take_if(&mut self, is_wanted: impl Fn(&Kind) -> bool) -> bool {
        self.peek().is_some_and(is_wanted) && self.rest.split_off_first().is_some()
    }

    fn take_sign(&mut self, sign: char) -> bool {
        self.take_if(|kind| *kind == Kind::Sign(sign))
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        self.take_if(|kind| matches!(kind, Kind::Word(word) if word.eq_ignore_ascii_case(keyword)))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let Some(Token { kind, line }) = self.rest.first() else {
            return cut_short(&format!("it ends where {wanted} should come"));
        };
        let found = match kind {
            Kind::Word(word) => format!("`{}`", &word[..word.floor_char_boundary(40)]),
            Kind::Quoted(_) => "a string".to_owned(),
            Kind::Line => "`--`".to_owned(),
            Kind::Arrow => "`->`".to_owned(),
            Kind::Sign(sign) => format!("`{sign}`"),
        };
        Error::new(format!("line {line} of this DOT has {found} where {wanted} should come"))
    }

    fn require_sign(&mut self, sign: char) -> Result<()> {
        if self.take_sign(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    /// A word that is no keyword, or strings joined by `+`.
    fn optional_name(&mut self) -> Option<String> {
        let is_keyword = |word: &str| KEYWORDS.iter().any(|it| word.eq_ignore_ascii_case(it));
        let mut name = match self.peek()? {
            Kind::Word(word) if !is_keyword(word) => word.clone(),
            Kind::Quoted(text) => text.clone(),
            _ => return None,
        };
        self.rest = &self.rest[1..];
        while let [plus, Token { kind: Kind::Quoted(more), .. }, rest @ ..] = self.rest
            && plus.kind == Kind::Sign('+')
        {
            name.push_str(more);
            self.rest = rest;
        }
        Some(name)
    }

    fn name(&mut self) -> Result<String> {
        self.optional_name().ok_or_else(|| self.unexpected("a name"))
    }

    fn skip_attributes(&mut self) -> Result<()> {
        while self.take_sign('[') {
            while !self.take_sign(']') {
                let is_part = |kind: &Kind| {
                    !matches!(kind, Kind::Line | Kind::Arrow | Kind::Sign('{' | '}' | '['))
                };
                if !self.take_if(is_part) {
                    return Err(self.unexpected("`]`"));
                }
            }
        }
        Ok(())
    }

    /// Reads statements between braces, and gives the vertices that they name.
    fn block(&mut self) -> Result<Vertices> {
        self.require_sign('{')?;
        self.depth += 1;
        if self.depth > DEEPEST {
            fail!("the braces of DOT nest at most {DEEPEST} deep");
        }
        let mut named = Vertices::default();
        while !self.take_sign('}') {
            if self.rest.is_empty() {
                return Err(self.unexpected("`}`"));
            }
            if !self.take_sign(';') {
                limits::ensure_stack(|| self.statement(&mut named))?;
            }
        }
        self.depth -= 1;
        Ok(named)
    }

    fn statement(&mut self, named: &mut Vertices) -> Result<()> {
        if ["graph", "node", "edge"].iter().any(|keyword| self.take_keyword(keyword)) {
            return self.skip_attributes();
        }
        if let [_, Token { kind: Kind::Sign('='), .. }, rest @ ..] = self.rest {
            self.rest = rest;
            return self.name().map(drop);
        }
        let mut sources = self.ends()?;
        named.extend(&sources);
        while self.take_connector()? {
            let targets = self.ends()?;
            named.extend(&targets);
            for &from in &sources {
                for &to in &targets {
                    self.add_edge(from, to)?;
                }
            }
            sources = targets;
        }
        self.skip_attributes()
    }

    fn take_connector(&mut self) -> Result<bool> {
        match (self.peek(), self.network.graph().directed) {
            (Some(Kind::Line), true) => Err(self.unexpected("the `->` of a digraph")),
            (Some(Kind::Arrow), false) => Err(self.unexpected("the `--` of a graph")),
            _ => Ok(self.take_if(|kind| matches!(kind, Kind::Line | Kind::Arrow))),
        }
    }

    /// One side of an edge: a subgraph, or vertices parted by commas.
    fn ends(&mut self) -> Result<Vertices> {
        if self.take_keyword("subgraph") {
            let Some(name) = self.optional_name() else { return self.block() };
            let has_body = self.peek() == Some(&Kind::Sign('{'));
            let more = if has_body { self.block()? } else { Vertices::default() };
            // A subgraph whose name comes again is the same one.
            let members = self.subgraphs.entry(name).or_default();
            members.extend(more);
            return Ok(members.clone());
        }
        if self.peek() == Some(&Kind::Sign('{')) {
            return self.block();
        }
        let mut vertices = Vertices::default();
        loop {
            let name = self.name()?;
            vertices.insert(self.network.add_vertex(vertex_name(&name)));
            // A port says only where an edge is drawn.
            while self.take_sign(':') {
                self.name()?;
            }
            if !self.take_sign(',') {
                return Ok(vertices);
            }
        }
    }

    fn add_edge(&mut self, from: u32, to: u32) -> Result<()> {
        limits::spend(1)?;
        let is_directed = self.network.graph().directed;
        let edge = if is_directed { [from, to] } else { [from.min(to), from.max(to)] };
        if self.distinct_edges.as_mut().is_none_or(|edges| edges.insert(edge)) {
            self.network.add_edge(from, to, None)?;
        }
        Ok(())
    }
}

pub fn read(text: &str) -> Result<Network> {
    let tokens = tokens(text)?;
    let mut reader = Reader {
        rest: &tokens,
        network: Network::new(false),
        distinct_edges: None,
        subgraphs: FxHashMap::default(),
        depth: 0,
    };
    if reader.take_keyword("strict") {
        reader.distinct_edges = Some(FxHashSet::default());
    }
    if reader.take_keyword("digraph") {
        reader.network = Network::new(true);
    } else if !reader.take_keyword("graph") {
        let hint = "`from_dot` takes the text itself, as in `from_dot(read(\"map.dot\"))`";
        return Err(reader.unexpected("`graph` or `digraph`").hint(hint));
    }
    reader.optional_name();
    reader.block()?;
    reader.take_sign(';');
    if !reader.rest.is_empty() {
        return Err(reader.unexpected("the end").hint("`from_dot` reads one graph"));
    }
    Ok(reader.network)
}
