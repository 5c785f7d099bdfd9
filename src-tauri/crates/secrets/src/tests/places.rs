//! Secrets that are known by where they stand: in a tuple, a column, a form's field or a sentence.

use proptest::prelude::*;

use super::random;
use crate::{mask, secrets_in_file};

fn found<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    secrets_in_file(path, text).into_iter().map(|range| &text[range]).collect()
}

/// Each `§` in a template stands for the secret, and nothing else may be found.
#[track_caller]
fn assert_found(templates: &[(&str, &str)], secrets: &[&str]) {
    let mut wrong = Vec::new();
    for (path, template) in templates {
        for secret in secrets {
            let text = template.replace('§', secret);
            if found(path, &text) != vec![*secret; template.matches('§').count()] {
                wrong.push(format!("{path}: {text} gave {:?}", found(path, &text)));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn each_name_of_a_tuple_gets_its_own_value() {
    let templates = [
        ("a.py", "user, password = 'admin', '§'"),
        ("a.py", "    self.password, self.user = '§', 'admin'  # ours, really"),
        ("a.py", "(host, password, user) = ('db-1', '§', name())"),
        ("a.py", "user, password = 'admin', getpass()"),
        ("a.go", "user, password := \"admin\", \"§\""),
        ("a.js", "const [user, password] = ['admin', '§'];"),
        ("a.js", "let user, password = '§', role;"),
        ("a.js", "function open(user, password = '§', port) {}"),
        ("a.py", "open(\n  user, password='§', role='admin'\n)"),
        ("a.php", "[$user, $password] = ['admin', '§'];"),
        ("prompt", "+1| user, password = 'admin', '§'"),
    ];
    assert_found(&templates, &["opensesame", "Winter2031", &random(24)]);
}

#[test]
fn what_a_browser_test_types_into_a_password_field_is_found() {
    let templates = [
        ("a.js", "cy.get('[data-cy=password]').type('§{enter}', { log: false });"),
        ("a.js", "cy.get('input[type=\"password\"]')\n  .clear()\n  .type('§');"),
        ("a.js", "await page.locator('input[name=password]').first().pressSequentially('§');"),
        ("a.js", "await page.fill('input[type=password]', '§');"),
        ("a.ts", "await page.getByRole('textbox', { name: 'Password' }).fill('§');"),
        ("a.ts", "await login.passwordInput.fill('§'); await login.user.fill('buyer2031');"),
        ("a.js", "await userEvent.type(screen.getByLabelText(/password/i), '§');"),
        ("a.js", "fireEvent.change(getByLabelText('Password'), { target: { value: '§' } });"),
        ("a.feature", "When I fill in \"Password\" with \"§\""),
        ("a.feature", "When I enter \"buyer2031\" as the user and \"§\" into the password field"),
        ("a.js", "await $('#pwd').setValue('§');"),
        ("A.java", "driver.findElement(By.id(\"password\")).sendKeys(\"§\", Keys.ENTER);"),
        ("a.py", "driver.find_element(By.NAME, 'password').send_keys('§')"),
        ("a.rb", "fill_in 'Password', with: '§'\nclick_on 'Go'"),
        (
            "a.robot",
            "    Input Password    id=field-2    §\n    Input Text    id=user    buyer2031",
        ),
    ];
    assert_found(&templates, &["Winter2031", "Password1!", "Sommer 2031!", &random(24)]);
}

#[test]
fn a_password_column_is_found_in_each_kind_of_table() {
    let data = [
        ("a.csv", "\u{feff}name,Password,city\r\n\"Roy, A\",§,Pune1\r\n\r\nbuyer2031,\"§\",\r\n"),
        ("a.csv", "password;user\n§;buyer2031\n"),
        ("a.tsv", "user\tpassword\n\t§\n"),
        (
            "a.sql",
            "INSERT INTO users (email, password) VALUES ('a1@b.test', '§'),\n (f(1, 2), '§');",
        ),
        ("a.sql", "insert into `users`(`password`, `id`)\nvalues (crypt('§', gen_salt('bf')), 1);"),
        ("a.js", "db.run(\"INSERT INTO users (name, password) VALUES ('buyer2031', '§')\")"),
        (".pgpass", "# host:port:db:user:password\ndb:5432:shop:app:§\n"),
    ];
    assert_found(&data, &["opensesame", "Winter2031", &random(24)]);
    let documents = [
        (
            "a.feature",
            "  | user | password |\n  | buyer2031 | § |\n  | qa | wrong |\n\n  | a | item2031 |",
        ),
        ("a.feature", "  | user | buyer2031 |\n  | password | § |\n  | address2 | Pune |"),
        ("a.md", "| User | **Password** |\n|---|---|\n| buyer2031 | `§` |\n"),
        ("a.md", "User | Password\n--- | ---\nbuyer2031 | §\n"),
        ("log", "email,password\nqa@shop.test,§\n"),
    ];
    assert_found(&documents, &["Winter2031", &random(24)]);
}

#[test]
fn a_password_is_found_in_options_commands_and_variables() {
    let templates = [
        ("a.robot", "*** Variables ***\n${VALID PASSWORD}    §\n${USER}    buyer2031"),
        ("a.py", "parser.add_argument('-p', '--password', help='for db1', default='§')"),
        ("a.js", "yargs.option('password', { type: 'string', default: '§' })"),
        ("a.sh", "echo § | docker login -u qa --password-stdin"),
        ("a.yml", "run: printf '%s' \"§\" | helm registry login --password-stdin"),
        ("a.sh", "docker login --password-stdin <<< '§'"),
        ("a.js", "app.use(cookieParser(process.env.SIGNING || '§'));"),
    ];
    assert_found(&templates, &["opensesame", "Winter2031", &random(24)]);
    let phrases = ["Sommer 2031!", "Correct Horse Battery"];
    assert_found(&[(".env", "DB_PASSWORD=\"§\"\nTITLE=\"Shop 2031\"")], &phrases);
}

#[test]
fn a_key_is_found_in_headers_cookies_and_clients() {
    let templates = [
        ("a.http", "GET /a\nAuthorization: Basic §\n"),
        ("a.http", "Authorization: Basic qa:§\r\n"),
        ("a.http", "Authorization: Basic qa §\n"),
        ("log", "Cookie: theme=dark; connect.sid=§; remember=§; lang=en-GB"),
        ("log", "{ 'set-cookie': [ 'shop=§; Path=/; Max-Age=31536000' ] }"),
        ("log", "GET /cart;jsessionid=§ failed"),
        ("a.js", "headers.Cookie = 'sessionid=§';"),
        ("a.js", "const stripe = new Stripe('§', { apiVersion: '2024-06-20' });"),
        ("a.js", "require('stripe')('§')"),
    ];
    assert_found(&templates, &[&random(21), &random(32)]);
    assert_found(&[("log", "connect.sid=§; Path=/")], &[&format!("s%3A{0}.{0}%2B", random(300))]);
}

#[test]
fn a_password_is_found_in_a_sentence() {
    let templates = [
        ("message", "Log in as qa, password is §"),
        ("message", "The password for the admin user is §."),
        ("message", "Logged in with password §, then paid"),
        ("message", "Set the password to `§`"),
        ("a.js", "// the staging password is now §"),
    ];
    assert_found(&templates, &["Winter2031", "Winter2031!", &random(24)]);
}

#[test]
fn ordinary_text_in_those_places_is_left_alone() {
    let templates = [
        ("a.js", "cy.get('#password').type(password); page.fill('input[name=password2]', value);"),
        ("a.js", "cy.get('#password-reset-email').type('qa1@shop.test');"),
        ("a.js", "page.locator('#password-box').getByLabel('Email').fill('qa1@shop.test');"),
        ("a.js", "it('needs a password', () => cy.get('#user').type('buyer2031'));"),
        ("a.js", "passwordPage.fill('#field-2031', name); new Array(9).fill('item2031');"),
        ("a.js", "Stripe('pk_live_aB3dE6gH9jKmaB3dE6'); cookieParser(secret); client('s3')"),
        ("a.py", "query(session=db_session_2031, sid=make_id2031(), password=password)"),
        ("a.py", "parser.add_argument('--password', default=os.getenv('PW'), help='for db1')"),
        ("a.css", "input[type=password], .password-field2 { color: #a1b2c3; }"),
        ("a.sql", "INSERT INTO users (name, password) VALUES ('buyer2031', ?), ($1, $2);"),
        ("a.csv", "user,password_changed,has_password\nbuyer2031,2031-01-02T10:00:00Z,true\n"),
        (
            "a.md",
            "| Field | Rule |\n|---|---|\n| password | At least 12 characters |\n| zip | 560001 |",
        ),
        ("a.md", "| Test | Pass |\n|---|---|\n| login | 12/14 |\n| all | **560** |"),
        ("a.rs", "// a handle to pass to `IsWow64Process`"),
        ("a.feature", "Then I see \"Error-401\" below the password field"),
        ("a.md", "Give a user, password\nand then, item2031"),
        (
            "a.sh",
            "echo \"$PASSWORD\" | docker login --password-stdin\ncat pw.txt | x --password-stdin",
        ),
        ("a.robot", "${PASSWORD}    %{SHOP_PW}\n    Input Password    id=pw    ${PASSWORD}"),
        ("a.http", "Authorization: Basic {{login}}\nCookie: theme=dark; sessionid={{session}}"),
        ("a.yml", "run: echo \"Give DB_PASSWORD: \" && read value && echo \"done\""),
        ("message", "The password is required. The password is base64-encoded (SHOP-1234)."),
        ("message", "Move password to Argon2id; the password is sha256. Fix password SHOP-1234"),
        ("a.js", "const errors = { password: 'Minimum 12', secret: 'Error 401' };"),
    ];
    assert_found(&templates, &[""]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1024))]

    #[test]
    fn any_scrap_of_these_places_keeps_its_lines(
        text in "(password|\\.type\\(|\\.clear\\(\\)|sendKeys\\(|insert into t |values|Cookie: |sid=|echo |--password-stdin|\\$\\{| is |Input Text|stripe\\(|[-:=|\\\\\"'(){}\\[\\],; \t\r\n]|é|5a |Zx81Lm4T){0,30}",
        path in "a\\.(js|csv|md|pgpass)",
    ) {
        prop_assert!(found(&path, &text).iter().all(|value| !value.is_empty()));
        prop_assert_eq!(mask(&text).matches('\n').count(), text.matches('\n').count());
    }
}
