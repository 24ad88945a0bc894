// The box grows with its text, so that it never scrolls by itself, and the original can be restored.
for (const box of document.querySelectorAll(".edit")) {
  const [field, restore] = [box.querySelector("textarea"), box.querySelector("button")];
  const update = () => {
    restore.hidden = field.value === field.dataset.original;
    if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 8}px`;
  };
  field.addEventListener("input", update);
  new IntersectionObserver(update).observe(field); // A question may be hidden at first.
  addEventListener("resize", update);
  restore.addEventListener("click", () => {
    field.value = field.dataset.original;
    field.focus();
    update();
  });
  update();
}
