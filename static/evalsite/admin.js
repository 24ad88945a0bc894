// Replace parts of this page, by id, with those of a newer copy. What was unfolded stays so.
const served = new WeakMap();
async function refresh(parts, options, address = location.href) {
  const response = await fetch(address, options).catch(() => null);
  if (response?.status === 404 && address === location.href) location.reload(); // It was deleted.
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of parts) {
    const fresh = page.getElementById(part.id)?.innerHTML;
    if (fresh === undefined) part.querySelector("[data-busy]")?.parentElement.remove();
    if (fresh === undefined || fresh === (served.get(part) ?? part.innerHTML)) continue;
    const open = [...part.querySelectorAll("details")].map((details) => details.open);
    served.set(part, (part.innerHTML = fresh));
    part.querySelectorAll("details").forEach((details, place) => (details.open ||= open[place]));
  }
}

// The parts with data-live follow the server for as long as anything is data-busy.
(async function follow() {
  if (document.querySelector("[data-busy]") && !document.hidden) await refresh(document.querySelectorAll("[data-live]"));
  setTimeout(follow, 2000);
})();

// A part with data-source always follows that address.
setTimeout(async function watch() {
  const part = document.querySelector("[data-source]");
  if (part && !document.hidden) await refresh([part], {}, part.dataset.source);
  setTimeout(watch, 4000);
}, 4000);

// A form with data-estimate updates that part at each change.
let pending;
addEventListener("change", ({ target: { form } }) => {
  if (!form?.dataset.estimate) return;
  pending?.abort();
  pending = new AbortController();
  const options = { method: "POST", body: new FormData(form), signal: pending.signal };
  refresh([document.getElementById(form.dataset.estimate)], options);
});

// One click selects a value that is meant to be pasted elsewhere.
addEventListener("focusin", ({ target }) => target.matches(".es [readonly]") && target.select());

// A button with data-copy copies the value of the field with that id.
addEventListener("click", async ({ target }) => {
  const button = target.closest("button[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard only on HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});

// The choices for one file's columns go with that file, and its rows of headers change them.
addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    const stored = target.closest(".field")?.querySelectorAll(".stored") ?? [];
    for (const outdated of [...stored, ...target.form.querySelectorAll(".picker, #preview, #meanings")]) outdated.remove();
  }
  if ("resubmit" in target.dataset) target.form.requestSubmit();
});

// Tabs share the cookie that names the project, so each sets it to its own before it is used.
for (const type of ["pointerdown", "keydown", "submit", "focus"]) {
  const stay = () => {
    const project = document.querySelector("meta[name=project]")?.content;
    if (project) document.cookie = `project=${project}; path=/admin/; max-age=31536000; samesite=lax`;
  };
  addEventListener(type, stay, true);
}
