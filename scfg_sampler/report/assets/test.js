// The test set, as report/translations.py wrote it: two systems side by side, and why each
// translated as it did.

const ORIGINS = {
  rules: "Translated by these rules",
  network: "Translated by the network",
  stored: "Found among the stored training pairs",
  correction: "Found among the corrections",
};
const MARKS = {
  unknown: "Unknown",
  guessed: "Guessed",
  dropped: "Dropped",
  glossary: "From the glossary",
  inserted: "Inserted",
};
const RULE_KINDS = { copied: "copied", glossary: "from the glossary", edit: "edited" };

const testSet = stored("translations");
const [testSystems, nTestLines, testRows] = testSet ?? [[], 0, []];
const testLines = testRows.map(([line, source, references, outputs]) => ({
  line,
  source,
  references,
  outputs: outputs.map(([text, chrf, explanation]) => ({ text, chrf, explanation })),
}));
const testView = { columns: [], open: null };
const testList = new LongList("test", 25, testRow);

const joined = (parts, between) => parts.flatMap((part, k) => (k ? [between, part] : [part]));

function usedRuleView([rule, kind, depth, translation, alternatives, lines]) {
  const note = (...parts) => element("span", "remark", ...parts);
  const losers = alternatives.map((each) => writtenSideViews(each)[1]);
  const notes = [
    RULE_KINDS[kind] && note(RULE_KINDS[kind]),
    translation && !rule.endsWith(` → ${translation}`)
      ? note("gives ", inLanguage("target", "bdi", "", translation))
      : null,
    lines.length && note(`from ${lines.length > 1 ? "lines" : "line"} ${lines.join(", ")}`),
    losers.length && note("won over ", ...joined(losers, " | ")),
  ];
  const small = element("div", "small", ...joined(notes.filter(Boolean), " · "));
  const view = element("div", "used", arrowed(...writtenSideViews(rule)), small);
  view.style.setProperty("--depth", depth);
  return view;
}

function explanationView(explanation) {
  if (typeof explanation === "string") return element("div", "explanation", element("p", "", explanation));
  const [origin, line, confidence, marked, rules] = explanation;
  const where = line === null ? "" : ` (${/^\d/.test(line) ? "line " : ""}${line})`;
  const how = `${ORIGINS[origin]}${where}.`;
  const sure = confidence === null ? "" : ` Confidence ${confidence.toFixed(2)}.`;
  const marks = [...Map.groupBy(marked, ([mark]) => mark)].map(([mark, words]) => {
    const view = ([, word, readAs]) =>
      element("span", "", element("bdi", "", word), ...(readAs ? [" as ", element("bdi", "", readAs)] : []));
    return element("p", "", element("span", "flag", `${MARKS[mark]}: `), ...joined(words.map(view), ", "));
  });
  return element("div", "explanation", element("p", "small", how + sure), ...marks, ...rules.map(usedRuleView));
}

function testRow(item) {
  const button = Object.assign(element("button", "", "Explain"), { tabIndex: -1, ariaExpanded: false });
  const text = (side, words) => inLanguage(side, "div", "sentence", words);
  const given = [element("span", "small", "source"), text("source", item.source)];
  for (const each of item.references) given.push(element("span", "small", "reference"), text("target", each));
  const outputs = testView.columns.map((k) => {
    const { chrf, text: words } = item.outputs[k];
    const heading = element("div", "small", element("b", "", testSystems[k]), ` · chrF ${decimal(chrf)}`);
    return element("div", "output", heading, text("target", words));
  });
  const row = element(
    "div",
    "tested",
    element("div", "small", element("span", "line", `line ${item.line}`), button),
    element("div", "given", ...given),
    element("div", "outputs", ...outputs),
  );
  row.setAttribute("role", "listitem");
  const toggle = () => {
    // The row stays where it is on the screen, though another may close above it.
    const { top } = row.getBoundingClientRect();
    go("test", { line: item.line, explain: testView.open === row ? "" : "yes" });
    testList.pane.scrollTop += row.getBoundingClientRect().top - top;
    row.scrollIntoView({ block: "nearest" });
  };
  return choice(row, toggle, { button });
}

function listTestLines(query, order) {
  const { columns } = testView;
  const searched = testLines.map((item) => {
    const target = [...item.references, ...columns.map((k) => item.outputs[k].text)].join(" ");
    return { item, source: item.source.replaceAll(GAP, " "), target: target.replaceAll(GAP, " ") };
  });
  const keys = {
    worst: (scores) => scores.reduce((a, b) => a + b),
    line: () => 0,
    difference: (scores) => -Math.abs(scores[0] - scores.at(-1)),
  };
  const key = (item) => keys[order](columns.map((k) => item.outputs[k].chrf));
  const found = search(searched, query, SIDES).flat().map(({ item }) => item);
  const held =
    testLines.length < nTestLines
      ? ` The page holds the ${whole(testLines.length)} worst of the ${whole(nTestLines)}; ` +
        "a larger --max-megabytes gives more."
      : "";
  byId("test-status").textContent =
    `${plural(found.length, "line")}.${held} chrF runs from 0 to 100, by the characters that a ` +
    "translation shares with its reference.";
  return found.sort((a, b) => key(a) - key(b) || a.line - b.line);
}

function showTestSet(state) {
  const query = setQuery("test-search", state.find);
  const order = select("test-order", state.order);
  const left = select("test-left", state.left);
  const others = testSystems.filter((name) => name !== left);
  const right = others.includes(state.right) ? state.right : others[0];
  const names = right ? [left, select("test-right", right)] : [left];
  testView.columns = names.map((name) => testSystems.indexOf(name));
  const wanted = testLines.find((item) => item.line === Number(state.line));
  setExplained(testView.open, null);
  const chosen = testList.show([query, order, names], () => listTestLines(query, order), wanted);
  testView.open = state.explain && chosen && chosen === wanted ? testList.rows.get(chosen) : null;
  setExplained(testView.open, chosen);
}

// With no `item`, it closes the row.
function setExplained(row, item) {
  if (!row) return;
  Object.assign(row.querySelector("button"), { ariaExpanded: !!item, textContent: item ? "Close" : "Explain" });
  row.querySelectorAll(".output").forEach((output, k) => {
    if (item) output.append(explanationView(item.outputs[testView.columns[k]].explanation));
    else output.querySelector(".explanation").remove();
  });
}

function startTestSet() {
  if (!testSystems.length) {
    byId("test-controls").hidden = testList.pane.hidden = true;
    byId("test-status").textContent = testSet
      ? "The folder does not hold the test set and its translations. Run its command again to add them."
      : "There is no test set. Give --test SRC REF to scfg train or scfg experiment, and the " +
        "report shows each line's translation beside its reference.";
    return;
  }
  const change = (changes, run) => go("test", { ...changes, line: "", explain: "" }, run);
  byId("test-search").oninput = ({ target }) => change({ find: target.value }, target);
  byId("test-order").onchange = ({ target }) => change({ order: target.value });
  for (const [own, other] of [["left", "right"], ["right", "left"]]) {
    byId(`test-${own}`).append(...testSystems.map((name) => new Option(name)));
    // To choose the other column's system is to swap them.
    byId(`test-${own}`).onchange = ({ target }) => {
      const [left, right] = testView.columns.map((k) => testSystems[k]);
      const before = { left, right };
      const beside = target.value === before[other] ? before[own] : before[other];
      go("test", { [own]: target.value, [other]: beside });
    };
  }
  byId("test-systems").hidden = testSystems.length < 3;
  if (testSystems.length < 2) byId("test-order").querySelector("[value=difference]").remove();
  views.test = showTestSet;
}
