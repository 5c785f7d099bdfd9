//! Turns paths, routes and team handles into names that a tester understands.

use localdost_domain::{file_name, words};

use crate::pattern::among;

/// Folders and files named for how code is laid out, not for what it does.
const LAYOUT: &str = "src source sources lib libs app apps pkg packages package internal cmd main \
    java kotlin scala python js ts go crates modules module features feature domain domains core \
    common shared base util utils utilities helper helpers misc tools index mod init components \
    component pages page views view screens screen routes route router routers controllers \
    controller handlers handler services service models model hooks hook types type interfaces \
    constants store stores context contexts api server client web frontend backend ui public \
    static assets styles style css templates resources integrations infrastructure impl layout \
    layouts middleware middlewares repositories repository entities dto schemas data includes \
    webapp www urls serializers class classes functions v1 v2 v3 v4";
/// Endings that give a file's role in the code.
const ROLES: &str = "controller service services handler handlers provider manager helper helpers \
    util utils component view views screen route routes router model models repository store hook \
    hooks module impl slice reducer context dto serializer serializers app api resource";
/// Layout names that still tell a tester something when nothing better is known.
const LAST_RESORTS: &str = "api server client web frontend backend ui middleware routes styles";
const TEAM_WORDS: &str = "team teams squad owners owner codeowners maintainers reviewers devs dev \
    developers engineers engineering eng admins approvers core all frontend backend";
const ROUTE_VERBS: &str = "get list new add create update edit set save delete remove rm all";
const FILE_VERBS: &str = "use get set add create update refresh fetch handle delete remove";
const SPELLED_OUT: [(&str, &str); 12] = [
    ("auth", "authentication"),
    ("db", "database"),
    ("i18n", "translations"),
    ("l10n", "translations"),
    ("locale", "translations"),
    ("locales", "translations"),
    ("config", "settings"),
    ("configs", "settings"),
    ("conf", "settings"),
    ("cli", "command line"),
    ("env", "settings"),
    ("ui", "screens"),
];
const CAPITALS: &str = "api http https url sql pdf csv json xml html css sms sso jwt ai llm mcp \
    grpc rpc uri nats ip id io aws ssr seo faq dom";

/// `statusPage`, `status_page` and `02-status-page` all become `Status page`.
pub(crate) fn in_words(name: &str) -> Option<String> {
    if let Some((_, long)) = SPELLED_OUT.iter().find(|(short, _)| short.eq_ignore_ascii_case(name))
    {
        return Some(words::capitalize(long));
    }
    let spell = |part: &str| {
        if among(part, CAPITALS) { part.to_uppercase() } else { part.to_lowercase() }
    };
    // Words would take a token apart.
    let name = localdost_secrets::mask(name);
    let parts = words::parts(&name).filter(|part| !part.starts_with(char::is_numeric));
    let name = parts.take(4).map(spell).collect::<Vec<_>>().join(" ");
    (name.chars().count() > 1).then(|| words::capitalize(&name))
}

fn is_telling(name: &str) -> bool {
    let is_parameter = name.starts_with([':', '[', '{', '<', '(', '*', '$', '@', '.']);
    !is_parameter && !among(name.trim_matches(['_', '+']), LAYOUT)
}

/// The outermost folder that names a feature. `is_broad` knows folders that hold most of the repo.
pub(super) fn from_folders(path: &str, is_broad: &dyn Fn(&str) -> bool) -> Option<String> {
    let mut is_company = false;
    let mut start = 0;
    for (end, _) in path.match_indices('/') {
        let folder = &path[start..end];
        start = end + 1;
        // As in `com/acme`.
        let is_domain = among(folder, "com org net io");
        if !std::mem::replace(&mut is_company, is_domain)
            && !is_domain
            && is_telling(folder)
            && !is_broad(&path[..end])
            && let Some(name) = in_words(folder)
        {
            return Some(name);
        }
    }
    None
}

pub(super) fn from_file_name(path: &str) -> Option<String> {
    let stem = file_name(path).trim_start_matches('.').split('.').next()?;
    let mut parts: Vec<&str> = words::parts(stem).collect();
    while parts.len() > 1 && parts.last().is_some_and(|last| among(last, ROLES)) {
        parts.pop();
    }
    // `updateAddress` is about addresses, but `addToCart` is not about "to cart".
    if let [verb, noun, ..] = parts[..]
        && among(verb, FILE_VERBS)
        && !among(noun, "to from for by in on up of all")
    {
        parts.remove(0);
    }
    let name = parts.join(" ");
    if among(stem, "i18n l10n") {
        in_words(stem)
    } else {
        in_words(&name).filter(|_| is_telling(&name))
    }
}

pub(super) fn last_resort(path: &str) -> Option<String> {
    let mut names = path.split('/').map(|name| name.split('.').next().unwrap_or(name));
    names.rfind(|name| among(name, LAST_RESORTS)).and_then(in_words)
}

/// `/api/v1/orders/:id` becomes `Orders`.
pub(super) fn from_route(route: &str) -> Option<String> {
    let first = route.split('/').find(|segment| !segment.is_empty() && is_telling(segment))?;
    let is_action = words::parts(first).next().is_some_and(|verb| among(verb, ROUTE_VERBS));
    in_words(first).filter(|_| !is_action)
}

/// `@acme/payments-team` becomes `Payments`. A person's handle names no area.
pub(super) fn from_team(owner: &str) -> Option<String> {
    let (_, team) = owner.strip_prefix('@')?.split_once('/')?;
    let parts: Vec<&str> = words::parts(team).filter(|part| !among(part, TEAM_WORDS)).collect();
    in_words(&parts.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_named_for_its_feature_and_not_its_layout() {
        let name = |path| {
            from_folders(path, &|folder| folder == "src/Acme").or_else(|| from_file_name(path))
        };
        for (path, expected) in [
            ("src/checkout/total.ts", "Checkout"),
            ("web/src/pages/OrderHistory/components/Row/index.tsx", "Order history"),
            ("src/main/java/com/acme/billing/InvoiceService.java", "Billing"),
            ("src/Acme/Mail/Sender.php", "Mail"),
            ("server/controllers/giftCardController.js", "Gift card"),
            ("app/(shop)/[id]/reviews/page.tsx", "Reviews"),
            ("src/hooks/useWishlist.ts", "Wishlist"),
            ("src/handlers/updateAddress.ts", "Address"),
            ("src/addToCart.ts", "Add to cart"),
            ("internal/db/pool.go", "Database"),
            ("src/02-pdf_export/a.py", "PDF export"),
        ] {
            assert_eq!(name(path).as_deref(), Some(expected), "{path}");
        }
        assert_eq!(name("src/utils/index.ts"), None);
    }

    #[test]
    fn routes_and_teams_give_names_only_when_they_say_something() {
        assert_eq!(from_route("/api/v1/gift-cards/:id").as_deref(), Some("Gift cards"));
        assert_eq!([from_route("/:id"), from_route("/list_all")], [None, None]);
        assert_eq!(from_team("@acme/payments-team").as_deref(), Some("Payments"));
        assert_eq!([from_team("@someone"), from_team("@acme/maintainers")], [None, None]);
    }
}
