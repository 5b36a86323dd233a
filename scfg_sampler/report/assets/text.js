// Rules and sentences as elements. A user's text reaches the page only as text nodes.

const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;
const MASK = /⟨\w+⟩/g;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A side's language settles it, since a text may begin with a gap or with a foreign name.
const directions = Object.fromEntries(
  SIDES.map((side) => {
    const text = systems[0].rules.slice(0, 1000).map((rule) => rule[side]).join("").replace(MASK, "");
    const count = (letters) => text.match(letters)?.length ?? 0;
    return [side, 2 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr"];
  }),
);

const inLanguage = (side, tag, className, ...children) =>
  Object.assign(element(tag, className, ...children), { dir: directions[side] });

const spaced = (symbols, view) =>
  symbols.flatMap((symbol, at) =>
    at && !touch(symbols[at - 1], symbol) ? [" ", view(symbol, at)] : [view(symbol, at)],
  );

// Gaps and masks are isolated, so that their Latin letters do not reorder a right-to-left text.
const gapView = (number) => element("bdi", `gap colour${number % 3}`, `X${number}`);
const wordView = (word, className) =>
  element(word.match(MASK) ? "bdi" : "span", className, shown(word));

function sideView(text, side) {
  const view = (symbol) => (isGap(symbol) ? gapView(Number(symbol)) : wordView(symbol, "word"));
  return inLanguage(side, "bdi", "", ...spaced(text ? text.split(" ") : [], view));
}

const arrowed = (source, target) =>
  element("span", "rule", source, element("span", "arrow", " → "), target);

const ruleView = (rule) => arrowed(...SIDES.map((side) => sideView(rule[side], side)));

// The two sides of a rule that is already written out, as in an explanation.
function writtenSideViews(rule) {
  const [source, ...rest] = rule.split(/ →(?: |$)/);
  return [source, rest.join(" → ")].map((text, at) => {
    const parts = text.split(/(?<![A-Za-z\d])X(\d\d?)(?![A-Za-z\d])/);
    return inLanguage(SIDES[at], "bdi", "", ...parts.map((part, k) => (k % 2 ? gapView(part) : part)));
  });
}

function sentencesView(pair, roleOf) {
  return SIDES.map((side) => {
    const view = (word, at) => wordView(word, roleOf(side, at));
    return inLanguage(side, "div", "sentence", ...spaced(pair[side].split(" "), view));
  });
}
