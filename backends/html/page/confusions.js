// The mistakes for one goal: the worst ranked, each class's share, and the whole matrix.

const MOST_MATRIX_VALUES = 40, MOST_CONFUSIONS = 10, FEW_CLASSES = 4;

const answerName = (classes, answer) => (answer < classes.length ? label(classes[answer]) : faint("no answer"));

function worstConfusions({ classes, cells, tally }) {
  const mistakes = cells.filter(([given, answer]) => given !== answer).sort((a, b) => b[2] - a[2]);
  const line = ([given, answer, count]) => make("tr", {}, cell(label(classes[given])), cell(answerName(classes, answer)),
    numberCell(figure(count)), numberCell(percent(count / tally[given].rows)));
  return [make("h4", {}, "The commonest mistakes"),
    mistakes.length ? table(["Truth", "Answered", "Rows", "Of its class"], mistakes.slice(0, MOST_CONFUSIONS).map(line), 2) :
      hint("There are none."),
    mistakes.length > MOST_CONFUSIONS && hint(`And ${counted(mistakes.length - MOST_CONFUSIONS, "other kind")}.`)];
}

function classTable({ classes, tally }) {
  const share = (part, whole) => numberCell(whole > 0 ? percent(part / whole) : faint("–"));
  return table(["Class", "Rows", ["Found", aside("sensitivity")], ["Right if answered", aside("precision")]],
    tally.map(({ rows, right, answered }, i) => rows + answered > 0 &&
      make("tr", {}, rowHeading(unbroken(classes[i])), numberCell(figure(rows)), share(right, rows), share(right, answered))), 1);
}

function confusionMatrix({ classes, cells, tally, unanswered }) {
  const answers = unanswered ? [...classes, "no answer"] : classes;
  const counts = classes.map(() => answers.map(() => 0));
  for (const [given, answer, count] of cells) if (answer < answers.length) counts[given][answer] = count;
  const line = (row, given) => make("tr", {}, rowHeading(unbroken(classes[given])), row.map((count, answer) =>
    !count ? make("td", { class: "faint" }, "·") :
      make("td", { class: answer === given ? "hit" : "miss", style: `--heat: ${12 + (28 * count) / tally[given].rows}%` }, figure(count))));
  const heading = (name) => make("span", { class: answers.length > 7 ? "upright" : undefined }, name);
  return fill(table(["truth ↓ answered →", ...answers.map(heading)], counts.map(line)), { class: "matrix" });
}

const mistakesCard = (result, source) => make("div", { class: "panel mistakes" }, worstConfusions(result),
  result.classes.length <= FEW_CLASSES && [make("h4", {}, "Each class"), classTable(result)], hint(source));

const confusionDetails = (result, source) => [
  result.classes.length > FEW_CLASSES &&
    disclosure(`classes-${result.goal}`, "Each class", false, scroller("Each class", classTable(result)), hint(source)),
  result.classes.length <= MOST_MATRIX_VALUES &&
    disclosure(`matrix-${result.goal}`, "Confusion matrix", false, scroller("Confusion matrix", confusionMatrix(result)), hint(source))];
