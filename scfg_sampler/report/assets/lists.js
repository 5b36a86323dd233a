// Lists and controls. A list is one stop for Tab, and the arrow keys move within it.

const ROWS_IN_A_PAGE = 10;

const stopOf = (list) => list.querySelector('[tabindex="0"]');

function makeStop(item, list = item?.parentElement) {
  if (!item) return;
  stopOf(list)?.setAttribute("tabindex", -1);
  item.tabIndex = 0;
}

// An item that is taller than its pane is read to its end before the arrow keys leave it.
function scrollWithin(item, by) {
  const pane = item.closest(".pane");
  if (!pane || item.offsetHeight <= pane.clientHeight) return false;
  const [outer, inner] = [pane, item].map((each) => each.getBoundingClientRect());
  const hidden = by > 0 ? inner.bottom - outer.bottom : outer.top - inner.top;
  if (hidden > 2) pane.scrollTop += by * Math.min(hidden, pane.clientHeight / 2);
  return hidden > 2;
}

// `extend` may add items when the keys go past an end, which is −1 or 1.
function arrowKeys(list, selector = ".choice", extend = () => {}) {
  const items = () => [...list.querySelectorAll(selector)];
  items().forEach((item, k) => (item.tabIndex = k ? -1 : 0));
  list.addEventListener("focusin", ({ target }) => {
    if (target.matches(selector)) makeStop(target, list);
  });
  list.onkeydown = (event) => {
    const item = event.target.closest(selector);
    const far = { PageDown: ROWS_IN_A_PAGE, PageUp: -ROWS_IN_A_PAGE, End: Infinity, Home: -Infinity };
    const by = { ArrowDown: 1, ArrowUp: -1, ...far }[event.key];
    if (!item || !by || event.altKey || event.shiftKey) return;
    event.preventDefault();
    if (Math.abs(by) === 1 && scrollWithin(item, by)) return;
    if (Number.isFinite(by) && !items()[items().indexOf(item) + by]) extend(Math.sign(by));
    const all = items();
    const next = all[Math.max(0, Math.min(all.indexOf(item) + by, all.length - 1))];
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
    next.onreach?.();
  };
}

// Makes an element act on Enter, and on a click that does not end a selection of its text.
function choice(made, act, { followsFocus = false, button = made } = {}) {
  made.classList.add("choice");
  made.tabIndex = -1;
  button.onclick = () => {
    const selection = getSelection();
    if (button !== made || selection.isCollapsed || !made.contains(selection.anchorNode)) act();
  };
  made.onkeydown = (event) => {
    if (event.target !== made || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    act();
  };
  if (followsFocus) made.onreach = () => act(made.parentElement);
  return made;
}

// Shows a long list a block at a time, from the block of the chosen item.
class LongList {
  constructor(name, blockSize, rowOf) {
    Object.assign(this, { blockSize, rowOf, items: [], rows: new Map(), first: 0, key: null });
    for (const part of ["pane", "list", "earlier", "more"]) this[part] = byId(`${name}-${part}`);
    this.earlier.onclick = () => this.extend(-1).at(-1).focus();
    this.more.onclick = () => this.extend(1)[0].focus();
    arrowKeys(this.list, ".choice", (end) => this.extend(end));
  }

  extend(end) {
    const from = end < 0 ? Math.max(0, this.first - this.blockSize) : this.first + this.rows.size;
    const items = this.items.slice(from, end < 0 ? this.first : from + this.blockSize);
    const rows = items.map((item) => this.rows.set(item, this.rowOf(item)).get(item));
    this.list[end < 0 ? "prepend" : "append"](...rows);
    this.first = Math.min(this.first, from);
    this.earlier.hidden = !this.first;
    this.more.hidden = this.first + this.rows.size === this.items.length;
    return rows;
  }

  // The rows stay while `settings` do. Returns the `wanted` item, or the first if it is not there.
  show(settings, find, wanted) {
    const key = JSON.stringify(settings);
    const isNew = key !== this.key;
    if (isNew) Object.assign(this, { key, items: find() });
    const at = Math.max(0, this.items.indexOf(wanted));
    const chosen = this.items[at];
    const hadFocus = this.list.contains(document.activeElement);
    if (isNew || !this.rows.has(chosen)) {
      Object.assign(this, { rows: new Map(), first: at - (at % this.blockSize) });
      this.list.replaceChildren();
      this.extend(1);
      this.pane.scrollTop = 0;
    }
    for (const [item, row] of this.rows) {
      row.ariaCurrent = row.classList.toggle("chosen", item === chosen) || null;
    }
    const row = this.rows.get(chosen);
    makeStop(row);
    if (row) this.reveal(row);
    if (hadFocus) row?.focus({ preventScroll: true });
    return chosen;
  }

  // Scrolls the pane, and not the page.
  reveal(row) {
    const [outer, inner] = [this.pane, row].map((each) => each.getBoundingClientRect());
    const top = outer.top + (this.pane.querySelector("thead")?.offsetHeight ?? 0);
    if (inner.bottom <= top + 1 || inner.top >= outer.bottom - 1) {
      this.pane.scrollTop += inner.top - top;
    }
  }
}

// A field that has the text already is left alone, so that an input method can go on composing.
function setQuery(id, text = "") {
  if (byId(id).value !== text) byId(id).value = text;
  return text;
}

// Sets a select to the value, or to its first if it has no such one. Returns what it is set to.
function select(id, value) {
  const { options } = byId(id);
  return (byId(id).value = ([...options].find((each) => each.value === value) ?? options[0]).value);
}

function makeTabs(id, offered, choose) {
  if (systems.length < 2) return;
  const tab = ({ name }) => Object.assign(element("button", "", name), { onclick: () => choose(name) });
  byId(id).append(...offered.map(tab));
}

function pressTab(id, system) {
  for (const tab of byId(id).children) tab.ariaPressed = tab.textContent === system.name;
}
