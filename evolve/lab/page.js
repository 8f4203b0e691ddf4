// What the page does without asking the server.

addEventListener("popstate", () => emitEvent("navigated", new URLSearchParams(location.search).get("view")));

// Whoever comes back from a terminal may have evolved something there.
addEventListener("focus", () => window.did_handshake && emitEvent("returned"));

// NiceGUI shows this box while the lab cannot be reached.
addEventListener("DOMContentLoaded", () => {
  const [what, then] = document.getElementById("popup").children;
  what.textContent = "The lab cannot be reached.";
  then.textContent = "As long as it runs, it keeps your settings and games. This page goes on when the connection is back.";
});

// A table or a plot that scrolls names the sides on which it has more, and the style sheet shows a hint there.
{
  let isDue = false;
  const markOverflow = () => {
    isDue = false;
    for (const each of document.querySelectorAll(".sideways, .q-table__middle")) {
      const hidden = { left: each.scrollLeft, right: each.scrollWidth - each.clientWidth - each.scrollLeft };
      each.dataset.more = Object.keys(hidden).filter((side) => hidden[side] > 2).join(" ");
      each.toggleAttribute("data-more-below", each.scrollHeight - each.clientHeight - each.scrollTop > 2);
    }
  };
  const markSoon = () => {
    if (!isDue) requestAnimationFrame(markOverflow);  // so that the hint is drawn with what it is about
    isDue = true;
  };
  addEventListener("resize", markSoon);
  for (const event of ["scroll", "load"]) document.addEventListener(event, markSoon, true);
  new MutationObserver(markSoon).observe(document, { childList: true, subtree: true, attributeFilter: ["class"] });
}
