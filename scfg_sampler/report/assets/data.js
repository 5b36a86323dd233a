// The systems, as report/contents.py wrote them, and what both views use to show them.
// Corpus text reaches the page only through `element`, as text nodes.
"use strict";

const SIDES = ["source", "target"];
const GAP = "\t";
const TOUCH = "\v";

const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en");
const decimal = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 })
  .format;
const plural = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const ruleKey = (rule) => `${rule.source}\n${rule.target}`;
const isGap = (symbol) => symbol[0] === GAP;
const shown = (text) => text.replaceAll(TOUCH, "");
const touch = (before, after) => before.endsWith(TOUCH) || after.startsWith(TOUCH);
const folded = (text) =>
  text.toLowerCase().replace(/i\u0307|ı/g, "i").replaceAll("’", "'").normalize("NFC");

const systems = JSON.parse(byId("data").textContent).map(([facts, rules, pairs]) => {
  const [name, nRules, nPairs, iteration] = facts;
  return {
    name,
    nRules,
    nPairs,
    iteration,
    rules: rules.map(([count, source, target]) => ({ count, source, target })),
    pairs: pairs
      .map(([line, source, target, links, nodes]) => ({ line, source, target, links, nodes }))
      .sort((a, b) => a.line - b.line),
  };
});
const sampledSystems = systems.filter((system) => system.pairs.length);

function listedRule(system, rule) {
  system.byKey ??= new Map(system.rules.map((each) => [ruleKey(each), each]));
  return system.byKey.get(ruleKey(rule));
}

// The pair's uses of rules, top-down. Each has its spans, its holes and its rule's two sides.
function stepsOf(pair) {
  if (pair.steps) return pair.steps;
  const steps = [];
  const path = [];
  for (let at = 0; at < pair.nodes.length; at += 4) {
    const spans = { source: pair.nodes.slice(at, at + 2), target: pair.nodes.slice(at + 2, at + 4) };
    while (path.length && path.at(-1).spans.source[1] <= spans.source[0]) path.pop();
    const step = { spans, holes: [], depth: path.length };
    path.at(-1)?.holes.push(step);
    path.push(step);
    steps.push(step);
  }
  for (const side of SIDES) {
    const words = pair[side].split(" ");
    for (const step of steps) {
      const symbols = [];
      for (let at = step.spans[side][0]; at < step.spans[side][1]; ) {
        const hole = step.holes.findIndex((each) => each.spans[side][0] === at);
        symbols.push(hole < 0 ? words[at] : GAP + (hole + 1));
        at = hole < 0 ? at + 1 : step.holes[hole].spans[side][1];
      }
      step[side] = symbols.join(" ");
    }
  }
  return (pair.steps = steps);
}

// The class of the word at a place: the step's "own", "within" one of its holes, or none.
function roles(step) {
  const covers = ({ spans }, side, at) => spans[side][0] <= at && at < spans[side][1];
  return (side, at) => {
    if (!step || !covers(step, side, at)) return "";
    return step.holes.some((hole) => covers(hole, side, at)) ? "within" : "own";
  };
}

// Raw text is there both token by token and as it is written.
function searchable(symbols) {
  const text = folded(symbols.replace(/\t\d+/g, ""));
  return text.includes(TOUCH) ? ` ${shown(text)} ${shown(text.replace(/\v | \v/g, TOUCH))} ` : ` ${text} `;
}

// Items that hold every word of the query, then those that hold them only within longer words.
function search(items, query, sides) {
  const terms = folded(query).split(/[ \t]+/).filter(Boolean);
  if (!terms.length) return [items, []];
  const found = [[], []];
  const cache = `words of ${sides}`;
  for (const item of items) {
    const text = (item[cache] ??= searchable(sides.map((side) => item[side]).join(" ")));
    if (terms.every((term) => text.includes(term))) {
      found[terms.every((term) => text.includes(` ${term} `)) ? 0 : 1].push(item);
    }
  }
  return found;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const spaced = (symbols, view) =>
  symbols.flatMap((symbol, at) =>
    at && !touch(symbols[at - 1], symbol) ? [" ", view(symbol, at)] : [view(symbol, at)],
  );

// Each word is isolated, so that a right-to-left one stays in its place among the gaps.
function sideView(side) {
  const symbols = side ? side.split(" ") : [];
  return spaced(symbols, (symbol) =>
    isGap(symbol)
      ? element("span", `gap colour${Number(symbol) % 3}`, `X${Number(symbol)}`)
      : element("bdi", "", shown(symbol)),
  );
}

function ruleView(rule) {
  const arrow = element("span", "arrow", " → ");
  return element("span", "rule", ...sideView(rule.source), arrow, ...sideView(rule.target));
}

function sentencesView(pair, roleOf) {
  return SIDES.map((side) => {
    const view = (word, at) => element("span", roleOf(side, at), shown(word));
    const words = spaced(pair[side].split(" "), view);
    return Object.assign(element("div", "sentence", ...words), { dir: "auto" });
  });
}

// Makes an element act on a click or on Enter. The arrow keys go to its neighbours.
function choice(made, act) {
  made.classList.add("choice");
  made.tabIndex = 0;
  made.onclick = act;
  made.onkeydown = (event) => {
    const next = { ArrowDown: made.nextElementSibling, ArrowUp: made.previousElementSibling };
    if (event.key === "Enter") act();
    else if (next[event.key]) next[event.key].focus();
    else return;
    event.preventDefault();
  };
  return made;
}

function showTabs(id, offered, chosen, choose) {
  const buttons = offered.map((system) => {
    const button = element("button", "", system.name);
    button.setAttribute("aria-pressed", system === chosen);
    button.onclick = () => choose(system);
    return button;
  });
  byId(id).replaceChildren(...(systems.length > 1 ? buttons : []));
}
