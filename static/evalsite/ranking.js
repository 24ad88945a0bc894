// Stops a ranking that the server would refuse: an unfinished one, or one with a forbidden tie.
for (const box of document.querySelectorAll(".ranking")) {
  const rows = [...box.querySelectorAll("[role=radiogroup]")];
  const clear = box.querySelector("button");
  const validate = () => {
    const values = rows.flatMap((row) => row.querySelector(":checked")?.value ?? []);
    const tied = "distinct" in box.dataset && new Set(values).size < values.length;
    const unfinished = clear && values.length > 0 && values.length < rows.length;
    const message = tied || unfinished ? box.querySelector("[data-say]").textContent : "";
    box.querySelector("[type=radio]").setCustomValidity(message);
    if (clear) clear.hidden = !values.length;
  };
  box.addEventListener("input", validate);
  clear?.addEventListener("click", () => {
    for (const radio of box.querySelectorAll(":checked")) radio.checked = false;
    box.querySelector("[type=radio]").focus();
    validate();
  });
  validate();
}
