// "None of these" and the other boxes exclude each other, and a required question needs a tick.
for (const group of document.querySelectorAll(".multiple")) {
  const boxes = [...group.querySelectorAll("input")];
  const validate = () => {
    const unanswered = "required" in group.dataset && !boxes.some((box) => box.checked);
    boxes[0].setCustomValidity(unanswered ? group.querySelector("[data-say]").textContent : "");
  };
  for (const ticked of boxes)
    ticked.addEventListener("input", () => {
      for (const box of boxes)
        if (box !== ticked && ("none" in box.dataset || "none" in ticked.dataset)) box.checked = false;
      validate();
    });
  validate();
}
