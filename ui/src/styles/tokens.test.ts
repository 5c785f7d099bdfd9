import { expect, test } from "vitest";
import css from "./tokens.css?raw";

const TONES = ["accent", "danger", "warning", "success", "neutral"];
const SURFACES = ["page", "sidebar", "subtle", "fill"];
const FILLS = TONES.map((tone) => `${tone}-fill`);

const TEXT_ON: [string, string[]][] = [
  ["text", [...SURFACES, ...FILLS]],
  ["muted", [...SURFACES, ...FILLS]],
  ["on-accent", ["accent", "danger"]],
  ...TONES.map((tone): [string, string[]] => [tone, [...SURFACES, `${tone}-fill`]]),
];

function luminance(theme: string, name: string): number {
  const hex = new RegExp(`--${name}: #(\\w{6});`).exec(theme)?.[1] ?? "";
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
    const value = parseInt(hex.slice(2 * index, 2 * index + 2), 16) / 255;
    return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  }, 0);
}

function contrast(theme: string, one: string, other: string): number {
  const pair = [luminance(theme, one), luminance(theme, other)];
  return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
}

const [light = "", dark = ""] = css.split('[data-theme="dark"]');

test.each(Object.entries({ light, dark }))("the %s theme meets WCAG AA", (_, theme) => {
  for (const [text, surfaces] of TEXT_ON) {
    for (const surface of surfaces) {
      expect(contrast(theme, text, surface), `${text} on ${surface}`).toBeGreaterThanOrEqual(4.5);
    }
  }
  expect(contrast(theme, "field-border", "page")).toBeGreaterThanOrEqual(3);
});
