VIEWS.notice = (screen) => [title(screen.title), paragraph(screen.text), screen.back && row(wayBack(screen.back))];
