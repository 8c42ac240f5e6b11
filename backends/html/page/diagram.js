// The picture of how rules chain. Attributes stand in columns, each to the right of those that it
// is concluded from, with a row for each conclusion; a link stands for the rules between two rows.
// Where rules form cycles no such order exists, and every attribute is drawn on both sides.

const MOST_COLUMNS = 6, MOST_CARDS = 24, MOST_VALUES = 20, MOST_ROWS = 36, MOST_LINKS = 600;
const ROOM = Math.min(1090, $("#chain").clientWidth - 36);
const ROW_HEIGHT = 22, CARD_WIDTH = ROOM < 540 ? 135 : 240, CARD_GAP = 5, MARGIN = 16;

const forbidden = { attribute: attributes.length, text: "never" };
const nameOf = (attribute) => attributes[attribute]?.name ?? "never";
const outcomes = (rule) => (rule.conclusions.length ? rule.conclusions : [forbidden]);

// The column of each concluded attribute, or null if there would be too many.
function chainDepths() {
  const depths = new Map();
  for (let changed = true; changed; ) {
    changed = false;
    for (const rule of rulesBesideAxioms) {
      const depth = 1 + largest(rule.premise, (c) => (c.op === "is unknown" ? 0 : (depths.get(c.attribute) ?? 0)));
      if (depth >= MOST_COLUMNS) return null;
      for (const { attribute } of outcomes(rule))
        if (depth > (depths.get(attribute) ?? 0)) changed = depths.set(attribute, depth);
    }
  }
  return depths;
}

const newRow = (label, title) => ({ label, title, rules: new Set(), links: [] });

function newCard(attribute, column) {
  const title = `${column ? "concluding on" : "reading"} ${nameOf(attribute)}`;
  return { attribute, column, head: newRow(nameOf(attribute), title), values: new Map() };
}

function newValue(condition) {
  const prefix = `${nameOf(condition.attribute)} `;
  const short = condition.text.startsWith(prefix) ? condition.text.slice(prefix.length) : null;
  return newRow(short?.replace(/^= "([^\\]*)"$|^= /, "$1") ?? condition.text, `concluding ${condition.text}`);
}

const busiest = (items, count, row) =>
  new Set([...items].sort((a, b) => row(b).rules.size - row(a).rules.size).slice(0, count));

// Cards for the attributes that are read (column 0) and concluded, cut down to the busiest.
function collectCards(depths) {
  const read = new Map(), concluded = new Map();
  for (const rule of rulesBesideAxioms) {
    for (const { attribute } of rule.premise)
      if (!depths?.has(attribute))
        getOrAdd(read, attribute, () => newCard(attribute, 0)).head.rules.add(rule);
    for (const condition of outcomes(rule)) {
      const { attribute } = condition;
      const card = getOrAdd(concluded, attribute, () => newCard(attribute, depths?.get(attribute) ?? 1));
      card.head.rules.add(rule);
      if (depths && condition !== forbidden)
        getOrAdd(card.values, condition, () => newValue(condition)).rules.add(rule);
    }
  }
  let omitted = 0;
  const keepOnly = (map, count, row) => {
    const kept = busiest(map.values(), count, row);
    for (const [key, item] of map) if (!kept.has(item)) omitted += map.delete(key);
  };
  for (const cards of [read, concluded]) keepOnly(cards, MOST_CARDS, (card) => card.head);
  const room = Math.min(MOST_VALUES, Math.floor(MOST_ROWS / concluded.size));
  for (const card of concluded.values()) keepOnly(card.values, room, (row) => row);
  return { read, concluded, omitted };
}

function collectLinks({ read, concluded }, depths) {
  const rowOf = (card, condition) => card?.values.get(condition) ?? card?.head;
  const bySource = new Map(), links = [];
  for (const rule of rulesBesideAxioms)
    for (const condition of rule.premise) {
      const cards = depths?.has(condition.attribute) ? concluded : read;
      const from = rowOf(cards.get(condition.attribute), condition);
      for (const conclusion of from ? outcomes(rule) : []) {
        const to = rowOf(concluded.get(conclusion.attribute), conclusion);
        if (!to || to.x <= from.x) continue;
        const link = getOrAdd(getOrAdd(bySource, from, () => new Map()), to,
          () => links[links.push({ from, to, rules: new Set() }) - 1]);
        link.rules.add(rule);
      }
    }
  return [...busiest(links, MOST_LINKS, (link) => link)];
}

const rowsOf = (card) => [card.head, ...card.values.values()];

// Gives each row its x and y, and returns the size of the picture and the gap between columns.
function layOut(cards) {
  const numbers = [...new Set(cards.map((card) => card.column))].sort((a, b) => a - b);
  const columns = numbers.map((number) =>
    cards.filter((card) => card.column === number).sort((a, b) => a.attribute - b.attribute));
  const cardHeight = (card) => rowsOf(card).length * ROW_HEIGHT + CARD_GAP;
  const columnHeight = (column) => column.reduce((sum, card) => sum + cardHeight(card), -CARD_GAP);
  const height = largest(columns, columnHeight);
  const gap = Math.max(50, Math.min(420, (ROOM - columns.length * CARD_WIDTH) / (columns.length - 1)));
  columns.forEach((column, i) => {
    let y = MARGIN + (height - columnHeight(column)) / 2;
    for (const card of column) {
      rowsOf(card).forEach((row, j) =>
        Object.assign(row, { x: MARGIN + i * (CARD_WIDTH + gap), y: y + j * ROW_HEIGHT }));
      y += cardHeight(card);
    }
  });
  return [2 * MARGIN + columns.length * (CARD_WIDTH + gap) - gap, 2 * MARGIN + height, gap];
}

// A link that skips a column goes under it, at the height `lane`, not behind its rows.
function linkPath({ from, to }, gap, lane) {
  const [x1, y1, x2, y2] = [from.x + CARD_WIDTH, from.y + ROW_HEIGHT / 2, to.x, to.y + ROW_HEIGHT / 2];
  const bend = (x, ya, yb) => `C${x + gap / 2} ${ya} ${x + gap / 2} ${yb} ${x + gap} ${yb}`;
  return `M${x1} ${y1}` + (x2 - x1 < gap + 1 ? bend(x1, y1, y2) :
    `${bend(x1, y1, lane)}H${x2 - gap}${bend(x2 - gap, lane, y2)}`);
}

function drawLink(link, heaviest, gap, lane) {
  const path = draw("path", {
    d: linkPath(link, gap, lane),
    "stroke-width": 0.8 + (Math.min(heaviest, 5) * link.rules.size) / heaviest,
  });
  link.from.links.push(path);
  link.to.links.push(path);
  return path;
}

function drawRow(row, card) {
  const paths = row === card.head ? rowsOf(card).flatMap((each) => each.links) : row.links;
  const trace = (on) => ({ currentTarget }) => {
    currentTarget.ownerSVGElement.classList.toggle("tracing", on);
    for (const path of paths) path.classList.toggle("traced", on);
  };
  const selection = addSelection(`${card.column}-${card.attribute}-${rowsOf(card).indexOf(row)}`, row.title, row.rules);
  const description = `${counted(row.rules.size, "rule")} ${row.title}`;
  return draw("a", {
    class: row !== card.head ? "value" : card.column ? "head" : "input",
    transform: `translate(${row.x} ${row.y})`, href: selection,
    onmouseenter: trace(true), onmouseleave: trace(false), onfocus: trace(true), onblur: trace(false),
  },
    draw("title", {}, description),
    draw("rect", { width: CARD_WIDTH, height: ROW_HEIGHT - 1, rx: 4 }),
    draw("text", { class: "caption", x: 8, y: ROW_HEIGHT / 2 }, row.label),
    draw("text", { class: "tally", x: CARD_WIDTH - 7, y: ROW_HEIGHT / 2 }, figure(row.rules.size)));
}

// Shortens the labels that would run into their tally. Measuring all first keeps it to one layout.
function fitLabels() {
  const shares = $$("#diagram .caption").map((label) =>
    [label, (CARD_WIDTH - 24 - label.nextSibling.getComputedTextLength()) / label.getComputedTextLength()]);
  for (const [label, share] of shares) {
    const letters = [...label.textContent];
    if (share < 1) label.textContent = `${letters.slice(0, share * letters.length - 1).join("")}…`;
  }
}

function showDiagram() {
  if (!rulesBesideAxioms.length) return showSection("chain");
  const depths = chainDepths();
  const found = collectCards(depths);
  const cards = [...found.read.values(), ...found.concluded.values()];
  const [width, height, gap] = layOut(cards);
  const links = collectLinks(found, depths);
  const heaviest = largest(links, (link) => link.rules.size);
  const picture = draw("svg", {
    id: "diagram", width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "How the rules chain",
    style: `--link-opacity: ${Math.max(0.1, Math.min(0.4, 20 / links.length))}`,
  },
    links.map((link) => drawLink(link, heaviest, gap, height - MARGIN / 2)),
    cards.map((card) => rowsOf(card).map((row) => drawRow(row, card))));
  showSection("chain",
    hint(depths ? "Rules lead from left to right. " :
      "The chains are circular or long: premises are on the left, conclusions on the right. ",
      "Numbers and line widths count rules, axioms aside. ",
      (found.omitted || links.length === MOST_LINKS) && "Only the busiest rows and lines are drawn. ",
      make("span", { class: "on-screen" }, "Choose a row to list its rules.")),
    make("div", { class: "panel scroll" }, picture));
  fitLabels();
}
