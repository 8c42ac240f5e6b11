// Numbers, conditions and strengths, as the reader sees them.

const wholeFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const factorFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const listFormat = new Intl.ListFormat("en-GB");

const figure = (number) => wholeFormat.format(number);
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const signed = (number) => (number > 0 ? `+${number}` : number < 0 ? `−${-number}` : "0");
const listOf = (names) => listFormat.format(names);
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

// 100% means all, and 0% none.
const percent = (share) =>
  `${share <= 0 ? 0 : share > 1 - 1e-12 ? 100 : Math.min(99.9, Math.max(0.1, 100 * share)).toFixed(1)}%`;

// A line ends between values and not inside one, unless the value could not fit on any line.
const LONGEST_UNBROKEN = 32;
const unbroken = (text) => /^\w{1,20}[,}]?$/.test(text) ? text :
  make("span", { class: text.length > LONGEST_UNBROKEN ? "long" : "whole" }, text);
const inWords = (text, show = unbroken) =>
  text.match(/(?:"(?:[^"\\]|\\.)*"|[^ ])+/g)?.map((word, i) => [i > 0 && " ", show(word)]);
const ESCAPES = { n: "\n", r: "\r", t: "\t" };
const unescaped = (text) => text.replace(/\\(?:x([0-9a-f]{2})|(.))/g, (_, code, letter) =>
  (code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter)));
const unquoted = (word) => (/^".*"$/s.test(word) ? unescaped(word.slice(1, -1)) : word);

const label = (text) => make("b", { class: "label" }, unbroken(text));
const conditionList = (list) =>
  list.map(({ text }, i) => [i > 0 && faint(" and "), make("span", { class: "condition" }, inWords(text))]);
const ruleLink = (rule, text = rule.name) => make("a", { href: addressOf({ rule: rule.name }) }, unbroken(text));

const oddsFactor = (rule) => 1 / (1 - rule.certainty);

function strengthOf(rule) {
  if (!rule.goal) return rule.kind;
  if (rule.points) return counted(rule.points, "point");
  if (rule.kind === "list") return `${percent(rule.certainty)} likely`;
  if (rule.lift !== null) return `${percent(rule.certainty)} confidence`;
  if (!rule.goal.calibrated) return `certainty ${rule.certainty}`;
  return rule.certainty < 1 ? `odds ×${factorFormat.format(oddsFactor(rule))}` : "decisive";
}

// The rows that the report was given. Only `learn` knows whether the rules have seen them.
const sampleName = sample && (sample.training ? `the ${counted(sample.count, "training row")}` :
  `the ${counted(sample.count, "row")}`) + (sample.files.length ? ` of ${listOf(sample.files)}` : "");
