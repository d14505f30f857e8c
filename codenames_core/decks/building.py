"""Building a deck round one card, from the cards whose vectors are nearest."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from codenames_core.decks.cards import Card, class_name, known_class
from codenames_core.decks.deck import Deck
from codenames_core.decks.model import Model
from codenames_core.errors import LabError

ALPHA = 0.2
_WIDEST = 30
_SHARE_OF_CLASS, _SHARE_WITH_START = 0.01, 0.1


class Strategy(StrEnum):
    WALK = "walk"
    """Closeness to the nearest card already in the deck."""
    WHOLE = "whole"
    """Closeness to the mean of the deck so far."""


def build(
    model: Model,
    start: Card,
    rng: np.random.Generator,
    alpha: float = ALPHA,
    strategy: Strategy = Strategy.WALK,
    card_class: str = "",
) -> Deck:
    """A legal deck. At each step `alpha` 0 takes the closest card, and 1 any of the closest 30.

    A card comes with as many copies as decks usually hold. The class defaults to the one that plays `start` most.
    """
    if not 0 <= alpha <= 1:
        raise LabError("Alpha is from 0 to 1.")
    usual = np.floor(model.copies.sum(axis=0) / model.deck_counts + 0.5)
    deck = Deck({}, _class_for(model, start, card_class), model.format)
    row = model.rows[start]
    trusted = _trusted(model, row, deck.card_class)
    while True:
        deck = deck.plus(model.cards[row], int(min(usual[row], model.room(deck)[row], model.deck_size - deck.size)))
        if deck.size == model.deck_size:
            return deck
        rows = [model.rows[card] for card in deck.cards]
        similarity = model.directions @ model.directions[rows].T
        closeness = similarity.max(axis=1) if strategy is Strategy.WALK else similarity @ list(deck.cards.values())
        legal = np.flatnonzero(model.room(deck))
        if not len(legal):
            raise too_few_cards(model, deck)
        new = np.setdiff1d(legal, model.reprints(list(deck.cards)))
        options = next(tier for tier in (new[trusted[new]], new, legal) if len(tier))
        closest = options[np.argsort(-closeness[options], kind="stable")]
        row = int(rng.choice(closest[: 1 + round(alpha * (_WIDEST - 1))]))


def _trusted(model: Model, start: int, card_class: str) -> NDArray[np.bool_]:
    """Cards from a few odd decks lie very close together, and would draw in any walk that came near them."""
    of_class = model.weights * (model.deck_classes == card_class)
    with_start = of_class * model.holds[:, [start]].sum(axis=1)
    return np.asarray(
        (of_class @ model.holds > _SHARE_OF_CLASS * of_class.sum())
        | (with_start @ model.holds > _SHARE_WITH_START * with_start.sum())
    )


def too_few_cards(model: Model, deck: Deck) -> LabError:
    kind = f"{class_name(deck.card_class)} deck" if deck.card_class else "deck"
    return LabError(f"The model knows too few cards for a {kind} of {model.deck_size}. Train it on more decks.")


def _class_for(model: Model, start: Card, typed: str) -> str:
    if typed:
        key = known_class(typed, model.classes, "the model")
        if not start.fits(key):
            raise LabError(f"{start.name} is a {start.class_names} card, so a {class_name(key)} deck cannot hold it.")
        return key
    return next(iter([*model.classes_for([start]), *start.classes]), "")
