// At each change, the server says what the batch takes, which fields apply, and what is wrong.
{
  const form = document.querySelector("form.launch");
  let pending;

  // A field's notes and errors follow the server. What is being typed into it stays.
  function update(part, fresh) {
    part.hidden = fresh.hidden;
    if (part.matches("details")) {
      part.open ||= Boolean(fresh.querySelector(".error"));
    } else if ("varies" in part.dataset) {
      if (!part.contains(document.activeElement)) part.innerHTML = fresh.innerHTML;
    } else if (part.querySelector(".field")) {
      const stored = [...fresh.querySelectorAll(".stored")];
      if (stored.length) {
        // The file is now on the server, and need not be sent again.
        const input = part.querySelector("[type=file]");
        for (const old of part.querySelectorAll(".stored")) old.remove();
        input.value = "";
        input.after(...stored);
      }
      for (const old of part.querySelectorAll(".field > p")) old.remove();
      part.querySelector(".field").append(...fresh.querySelectorAll(".field > p"));
    }
  }

  form.addEventListener("change", async () => {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const estimate = document.getElementById("estimate");
    estimate.ariaBusy = "true";
    const text = await fetch(location.href, { method: "POST", body: new FormData(form), signal })
      .then((response) => response.text())
      .catch(() => "");
    if (signal.aborted) return;
    const page = new DOMParser().parseFromString(text, "text/html");
    const fresh = [...page.querySelectorAll("[data-part]")];
    if (fresh.length) {
      form.querySelectorAll("[data-part]").forEach((part, place) => update(part, fresh[place]));
      estimate.innerHTML = page.getElementById("estimate").innerHTML;
    } else {
      estimate.textContent = "The estimate could not be updated. Press Update to try again.";
    }
    estimate.ariaBusy = "false";
  });

  form.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
}
