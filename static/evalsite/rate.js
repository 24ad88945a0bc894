// Comforts only: every page works without this file. It runs before the questions' own scripts.
document.documentElement.classList.add("keys");

const PATIENCE_MS = 15000;
const loadedAt = Date.now();
const answers = document.querySelector("form[data-now]");
let sending = false;

for (const card of document.querySelectorAll(".pinned"))
  new ResizeObserver(() => card.style.setProperty("--height", `${card.offsetHeight}px`)).observe(card);

// Where a layout has no Latin letter or plain digit on a key, the key's place stands for it.
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase();
}

// The fields that were answered on this page. Answers that it came with, to be corrected, do not count.
const answered = new Set();
addEventListener("click", ({ target }) => answered.add(target.name));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || sending) return;
  if (event.target.matches("textarea, select, [type=number]")) return;
  if (event.key === "Enter" && event.target.matches("body, .document, .words")) {
    const button = document.querySelector("form .button:not(.plain)");
    // Consent is given on purpose, never by a stray key.
    if (button?.form.elements.step) button.click();
    return;
  }
  // Questions can share a key. It goes to one that is still to be answered, preferably the focused one.
  const options = [...document.querySelectorAll(`[aria-keyshortcuts="${keyOf(event)}"]:enabled`)];
  const open = options.filter(({ name }) => !answered.has(name));
  const candidates = open.length ? open : options;
  const option = candidates.find(({ name }) => name === event.target.name) ?? candidates[0];
  if (!option) return;
  event.preventDefault();
  option.click();
  option.focus();
});

function say(place, words) {
  const text = words ? [document.getElementById(words).content.cloneNode(true)] : [];
  document.getElementById(place).replaceChildren(...text);
}

// While a submit is under way the answers cannot be changed, so the screen shows what was sent.
function setSending(now) {
  sending = now;
  for (const part of document.querySelectorAll("fieldset, #report, .button")) part.disabled = now || part.hidden;
  say("progress", now && "sending");
}

// The page stays until the server says what became of the answers, so a failure loses nothing.
async function send(form, destination) {
  if (sending) return;
  const body = new URLSearchParams(new FormData(form));
  // The server's time, which tells it which of two submits was made last. Devices' clocks differ.
  body.set("sent.at", Number(answers.dataset.now) + Math.max(Date.now() - loadedAt, 0));
  const focused = document.activeElement;
  say("problem");
  setSending(true);
  const response = await fetch(location.pathname, {
    method: "POST",
    body,
    headers: { "X-Requested-With": "fetch" },
    redirect: "error",
    signal: AbortSignal.timeout?.(PATIENCE_MS),
  }).catch(() => null);
  if (response?.status === 204) {
    const next = response.headers.get("Location");
    return location.replace(destination && next.endsWith("saved=1") ? destination : next);
  }
  setSending(false);
  if (response?.status === 400) return HTMLFormElement.prototype.submit.call(form);
  say("problem", "unconfirmed");
  focused.focus();
}

addEventListener("submit", (event) => {
  if (!("answers" in event.target.dataset)) return;
  event.preventDefault();
  send(event.target);
});

const typed = () => new URLSearchParams(new FormData(answers)).toString();

// An expert's changes are saved on the way to another of their answers.
if (answers?.querySelector("a[data-saves]"))
  addEventListener("DOMContentLoaded", () => {
    const stored = typed();
    for (const link of answers.querySelectorAll("a[data-saves]"))
      link.addEventListener("click", (event) => {
        if (typed() === stored) return;
        event.preventDefault();
        if (answers.reportValidity()) send(answers, link.href);
        else document.getElementById("discard").hidden = false;
      });
  });

// An unsent answer is kept in this tab while its page is left, as for correcting the one before.
if (answers?.dataset.draft)
  try {
    const key = answers.dataset.draft;
    const draft = sessionStorage.getItem(key);
    const values = new URLSearchParams(draft ?? "");
    for (const field of answers.querySelectorAll("fieldset [name]")) {
      if (!values.has(field.name)) continue;
      if (field.matches("[type=radio], [type=checkbox]"))
        field.checked = values.getAll(field.name).includes(field.value);
      else field.value = values.get(field.name);
      if (field.checked) answered.add(field.name);
    }
    addEventListener("pagehide", () =>
      sending ? sessionStorage.removeItem(key) : sessionStorage.setItem(key, typed()),
    );
  } catch {
    // A browser that refuses cookies refuses this storage too.
  }
