"""Each spymaster as its definition reads, a word and a group at a time. Each lists (word, targets, score)."""

import math
from itertools import combinations

import wordfreq


def sim(vectors, a, b):
    return float(vectors[a] @ vectors[b])


def dist(vectors, a, b):
    return 1 - sim(vectors, a, b)


def groups(board, sizes):
    return [board.targets] if board.targets else [g for size in sizes for g in combinations(board.team, size)]


def best_first(found):
    """Each word once, with its best group. An entry is (what it is ranked by, word, group, score)."""
    best = {}
    for _, word, group, score in sorted(found, key=lambda entry: entry[0], reverse=True):
        best.setdefault(word, (word, set(group), score))
    return list(best.values())


def hutson(vectors, words, board, number, buffer=0.05):
    found = []
    for word in words:
        for group in groups(board, [number] if number else range(1, len(board.team) + 1)):
            farthest = min(sim(vectors, word, target) for target in group)
            if all(farthest > sim(vectors, word, bad) + buffer for bad in board.opponent + board.assassin):
                found.append(((len(group), farthest), word, group, farthest))
    return best_first(found)


def somers(vectors, words, board, number, c=4, shortlist=250, weights=None):
    found = []
    for group in groups(board, [number or 3]):
        to_bad = {w: [dist(vectors, w, bad) for bad in board.words if bad not in group] for w in words}
        to_targets = {w: [(weights or {}).get(t, 1) * dist(vectors, w, t) for t in group] for w in words}
        goodness = {w: sum(to_bad[w]) - c * sum(to_targets[w]) for w in words}
        for word in sorted(words, key=goodness.get, reverse=True)[:shortlist]:
            margin = min(to_bad[word]) - max(to_targets[word])
            found.append((margin, word, group, margin))
    return best_first(found)


def utility(vectors, words, board, number, a=12, b=16, opponent_penalty=1, neutral_penalty=0.04, assassin_penalty=15):
    worth = {"opponent": -opponent_penalty, "neutral": -neutral_penalty, "assassin": -assassin_penalty}
    found = []
    for word in words:
        p = {other: 1 / (1 + math.exp(-(a - b * dist(vectors, word, other)))) for other in board.words}
        likeliest = sorted(board.team, key=p.get, reverse=True)
        counted = board.targets or likeliest[:number]
        total = sum(p[target] for target in counted) + sum(
            p[w] * worth[board.owner(w)] for w in p if w not in board.team
        )
        targets = (
            counted if board.targets or number else [target for target in likeliest if p[target] > 0.5] or likeliest[:1]
        )
        found.append((total, word, targets, total))
    return best_first(found)


def kim(vectors, words, board, number, threshold=0.7):
    found = []
    for word in words:
        for group in groups(board, [number] if number else [1, 2, 3]):
            worst = max(dist(vectors, word, target) for target in group)
            if worst < threshold and all(worst < dist(vectors, word, w) for w in board.words if w not in board.team):
                found.append(((len(group), -worst), word, group, worst))
    return best_first(found)


def koyyalagunta(vectors, words, board, number, opponent_weight=0.5, frequency_term=False, second=None):
    def score(space, word, group):
        closest = max(sim(space, word, other) for other in board.opponent)
        return sum(sim(space, word, target) for target in group) - opponent_weight * closest

    found = []
    for word in words:
        uses = 10_000 * wordfreq.get_frequency_dict("en", wordlist="best")[word]
        documents = 1701 * (1 - math.exp(-uses / (1 + math.sqrt(uses) / 2)))
        penalty = 1 if documents > 1667 or documents < 1 else 1 / documents
        for group in groups(board, [number or 2]):
            total = score(vectors, word, group) - 2 * penalty * frequency_term
            if second is None or word in second:
                total += 2 * score(second, word, group) if second else 0
                found.append((total, word, group, total))
    return best_first(found)
