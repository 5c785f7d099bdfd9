// What a person does in the Inbox, for the tests that pass through it.
import { isDeepStrictEqual } from "node:util";
import { until } from "./webdriver.mjs";

export async function openTray(page, name) {
  await page.click(".sidebar a", "Inbox");
  await page.click(".inbox [role=tab]", name);
  await page.see(".inbox [aria-selected=true]", name);
}

export function seeRows(page, size) {
  return until(`${size} drafts`, async () => (await page.texts(".draft-row")).length === size);
}

export async function openDraft(page, title) {
  await page.click(".draft-row a", title);
  await page.see("#draft-title", title);
}

/** Waits out the pause that follows a decision. */
export function readyToDecide(page) {
  return page.see(".action-bar[aria-busy=false] .primary");
}

/** As the back end has them, the newest first. */
export async function storedDrafts(page) {
  return (await page.call("listDrafts", { offset: 0, limit: 100 })).drafts;
}

export function seeStates(page, states) {
  return until(`the states ${states}`, async () => {
    const stored = (await storedDrafts(page)).map(({ state }) => state);
    return isDeepStrictEqual(stored.sort(), states.toSorted());
  });
}
