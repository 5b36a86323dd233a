// The sentences: an alignment grid with the sampled rules drawn over it, and the derivation.

const GOLDEN_ANGLE = 137.5;
const LONGEST_LABEL = 22;
const DEEPEST_INDENT = 14;

const pairView = { system: null, found: [], place: 0 };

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
    row.style.paddingLeft = `${0.4 + 0.8 * Math.min(step.depth, DEEPEST_INDENT)}rem`;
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
      view.onmouseenter = view.onfocus = () => light(step);
      view.onmouseleave = view.onblur = () => light(chosen);
    }
    boxes[k].onclick = rows[k].onclick;
  });
  byId("pair-steps").replaceChildren(...rows);
  light(chosen);
}

function showPair(place, chosen, remark = "") {
  const { system, found } = pairView;
  const pair = found[(pairView.place = place)];
  const held =
    system.pairs.length < system.nPairs
      ? `The page holds ${whole(system.pairs.length)} of the ${plural(system.nPairs, "pair")}; ` +
        "scfg show --sentence has every one."
      : "";
  const status = pair
    ? `Pair ${whole(place + 1)} of ${whole(found.length)}, as sampled in sweep ${system.iteration}.`
    : "No pair on this page matches.";
  byId("pair-status").textContent = `${remark} ${status} ${held}`.trim();
  byId("pair-previous").disabled = place <= 0;
  byId("pair-next").disabled = place >= found.length - 1;
  byId("pair-line").value = pair?.line ?? "";
  byId("pair-view").hidden = !pair;
  if (pair) drawPair(system, pair, chosen);
}

function showLine(system, line, chosen) {
  const { pairs } = system;
  Object.assign(pairView, { system, found: pairs });
  byId("pair-search").value = "";
  showTabs("pair-systems", sampledSystems, system, (other) =>
    showLine(other, pairView.found[pairView.place]?.line),
  );
  const next = pairs.findIndex((pair) => pair.line >= (line ?? 0));
  const place = next < 0 ? pairs.length - 1 : next;
  const isAbsent = line !== undefined && pairs[place].line !== line;
  showPair(place, chosen, isAbsent ? `Line ${line} is not on this page.` : "");
}

function jumpToPair(system, pair, step) {
  showLine(system, pair.line, step);
  byId("pairs").scrollIntoView();
}

if (sampledSystems.length) {
  byId("pair-search").oninput = ({ target }) => {
    pairView.found = search(pairView.system.pairs, target.value, SIDES).flat();
    showPair(0);
  };
  byId("pair-previous").onclick = () => showPair(pairView.place - 1);
  byId("pair-next").onclick = () => showPair(pairView.place + 1);
  byId("pair-line").onchange = ({ target }) => {
    if (target.value) showLine(pairView.system, Number(target.value));
  };
  showLine(sampledSystems[0]);
} else {
  byId("pair-controls").hidden = byId("pair-view").hidden = true;
  byId("pair-status").textContent = "This page holds no sampled derivations.";
}
