// The sentences: an alignment grid with the sampled rules drawn over it, and the derivation.

const GOLDEN_ANGLE = 137.5;
const LONGEST_LABEL = 22;

const pairView = { found: [], place: 0 };

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function shortened(word) {
  const letters = [...word];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : word;
}

// Source words are rows, and target words are columns. Returns each step's box and word's label.
function drawGrid(pair, steps) {
  const words = { source: shown(pair.source).split(" "), target: shown(pair.target).split(" ") };
  const [nRows, nColumns] = SIDES.map((side) => words[side].length);
  const cell = Math.max(15, Math.min(30, Math.floor(620 / Math.max(nRows, nColumns))));
  const middle = (at) => (at + 0.5) * cell;
  const labels = {
    source: words.source.map((word, i) =>
      shape("text", { x: -8, y: middle(i), "text-anchor": "end" }, shortened(word)),
    ),
    target: words.target.map((word, j) =>
      shape("text", { transform: `translate(${middle(j)} -8) rotate(-60)` }, shortened(word)),
    ),
  };
  // A box is drawn within each box whose edge it shares, so that the nesting shows.
  const insets = new Map([[steps[0], [0, 0, 0, 0]]]);
  const edges = ({ spans }) => [...spans.source, ...spans.target];
  const boxes = steps.map((step) => {
    const [own, inset] = [edges(step), insets.get(step)];
    for (const hole of step.holes) {
      const inner = edges(hole).map((edge, k) => (edge === own[k] ? inset[k] + 1.5 : 0));
      insets.set(hole, inner.map((pixels) => Math.min(pixels, cell / 5)));
    }
    const [top, bottom, left, right] = own.map((edge, k) => edge * cell + (k % 2 ? -1 : 1) * inset[k]);
    const size = { width: right - left, height: bottom - top };
    return shape("rect", { class: "step", x: left, y: top, ...size, rx: 3 });
  });
  let lines = "";
  for (let i = 0; i <= nRows; i++) lines += `M0 ${i * cell}h${nColumns * cell}`;
  for (let j = 0; j <= nColumns; j++) lines += `M${j * cell} 0v${nRows * cell}`;
  let links = "";
  const dot = Math.round(cell * 0.4);
  for (let at = 0; at < pair.links.length; at += 2) {
    const [y, x] = pair.links.slice(at, at + 2).map((place) => middle(place) - dot / 2);
    links += `M${x} ${y}h${dot}v${dot}h${-dot}z`;
  }

  const svg = shape("svg", { role: "img", "aria-label": `The alignment of line ${pair.line}` });
  svg.append(...boxes, shape("path", { class: "lines", d: lines }));
  svg.append(shape("path", { class: "links", d: links }), ...labels.source, ...labels.target);
  byId("pair-grid").replaceChildren(svg);
  const { x, y, width, height } = svg.getBBox();
  const margin = 14; // a label grows when it turns bold
  svg.setAttribute("viewBox", `${x - margin} ${y - margin} ${width + 2 * margin} ${height + margin + 2}`);
  svg.setAttribute("width", width + 2 * margin);
  svg.setAttribute("height", height + margin + 2);
  return { boxes, labels };
}

function drawPair(system, pair, chosen) {
  const steps = stepsOf(pair);
  const { boxes, labels } = drawGrid(pair, steps);
  const rows = steps.map((step) => {
    const count = listedRule(system, step)?.count;
    const uses = element("span", "small", count === undefined ? "" : `${decimal(count)} uses`);
    const row = element("div", "", element("span", "swatch"), ruleView(step), uses);
    row.style.setProperty("--depth", step.depth);
    row.setAttribute("role", "link");
    return choice(row, () => jumpToRule(system, step));
  });

  function light(lit) {
    const roleOf = roles(lit);
    byId("pair-text").replaceChildren(...sentencesView(pair, roleOf));
    steps.forEach((step, k) => {
      for (const view of [boxes[k], rows[k]]) view.classList.toggle("chosen", step === lit);
    });
    for (const side of SIDES) {
      labels[side].forEach((label, at) => {
        label.setAttribute("class", roleOf(side, at) || (lit ? "outside" : ""));
      });
    }
  }

  steps.forEach((step, k) => {
    for (const view of [boxes[k], rows[k]]) {
      view.style.setProperty("--hue", (205 + k * GOLDEN_ANGLE) % 360);
      view.onmouseenter = () => light(step);
      view.onmouseleave = () => light(chosen);
    }
    // A box that listened for the focus would become a stop for Tab.
    Object.assign(rows[k], { onfocus: rows[k].onmouseenter, onblur: rows[k].onmouseleave });
    boxes[k].onclick = () => jumpToRule(system, step);
  });
  byId("pair-steps").replaceChildren(...rows);
  makeStop(rows[steps.indexOf(chosen)] ?? rows[0]);
  light(chosen);
}

function whyAbsent(system, line) {
  const run = system.absences.find(([first, last]) => first <= line && line <= (last ?? line));
  if (!run) return "is not on this page";
  const [, last, reason] = run;
  if (reason) return `was skipped (${reason})`;
  const heldOut = "was held out of training, to tune or to test on";
  if (!byId("pairs").dataset.holdsOut) {
    return last ? "is not in the sampled corpus" : "is past the end of the corpus";
  }
  return last ? heldOut : `${heldOut}, or is past the end of the corpus`;
}

function showPair(state) {
  const system = named(sampledSystems, state.system);
  const query = setQuery("pair-search", state.find);
  const found = search(system.pairs, query, SIDES).flat();
  const line = Number.parseInt(state.line) || undefined;
  const own = found.findIndex((pair) => pair.line === line);
  const isAbsent = line !== undefined && own < 0 && !query;
  const next = isAbsent ? found.findIndex((pair) => pair.line > line) : Math.max(own, 0);
  const place = next < 0 ? found.length - 1 : next;
  const pair = found[place];
  Object.assign(pairView, { found, place });

  const remark = isAbsent ? `Line ${line} ${whyAbsent(system, line)}. This is line ${pair.line}.` : "";
  const held =
    system.pairs.length < system.nPairs
      ? `The page holds ${whole(system.pairs.length)} of the ${plural(system.nPairs, "pair")}; ` +
        "scfg show --sentence has every one."
      : "";
  const status = pair
    ? `Pair ${whole(place + 1)} of ${whole(found.length)}, as sampled in sweep ${system.iteration}.`
    : "No pair on this page matches.";
  byId("pair-status").textContent = `${remark} ${status} ${held}`.trim();
  pressTab("pair-systems", system);
  // A button that is really disabled would lose the focus.
  byId("pair-previous").ariaDisabled = place <= 0;
  byId("pair-next").ariaDisabled = place >= found.length - 1;
  byId("pair-line").value = pair?.line ?? "";
  byId("pair-view").hidden = !pair;
  if (pair) drawPair(system, pair, own < 0 ? undefined : stepsOf(pair)[Number.parseInt(state.step)]);
}

function pairLink(system, pair, step) {
  const at = stepsOf(pair).indexOf(step);
  const state = { system: system.name, find: "", line: pair.line, step: at < 0 ? "" : at };
  const focus = () => stopOf(byId("pair-steps")) ?? byId("pair-line");
  return placeLink(element("a", "small", `line ${pair.line}`), "pairs", state, focus);
}

function startPairs() {
  if (!sampledSystems.length) {
    byId("pair-controls").hidden = byId("pair-view").hidden = true;
    byId("pair-status").textContent = "This page holds no sampled derivations.";
    return;
  }
  const turn = (by) => () => {
    const pair = pairView.found[pairView.place + by];
    if (pair) go("pairs", { line: pair.line, step: "" });
  };
  byId("pair-previous").onclick = turn(-1);
  byId("pair-next").onclick = turn(1);
  byId("pair-search").oninput = ({ target }) =>
    go("pairs", { find: target.value, line: "", step: "" }, target);
  byId("pair-line").onchange = ({ target }) =>
    go("pairs", { find: "", line: target.value, step: "" });
  makeTabs("pair-systems", sampledSystems, (system) => go("pairs", { system, step: "" }));
  views.pairs = showPair;
}
