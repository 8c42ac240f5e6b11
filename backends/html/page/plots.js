// The ROC and calibration plots: a unit square, with a diagonal to compare with.

const PLOT = { side: 240, left: 52, top: 10, right: 20, bottom: 44 }, TICKS = [0, 0.25, 0.5, 0.75, 1];
const plotX = (share) => PLOT.left + PLOT.side * share, plotY = (share) => PLOT.top + PLOT.side * (1 - share);
const polyline = (points, kind) => draw("polyline", { class: kind, points: points.map(([x, y]) => `${plotX(x)},${plotY(y)}`).join(" ") });

function unitPlot(description, [across, up], marks) {
  const width = PLOT.left + PLOT.side + PLOT.right, height = PLOT.top + PLOT.side + PLOT.bottom;
  return draw("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    TICKS.map((tick) => [
      polyline([[tick, 0], [tick, 1]], "grid"), polyline([[0, tick], [1, tick]], "grid"),
      draw("text", { x: plotX(tick), y: plotY(0) + 16 }, `${100 * tick}%`),
      draw("text", { class: "end", x: plotX(0) - 5, y: plotY(tick) + 4 }, `${100 * tick}%`)]),
    polyline([[0, 0], [1, 1]], "diagonal"), marks,
    draw("text", { x: plotX(0.5), y: height - 8 }, across),
    draw("text", { transform: `translate(11 ${plotY(0.5)}) rotate(-90)` }, up));
}

const plotFigure = (title, plot, ...caption) =>
  make("figure", { class: "panel" }, make("h4", {}, title), plot, make("figcaption", { class: "hint" }, caption));

function rocFigure({ roc, figures, rows, classes, positive, tally }, source) {
  const sought = tally[positive], curve = [[0, 0], ...roc.map(({ alarms, found }) => [alarms, found])];
  const [alarms, found] = [(sought.answered - sought.right) / (rows - sought.rows), sought.right / sought.rows];
  return plotFigure("Telling them apart (ROC)",
    unitPlot(`ROC curve, with an area of ${decimals(figures.auc)} under it`, ["False alarms among the others", "Found"],
      [polyline(curve, "curve"), draw("circle", { cx: plotX(alarms), cy: plotY(found), r: 5 })]),
    "A lower threshold finds more of ", label(classes[positive]), " and raises more false alarms. The dashed line is guessing. ",
    `The dot is the answers as given: ${percent(found)} found, ${percent(alarms)} false alarms. `, source);
}

function calibrationFigure({ calibration, classes, positive }, source) {
  const most = largest(calibration, ([, , rows]) => rows);
  const said = ([stated, observed, rows]) => `${counted(rows, "row")}: stated ${percent(stated)}, true ${percent(observed)}`;
  return plotFigure("Can the probabilities be trusted?",
    unitPlot(`Calibration. ${calibration.map(said).join("; ")}`, ["Stated probability", "How often it was true"],
      [polyline(calibration, "trend"), calibration.map((bin) =>
        draw("circle", { cx: plotX(bin[0]), cy: plotY(bin[1]), r: 2 + 6 * Math.sqrt(bin[2] / most) }, draw("title", {}, said(bin))))]),
    "Rows are grouped by the probability of ", positive === null ? "their likeliest answer" : label(classes[positive]),
    ". On the dashed line it means what it says; below, it is too high. Larger dots hold more rows. ", source);
}
