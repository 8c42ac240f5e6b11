// How well the rules do. No figure is shown without the rows that it comes from.

const { measurements, training } = report; // the most telling measurement is first

for (const measurement of measurements)
  for (const result of measurement.goals) {
    result.tally = result.classes.map(() => ({ rows: 0, right: 0, answered: 0 }));
    for (const [given, answer, count] of result.cells) {
      result.tally[given].rows += count;
      if (answer === given) result.tally[given].right += count;
      if (answer < result.classes.length) result.tally[answer].answered += count;
    }
  }

const resultFor = (measurement, goal) => measurement?.goals.find((result) => result.goal === goal && result.rows > 0);
const measuredGoals = [...new Set(measurements.flatMap(({ goals }) => goals.filter(({ rows }) => rows > 0).map(({ goal }) => goal)))];

// How common a class is among the rows on which the rules' own counts are taken.
function classShare(goal, value) {
  const result = resultFor(measurements.find(({ folds }) => !folds), attributes.indexOf(goal));
  return result && !sample.weighted && result.tally[result.classes.indexOf(goal.values[value])]?.rows / result.rows;
}

function explainFolds({ folds, seed }) {
  const { rows, validatedRows, files, givenRules } = training, isPart = validatedRows < rows;
  return [
    isPart ? `To save time, ${figure(validatedRows)} were drawn at random from the ` : "The ",
    `${counted(rows, "row")}${files.length ? ` of ${listOf(files)}` : ""}${isPart ? ". They" : ""} were dealt at random (seed ${seed}) into ${folds} parts, `,
    "and each part was answered by rules learned in the same way from the other parts only. This estimates how the rules below, ",
    `learned from all the rows, will do on new cases of the same kind${isPart ? "; having seen more, they may do a little better" : ""}. `,
    "It is too kind if several rows come from one person or thing, or if cases change over time. ",
    givenRules > 0 && make("b", {}, `Every part also used the ${counted(givenRules, "rule")} that the input already had. ` +
      "If those were made from these rows, the figures flatter them.")];
}

// `name` heads a column, `on` follows a figure, and `method` says how the figures were made.
function originOf(measurement) {
  if (measurement.folds)
    return { name: "Unseen rows", on: `on unseen rows (${measurement.folds}-fold cross-validation)`, method: explainFolds(measurement) };
  return sample.training ? {
    name: "Training rows", on: `on ${sampleName}`,
    method: `The rules below, on ${sampleName}. They were fitted to these rows, so the figures flatter them.`,
  } : {
    name: "Given rows", on: `on ${sampleName}, which the rules may or may not have seen`,
    method: `The rules below, on ${sampleName}. This report cannot tell whether the rules were learned from these rows. If so, the figures flatter them.`,
  };
}

// Wilson's 95% interval.
function likelyRange(share, rows) {
  const z = 1.96, middle = share * rows + (z * z) / 2, half = z * Math.sqrt(share * (1 - share) * rows + (z * z) / 4);
  return [middle - half, middle + half].map((end) => percent(Math.min(1, Math.max(0, end / (rows + z * z))))).join(" to ");
}

const decimals = (number) => number.toFixed(3);

const figureLines = [
  ["accuracy", "Right", "The share of rows given their true answer.", percent],
  ["auc", "AUC", "How often a row of a class is rated above one of another. 1 is perfect.", decimals],
  ["logLoss", "Log loss", "The error of the probabilities, hard on confident mistakes. 0 is perfect.", decimals],
  ["brier", "Brier score", "The squared error of the probabilities. 0 is perfect.", decimals],
  ["cost", "Cost", "What the mistakes cost, on average for each row. 0 is perfect.", decimals],
];

function figuresTable(goal, measured) {
  const results = measured.map((measurement) => resultFor(measurement, goal)), [{ baseline }] = results;
  const hasBaseline = "accuracy" in baseline;
  const line = (name, meaning, values, ofBaseline) => values.some(Boolean) && make("tr", {},
    rowHeading(make("span", {}, name), " ", aside(meaning)),
    [...values, ...(hasBaseline ? [ofBaseline] : [])].map((value) => numberCell(value || faint("–"))));
  const range = ({ figures, rows }, { folds, weighted }) =>
    folds > 0 && !weighted && aside(`95% range: ${likelyRange(figures.accuracy, rows)}`);
  return table(["Figure", ...measured.map((each) => originOf(each).name), ...(hasBaseline ? ["Without rules"] : [])], [
    figureLines.map(([key, name, meaning, show]) => line(name, meaning,
      results.map((result, i) => key in result.figures && [show(result.figures[key]), key === "accuracy" && range(result, measured[i])]),
      key in baseline && show(baseline[key]))),
    line("No answer", "No rule decided, or rules conflicted. It counts as wrong.",
      results.map(({ unanswered, rows }) => unanswered > 0 && percent(unanswered / rows))),
    line("Rows", "Those whose true answer is known.",
      results.map(({ rows }, i) => [figure(rows), measured[i].weighted && aside("by weight")])),
  ], 1);
}

function thresholdTable({ goal, thresholds, classes, positive }, source) {
  const share = (value) => numberCell(value === undefined ? faint("–") : percent(value));
  const line = ({ threshold, flagged, found, alarms, precision }) =>
    make("tr", {}, rowHeading(percent(threshold)), [flagged, found, alarms, precision].map(share));
  return disclosure(`thresholds-${goal}`, "Other thresholds", false,
    scroller("Thresholds", table([["Flag ", unbroken(classes[positive]), " from"], "Rows flagged", "Found", "False alarms", "Right if flagged"],
      thresholds.map(line), 1)), hint(source));
}

function goalPerformance(goal) {
  const measured = measurements.filter((measurement) => resultFor(measurement, goal));
  const result = resultFor(measured[0], goal), source = `Measured ${originOf(measured[0]).on}.`;
  return [
    make("h3", {}, `Answers for ${attributes[goal].name}`),
    make("div", { class: "figures" }, scroller(`Figures for ${attributes[goal].name}`, figuresTable(goal, measured))),
    result.unlabelled > 0 && make("p", { class: "notice" }, `Left out of these figures: ${counted(result.unlabelled, "row")} `,
      "whose true answer is missing, or could not be read."),
    result.repeats > 0 && hint(`Of the unseen rows, ${figure(result.repeats)} have the same inputs as a row that was learned from. `,
      "withoutRepeats" in result && `The others are ${percent(result.withoutRepeats)} right.`),
    result.classes.length > 0 && [
      make("div", { class: "cards stretched" },
        result.roc?.length > 0 && "auc" in result.figures && rocFigure(result, source),
        result.calibration?.length > 0 && calibrationFigure(result, source),
        mistakesCard(result, source)),
      result.thresholds?.length > 0 && thresholdTable(result, source),
      confusionDetails(result, source)]];
}

function showPerformance() {
  if (!measuredGoals.length)
    return showSection("performance", (report.goals.length > 0 || decidedGoals.length > 0) && make("p", { class: "notice" },
      sample ? `There is no answer to compare with in ${sampleName}, so this report` : "This report was made without rows of data, so it",
      " says nothing of how often the answers are right."));
  const hasBaseline = measurements[0].goals.some(({ baseline }) => "accuracy" in baseline);
  showSection("performance",
    definitions([
      training?.excuse && ["Unseen rows", `Not measured: ${training.excuse}.`],
      ...measurements.map(originOf).map(({ name, method }) => [name, method]),
      hasBaseline && ["Without rules", `What could be had on the ${originOf(measurements[0]).name.toLowerCase()} by giving them all ` +
        "the same answer, with each class's share as its probability. Rules are worth what they gain over this."],
    ].filter(Boolean)),
    measuredGoals.map(goalPerformance));
}
