// A real git repo with one branch for each thing that the window must show.
import { chmodSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeRepo } from "./git.mjs";

/** Each of these would set `window.ran` if it were taken for HTML. */
export const SCRIPTED = {
  fileName: "<img src=x onerror=window.ran=1>.js",
  message: "Fix <img src=x onerror=window.ran=2> <script>window.ran=3</script>",
  line: 'export const price = Math.round(total * 1.2) + "</span><svg onload=window.ran=4>";',
};
export const MANY_FILES = 3000;
export const LONG_FILE = { path: "src/checkout/rates.js", lines: 5000, changedLine: 4321 };

export const OWNER_MAP = `areas:
  - name: Checkout
    paths: [src/checkout/**]
    flows: [Pay for a cart]
  - name: Search
    paths: [src/search/**]
    flows: [Search by product name]
`;

const total = (sum) =>
  `export function total(cart) {\n  const amount = ${sum};\n  return amount;\n}\n`;
const search = (guard) => `export function search(query, products) {
${guard}  return products.filter((product) => product.name.includes(query));
}
`;

export function makeShop(desktop) {
  const {
    path: repo,
    write,
    branch,
  } = makeRepo(desktop, "shop", {
    ".localdost/review.yml": OWNER_MAP,
    "src/checkout/total.js": total("cart.price * cart.quantity"),
    "src/search/search.js": search(""),
    "README.md": "# Shop\n",
    "docs/old.md": "How to open the shop.\n",
    "start.sh": "node src/main.js\n",
  });

  branch("discount", "Take a discount off the total", () => {
    write("src/checkout/total.js", total("Math.round(cart.price * cart.quantity * 0.9)"));
    write("src/search/search.js", search("  if (query.length < 2) return [];\n"));
    write("README.md", "# Shop\n\nMembers get a discount.\n");
  });
  branch("scripted", SCRIPTED.message, () => {
    write(`src/checkout/${SCRIPTED.fileName}`, `${SCRIPTED.line}\n`);
  });
  branch("odd-files", "Tidy the files", () => {
    renameSync(join(repo, "docs/old.md"), join(repo, "docs/new.md"));
    chmodSync(join(repo, "start.sh"), 0o755);
    symlinkSync("README.md", join(repo, "link.md"));
    write("logo.png", Buffer.from([0x89, 0, 1, 2]));
    write("src/search/index.js", `// ${"word ".repeat(200)}\n`.repeat(20_000));
  });
  branch("long-file", "Add the rates", () => {
    const lines = Array.from({ length: LONG_FILE.lines }, (_, index) => `// Row ${index + 1}`);
    lines[LONG_FILE.changedLine - 1] = "export const tax = (price) => Math.round(price * 0.2);";
    write(LONG_FILE.path, `${lines.join("\n")}\n`);
  });
  branch("many-files", "Add a page for each product", () => {
    for (let page = 1; page <= MANY_FILES; page++) {
      write(`docs/${String(page).padStart(4, "0")}.md`, `Product ${page}\n`.repeat(1 + (page % 9)));
    }
  });
  return repo;
}
