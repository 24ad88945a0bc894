// Shows a question only after certain answers. The server applies the same rule to what is sent.
for (const form of new Set([...document.querySelectorAll("[data-when]")].map((part) => part.form))) {
  // A rule is an option's value, or a slider's lowest and highest number.
  const meets = (answer, rule) =>
    Array.isArray(rule) ? answer !== "" && rule[0] <= answer && answer <= rule[1] : answer === rule;

  // In the page's order, so that hiding a question also hides those that depend on it.
  const update = () => {
    for (const question of form.querySelectorAll("[data-when]")) {
      const answers = new FormData(form);
      const shown = Object.entries(JSON.parse(question.dataset.when)).every(([name, rules]) =>
        answers.getAll(name).some((answer) => rules.some((rule) => meets(answer, rule))),
      );
      question.hidden = question.disabled = !shown;
    }
  };
  form.noValidate = false;
  for (const type of ["input", "change"]) form.addEventListener(type, update);
  update();
}
