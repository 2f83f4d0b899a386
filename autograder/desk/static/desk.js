// The server renders every page. This swaps pages in, sends forms, and maps keys to controls:
// pressing a letter clicks the element whose `data-key` it is.

const $ = (selector) => document.querySelector(selector);
const POLL_MS = 500;
const NUMBER = /^[\d.,]*$/;
const drafts = new Map(); // By form: the fields that differ from what is saved.
const groups = new Map(); // By form: whether "for all" was ticked. This outlasts a save.
const unfolded = new Map();
const tab = (sessionStorage.tab ??= Math.random().toString(36).slice(2));
let busy = false;
let edited = false; // Since the page was shown.
let ahead = { text: "", entered: false }; // Typed while the next page was on its way.
let fading, polling;

function say(text, isProblem = false) {
  clearTimeout(fading);
  $("#said").textContent = text;
  $("#said").className = isProblem ? "problem" : "";
  if (!isProblem) fading = setTimeout(() => ($("#said").textContent = ""), 2000 + 60 * text.length);
}

// One thing at a time, so that a key meant for one answer can never land on the next.
async function exclusively(work) {
  if (busy) return;
  busy = true;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch {
    say($("#view").dataset.offline, true);
  } finally {
    busy = false;
    if (ahead.text && $("#points")) {
      $("#points").value = ahead.text;
      remember($("#marking"));
      if (ahead.entered) toPoints();
    }
    ahead = { text: "", entered: false };
    document.body.ariaBusy = "false";
  }
}

async function show(address, addToHistory = true) {
  const response = await fetch(address);
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) return say(page.querySelector("#problem")?.textContent ?? text, true);
  $("#view").replaceWith(page.querySelector("#view"));
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.title;
  if (addToHistory && response.url !== location.href) history.pushState(null, "", response.url);
  if ($("#said").className) say("");
  scrollTo(0, 0);
  $(new URL(address, location).hash || null)?.scrollIntoView();
  prepare();
}

function prepare() {
  edited = false;
  for (const details of document.querySelectorAll("details[id]")) {
    details.open = unfolded.get(details.id) ?? details.open;
  }
  for (const form of document.forms) fill(form, drafts.get(keyOf(form)));
  if (!$("#marking")) return;
  $(".stops").scrollTop = $("[aria-current]").offsetTop - $(".stops").clientHeight / 3;
  tick(groups.get(keyOf($("#marking"))));
  toPoints();
}

const keyOf = ({ dataset }) => `${dataset.at} ${dataset.check ?? ""} ${dataset.kind ?? ""}`;
const textsOf = (form) => [...form.querySelectorAll("input[type=text], textarea")];

function fill(form, values = {}) {
  for (const field of textsOf(form)) field.value = values[field.name] ?? field.value;
  remember(form);
}

function remember(form) {
  const changed = textsOf(form).filter((field) => field.value !== field.defaultValue);
  drafts.set(keyOf(form), Object.fromEntries(changed.map((field) => [field.name, field.value])));
  form.classList.toggle("unsaved", changed.length > 0);
}

function tick(together) {
  if (together === undefined) return;
  groups.set(keyOf($("#marking")), together);
  if ($("#together")) $("#together").checked = together;
}

function toPoints() {
  // On a touch screen, focus would raise the keyboard over the answer.
  if (matchMedia("(pointer: coarse)").matches) return;
  $("#points").focus({ preventScroll: true });
  $("#points").select();
}

async function post(address, body, form) {
  const response = await fetch(address, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      "X-Tab": tab,
      "X-Time-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone,
      "X-CSRFToken": $("#view").dataset.csrf,
    },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (response.ok && form) drafts.delete(keyOf(form));
  if (reply.go) await show(reply.go);
  if ($("#marking")) {
    tick(reply.together);
    // What was undone can be mended and saved again, but must never cover a mark that stands.
    if (reply.undone && !$("#remove")) fill($("#marking"), reply.undone);
    if (reply.undone || document.activeElement === $("#points")) toPoints();
  }
  say(reply.problem ?? reply.said, !response.ok);
  watchFiles();
}

// Reports and the gradebook are written after the reply, so a failure there has to be asked for.
async function watchFiles() {
  const status = await fetch($("#view").dataset.status).then((r) => r.json()).catch(() => null);
  clearTimeout(polling);
  if (status?.busy === undefined) return;
  $(".behind").hidden = !status.problem;
  $(".behind span").textContent = status.problem;
  if (status.busy) polling = setTimeout(watchFiles, POLL_MS);
}

function save(form, removal = {}) {
  const { post: address, ...fixed } = form.dataset;
  const body = { ...fixed, ...Object.fromEntries(new FormData(form)), ...removal };
  exclusively(() => post(address, body, form));
}

function choose({ points, comment }) {
  const values = { points: $("#points").value, comment: $("#comment").value };
  if (comment === undefined || values.points === "") values.points = points;
  if (comment && !values.comment.includes(comment)) {
    values.comment = `${values.comment}\n${comment}`.trim();
  }
  fill($("#marking"), values);
  edited = true;
  toPoints();
}

addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.target);
});

addEventListener("click", (event) => {
  const control = event.target.closest("a, button, summary");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.matches("summary")) unfolded.set(control.parentNode.id, !control.parentNode.open);
  else if (control.dataset.remove) save(control.form, { [control.dataset.remove]: null });
  else if (control.matches(".discard")) {
    for (const field of textsOf(control.form)) field.value = field.defaultValue;
    remember(control.form);
  } else if (control.dataset.post) exclusively(() => post(control.dataset.post, {}));
  else if (control.dataset.points) choose(control.dataset);
  else if (control.matches("a[href^='/']:not([target], [download])")) {
    event.preventDefault();
    exclusively(() => show(control.href));
  } else if (control.matches("a[href^='http']")) control.target = "_blank";
});

addEventListener("input", ({ target }) => {
  if (target.id === "search") {
    const wanted = target.value.trim().toLowerCase();
    for (const row of $("#students").children) {
      row.hidden = !row.firstElementChild.textContent.toLowerCase().includes(wanted);
    }
  } else if (target.id === "together") tick(target.checked);
  else if (target.form) remember(target.form);
  edited ||= target.id === "points";
});

function typeAhead(key) {
  if (key === "Enter") ahead.entered = true;
  else if (key === "Backspace") ahead.text = ahead.text.slice(0, -1);
  else if (ahead.text && !ahead.entered) ahead.text += key;
  else if (NUMBER.test(key)) ahead = { text: key, entered: false };
}

// In the middle of typing points, only the form's own keys work, and after a word none does.
function isText(field, control) {
  if (field.id !== "points") return field.matches("textarea, input[type=text], #search");
  if (edited && control?.dataset.post) return true; // A stray word must never reach Undo.
  const isTyping = field.selectionEnd - field.selectionStart < field.value.length;
  return !control || (isTyping && !(NUMBER.test(field.value) && field.form.contains(control)));
}

addEventListener("keydown", (event) => {
  // Enter also confirms a word in a Chinese input method; Safari reports that only as code 229.
  if (event.isComposing || event.keyCode === 229 || event.altKey) return;
  const { key, target } = event;
  const isCommand = event.ctrlKey || event.metaKey;
  if (busy && !isCommand && (key.length === 1 || key === "Enter" || key === "Backspace")) {
    event.preventDefault(); // It would be typed into the answer that is being left.
    typeAhead(key);
  } else if (key === "Enter" && !event.shiftKey && target.matches("#marking :is(input, textarea)")) {
    event.preventDefault();
    if (!event.repeat) $("#marking").requestSubmit();
  } else if (key === "Escape" && $("#marking")) {
    edited = false;
    toPoints();
  } else if (isCommand) return;
  else if (/^[a-z]$/i.test(key)) {
    const control = $(`[data-key="${key.toLowerCase()}"]`);
    if (isText(target, control)) return;
    event.preventDefault();
    if (!event.repeat || control?.matches("a")) control?.click();
  } else if (NUMBER.test(key) && $("#marking") && !target.matches("textarea, #points")) toPoints();
});

addEventListener("popstate", () => exclusively(() => show(location.href, false)));
prepare();
watchFiles();
