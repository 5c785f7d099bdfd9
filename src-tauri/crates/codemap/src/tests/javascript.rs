use super::*;

#[test]
fn symbols_and_their_exports() {
    let facts = parse(
        "cart.ts",
        "export const total = (a: number) => {
          function round() {}
          const rows = a.map((row) => row);
        };
        class Cart {
          add = guarded(() => {});
          private drop() {}
          #hide() {}
        }
        const LIMIT = 3;
        export interface Row {}
        export const api = { load: async () => {} };
        export { Cart };
        export default function pay() {}",
    );
    assert_eq!(
        symbols(&facts),
        [
            "pub Function total 1-4",
            "Function total.round 2-2",
            "pub Class Cart 5-9",
            "pub Method Cart.add 6-6",
            "Method Cart.drop 7-7",
            "Method Cart.#hide 8-8",
            "Constant LIMIT 10-10",
            "pub Type Row 11-11",
            "pub Constant api 12-12",
            "pub Method api.load 12-12",
            "pub Function pay 14-14",
        ]
    );
    let name_at = |line| facts.symbol_at(line).map(|symbol| symbol.name.as_str());
    assert_eq!([2, 3, 13].map(name_at), [Some("round"), Some("total"), None]);
    assert_eq!(facts.default_export.as_deref(), Some("pay"));
}

#[test]
fn commonjs_exports() {
    let facts = parse(
        "cart.js",
        "const tax = require('./tax');
        function total() {}
        function hidden() {}
        exports.round = function () {};
        Cart.prototype.add = function () {};
        module.exports = { total, empty() {} };",
    );
    assert_eq!(
        symbols(&facts),
        [
            "pub Function total 2-2",
            "Function hidden 3-3",
            "pub Function round 4-4",
            "pub Method Cart.add 5-5",
            "pub Function empty 6-6",
        ]
    );
}

#[test]
fn calls_see_through_aliases() {
    let facts = parse(
        "a.tsx",
        "import { total as sum } from './cart';
        sum(); shop.pay(); new Cart(); <Row><div /></Row>; // fake()",
    );
    assert_eq!(calls(&facts), ["total", "pay", "Cart", "Row"]);
}

#[test]
fn server_routes_and_their_lookalikes() {
    let facts = parse(
        "server.js",
        "const orders = express.Router();
        orders.get('/:id', auth, wrap(controller.show));
        orders.route('/').get(list).post((req, res) => {
        });
        app.use('/api/orders', orders);
        const shop = new Hono().basePath('/v1').put('/cart', save);
        const koa = new Router({ prefix: '/k' }); koa.all('/x', any);
        fastify.route({ method: ['GET', 'HEAD'], url: '/ping', handler: ping });
        axios.get('/api/a', config); request(app).get('/api/b'); api.post('/api/c', body);
        http.get('/api/d', () => {}); app.get('port'); cache.get('/e', () => {});",
    );
    assert_eq!(
        routes(&facts),
        [
            "GET /api/orders/:id show 2-2",
            "POST /api/orders - 3-4",
            "GET /api/orders list 3-3",
            "PUT /v1/cart save 6-6",
            "any /k/x any 7-7",
            "GET /ping ping 8-8",
            "HEAD /ping ping 8-8",
        ]
    );
    assert_eq!(urls(&facts), ["/api/a", "/api/b", "/api/c", "/api/d", "/e"]);
}

#[test]
fn nest_controllers() {
    let text = "@Controller('orders')
        export class Orders {
          @Get(':id')
          @Auth()
          show() {
          }
          @Post() create() {}
        }";
    for path in ["orders.ts", "orders.js"] {
        assert_eq!(
            routes(&parse(path, text)),
            ["GET /orders/:id show 3-6", "POST /orders create 7-7"]
        );
    }
}

#[test]
fn screens_from_elements_and_objects() {
    let facts = parse(
        "routes.tsx",
        "enum Paths { Root = '/help', Help = `${Root}` }
        <Route path='/shop' element={<Layout />}>
          <Route index element={<Home />} />
          <Route path='cart' element={<Guard><Cart /></Guard>} />
        </Route>;
        const routes = [{ path: '/me', children: [
          { path: 'orders', component: () => import('./views/Orders.vue') },
        ] }, { path: `${Paths.Help}/:topic`, Component: Help }];
        const files = [{ path: '/a', size: 1 }, { path: 'b', children: [] }];",
    );
    assert_eq!(
        routes(&facts),
        [
            "page /shop Layout 2-5",
            "page /shop Home 3-3",
            "page /shop/cart Cart 4-4",
            "page /me/orders Orders 7-7",
            "page /help/:topic Help 8-8",
        ]
    );
}

#[test]
fn routes_from_a_files_place() {
    let page = "export default function Show() {}";
    let cases = [
        ("pages/orders/[id].tsx", page, "page /orders/[id] Show 1-1"),
        ("web/src/app/(shop)/cart/page.tsx", page, "page /cart Show 1-1"),
        ("app/api/cart/route.ts", "export async function POST() {}", "POST /api/cart POST 1-1"),
        ("pages/api/pay.ts", "export default function handler() {}", "any /api/pay handler 1-1"),
        ("src/routes/cart/+page.svelte", "<h1>Cart</h1>", "page /cart - 1-1"),
        ("src/routes/cart/+server.ts", "export const GET = () => {}", "GET /cart GET 1-1"),
        ("pages/index.vue", "<template />", "page / - 1-1"),
        (
            "server/api/cart.post.ts",
            "export default defineEventHandler(() => {})",
            "POST /api/cart - 1-1",
        ),
        ("src/pages/api/client.ts", page, ""),
        ("src/pages/_app.tsx", page, ""),
        ("src/pages/cart/components/Row.tsx", page, ""),
        ("src/pages/cart/hooks.tsx", "export const useCart = () => {}", ""),
    ];
    for (path, text, expected) in cases {
        assert_eq!(routes(&parse(path, text)).concat(), expected, "{path}");
    }
}

#[test]
fn tests_in_every_spelling() {
    let facts = parse(
        "cart.test.ts",
        "describe('cart', () => {
          it('adds', () => {
          });
          it.each([1])('counts %d', (n) => {});
          xit('old', () => {});
          test.todo('later');
          test('node', { skip: true }, () => {});
        });
        test.describe.skip('pay', () => { test('card', async () => {}); });
        test('mobile', () => { test.skip(isMobile, 'why'); test.step('a', () => {}); });
        test('broken', () => { test.fixme(); });
        /a/.test('b'); pattern.test('c', 1); test.beforeEach(() => {});
        dbTest('saves', async () => {}); submit('form', () => {});
        const live = isLive ? it : it.skip; live('calls out', () => {});",
    );
    assert_eq!(
        tests(&facts),
        [
            "cart > adds 2-3",
            "cart > counts %d 4-4",
            "cart > old 5-5 off",
            "cart > later 6-6 off",
            "cart > node 7-7 off",
            "pay > card 9-9 off",
            "mobile 10-10",
            "broken 11-11 off",
            "saves 13-13",
            "calls out 14-14",
        ]
    );
    assert_eq!(facts.test_at(3).map(|test| test.title.as_str()), Some("adds"));
    assert_eq!(facts.test_at(1), None);
}

#[test]
fn a_fragment_keeps_what_it_opens() {
    let facts = parse("a.test.js", "  });\n\n  it.skip('pays', async () => {\n    pay(); // now\n");
    assert_eq!(tests(&facts), ["pays 3-4 off"]);
}

#[test]
fn selectors_offered_and_used() {
    let facts = parse(
        "Pay.jsx",
        "<button data-testid='pay' className={`big ${size}`} id={id}>
          Pay now
        </button>; <p>Thanks</p>",
    );
    assert_eq!(selectors(&facts.selectors), ["TestId pay 1", "Class big 1", "Text Pay now 2"]);
    let facts = parse(
        "pay.spec.js",
        r#"screen.getByTestId('pay');
        page.getByRole('button', { name: /pay now/i });
        cy.get('form#pay .big[name="card"]').contains('Total');
        page.click('text=/Next/i'); page.locator('a:has-text("Go")');
        driver.findElement(By.id('card')); screen.findByLabelText('Card');
        const ROW = '[data-cy=row]';
        settings.get('a.b'); db.findById('7'); list.contains('x'); page.getByTestId(`row-${n}`);"#,
    );
    assert_eq!(
        selectors(&facts.selector_uses),
        [
            "TestId pay 1",
            "Text pay now 2",
            "Text Total 3",
            "Id pay 3",
            "Class big 3",
            "Name card 3",
            "Text Next 4",
            "Text Go 4",
            "Id card 5",
            "Label Card 5",
            "TestId row 6",
        ]
    );
}

#[test]
fn urls_lose_their_host_and_query() {
    let facts = parse(
        "api.ts",
        "fetch(`${base}/orders/${id}?full=1`); get('http://shop.test:80/cart#top');
        get('/users/' + id); page.goto('/'); path.split('/');
        ['a/b', './c', '/tmp/d', '// e', '/ or not', 'text/html', '/*.md', `${a}/${b}`];",
    );
    assert_eq!(urls(&facts), ["/orders/*", "/cart", "/users/*", "/"]);
}

#[test]
fn components_keep_their_line_numbers() {
    let facts = parse(
        "Cart.vue",
        "<template>
          <Row id=\"row\" :name=\"x\" />
        </template>
        <script setup lang=\"ts\" generic=\"T extends Map<A, B>\">
        import Row from './Row.vue'
        function pay(): void {}
        </script>",
    );
    assert_eq!(symbols(&facts), ["Function pay 6-6"]);
    assert_eq!((facts.imports[0].source.as_str(), facts.imports[0].line), ("./Row.vue", 5));
    assert_eq!(selectors(&facts.selectors), ["Id row 2"]);
    assert_eq!(calls(&facts), ["Row"]);
}
