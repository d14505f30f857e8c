"""Our guessing task on one of oTree's live pages: check two picks, store them, and send the next board."""

import random

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "guessing"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    boards = models.IntegerField()
    trial = models.IntegerField(initial=0)


class Answer(ExtraModel):
    player = models.Link(Player)
    trial = models.IntegerField()
    guesses = models.StringField()
    seconds = models.FloatField()
    pick_seconds = models.StringField()
    shown = models.StringField()


def creating_session(subsession):
    # Every live message reads its whole group, so groups of one are oTree's cheapest setting.
    players = subsession.get_players()
    subsession.set_group_matrix([[player] for player in players])
    for player in players:
        player.boards = subsession.session.config["boards"]


def words_shown(player):
    words = [f"word{player.trial}x{place}" for place in range(25)]
    random.Random(player.id).shuffle(words)
    return words


def screen(player):
    if player.trial == player.boards:
        return {"kind": "exit", "step": "exit"}
    progress = {"done": player.trial, "total": player.boards}
    return {"kind": "pick", "step": str(player.trial), "words": words_shown(player), "clue": "A", "progress": progress}


class Boards(Page):
    @staticmethod
    def live_method(player, reply):
        shown = words_shown(player)
        if reply.get("step") == str(player.trial) and len(set(reply["picks"]).intersection(shown)) == 2:
            player.trial += 1
            Answer.create(
                player=player,
                trial=player.trial,
                guesses="|".join(reply["picks"]),
                seconds=reply["seconds"],
                pick_seconds="|".join(map(str, reply["pick_seconds"])),
                shown="|".join(shown),
            )
        return {player.id_in_group: screen(player)}


page_sequence = [Boards]
