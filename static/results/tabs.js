// Shows one section of the details at a time. Without this script, they all stand on the page.
(() => {
  // A large study's other tabs are links to the page with all of its details.
  const tabs = [...document.querySelectorAll(".results .tabs a[href^='#']")];
  const links = [...document.querySelectorAll(".results .tabs a:not([href^='#'])")];
  const panelOf = (tab) => document.getElementById(tab.hash.slice(1));

  function show(chosen) {
    for (const tab of tabs) {
      panelOf(tab).hidden = tab !== chosen;
      tab.setAttribute("aria-current", tab === chosen);
    }
  }

  // An address may name a section, or something within one.
  function follow() {
    const elsewhere = links.find((link) => link.hash === location.hash);
    if (elsewhere) location.replace(elsewhere.href);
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
