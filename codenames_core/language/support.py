"""What we lack for a language, as sentences for the researcher."""

from codenames_core.errors import count
from codenames_core.language import catalogue, codes
from codenames_core.language.lexicon import lexicon_of
from codenames_core.language.messages import Messages, shipped


def of_messages(messages: Messages) -> list[str]:
    name = codes.name(messages.language)
    if codes.is_english(messages.language):
        return []
    if shipped(messages.language):
        return [
            f"Our {name} texts and words were written by a language model. Have a speaker review them, "
            "under Design, Texts and Boards."
        ]
    if lacking := catalogue.missing(messages):
        return [
            f"We have no {name} texts, so participants get {count(len(lacking), 'line')} in English. "
            "Download, translate and upload them under Design, Texts."
        ]
    return []


def of_rules(language: str, *, refuses_names: bool) -> list[str]:
    name, lexicon = codes.name(language), lexicon_of(language)
    if codes.is_english(language):
        return []
    if lexicon.knows_forms:
        found = [f"In {name}, clues are checked against the forms of the board's words, and not against compounds."]
    else:
        found = [f"We have no dictionary of {name}, so only exact matches with the board's words are checked."]
    if refuses_names and not lexicon.knows_names:
        found.append(f"Proper nouns cannot be recognised in {name}, so that rule is not checked.")
    if not lexicon.knows_offensive_words:
        found.append(f"The ban on offensive words has no list for {name}. Read the clues before people see them.")
    return found
