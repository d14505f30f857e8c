"""Building blocks for any page: text, forms, buttons, uploads, charts and boards, and what a tab remembers."""
