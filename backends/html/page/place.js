// The reader's place. The address holds what is worth passing on: a section or a rule, and the
// filter, order and page of the rules. The history entry adds what is open, and the browser keeps
// the scroll position. The page is drawn from these alone, so Back and reload need nothing more.

const PLACE_KEYS = ["rule", "search", "kind", "only", "sort", "page"];
const place = {};

// "#findings", "#rule=r3" or "#rules&search=age&page=2".
function addressOf({ section, ...rest }) {
  const pairs = PLACE_KEYS.filter((key) => rest[key]).map((key) => `${key}=${encodeURIComponent(rest[key])}`);
  return `#${[section, ...pairs].filter(Boolean).join("&")}`;
}

function savePlace() {
  const state = { rules: [...place.open], details: $$("details[open]").map(({ id }) => id) };
  history.replaceState(state, "", addressOf(place));
  for (const link of $$("nav a")) link.href = addressOf({ ...place, rule: "", section: link.dataset.section });
}

// An entry without a state is visited for the first time.
function visitPlace() {
  const { state } = history, parameters = new URLSearchParams(location.hash.slice(1));
  for (const key of PLACE_KEYS) place[key] = parameters.get(key) ?? "";
  place.section = $$("section:not([hidden])").find(({ id }) => parameters.has(id))?.id;
  place.open = new Set(state?.rules ?? (place.rule ? [place.rule] : place.open));
  if (state) for (const details of $$("details")) details.open = state.details.includes(details.id);
  showRules(!state);
  savePlace();
  const target = !state && ($("tr.addressed button") ?? (place.rule ? $("#rules h2") : place.section && $(`#${place.section} h2`)));
  if (!target) return;
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}

function goTo(address) {
  history[address === location.hash ? "replaceState" : "pushState"](null, "", address);
  visitPlace();
}

// Changes the rules in view without moving the page. Back undoes a `step`.
function refinePlace(changes, step = true) {
  if (step) history.pushState(null, "");
  Object.assign(place, { section: "rules", rule: "", page: "" }, changes);
  showRules(false);
  savePlace();
}

function followPlace() {
  addEventListener("popstate", visitPlace);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      goTo(link.getAttribute("href"));
    }
  });
  // `toggle` comes late, and for every list that starts open.
  addEventListener("click", (event) => event.target.closest("summary") && setTimeout(savePlace));
  visitPlace();
}
