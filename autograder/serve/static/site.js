// Every page works without this script, but for opening a link. It sends forms without leaving the
// page, so that a refusal loses nothing that was typed or chosen, and it follows work under way.

const $ = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const two = (number) => String(number).padStart(2, "0");
const day = (time) => `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
const minute = (time) => `${two(time.getHours())}:${two(time.getMinutes())}`;

const served = new WeakMap(); // Each live part as the server last sent it.
const edited = new WeakSet();
let timer;
let shown = 0; // Counts pages, so that a slow reply cannot land on a later one.

// The token is signed anew for every page, and would make each part look changed.
const content = (part) => part.outerHTML.replace(/name="csrf_token" value="[^"]*"/g, "");

function prepare(root) {
  for (const part of [root, ...all("[data-live]", root)]) served.set(part, content(part));
  for (const element of all("time", root)) {
    const time = new Date(element.dateTime);
    const zone = time.toLocaleTimeString("en", { timeZoneName: "shortOffset" }).split(/\s/).pop();
    element.textContent = `${day(time)} ${minute(time)} (${zone.replace("GMT", "UTC")})`;
  }
  for (const input of all("input[data-time]", root)) {
    const time = new Date(input.dataset.time);
    input.value = `${day(time)}T${minute(time)}`;
  }
}

// Soon at first, since most checks take under a second; less often as the wait goes on, or
// where the server says that it will be long.
function follow(waitMs = 150) {
  clearTimeout(timer);
  if (!$("[data-busy]")) return;
  const asked = shown;
  timer = setTimeout(async () => {
    try {
      const response = await fetch(location.pathname);
      const page = parse(await response.text());
      if (asked !== shown) return;
      if (response.ok) refresh(page);
      else if (response.status < 429) return location.reload();
    } catch {
      // The server may be restarting, and takes up the work again when it is back.
    }
    follow(Math.min(waitMs * 1.2, 2000));
  }, Math.max(waitMs, $("[data-busy]").dataset.busy));
}

function refresh(page) {
  for (const part of all("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh) return show(page);
    if (!edited.has(part) && content(fresh) !== served.get(part)) {
      part.replaceWith(fresh);
      prepare(fresh);
    }
  }
}

function show(page) {
  shown += 1;
  document.title = page.title;
  document.body.replaceWith(page.body);
  prepare(document.body);
}

function complain(form, text) {
  $(".refusal")?.remove();
  const note = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
  note.className = "refusal notice bad text";
  form.after(note);
  note.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const body = new FormData(form);
  if (button?.name) body.set(button.name, button.value);
  const bytes = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > form.dataset.mb * 2 ** 20) return complain(form, form.dataset.large);
  const headers = { "X-Time-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone };
  const response = await fetch(form.action, { method: "POST", body, headers });
  const page = parse(await response.text());
  const problem = $("#problem", page)?.textContent;
  if (problem || !$("main", page)) return complain(form, problem ?? document.body.dataset.offline);
  const moved = response.redirected && response.url !== location.href;
  if (moved) history[form.id === "door" ? "replaceState" : "pushState"](null, "", response.url);
  show(page);
  const news = $(".notice.bad, [role=status]");
  if (moved || !response.redirected) scrollTo(0, 0);
  news?.scrollIntoView({ block: news.role === "alert" ? "center" : "nearest" });
  follow();
}

addEventListener("submit", async (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return event.preventDefault();
  if ("download" in form.dataset) return;
  event.preventDefault();
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    complain(form, document.body.dataset.offline);
  } finally {
    form.ariaBusy = "false";
  }
});

addEventListener("input", ({ target }) => {
  const part = target.closest("[data-live]");
  if (part && target.matches("input:not([type=checkbox])")) edited.add(part);
  const name = target.name === "notebook" && target.form.elements.name;
  if (name && !name.value && target.files[0]) {
    name.value = target.files[0].name.replace(/[\s_.-]*(solved|solutions?|参考答案|答案)?\.ipynb$/i, "");
  }
});

addEventListener("click", ({ target }) => {
  if (target.id === "print") print();
});

function enter() {
  if (!$("#door") || !location.hash) return;
  $("#key").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname); // The next person at this computer can go back.
  $("#door").requestSubmit();
}

addEventListener("hashchange", enter);
addEventListener("popstate", () => location.hash || location.reload());
prepare(document.body);
enter();
follow();
