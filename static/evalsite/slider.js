// Puts a slider before each number field. The field stays the answer, and is empty until either is used.
for (const box of document.querySelectorAll(".slider")) {
  const THUMB_REM = 1.6; // As in rate.css.
  const SWIPE_PX = 10;
  const GLIDE_MS = 50;
  const field = box.querySelector("input");
  const slider = Object.assign(document.createElement("input"), {
    type: "range",
    min: field.min,
    max: field.max,
    step: box.dataset.step,
  });
  slider.setAttribute("aria-label", field.getAttribute("aria-label"));
  const follow = () => {
    slider.value = field.value || (Number(field.min) + Number(field.max)) / 2;
    box.classList.toggle("untouched", !field.value);
  };
  const answer = () => {
    field.value = slider.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const answerAt = (x) => {
    const { left, width } = slider.getBoundingClientRect();
    const thumb = THUMB_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
    const share = (x - left - thumb / 2) / (width - thumb);
    const rtl = getComputedStyle(slider).direction === "rtl";
    slider.value = Number(field.min) + (field.max - field.min) * (rtl ? 1 - share : share);
    answer();
  };

  // Chromium moves the thumb as soon as a finger lands, even if it then scrolls the page, and an
  // iPhone does not move it for a tap. So only a tap or a sideways swipe answers, at the finger's place.
  let touch = null;
  let scrolledAt = -Infinity;
  let flung = false; // The browser cancels a touch when it takes it over for scrolling.
  addEventListener("scroll", ({ timeStamp }) => (scrolledAt = timeStamp));
  addEventListener("pointercancel", () => (flung = true));
  addEventListener("scrollend", () => (flung = false));
  slider.addEventListener("pointerdown", ({ pointerType, clientX, clientY, timeStamp }) => {
    // A finger that lands on a page which is still gliding only stops it.
    const gesture = flung && timeStamp - scrolledAt < GLIDE_MS ? "scroll" : "tap";
    touch = pointerType === "mouse" ? null : { x: clientX, y: clientY, gesture, down: true };
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!touch?.down) return;
    const [across, along] = [Math.abs(clientX - touch.x), Math.abs(clientY - touch.y)];
    if (touch.gesture === "tap" && Math.max(across, along) > SWIPE_PX)
      touch.gesture = across > along ? "slide" : "scroll";
    if (touch.gesture === "slide") answerAt(clientX);
  });
  slider.addEventListener("pointercancel", () => touch && (touch.gesture = "scroll"));
  for (const type of ["touchend", "touchcancel"])
    slider.addEventListener(type, () => touch && (touch.down = false));
  slider.addEventListener("pointerup", ({ pointerType }) => {
    // A click on the very middle moves nothing, so it is no input.
    if (pointerType === "mouse") answer();
    else if (touch?.gesture === "tap") answerAt(touch.x);
    if (pointerType === "pen" && touch) touch.down = false;
  });
  slider.addEventListener("input", () => (touch?.down ? follow() : answer()));

  field.addEventListener("input", follow);
  // The wheel would change a number field that has the focus.
  field.addEventListener("wheel", () => field.blur(), { passive: true });
  box.prepend(slider);
  follow();
}
