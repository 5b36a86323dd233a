// Where a pair's links allow a rule that its derivation does not use, such as one of Hiero's.
// The rule as a whole, and each of its gaps, must be a phrase pair: it has a link, and no link
// leaves it.

// The ways to lay a rule grow as a power of its gaps, so a search gives up after this many tries.
const MOST_TRIES = 500_000;

const byLength = (a, b) => a.source.length - b.source.length;

// The tightest target span that makes a phrase pair with a source span, if there is one.
function projection({ links }, [from, to]) {
  let [first, last] = [Infinity, -1];
  for (let at = 0; at < links.length; at += 2) {
    if (links[at] < from || links[at] >= to) continue;
    [first, last] = [Math.min(first, links[at + 1]), Math.max(last, links[at + 1])];
  }
  return last >= 0 && isPhrasePair(links, [from, to], [first, last + 1]) ? [first, last + 1] : null;
}

function isPhrasePair(links, source, target) {
  const within = ([from, to], place) => from <= place && place < to;
  for (let at = 0; at < links.length; at += 2) {
    if (within(source, links[at]) !== within(target, links[at + 1])) return false;
  }
  return true;
}

// Each way to lay the symbols on the words from `at`, as its end and the spans of its gaps.
function* layings(symbols, words, at, allows, effort, gaps = []) {
  const [symbol, ...rest] = symbols;
  if (symbol === undefined) yield { end: at, gaps };
  else if (!isGap(symbol)) {
    if (words[at] === symbol) yield* layings(rest, words, at + 1, allows, effort, gaps);
  } else {
    const gap = Number(symbol) - 1;
    for (let end = at + 1; end <= words.length - rest.length; end++) {
      if (rest.length && !isGap(rest[0]) && words[end] !== rest[0]) continue;
      if (--effort.left < 0) return;
      if (!allows(gap, [at, end])) continue;
      const laid = Object.assign([...gaps], { [gap]: [at, end] });
      yield* layings(rest, words, end, allows, effort, laid);
    }
  }
}

// The first fit, in the form of a derivation's step.
function fit(symbols, pair, effort) {
  const isPhrase = (_, span) => projection(pair, span);
  const [sources, targets] = SIDES.map((side) => pair[side].split(" "));
  for (let from = 0; from < sources.length; from++) {
    for (const f of layings(symbols.source, sources, from, isPhrase, effort)) {
      const source = [from, f.end];
      const tightest = projection(pair, source);
      const fills = (gap, span) => isPhrasePair(pair.links, f.gaps[gap], span);
      for (let start = tightest?.[0] ?? -1; start >= 0; start--) {
        if (!isPhrasePair(pair.links, source, [start, tightest[1]])) break;
        for (const e of layings(symbols.target, targets, start, fills, effort)) {
          const target = [start, e.end];
          if (!isPhrasePair(pair.links, source, target)) continue;
          const holes = f.gaps.map((span, k) => ({ spans: { source: span, target: e.gaps[k] } }));
          return { spans: { source, target }, holes };
        }
      }
    }
  }
  return null;
}

// Up to `most` fits, in the shortest pairs; and whether the search gave up.
function fitsOf(system, rule, most) {
  const symbols = Object.fromEntries(SIDES.map((side) => [side, rule[side].split(" ").filter(Boolean)]));
  const mayHold = (pair) => (side) => symbols[side].every((s) => isGap(s) || pair[side].includes(s));
  const [found, effort] = [[], { left: MOST_TRIES }];
  for (const pair of (system.shortest ??= system.pairs.toSorted(byLength))) {
    const step = SIDES.every(mayHold(pair)) && fit(symbols, pair, effort);
    if (step) found.push({ pair, step });
    if (found.length === most || effort.left < 0) break;
  }
  return { found, gaveUp: effort.left < 0 };
}
