// Starts the participant's page: it shows the screens that come over the channel, and sends the replies back.
function takePart(main, texts, voucher) {
  const root = el("div", { class: "screen" });
  const waiting = el("p", { role: "status" });
  main.append(waiting);
  setTimeout(() => waiting.append(texts.connecting), PATIENCE_MS);

  // `known` is kept with the history entry: it outlasts a reload, but not the link being opened again.
  const hello = () => ({ link: location.search.slice(1), language: texts.lang, known: Boolean(history.state?.known), voucher });
  const { show, isSending, noteGap } = openDisplay(root, (reply) => channel.send(reply), texts);
  const channel = openChannel(hello, receive, noteGap);

  function receive(message, isFirst) {
    if (message.known && !history.state?.known) history.replaceState({ ...history.state, known: true }, "");
    if (waiting.isConnected) waiting.replaceWith(root);
    try {
      show(message, isFirst);
    } catch (error) {
      // The app may have been upgraded while this page was open.
      show({ kind: "notice", step: "trouble", title: texts.trouble_title, text: texts.trouble });
      throw error;
    }
    if (message.final && !isSending()) channel.rest();
  }
}

// Following the link itself would add a history entry, and lose `known`.
function skipToScreen(event) {
  event.preventDefault();
  document.querySelector("h1")?.focus();
}

// A preview can show the key, so it goes when the researcher signs out in another tab (pages/assets/tab.js).
function markAsPreview(main) {
  main.append(el("p", { class: "preview", lang: "en", dir: "ltr" }, "Preview: nothing is saved. Reload to start again."));
  new BroadcastChannel(`codenames-lab ${location.pathname}`).onmessage = () => location.reload();
}

{
  const main = document.querySelector("main");
  const { texts, voucher } = document.body.dataset;
  document.querySelector(".skip").addEventListener("click", skipToScreen);
  if (voucher) markAsPreview(main);
  takePart(main, JSON.parse(texts), voucher);
}
