// A whole game as one seat sees it. `open` lists the words that can be picked now, and `entry` asks for a clue.
VIEWS.game = (screen, page) => {
  const { work } = page;
  if (screen.assigned?.length) work.picks = screen.assigned.map((word) => ({ word, at: 0 }));
  const isLocked = (_, word) => !screen.open.includes(word);
  const { words, status, hasEnough, reply } = board(screen, page, { isLocked, swapsPick: screen.max === 1 });
  const turn = (told) => el("li", {}, marked(told));
  const controls = screen.entry
    ? clueEntry(screen.entry, screen.submit, page, hasEnough, reply)
    : row(
        screen.submit && page.button(screen.submit, reply, { when: hasEnough }),
        screen.leave && page.button(screen.leave, () => ({}), { primary: !screen.submit }),
      );
  return [
    progressBar(screen.progress),
    paragraph([screen.partner, " ", screen.standing], "quiet"),
    clueBar(screen),
    screen.news.length > 0 && el("p", { class: "note news", role: "status" }, marked(screen.news)),
    row(legendOf(screen), screen.open.length > 0 && screen.max > 1 && status),
    words,
    page.alert,
    controls,
    screen.history.length > 0 && el("h2", {}, screen.historyLabel),
    screen.history.length > 0 && el("ul", { class: "history" }, screen.history.map(turn)),
    el("details", {}, el("summary", {}, screen.help.label), prose(screen.help.text)),
  ];
};
