// The preview follows the typing. While the text has a fault, the last good preview stays.
{
  const [form, frame, fault, samples] = ["editor", "preview", "fault", "samples"].map((id) =>
    document.getElementById(id),
  );
  const text = form.elements.definition;
  let waiting, pending;

  // The preview keeps its place, but for bringing the question that is being typed into view.
  function place(scrolled) {
    frame.contentWindow.scrollTo(0, scrolled);
    if (document.activeElement !== text) return;
    const tables = [...text.value.slice(0, text.selectionStart).matchAll(/^\[.*/gm)];
    const name = /^\[questions\.([\w-]+)/.exec(tables.at(-1))?.[1];
    const [field] = name ? frame.contentDocument.getElementsByName(name) : [];
    field?.closest("fieldset")?.scrollIntoView({ block: "nearest" });
  }

  async function preview() {
    pending?.abort();
    pending = new AbortController();
    const body = new FormData(form);
    body.set("preview", "");
    const options = { method: "POST", body, signal: pending.signal, redirect: "manual" };
    const response = await fetch(location.href, options).catch(() => null);
    if (response?.type === "opaqueredirect" || response?.status === 403) {
      fault.hidden = false;
      fault.textContent = "Your login has ended. Reload this page and log in: your text will be kept.";
      return;
    }
    const page = await response?.text().catch(() => null);
    if (!page) return;
    fault.hidden = response.ok;
    if (response.ok) {
      const scrolled = frame.contentWindow.scrollY;
      frame.onload = () => place(scrolled);
      frame.srcdoc = page;
    } else {
      const said = new DOMParser().parseFromString(page, "text/html").getElementById("error");
      fault.textContent = said?.textContent ?? "The preview could not be made.";
    }
  }

  // Unsaved text is kept in this tab, so it survives a link, a reload and logging in again.
  const PREFIX = "questionnaire draft ";
  const draftKey = PREFIX + location.pathname + location.search;
  const FIELDS = ["name", "definition", "version"];
  const values = () => FIELDS.map((name) => form.elements[name].value);
  const same = (one, other) => [0, 1].every((place) => one[place].trim() === other[place].trim());
  const fill = (given) => FIELDS.forEach((name, place) => (form.elements[name].value = given[place]));
  const saved = "unsaved" in form.dataset ? null : values();
  const unsaved = () => !saved || !same(saved, values());
  let saving = false;

  function keepDraft() {
    if (unsaved()) sessionStorage.setItem(draftKey, JSON.stringify(values()));
    else sessionStorage.removeItem(draftKey);
  }

  function restoreDraft() {
    // A draft that has been saved may have started on another page, that for a new questionnaire.
    for (const key of Object.keys(sessionStorage).filter((each) => each.startsWith(PREFIX)))
      if (same(saved, JSON.parse(sessionStorage.getItem(key)))) sessionStorage.removeItem(key);
    const draft = sessionStorage.getItem(draftKey);
    if (!draft) return;
    fill(JSON.parse(draft));
    const notice = document.getElementById("restored");
    notice.hidden = false;
    notice.querySelector("button").addEventListener("click", () => {
      fill(saved);
      keepDraft();
      notice.hidden = true;
      preview();
    });
  }

  if (saved) restoreDraft();
  else keepDraft();
  form.addEventListener("input", keepDraft);
  form.addEventListener("submit", ({ submitter }) => (saving = submitter?.name !== "preview"));
  addEventListener("beforeunload", (event) => unsaved() && !saving && event.preventDefault());

  text.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(preview, 300);
  });
  samples.addEventListener("click", ({ target: { dataset } }) => {
    if (!dataset.sample) return;
    // A second question of one kind needs a name of its own.
    const name = /questions\.(\w+)/.exec(dataset.sample)[1];
    const before = text.value.split(`[questions.${name}`).length;
    text.value += dataset.sample.replace(name, before > 1 ? `${name}_${before}` : name);
    keepDraft();
    text.focus({ preventScroll: true });
    text.scrollTop = text.scrollHeight;
    preview();
  });
  samples.hidden = false;
  preview();
}
