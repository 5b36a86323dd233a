// The address holds the place, as in #pairs?pairs.line=12&rules.find=haus.
// A control only changes the place, and each section's view draws all of it, controls included.

const SETTLE_MS = 150; // browsers refuse a page that rewrites its address too often

const views = {};
const current = { section: "", values: new URLSearchParams(), drawn: {}, run: null, timer: null };

function addressOf(section, values) {
  return `#${section}${values.size ? `?${values}` : ""}`;
}

// An empty value is the default, and is left out.
function amended(section, changes) {
  const values = new URLSearchParams(current.values);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") values.delete(`${section}.${name}`);
    else values.set(`${section}.${name}`, value);
  }
  values.sort();
  return values;
}

function draw(forced) {
  for (const [section, view] of Object.entries(views)) {
    const own = [...current.values].filter(([name]) => name.startsWith(`${section}.`));
    const key = JSON.stringify(own);
    if (current.drawn[section] === key && section !== forced) continue;
    current.drawn[section] = key;
    view(Object.fromEntries(own.map(([name, value]) => [name.slice(section.length + 1), value])));
  }
}

function settle() {
  clearTimeout(current.timer);
  if (current.timer) history.replaceState({}, "", addressOf(current.section, current.values));
  current.timer = null;
}

// Successive changes of one `run`, such as the letters of a search, are one step for Back.
function go(section, changes, run = null) {
  const values = amended(section, changes);
  if (run && run === current.run) {
    clearTimeout(current.timer);
    current.timer = setTimeout(settle, SETTLE_MS);
  } else {
    settle();
    const address = addressOf(section, values);
    if (address === location.hash) run = null;
    else history.pushState({}, "", address);
  }
  Object.assign(current, { section, values, run });
  draw(section);
}

// Also takes the screen and the focus there.
function jump(section, changes, focused = () => byId(section)) {
  go(section, changes);
  byId(section).scrollIntoView();
  focused().focus({ preventScroll: true });
  if (focused() !== byId(section)) focused().scrollIntoView({ block: "nearest" });
}

function placeLink(link, section, changes, focused) {
  const renew = () => (link.href = addressOf(section, amended(section, changes)));
  link.onpointerenter = link.onfocus = renew;
  renew();
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    jump(section, changes, focused);
  };
  return link;
}

// On Back and Forward the browser itself restores the scrolling.
function readAddress(isKnown) {
  clearTimeout(current.timer);
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  Object.assign(current, { section, values: new URLSearchParams(query), run: null, timer: null });
  draw();
  const target = section && byId(section);
  if (!target) return;
  target.focus({ preventScroll: true });
  if (!isKnown) target.scrollIntoView();
}
