// Runs in every researcher's tab, and again on the sign-in page with `signedIn` false.
if (!window.codenamesTabs) {
  window.codenamesTabs = new BroadcastChannel(`codenames-lab ${new URL(".", location.href).pathname}`);
  window.codenamesTabs.onmessage = () => window.codenamesSignedIn && location.reload();

  // By a double click's second half, another button may lie under the pointer: Resume, where Pause was.
  const dropRepeat = (event) => {
    const control = event.target.closest?.("button, a");
    if (event.detail < 2 || !control || control.closest('[data-testid="stNumberInput"]')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("click", dropRepeat, { capture: true });

  // A field is sent when it loses the focus, and Safari gives the focus to no button.
  const leaveField = (event) => {
    if (event.target.closest?.(".stButton button, a") && document.activeElement.matches("input, textarea")) {
      document.activeElement.blur();
    }
  };
  window.addEventListener("pointerdown", leaveField, { capture: true });

  // The study is put back into the address after each change of page. That must not cost another press of Back.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const onlyAddsQuery = !location.search && new URL(url, location.href).pathname === location.pathname;
    (onlyAddsQuery ? history.replaceState.bind(history) : push)(state, title, url);
  };
}
window.codenamesSignedIn = signedIn;
if (!signedIn) window.codenamesTabs.postMessage("signed out");
