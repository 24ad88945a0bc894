// Marking passages: choose words by clicks, taps, a drag or the arrow keys, and then their label.
for (const box of document.querySelectorAll(".spans")) {
  const [field, text, list, none, tools] = ["[type=hidden]", ".words", "ul", "[type=checkbox]", ".tools"].map(
    (part) => box.querySelector(part),
  );
  const buttons = [...box.querySelectorAll("[data-label]")];
  const category = box.querySelector("select");
  const said = (key) => box.querySelector(`[data-say=${key}]`).textContent;
  const letters = [...text.textContent]; // Offsets count code points, as the server does.
  const words = split();
  let marks = parse(field.value);
  let [anchor, cursor, dragging] = [null, -1, false];
  none.checked = field.value === "[]";

  function parse(value) {
    try {
      return JSON.parse(value).filter((mark) => buttons.some((b) => b.dataset.label === mark.label));
    } catch {
      return [];
    }
  }

  // A piece for each word and each mark of punctuation, and a last one for what the text lacks.
  function split() {
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    const [found, parts] = [[], []];
    let start = 0;
    for (const { segment } of segmenter.segment(text.textContent)) {
      const end = start + [...segment].length;
      const node = Object.assign(document.createElement("span"), { textContent: segment });
      if (segment.trim()) found.push({ node, start, end });
      parts.push({ node, start, end });
      start = end;
    }
    if ("omissions" in box.dataset) {
      const node = Object.assign(document.createElement("span"), { textContent: said("missing") });
      node.className = "omission";
      found.push({ node, start: null, end: null });
      parts.push(found.at(-1));
    }
    text.replaceChildren(...parts.map((part) => part.node));
    return Object.assign(found, { parts });
  }

  // What the text lacks is never part of a passage.
  function chosen() {
    if (anchor === null) return null;
    if (words[cursor].start === null || words[anchor].start === null) return words[cursor];
    const [first, last] = [words[Math.min(anchor, cursor)], words[Math.max(anchor, cursor)]];
    return { start: first.start, end: last.end };
  }

  const covers = (span, part) =>
    span.start === null || part.start === null
      ? span.start === part.start
      : span.start < part.end && part.start < span.end;
  const quote = (span) =>
    span.start === null ? said("missing") : letters.slice(span.start, span.end).join("");
  const buttonOf = (mark) => buttons.find((button) => button.dataset.label === mark.label);

  function draw() {
    const span = chosen();
    for (const part of words.parts) {
      const mark = marks.findLast((each) => covers(each, part));
      part.node.classList.toggle("chosen", Boolean(span && covers(span, part)));
      part.node.dataset.colour = mark ? buttonOf(mark).dataset.colour : "";
    }
    for (const button of buttons) button.disabled = !span;
    box.classList.toggle("pending", Boolean(span));
    category?.setCustomValidity("");
    box.querySelector("[role=status]").textContent = span ? quote(span) : "";
    list.replaceChildren(...marks.map(entry));
    none.disabled = marks.length > 0 && !span;
    field.value = marks.length || none.checked ? JSON.stringify(marks) : "";
    const unanswered = !field.value && "required" in box.dataset;
    none.setCustomValidity(span ? said("pending") : unanswered ? said("unanswered") : "");
  }

  function entry(mark) {
    const item = box.querySelector("template").content.cloneNode(true);
    item.querySelector("bdi").textContent = quote(mark);
    const label = item.querySelector("b");
    const kind = [...(category?.options ?? [])].find((option) => option.value === mark.category);
    label.textContent = buttonOf(mark).firstChild.textContent + (kind ? ` · ${kind.text}` : "");
    label.dataset.colour = buttonOf(mark).dataset.colour;
    item.querySelector("button").addEventListener("click", () => {
      marks = marks.filter((each) => each !== mark);
      draw();
      text.focus();
    });
    return item;
  }

  function label(button) {
    if (category && !category.value) {
      category.setCustomValidity(said("category"));
      return category.reportValidity();
    }
    const { start, end } = chosen();
    const added = { start, end, label: button.dataset.label, category: category?.value };
    // Several things can be missing, but the same words have one label for each category.
    const same = (mark) => mark.start === start && mark.end === end && mark.category === added.category;
    marks = [...marks.filter((mark) => start === null || !same(mark)), added];
    [anchor, none.checked] = [null, false];
    if (category) category.value = "";
    draw();
    text.focus({ preventScroll: true });
  }

  // The number of words from the cursor to the nearest one on another line.
  function toNextLine(way) {
    const top = (step) => words[cursor + step]?.node.offsetTop;
    let step = way;
    while (top(0) !== undefined && top(step) === top(0)) step += way;
    return step;
  }

  // The labels stay at the foot of the window while words are chosen, and must not cover those.
  function reveal() {
    const covered = words[cursor].node.getBoundingClientRect().bottom - tools.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered + 8);
  }

  function buttonFor({ code }) {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
    return anchor === null ? undefined : buttons.find((each) => each.dataset.key === digit);
  }

  const wordAt = (event) => words.findIndex((word) => word.node === event.target);
  let pressed = -1;
  text.addEventListener("pointerdown", (event) => ([pressed, dragging] = [wordAt(event), false]));
  text.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse" || !event.buttons || pressed < 0 || wordAt(event) < 0) return;
    [anchor, cursor, dragging] = [pressed, wordAt(event), true];
    draw();
  });
  addEventListener("pointerup", () => (pressed = -1));
  text.addEventListener("click", (event) => {
    const word = wordAt(event);
    if (dragging || word < 0) return;
    const again = anchor !== null && covers(chosen(), words[word]);
    [anchor, cursor] = [again ? null : (anchor ?? word), word];
    draw();
    reveal();
  });
  text.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !words.length) return;
    const forward = getComputedStyle(text).direction === "rtl" ? -1 : 1;
    const line = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const step = line
      ? toNextLine(line)
      : { ArrowRight: forward, ArrowLeft: -forward, End: Infinity, Home: -Infinity }[event.key];
    const button = buttonFor(event);
    if (step) {
      const from = Math.max(cursor, 0);
      cursor = Math.min(Math.max(cursor + step, 0), words.length - 1);
      anchor = event.shiftKey ? (anchor ?? from) : cursor;
      words[cursor].node.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Escape") anchor = null;
    else if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    if (button) return label(button);
    draw();
    if (step) reveal();
  });
  category?.addEventListener("change", draw);
  category?.addEventListener("keydown", (event) => {
    if (!buttonFor(event)) return;
    event.preventDefault();
    event.stopPropagation();
    label(buttonFor(event));
  });
  for (const button of buttons) button.addEventListener("click", () => label(button));
  none.addEventListener("change", () => {
    [anchor, none.checked] = [null, none.checked && !marks.length];
    draw();
  });
  box.classList.add("ready");
  draw();
}
