// Search that forgives case, accents, and the form and width of characters.

const ARROW = /→|(?<=\s)->(?=\s)/;
// Accents, and the vowel points of Hebrew and Arabic. The marks of other scripts are letters.
const OPTIONAL = /(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u0610-\u06ed]|\u0640/gu;
const PLAIN = { ß: "ss", ł: "l", ø: "o", đ: "d", ħ: "h", æ: "ae", œ: "oe" };

const folded = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/i\u0307|ı/g, "i")
    .replaceAll("ς", "σ")
    .replaceAll("’", "'")
    .replace(/\p{Cf}/gu, "");
const unaccented = (text) =>
  text
    .normalize("NFD")
    .replace(OPTIONAL, "")
    .normalize("NFC")
    .replace(/[ßłøđħæœ]/g, (letter) => PLAIN[letter]);
const squeezed = (text) => text.replace(/\s/g, "");

// A side in both spellings. Raw text is there both token by token and as it is written.
function searchable(item, side, withGaps) {
  const make = () => {
    const text = folded(item[side].replace(/\t(\d+)/g, withGaps ? "x$1" : ""));
    const written = text.includes(TOUCH) ? `${shown(text.replace(/\v | \v/g, TOUCH))} ` : "";
    const words = ` ${shown(text)} ${written}`;
    const isAll = withGaps || !item[side].includes(GAP);
    return [words, unaccented(words), isAll ? squeezed(text) : null];
  };
  return (item[`${side} to search ${withGaps}`] ??= make());
}

// From a query to a function that gives an item's rank in the order of `search`, or 4.
function ranker(query, sides, withGaps) {
  const terms = query.split(/\s+/).filter(Boolean);
  const plainTerms = terms.map(unaccented).filter(Boolean);
  const all = squeezed(query);
  return (item) => {
    if (!terms.length) return 0;
    const texts = sides.map((side) => searchable(item, side, withGaps));
    const holds = (form, edge) => (term) => texts.some((text) => text[form].includes(edge + term + edge));
    if (texts.some((text) => text[2] === all)) return 0;
    if (terms.every(holds(0, " "))) return 1;
    if (!plainTerms.length || !plainTerms.every(holds(1, ""))) return 4;
    return plainTerms.every(holds(1, " ")) ? 2 : 3;
  };
}

// Two lists. The first has the items with a side that is the query, then those with all its
// words, then those that have them but for accents. The second has them within longer words.
// An arrow in the query parts the source's words from the target's.
function search(items, query, sides) {
  const text = folded(query);
  if (!text.trim()) return [items, []];
  const withGaps = /x\d/.test(text);
  const parts = text.split(ARROW);
  const rankers =
    parts.length === 2 && squeezed(parts.join(""))
      ? parts.map((part, k) => ranker(part, [SIDES[k]], withGaps))
      : [ranker(text, sides, withGaps)];
  const found = [[], [], [], []];
  for (const item of items) found[Math.max(...rankers.map((rank) => rank(item)))]?.push(item);
  return [found.slice(0, 3).flat(), found[3]];
}
