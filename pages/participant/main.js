// Streamlit calls this whenever it draws the component: with a `ticket` for a participant, or else with a `screen`.
export default function ({ data, parentElement, setTriggerValue }) {
  const { ticket, screen, texts } = JSON.parse(new TextDecoder().decode(data));
  if (!screen?.embedded) Object.assign(document.documentElement, { lang: texts.lang, dir: texts.dir });
  if (ticket) parentElement.channel ??= takePart(parentElement, ticket, texts);
  else showInPage(parentElement, screen, texts, setTriggerValue);
}

function showInPage(parent, screen, texts, trigger) {
  parent.trigger = trigger;
  if (!parent.show) {
    const root = el("div", screen.embedded ? { class: "screen embedded" } : { class: "screen", role: "main" });
    parent.append(root);
    parent.show = openDisplay(root, (reply) => parent.trigger("reply", reply), texts).show;
  }
  parent.show(screen);
}

function takePart(parent, ticket, texts) {
  const root = el("div", { class: "screen", role: "main" });
  const waiting = el("p", { role: "status" });
  parent.append(waiting);
  setTimeout(() => waiting.append(texts.connecting), PATIENCE_MS);

  // Kept with the history entry: it outlasts a reload, but not the link being opened again.
  const hello = () => ({ ticket, known: Boolean(history.state?.known) });
  const { show, isSending, noteGap } = openDisplay(root, (reply) => channel.send(reply), texts);
  const channel = openChannel(hello, receive, noteGap);

  function receive(message, isFirst) {
    if (message.known && !history.state?.known) history.replaceState({ ...history.state, known: true }, "");
    if (message.inPagesLanguage) Object.assign(message, { title: texts.gone_title, text: texts.gone });
    if (waiting.isConnected) waiting.replaceWith(root);
    show(message, isFirst);
    if (message.final && !isSending()) channel.rest();
  }

  // Streamlit's part is over: see codenames_core/web/host_config.py.
  window.postMessage({ stCommVersion: 1, type: "TERMINATE_WEBSOCKET_CONNECTION" }, location.origin);
  return channel;
}
