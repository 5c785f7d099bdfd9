use proptest::prelude::*;

use super::random;
use crate::{MASK, mask, secrets_in_file, without_mask_numbers};

/// `§` in the template stands for the secret.
#[track_caller]
fn assert_masked(template: &str, secret: &str) {
    let masked = mask(&template.replace('§', secret));
    assert_eq!(without_mask_numbers(&masked), template.replace('§', MASK));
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
        "secret = sha256",
        "MAX_TOKEN = 12345678",
        "/items?pageToken=page10000001",
        "Login: a wrong password is refused",
        "The password 'Forgot it?' link works",
        "PWD=/tmp/tmp8f2k1x9q",
        "docker run -u 1000:1000 -p 8080:80 shop",
        "# pass 12",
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
        assert_eq!(*mask(line), line);
    }
}

fn found<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    secrets_in_file(path, text).into_iter().map(|range| &text[range]).collect()
}

/// `§` stands for the secret.
const SYNTAXES: &[(&str, &str)] = &[
    ("a.js", "const signingSecret = process.env.SIGNING ?? '§';"),
    ("a.js", "const dbPassword =\n  process.env.DB ||\n  `§`;"),
    ("a.js", "connect(process.env.MAIL_PASSWORD || '§')"),
    ("a.ts", "private readonly apiKey: Key | undefined =\n    '§';"),
    ("a.ts", "export const CLIENT_SECRET_STAGING = \"§\";"),
    ("a.ts", "const secret = Buffer.from('§', 'utf8');"),
    ("a.py", "password = os.getenv('PW', '§')"),
    ("a.py", "cfg = dict(user='shop', password=r'§')"),
    ("a.py", "PASSWORD: Optional[str] = (\n    \"§\"\n)"),
    ("a.py", "app.secret_key = os.environ.get('K') or \"\"\"§\"\"\""),
    ("a.go", "var dbPassword string = \"§\""),
    ("a.go", "jwtSecret := []byte(\"§\")"),
    ("a.go", "sql.Open(\"mysql\", \"shop:§@tcp(db:3306)/shop\")"),
    ("a.rs", "const PASSWORD: &'static str = r#\"§\"#;"),
    ("a.rs", "let password = String::from(\"§\");"),
    ("a.rs", "connect(env::var(\"DB_PASSWORD\").unwrap_or_else(|_| \"§\".into()))"),
    ("A.java", "private static final String PASSWORD = \"§\";"),
    ("A.java", "@Value(\"${db.password:§}\")"),
    ("a.php", "define('DB_PASSWORD', '§');"),
    ("a.php", "'password' => env('DB_PW', '§'),"),
    ("a.rb", "password = ENV.fetch('PW') { '§' }"),
    ("a.rb", "config.secret ||= \"§\""),
    ("A.cs", "public string Password { get; set; } = @\"§\";"),
    ("A.cs", "var link = \"Server=db;User Id=sa;Password=§;\";"),
    ("a.json", "{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}"),
    ("a.json", "{\"body\": \"{\\\"password\\\":\\\"§\\\"}\"}"),
    ("a.tf", "variable \"db_password\" {\n  default = \"§\"\n}"),
    ("a.toml", "[db]\npassword = '''§'''"),
    (".env.local", "SMTP_PASS=§ # ours"),
    (".npmrc", "//registry.example.test/:_password=§"),
    ("my.ini", "[client]\npassword = §\n"),
    ("a.properties", "spring.datasource.password: §"),
    ("a.yml", "env:\n- name: API_SECRET\n  value: §\n"),
    ("a.yml", "db:\n  password: >-\n    §\n  user: shop"),
    ("a.yml", "environment:\n  - \"DB_PASSWORD=§\""),
    ("a.yml", "password: ${PW:-§}"),
    ("a.xml", "<db.password>\n  §\n</db.password>"),
    ("a.xml", "<secret><![CDATA[§]]></secret>"),
    ("web.config", "<add key=\"SmtpPassword\" value=\"§\" />"),
    ("a.plist", "<key>ApiSecret</key>\n<string>§</string>"),
    ("Dockerfile.dev", "ENV ADMIN_PASSWORD §\nRUN true"),
    ("a.sh", "psql --password § shop"),
    ("a.sh", "mysql -uroot -p§ shop"),
    ("a.sh", "docker login -u ci -p '§' registry"),
    ("a.sh", "curl --user \"ci:§\" example.test"),
    ("a.sql", "ALTER ROLE shop WITH ENCRYPTED PASSWORD '§';"),
    ("a.sql", "CREATE USER 'shop'@'%' IDENTIFIED BY '§';"),
];

#[test]
fn a_password_is_found_in_each_syntax_however_plain_it_is() {
    let mut missed = Vec::new();
    for (path, template) in SYNTAXES {
        for secret in ["opensesame", "Winter2031", &random(24)] {
            let text = template.replace('§', secret);
            if found(path, &text) != [secret] {
                missed.push(format!("{path}: {text} gave {:?}", found(path, &text)));
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn where_a_name_says_less_the_value_must_look_like_a_secret() {
    for (path, template) in [
        ("a.py", "MAPS_KEY = '§'"),
        ("a.py", "requests.get(url, auth=('shop', '§'))"),
        ("a.js", "await page.getByLabel('Password').fill('§');"),
        ("a.js", "jwt.sign({ sub: 'user-12345' }, '§')"),
        ("a.js", "const remote = 'https://§@git.example.test/shop.git';"),
        ("A.java", "source.setPassword(\"§\");"),
        ("A.java", "DriverManager.getConnection(url, \"shop\", \"§\")"),
        ("a.conf", "requirepass §\n"),
        ("locales/nl.yml", "password: §"),
    ] {
        let secret = random(24);
        assert_eq!(found(path, &template.replace('§', &secret)), [&secret], "{template}");
        assert_eq!(found(path, &template.replace('§', "wachtwoord")), [""; 0], "{template}");
    }
}

#[test]
fn code_and_settings_that_only_speak_of_secrets_hold_none() {
    let mut alarms = Vec::new();
    for (path, text) in [
        ("a.py", "secret = hmac2\nTOKEN_LIMIT = 40961234\nAPI_TOKEN = 12345678"),
        ("a.py", "password = os.environ['DB_PASSWORD']\nname = 'shop2024'"),
        ("a.py", "password = request.form.get('password', '')"),
        ("a.py", "if not password:\n    raise ValueError('missing1')"),
        ("a.py", "class Secret:\n    \"\"\"holds one\"\"\""),
        ("a.py", "def f(password: str, name='shop2024'): pass"),
        ("a.js", "const password = document.getElementById('field1').value;"),
        ("a.js", "const fields = ['password', 'address2'];"),
        ("a.js", "const secret = await getSecret('shop-db-2');"),
        ("a.js", "const schema = { password: { type: 'varchar255' } };"),
        ("a.js", "const passwordUrl = '/reset2', tokenType = 'oauth2-bearer';"),
        ("a.js", "const cacheKey = '9f86d081884c7d659a2feaa0c55ad015';"),
        ("a.js", "log('password:', input, 'was tried')"),
        ("a.py", "password = password.encode('latin1')\ncheck('password1', 'password2')"),
        ("package.json", "\"generate-password\": \"1.7.1\""),
        ("ja.json", "\"password\": \"8文字以上のパスワード\""),
        ("a.rs", "let private_key: EcPrivateKeyRfc5915Der = load();"),
        ("a.sh", "docker run --name mongo -p 27017:27017 mongo"),
        ("a.go", "Password string `json:\"password\" db:\"pw1\"`"),
        ("a.rs", "fn check<'a>(password: &'a str, other: &'a str) {}"),
        ("a.yml", "password:\n  type: string\nsecretName: shop-tls-2"),
        ("a.yml", "password: !vault |\n  x\ntoken: ${{ github.token }}"),
        ("a.sh", "PASSWORD=$(cat /run/pw)\nmysql -u root -p shopdb\nmkdir -p build2024"),
        ("a.sh", "docker login --password-stdin registry2\nPASSWORD=\"$1\""),
        ("a.html", "<label for=\"password\">kennwort</label><input type=\"password\">"),
        ("a.sql", "CREATE TABLE users (password varchar(255) NOT NULL);"),
    ] {
        alarms.extend(found(path, text).into_iter().map(|value| format!("{value} in {text}")));
    }
    assert_eq!(alarms, [""; 0]);
}

#[test]
fn the_tokens_of_less_common_services_are_known_too() {
    let hex = "9f86d081884c7d659a2feaa0c55ad015";
    assert_masked("call(\"§\")", &format!("shpat_{hex}"));
    assert_masked("Got § back", &format!("dapi{hex}"));
}

#[test]
fn a_certificate_is_no_secret() {
    let text = format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", random(64));
    assert_eq!(found("ca.pem", &text), [""; 0]);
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
    assert_eq!(*mask(&tail), format!("[masked]\n[masked-2]\n{end}"));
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

    #[test]
    fn any_scrap_of_syntax_gives_ranges_in_order(
        text in "(password|--secret |API_KEY|name: |value|login\\(| -p| -u |mysql|\\$\\{|</|@tcp\\(|[-:=<>|\\\\\"'`(){},; \n#]|é|b|Zx81Lm4T){0,30}",
        path in "a\\.(js|yml|md)",
    ) {
        let mut done = 0;
        for range in secrets_in_file(&path, &text) {
            prop_assert!(range.start >= done && text.get(range.clone()).is_some_and(|value| !value.is_empty()));
            done = range.end;
        }
    }
}
