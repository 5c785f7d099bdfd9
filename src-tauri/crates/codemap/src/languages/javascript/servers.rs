//! API routes: Express, Koa, Fastify, Hono and NestJS.

use localdost_domain::words;

use super::{CallSite, is_function, is_name, property, unwrapped};
use crate::{
    routes::{http_method, join},
    scan::Scan,
    syntax::Node,
};

/// Bounds how far back a chain of calls is followed.
const MAX_CHAIN: usize = 200;

/// Notes `name = Router()` and the like.
pub fn router(name: &str, value: Node, scan: &mut Scan) {
    if matches!(value.kind(), "call_expression" | "new_expression")
        && let Some(chain) = Chain::of(value, scan).filter(|chain| chain.created)
    {
        scan.routers.declare(name, chain.prefix);
    }
}

/// What a route's receiver comes to: `router`, `new Hono().basePath('/api')`, `app.route('/a')`.
#[derive(Default)]
struct Chain<'t> {
    root: &'t str,
    /// The chain starts by making a router.
    created: bool,
    prefix: String,
    /// From `.route(path)`, after which the methods take handlers alone.
    path: Option<Node<'t>>,
}

impl<'t> Chain<'t> {
    fn of(mut node: Node<'t>, scan: &mut Scan) -> Option<Self> {
        let mut chain = Self::default();
        for _ in 0..MAX_CHAIN {
            let Some(site) = CallSite::of(node) else {
                chain.root = node.text();
                return is_name(node).then_some(chain);
            };
            let first = || node.arguments().first().copied();
            match site.name {
                "express" | "Router" | "Hono" | "OpenAPIHono" | "Koa" | "KoaRouter" | "fastify"
                | "Fastify" | "Elysia" => {
                    let prefix = first().and_then(|options| property(options, "prefix"));
                    let prefix = prefix.and_then(|prefix| scan.route_path(prefix));
                    chain.prefix = join(&prefix.unwrap_or_default(), &chain.prefix);
                    chain.created = true;
                    return Some(chain);
                }
                "basePath" | "prefix" => chain.prefix = scan.route_path(first()?)?,
                "route" if node.arguments().len() == 1 => chain.path = chain.path.or(first()),
                name if is_verb(name) || name == "use" || name == "route" => {}
                _ => return None,
            }
            node = site.receiver?;
        }
        None
    }

    fn last_word(&self) -> String {
        words::parts(self.root).last().unwrap_or("").to_ascii_lowercase()
    }

    fn is_router(&self, scan: &Scan) -> bool {
        self.created
            || scan.routers.is_declared(self.root)
            || matches!(&*self.last_word(), "app" | "router" | "routes" | "server" | "fastify")
    }

    /// Clients and their mocks also take a path and a callback.
    fn is_client(&self) -> bool {
        let clients = "axios http https request client agent superagent rest cy ky got query cache";
        let word = self.last_word();
        word.is_empty() || clients.split(' ').any(|client| client == word)
    }
}

fn is_verb(name: &str) -> bool {
    matches!(name, "get" | "post" | "put" | "patch" | "delete" | "head" | "options" | "all")
}

pub fn call(site: &CallSite, scan: &mut Scan) -> Option<()> {
    if !is_verb(site.name) && !matches!(site.name, "use" | "route" | "prefix") {
        return None;
    }
    let chain = Chain::of(site.receiver?, scan)?;
    let arguments = site.node.arguments();
    match (site.name, &arguments[..]) {
        ("prefix", &[prefix]) if chain.is_router(scan) => {
            let prefix = scan.route_path(prefix)?;
            scan.routers.declare(chain.root, prefix);
        }
        ("use" | "route", &[prefix, .., router]) if chain.is_router(scan) => {
            let prefix = scan.route_path(prefix)?;
            // Koa mounts `router.routes()`.
            let router = CallSite::of(router).map_or(router.text(), |site| site.receiver_text());
            if !router.is_empty() {
                scan.routers.mount(router, chain.root, &prefix);
            }
        }
        ("route", &[options]) => route_options(site.node, options, scan)?,
        (name, &[first, ..]) if is_verb(name) => {
            let last = unwrapped(*arguments.last()?);
            let literal = chain.path.unwrap_or(first);
            let path = literal.string().filter(|path| path.starts_with('/') || path == "*")?;
            let handler = property(last, "handler").unwrap_or(last);
            let handles = is_function(handler)
                || is_name(handler)
                || matches!(handler.kind(), "call_expression" | "array" | "method_definition");
            let serves = chain.is_router(scan) || is_function(handler) && !chain.is_client();
            if !handles || !serves {
                return None;
            }
            scan.not_url(literal);
            let declarator = (1..MAX_CHAIN)
                .map_while(|level| scan.ancestor(level))
                .find(|outer| !matches!(outer.kind(), "call_expression" | "member_expression"));
            let (owner, path) = match declarator.filter(|_| chain.created) {
                // The declared name carries the chain's prefix.
                Some(outer) if outer.is("variable_declarator") => (outer.field_text("name"), path),
                _ => (chain.root, join(&chain.prefix, &path)),
            };
            scan.next_route_on(owner);
            let line = site.node.field("function")?.end_line();
            scan.route(site.node, Some(name), &path, handler_name(handler)).line = line;
        }
        _ => {}
    }
    Some(())
}

/// Fastify's and hapi's `route({ method, url, handler })`.
fn route_options(node: Node, options: Node, scan: &mut Scan) -> Option<()> {
    let (method, handler) = (property(options, "method")?, property(options, "handler")?);
    let path = scan.route_path(property(options, "url").or_else(|| property(options, "path"))?)?;
    for method in if method.is("array") { method.children() } else { vec![method] } {
        scan.route(node, method.string().as_deref(), &path, handler_name(handler));
    }
    Some(())
}

/// Sees through `wrap(orders.list)`, `orders.list.bind(orders)` and `(…) => orders.list(…)`.
fn handler_name(mut node: Node<'_>) -> Option<&str> {
    loop {
        if is_name(node) {
            return Some(node.text());
        }
        if is_function(node) {
            let forwarded = node.field("body").and_then(|body| body.field("function"));
            let on_this = forwarded.filter(|callee| callee.text().starts_with("this."));
            return node.field("name").or(on_this).map(Node::text);
        }
        node = match CallSite::of(node) {
            Some(site) if site.name == "bind" => site.receiver?,
            Some(_) => node.arguments().pop().or_else(|| node.field("function"))?,
            None if node.is("array") => node.children().pop()?,
            None => return None,
        };
    }
}

/// NestJS: `@Controller('orders')` on a class, and `@Get(':id')` on its methods.
pub fn decorator(node: Node, scan: &mut Scan) -> Option<()> {
    let (call, parent) = (node.first_child()?, scan.ancestor(1)?);
    let name = call.field_text("function");
    let is_method = name == "All" || http_method(name).is_some();
    if name != "Controller" && !(is_method && name.starts_with(char::is_uppercase)) {
        return None;
    }
    let literal = call.arguments().first().map(|&first| property(first, "path").unwrap_or(first));
    let path = match literal {
        Some(literal) => scan.route_path(literal)?,
        None => String::new(),
    };
    if name == "Controller" {
        scan.prefixes.enter(parent, path);
        return Some(());
    }
    // TypeScript's grammar puts a method's decorators before it, JavaScript's inside it.
    let follows = |member: &Node| member.start() >= node.end() && !member.is("decorator");
    let method = match parent.kind() {
        "method_definition" => parent,
        _ => parent.children().into_iter().find(follows)?,
    };
    scan.route(node, Some(name), &path, Some(method.field_text("name"))).end_line =
        method.end_line();
    Some(())
}
