use std::borrow::Cow;

use localdost_domain::MASK;
use proptest::prelude::*;

use crate::mask;

fn random(length: usize) -> String {
    "aB3dE6gH9jKm".chars().cycle().take(length).collect()
}

/// `§` in the template stands for the secret.
#[track_caller]
fn assert_masked(template: &str, secret: &str) {
    assert_eq!(mask(&template.replace('§', secret)), template.replace('§', MASK));
}

#[test]
fn tokens_are_known_by_their_shape() {
    let prefixes = "AIza ya29. ghp_ ghs_ github_pat_ glpat- xoxb- sk_live_ whsec_ sk- sk-proj- \
                    sk-ant-api03- npm_ hf_ lin_api_";
    for prefix in prefixes.split(' ') {
        assert_masked("use(\"§\", \"\\n§\") é§", &format!("{prefix}{}", random(36)));
    }
    assert_masked("id §.", &format!("AKIA{}", random(16).to_uppercase()));
    assert_masked("Got §.", &format!("eyJ{0}.eyJ{0}.{0}", random(400)));
    assert_masked("Got § back", &format!("ghs_1234_eyJ{0}.eyJ{0}.{0}-_{0}", random(150)));
    assert_masked("Authorization: Bearer §\n", &random(20));
    assert_masked("'Authorization': 'Basic §'", &random(20));
    assert_masked("https://hooks.slack.com/services/§", &format!("T0/B0/{}", random(24)));
    assert_masked("postgres://shop:§@db:5432/shop", "p@ss-1");
}

#[test]
fn a_value_of_an_env_file_is_masked_whole_whatever_marks_it_has() {
    for secret in ["Summer.Rain2024", "Xk9,mQ2vLp", "Xk9(mQ2vLp", "k7&Xp29;qLm"] {
        assert_masked("A=1\nDB_PASSWORD=§\nB=2\n", secret);
    }
    assert_masked("export SECRET_KEY_BASE=§", &random(40));
    assert_masked("APP_KEY=§\r\n", &format!("base64:{}=", random(43)));
}

#[test]
fn values_are_known_by_their_name() {
    for template in [
        "password = \"§\"",
        "const apiKey: string = '§';",
        "{\"client_secret\": \"§\", \"id\": 1}",
        "'db_password' => '§',",
        "authToken := `§`",
        "config[\"SECRET_KEY\"] = \"§\"",
        "if (password === '§') {",
        "export DB_PASSWORD=§\r\nNEXT=1",
        "  - AWS_SECRET_ACCESS_KEY=§ # note",
        "  password: §\n  user: shop",
        "spring.datasource.password=§",
        "Server=db;Password=§;Pooling=true",
        "curl 'https://example.com/?access_token=§&page=2'",
        "mysql --password=§ shop",
    ] {
        assert_masked(template, &random(14));
    }
    assert_masked("POSTGRES_PASSWORD: §", "opensesame");
    assert_masked("password: '§'", "correct horse battery");
    assert_masked("secret = \"§\"", &random(1000));
}

#[test]
fn lookalikes_are_left_alone() {
    for line in [
        "password = request.form[\"password\"]",
        "token = getToken()",
        "login(user, password=password, token=token2)",
        "  password: string;",
        "  secret: Uint8Array",
        "  password: user.password2",
        "API_KEY = settings.API_KEY",
        "API_KEY=${API_KEY}",
        "DB_PASSWORD=$PASSWORD",
        "DB_PASSWORD=",
        "password: ${{ secrets.DB_PASSWORD }}",
        "apiKey: '<your key>'",
        "SECRET=changeme",
        "password: \"Enter your password\"",
        "password: \"Passwort\"",
        "'password' => 'required|min:8',",
        "const RESET_PASSWORD = 'auth/reset-password'",
        "print(\"password: \" + password)",
        "if (token === 'identifier') {",
        "passwordLabel = 'Choose-1'",
        "cacheKey = 'orders-2024'",
        "id-token: write",
        "'password' => 'Confirmed',",
        "'password' => '--password='.$password,",
        "resetPassword: 'réinitialiser le mot de passe'",
        "\"js-tokens\": \"^4.0.0\"",
        "class=\"sk-folding-cube-spinner-large task-12345678901234567890\"",
        "Authorization: `Bearer ${token}`",
        "Bearer authentication and basic configuration",
        "https://example.com:8080/a@b ssh://git@example.com redis://u:${PASS}@db",
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "if pem.startswith(\"-----BEGIN RSA PRIVATE KEY-----\"):\n    return",
    ] {
        assert!(matches!(mask(line), Cow::Borrowed(_)), "{line} became {}", mask(line));
    }
}

#[test]
fn a_private_key_is_masked_whole_or_in_part() {
    let [begin, end] =
        ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY"));
    assert_masked(&format!("{begin}\n§\n§\n{end}\nnext"), &random(48));
    assert_masked("§\r\n§\r\n", &random(70));
    assert_masked("  \"§\\n\" +\n  \"§\\n\" +\nnext", &random(64));
    assert_masked(&format!("{{\"pem\": \"{begin}§{end}\"}}"), &format!("\\n{}\\n", random(64)));
    let tail = format!("{}\nab==\n{end}", random(64));
    assert_eq!(mask(&tail), format!("{MASK}\n{MASK}\n{end}"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(512))]

    #[test]
    fn masking_keeps_every_line_and_hides_a_token_anywhere(
        before in "(password|TOKEN|api_key|Bearer |eyJ|://|sk-|[:=@\"' \n\r.]|é|aB3dE6gH9|\\PC){0,40}",
        after in "(secret|[:=\"' \n]|日本|\\PC){0,20}",
    ) {
        let text = format!("{before} ghp_{} {after}", "Zq7".repeat(12));
        let masked = mask(&text);
        prop_assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
        prop_assert!(!masked.contains("Zq7Zq7"));
    }
}
