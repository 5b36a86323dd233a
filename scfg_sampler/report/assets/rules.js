// The rules: a list to search, and one rule with its rivals and its examples.

const MOST_EXAMPLES = 12;
const MOST_RIVALS = 5;

const hasGap = (side) => side.includes(GAP);
const KINDS = {
  all: () => true,
  word: ({ source }) => !hasGap(source) && !source.includes(" "),
  phrase: ({ source }) => !hasGap(source) && source.includes(" "),
  pattern: ({ source }) => hasGap(source) && !source.split(" ").every(isGap),
  reordering: ({ reorders }) => reorders,
};

const ruleList = new LongList("rule", 100, (rule) =>
  ruleRow(rule, (run) => go("rules", sidesOf(rule), run), { followsFocus: true }),
);
const sidesOf = ({ source, target }) => ({ source, target });

function usesOf(system, rule) {
  if (!system.uses) {
    system.uses = new Map();
    for (const pair of system.pairs) {
      for (const step of stepsOf(pair)) {
        const key = ruleKey(step);
        const uses = system.uses.get(key) ?? system.uses.set(key, []).get(key);
        if (uses.at(-1)?.pair !== pair) uses.push({ pair, step });
      }
    }
  }
  return system.uses.get(ruleKey(rule)) ?? [];
}

function examplesView(system, rule) {
  const sampled = system.pairs.length ? system : sampledSystems[0];
  if (!sampled) return [element("p", "small", "Examples need a sampled system's corpus.")];
  const uses = sampled === system ? usesOf(system, rule) : [];
  const { found, gaveUp } = uses.length
    ? { found: uses.toSorted((a, b) => byLength(a.pair, b.pair)).slice(0, MOST_EXAMPLES) }
    : fitsOf(sampled, rule, MOST_EXAMPLES);
  const none = gaveUp ? "No short pair" : "No pair";
  const caption = uses.length
    ? `Sampled in ${plural(uses.length, "pair")} on this page`
    : `${found.length ? "Pairs" : none} on this page whose links allow it`;
  // Only the line's number is a link, so that the text can be selected.
  const examples = found.map(({ pair, step }) =>
    element("div", "example", pairLink(sampled, pair, step), ...sentencesView(pair, roles(step))),
  );
  const list = element("div", "", ...examples);
  arrowKeys(list, "a");
  return [element("h3", "", caption), list];
}

function ruleRow(rule, act, options) {
  const count = rule.count === undefined ? "–" : decimal(rule.count);
  const cells = [count, ...SIDES.map((side) => sideView(rule[side], side))];
  return choice(element("tr", "", ...cells.map((cell) => element("td", "", cell))), act, options);
}

function rivalsView(system, rule) {
  const rivals = system.rules.filter((other) => other.source === rule.source && other !== rule);
  const rows = rivals
    .slice(0, MOST_RIVALS)
    .map((other) => ruleRow(other, () => jumpToRule(system, other, ruleList.items.includes(other))));
  const table = element("table", "", ...rows);
  arrowKeys(table);
  return rows.length ? [element("h3", "", "Other rules with this source"), table] : [];
}

function detailView(system, rule) {
  const isCut = system.rules.length < system.nRules;
  const counted = system.nPairs ? "uses in the corpus" : "extractions from the corpus";
  const count =
    rule.count === undefined
      ? `It was sampled, but is not ${isCut ? "among the rules on this page" : "in the grammar"}.`
      : `${decimal(rule.count)} ${counted}`;
  return [
    Object.assign(element("div", "", ruleView(rule)), { id: "rule-title" }),
    element("div", "small", count),
    ...rivalsView(system, rule),
    ...examplesView(system, rule),
  ];
}

// A rule that a derivation has and the grammar lacks heads the list while it is chosen.
function listRules(system, query, side, kind, unlisted) {
  const [exact, partial] = search(system.rules, query, side === "both" ? SIDES : [side]).map(
    (rules) => rules.filter(KINDS[kind]),
  );
  const more = partial.length ? `, then ${whole(partial.length)} that match part of a word` : "";
  const held =
    system.rules.length < system.nRules
      ? ` The page holds the ${whole(system.rules.length)} most used of ` +
        `${whole(system.nRules)}; scfg show --word searches them all.`
      : "";
  byId("rule-status").textContent = `${plural(exact.length, "rule")}${more}.${held}`;
  return (unlisted ? [unlisted] : []).concat(exact, partial);
}

function showRules(state) {
  const system = named(systems, state.system);
  const query = setQuery("rule-search", state.find);
  const [side, kind] = ["side", "kind"].map((name) => select(`rule-${name}`, state[name]));
  const wanted = { source: state.source ?? "", target: state.target ?? "" };
  const listed = wanted.source && listedRule(system, wanted);
  const unlisted = wanted.source && !listed ? usesOf(system, wanted)[0]?.step : undefined;
  const chosen = ruleList.show(
    [system.name, query, side, kind, unlisted && ruleKey(unlisted)],
    () => listRules(system, query, side, kind, unlisted),
    listed || unlisted,
  );
  pressTab("rule-systems", system);
  byId("rule-detail").replaceChildren(...(chosen ? detailView(system, chosen) : []));
  byId("rule-detail").scrollTop = 0;
}

function jumpToRule(system, rule, keepsSearch = false) {
  const filters = keepsSearch ? {} : { find: "", side: "", kind: "" };
  jump("rules", { system: system.name, ...filters, ...sidesOf(rule) }, () => stopOf(byId("rule-list")));
}

function startRules() {
  const none = { source: "", target: "" };
  byId("rule-search").oninput = ({ target }) => go("rules", { find: target.value, ...none }, target);
  for (const name of ["side", "kind"]) {
    byId(`rule-${name}`).onchange = ({ target }) => go("rules", { [name]: target.value, ...none });
  }
  // On a narrow screen the rule is below the list.
  byId("rule-list").onclick = () => byId("rule-detail").scrollIntoView({ block: "nearest" });
  makeTabs("rule-systems", systems, (system) => go("rules", { system, ...none }));
  views.rules = showRules;
}
