// The systems, as report/contents.py wrote them.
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

const stored = (id) => JSON.parse(byId(id).textContent);
const systems = stored("data").map(([facts, rules, pairs, absences]) => {
  const [name, nRules, nPairs, iteration] = facts;
  return {
    name,
    nRules,
    nPairs,
    iteration,
    absences,
    rules: rules.map(([count, source, target, reorders]) => ({ count, source, target, reorders })),
    pairs: pairs
      .map(([line, source, target, links, nodes]) => ({ line, source, target, links, nodes }))
      .sort((a, b) => a.line - b.line),
  };
});
const sampledSystems = systems.filter((system) => system.pairs.length);
const named = (offered, name) => offered.find((system) => system.name === name) ?? offered[0];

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
