// A board with its key. `embedded` and `saved` are for the researcher, who types clues into it too.
VIEWS.clue = (screen, page) => {
  const { work } = page;
  const given = screen.assigned.length ? screen.assigned : screen.saved?.picks;
  if (given && !work.picks.length) work.picks = given.map((word) => ({ word, at: 0 }));
  work.clue ??= screen.saved?.clue ?? "";

  const isLocked = (owner) => screen.assigned.length > 0 || owner !== "team";
  const { words, status, hasEnough, reply } = board(screen, page, { isLocked });
  const when = () => hasEnough() && work.clue.trim() !== "";
  const submit = page.button(screen.submit, () => ({ ...reply(), clue: work.clue }), { when });
  const box = el("input", {
    type: "text",
    value: work.clue,
    maxlength: screen.maxLength,
    autocomplete: "off",
    autocapitalize: "off",
    input() {
      work.clue = box.value;
      page.changed();
    },
    keydown: onEnter(() => submit.click()),
  });
  const legend = Object.entries(screen.legend).map(([owner, label]) => el("span", { class: `cell ${owner}` }, label));
  return [
    progressBar(screen.progress),
    el(screen.embedded ? "h2" : "h1", { class: "order", tabindex: -1 }, marked(screen.task)),
    row(el("div", { class: "legend" }, legend), !screen.assigned.length && status),
    words,
    page.alert,
    el("div", { class: "row entry" }, el("label", { class: "field" }, screen.clueLabel, box), submit),
  ];
};
