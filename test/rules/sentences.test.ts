import { expect, test } from "@jest/globals";
import { sentences } from "../../src/language/sentences.js";

test.each([
  [["Dr. J. Lee paid $3.50 at 9 a.m. on Main St. today.", "Really?!", "yes"]],
  [["I took pens, ink, etc.", "Then I left... or so I thought."]],
  [['Tom said "I quit. I mean it."', "We laughed."]],
  [["So good 💪", "I start on Monday."]],
])("splits %j", (expected) => {
  expect(sentences(expected.join(" "))).toEqual(expected);
});

test("splits scripts that have no spaces", () => {
  expect(sentences("東京に住んでいます。あなたは？")).toEqual(["東京に住んでいます。", "あなたは？"]);
});

test("leaves out code blocks and list markers", () => {
  expect(sentences("Try this:\n```js\nrun(). stop();\n```\n1. Save it\n- Run it")).toEqual([
    "Try this:",
    "Save it",
    "Run it",
  ]);
});
