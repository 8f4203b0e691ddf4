// A control that is disabled or removed while it has the keyboard's focus hands it on within its view.
//
// It goes to the available element with the lowest `data-focus`, or else to the view's first button. An element with
// `data-waits` holds it only until there is a better one.
{
  let focused = null, view = null;
  const isAvailable = (each) => each.isConnected && !each.disabled && each.getClientRects().length > 0;
  const handOn = () => {
    if (!focused || !view || ![document.body, focused].includes(document.activeElement)) return;
    if (isAvailable(focused) && !("waits" in focused.dataset)) return;
    const marked = [...view.querySelectorAll("[data-focus]")].sort((a, b) => a.dataset.focus - b.dataset.focus);
    [...marked, ...view.querySelectorAll("button")].find(isAvailable)?.focus({ preventScroll: true });
  };
  addEventListener("focusin", ({ target }) => ([focused, view] = [target, target.closest(".view")]));
  addEventListener("pointerdown", () => (focused = document.activeElement == document.body ? null : focused));
  new MutationObserver(handOn).observe(document, { childList: true, subtree: true, attributeFilter: ["disabled", "class"] });
}
