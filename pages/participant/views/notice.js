VIEWS.notice = (screen) => [
  title(screen.title),
  paragraph(screen.text),
  row(wayBack(screen.back), someoneElse(screen.other)),
];
