// What the exhibits and the ticked draft must show. Each list of places is paired with the sealed
// texts in order, so that nothing can be moved, left out or added.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const tickOf = (verdict) => `${TICKS[verdict][1]} ${t(TICKS[verdict][2])}`;

function* papers(events, ruled) {
  const disclosed = events.filter(Boolean);
  const figures = new Map(disclosed.filter(({ figure }) => figure).map(({ figure }) => [figure.name, figure]));
  const exhibits = disclosed.some(({ answer }) => answer !== undefined) ? disclosed.flatMap(({ exhibit }) => exhibit ?? []) : [];
  yield [all(".exhibit > h2"), exhibits.map(({ title }) => title)];
  for (const [index, section] of all(".exhibit").entries()) yield* ofExhibit(section, exhibits[index], figures);
  yield* ofDraft(disclosed.find(({ blocks }) => blocks) ?? { blocks: [], claims: [] }, figures, ruled);
}

function* ofExhibit(section, { title, columns, rows, notes }, figures) {
  const entries = rows.flatMap((row) => row.entries);
  const gaps = new Set(entries.flatMap((entry) => entry?.missing || []));
  const agreements = entries.flatMap((entry) => (entry?.figure && entry.agreement) || []);
  const counted = (kind) => entries.filter((entry) => entry?.agreement === kind).length;
  const kinds = ["agrees", "rounding", "differs"].filter(counted);
  yield [all(".said", section), [title, ...(rows.length ? columns : []), ...rows.map(({ label }) => label), ...gaps, ...notes]];
  yield [all(".value", section), entries.map((entry) => figures.get(entry?.figure)?.value ?? "")];
  yield [all(".tickmark", section), [...kinds, ...agreements].map(tickOf)];
  yield [all(".agreements strong", section), kinds.map(counted).map(String)];
}

function* ofDraft({ blocks, claims }, figures, ruled) {
  const [ties, differs, unsupported] = ["ties", "differs", "unsupported"].map((each) => claims.filter(({ verdict }) => verdict === each));
  const tally = t("{ties} of {count} numbers in the draft tie to the sources.");
  yield [all(".tallied"), ruled ? [tally.replace("{ties}", ties.length).replace("{count}", claims.length)] : []];
  yield [all(".tally .count"), ruled ? [ties, differs, unsupported].map(({ length }) => `${length}`) : []];
  for (const [list, listed] of [[".exceptions", [...differs, ...unsupported]], [".ticked", claims]]) {
    yield [all(`${list} .said`), listed.map(({ text }) => text)];
    yield [all(`${list} .tickmark`), listed.map(({ verdict }) => tickOf(verdict))];
  }
  const rowsOf = (name) => [...new Set(figures.get(name).inputs.map(({ row }) => row))].filter(Boolean).join(" · ");
  yield [all(".ticked .source-row"), claims.flatMap(({ figure }) => (figure ? rowsOf(figure) : []))];
  yield [all(".ticked .words"), blocks.flatMap(({ cells }) => cells)];
}
