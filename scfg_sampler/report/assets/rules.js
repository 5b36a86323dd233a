// The rules: a list to search, and one rule with its rivals and its examples.

const RULES_AT_ONCE = 100;
const MOST_EXAMPLES = 12;
const MOST_RIVALS = 5;

const hasGap = (side) => side.includes(GAP);
const KINDS = {
  all: () => true,
  word: ({ source }) => !hasGap(source) && !source.includes(" "),
  phrase: ({ source }) => !hasGap(source) && source.includes(" "),
  pattern: ({ source }) => hasGap(source) && !source.split(" ").every(isGap),
  // The gaps change their order, or one moves from one end of the rule to the other.
  reordering: ({ source, target }) => {
    const [before, after] = [source, target].map((side) => side.split(" "));
    const ends = (symbols) => [symbols[0], symbols.at(-1)].map(isGap);
    const [[f0, f1], [e0, e1]] = [ends(before), ends(after)];
    const isSwapped = after.filter(isGap).some((gap, k) => Number(gap) !== k + 1);
    return isSwapped || (f0 !== f1 && f0 === e1 && f1 === e0);
  },
};

const ruleList = { system: null, found: [], rows: new Map() };

function usesOf(system, rule) {
  if (!system.uses) {
    system.uses = new Map();
    for (const pair of system.pairs) {
      for (const step of stepsOf(pair)) {
        const key = ruleKey(step);
        const uses = system.uses.get(key) ?? system.uses.set(key, []).get(key);
        if (uses.at(-1)?.pair !== pair) uses.push({ pair, step, roleOf: roles(step) });
      }
    }
  }
  return system.uses.get(ruleKey(rule)) ?? [];
}

// The places of a side's words where it first fits the sentence, with a word or more in each gap.
function fit(side, sentence) {
  const words = sentence.split(" ");
  const places = [];
  let from = 0;
  for (const run of side.split(/ ?(\t\d+) ?/).filter(Boolean)) {
    const wanted = isGap(run) ? [] : run.split(" ");
    while (from < words.length && !wanted.every((word, k) => words[from + k] === word)) from++;
    if (from >= words.length) return null;
    places.push(...wanted.map((_, k) => from + k));
    from += wanted.length || 1;
  }
  return places;
}

function fitsOf(system, rule) {
  return system.pairs.flatMap((pair) => {
    const source = fit(rule.source, pair.source);
    const places = { source, target: source && fit(rule.target, pair.target) };
    const roleOf = (side, at) => (places[side].includes(at) ? "own" : "");
    return places.target ? [{ pair, roleOf }] : [];
  });
}

function examplesView(system, rule) {
  const sampled = system.pairs.length ? system : sampledSystems[0];
  if (!sampled) return [element("p", "small", "Examples need a sampled system's corpus.")];
  const uses = sampled === system ? usesOf(system, rule) : [];
  const found = uses.length ? uses : fitsOf(sampled, rule);
  const caption = uses.length
    ? `Sampled in ${plural(uses.length, "pair")} on this page`
    : `${plural(found.length, "pair")} on this page with both its sides`;
  const shortest = [...found].sort((a, b) => a.pair.source.length - b.pair.source.length);
  const examples = shortest.slice(0, MOST_EXAMPLES).map(({ pair, step, roleOf }) => {
    const line = element("span", "small", `line ${pair.line}`);
    const example = element("div", "example", line, ...sentencesView(pair, roleOf));
    return choice(example, () => jumpToPair(sampled, pair, step));
  });
  return [element("h3", "", caption), element("div", "", ...examples)];
}

function ruleRow(rule, act) {
  const cells = [[decimal(rule.count)], sideView(rule.source), sideView(rule.target)];
  return choice(element("tr", "", ...cells.map((cell) => element("td", "", ...cell))), act);
}

function rivalsView(system, rule) {
  const rivals = system.rules.filter((other) => other.source === rule.source && other !== rule);
  const rows = rivals.slice(0, MOST_RIVALS).map((other) => ruleRow(other, () => showRule(other)));
  const caption = element("h3", "", "Other rules with this source");
  return rows.length ? [caption, element("table", "", ...rows)] : [];
}

function showRule(rule) {
  const { system, rows } = ruleList;
  for (const [each, row] of rows) row.classList.toggle("chosen", each === rule);
  const detail = byId("rule-detail");
  detail.scrollTop = 0;
  if (!rule) return detail.replaceChildren();
  const isCut = system.rules.length < system.nRules;
  const counted = system.nPairs ? "uses in the corpus" : "extractions from the corpus";
  const count =
    rule.count === undefined
      ? `It was sampled, but is not ${isCut ? "among the rules on this page" : "in the grammar"}.`
      : `${decimal(rule.count)} ${counted}`;
  detail.replaceChildren(
    Object.assign(element("div", "", ruleView(rule)), { id: "rule-title" }),
    element("div", "small", count),
    ...rivalsView(system, rule),
    ...examplesView(system, rule),
  );
}

function showMoreRules() {
  const { found, rows } = ruleList;
  for (const rule of found.slice(rows.size, rows.size + RULES_AT_ONCE)) {
    const row = ruleRow(rule, () => showRule(rule));
    rows.set(rule, byId("rule-list").appendChild(row));
    row.onfocus = row.onclick;
  }
  byId("rule-more").hidden = rows.size === found.length;
}

function showRules(system) {
  const side = byId("rule-side").value;
  const sides = side === "both" ? SIDES : [side];
  const [exact, partial] = search(system.rules, byId("rule-search").value, sides).map((rules) =>
    rules.filter(KINDS[byId("rule-kind").value]),
  );
  Object.assign(ruleList, { system, found: exact.concat(partial), rows: new Map() });
  const more = partial.length ? `, then ${whole(partial.length)} that match part of a word` : "";
  const held =
    system.rules.length < system.nRules
      ? ` The page holds the ${whole(system.rules.length)} most used of ` +
        `${whole(system.nRules)}; scfg show --word searches them all.`
      : "";
  byId("rule-status").textContent = `${plural(exact.length, "rule")}${more}.${held}`;
  showTabs("rule-systems", systems, system, showRules);
  byId("rule-list").replaceChildren();
  byId("rule-pane").scrollTop = 0;
  showMoreRules();
  showRule(ruleList.found[0]);
}

function jumpToRule(system, step) {
  if (system !== ruleList.system) showRules(system);
  showRule(listedRule(system, step) ?? step);
  byId("rules").scrollIntoView();
}

const filterRules = () => showRules(ruleList.system);
byId("rule-search").oninput = byId("rule-side").onchange = byId("rule-kind").onchange = filterRules;
byId("rule-more").onclick = showMoreRules;
showRules(systems[0]);
