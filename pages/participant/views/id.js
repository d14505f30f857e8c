VIEWS.id = (screen) => {
  function go() {
    const url = new URL(location.href);
    url.searchParams.set(screen.parameter, box.value.trim());
    if (box.value.trim()) location.replace(url);
  }
  const box = el("input", { type: "text", maxlength: screen.maxLength, autocomplete: "off", keydown: onEnter(go) });
  return [
    title(screen.title),
    paragraph(screen.text),
    el("div", { class: "row entry" }, el("label", { class: "field" }, screen.label, box), action(screen.submit, go)),
  ];
};
