// The box grows with its text, so that it never scrolls by itself, and the original can be restored.
for (const box of document.querySelectorAll(".edit")) {
  const [field, restore] = [box.querySelector("textarea"), box.querySelector("button")];
  const update = () => {
    restore.hidden = field.value === field.dataset.original;
    if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 8}px`;
  };
  field.addEventListener("input", update);
  // Its width changes when a phone is turned, or when a hidden question appears.
  let width = 0;
  new ResizeObserver(() => {
    if (field.offsetWidth === width) return;
    width = field.offsetWidth;
    requestAnimationFrame(() => {
      field.style.height = "";
      update();
    });
  }).observe(field);
  restore.addEventListener("click", () => {
    field.value = field.dataset.original;
    field.focus();
    update();
  });
  update();
}
