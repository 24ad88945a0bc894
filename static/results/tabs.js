// Shows one section of the details at a time. Without this script, they all stand on the page.
(() => {
  const tabs = [...document.querySelectorAll(".results .tabs a")];
  const panelOf = (tab) => document.getElementById(tab.hash.slice(1));

  function show(chosen) {
    for (const tab of tabs) {
      panelOf(tab).hidden = tab !== chosen;
      tab.setAttribute("aria-current", tab === chosen);
    }
  }

  // An address may name a section, or something within one.
  function follow() {
    const target = document.getElementById(location.hash.slice(1));
    const tab = target && tabs.find((each) => panelOf(each).contains(target));
    if (!tab) return;
    show(tab);
    (target === panelOf(tab) ? tab : target).scrollIntoView();
  }

  for (const tab of tabs) {
    tab.addEventListener("click", (event) => {
      event.preventDefault();
      history.replaceState(null, "", tab.hash);
      show(tab);
    });
  }
  document.querySelector(".results .panels").classList.add("tabbed");
  addEventListener("hashchange", follow);
  show(tabs[0]);
  follow();
})();
