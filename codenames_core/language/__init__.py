"""What depends on a language: comparing words, clue rules, and participants' messages."""
