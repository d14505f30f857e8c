"""A researcher's Markdown as HTML that is safe to show: no raw HTML, no images, and only links to the web or mail."""

from functools import lru_cache

from markdown_it import MarkdownIt

_LINKS = ("https://", "http://", "mailto:", "tel:")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(_LINKS)


_MARKDOWN = _Markdown("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")


@lru_cache(maxsize=256)
def as_html(text: str) -> str:
    """Headings go down a level, beneath the screen's own. A link opens a new tab, and tells it nothing of ours."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs.update(target="_blank", rel="noopener noreferrer")
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return html
