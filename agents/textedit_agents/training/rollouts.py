"""Training states that the learner's own moves lead to.

With `dagger` it makes any move, mistakes included, and is then shown the way from there. With
`guided` it picks among the optimal moves, and so trains on the order of edits that it will play.
"""

from collections.abc import Callable

import numpy as np
import torch

from textedit_agents.models.agent import CHUNK, Agent
from textedit_agents.rows import leaders
from textedit_agents.training.labelled import Labelled
from textedit_gym.arrays import Ints
from textedit_gym.game.board import ENDED, Board
from textedit_gym.game.engine import Engine
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.text.texts import Pairs

Policy = Callable[[Engine], Ints]
"""A splice for each row: [rows, 1, 3]."""


def visit(agent: Agent, pairs: Pairs, policy: Policy) -> Engine:
    """Every state on the policy's way from which the target can be reached, as one batch."""
    engine, boards = Engine.playing(agent.game, pairs), [Board.empty(agent.game.rules, 0)]
    while True:
        distances = engine.expert.advise(engine.board)[1]
        live = np.flatnonzero((distances != OUT_OF_REACH) & (engine.board.outcome & ENDED == 0))
        if not len(live):
            visited = Board(*map(np.concatenate, zip(*boards, strict=True)))
            return Engine(agent.game, engine.dealer, len(visited.length), visited)
        boards.append(engine.board.take(live))
        engine = engine.take(live)
        engine.apply(policy(engine))


def expert(engine: Engine) -> Ints:
    return engine.game.splices(engine.expert.advise(engine.board)[0])[:, None]


def any_optimal(random: np.random.Generator, engine: Engine) -> Ints:
    """The expert's edits in a random order, which leads to the states of TA."""
    rows, actions = engine.expert.all_optimal_actions(engine.board)
    return engine.game.splices(actions[leaders(rows, random.random(len(rows)), 1)])[:, None]


def greedy(agent: Agent, engine: Engine) -> Ints:
    return agent.propose(engine.observe())[0][:, 0]


def likeliest_optimal(agent: Agent, engine: Engine) -> Ints:
    options = Labelled.by_expert(agent, engine, "optimal")
    scores = np.zeros(len(options.labels))
    if len(undecided := np.flatnonzero(options.counts > 1)):
        agent.eval()
        with torch.no_grad():
            chunks = np.split(undecided, range(CHUNK, len(undecided), CHUNK))
            found = torch.cat([options.take(rows).likelihoods(agent) for rows in chunks])
        scores[options.counts[options.owners] > 1] = found.sum(dim=1).cpu().numpy()
    return agent.splices(options.states, options.labels[leaders(options.owners, scores, 1)])


def mixed(
    teacher: Policy, learner: Policy, share: float, random: np.random.Generator, engine: Engine
) -> Ints:
    """The learner makes this share of the moves, and the teacher the rest."""
    moves = teacher(engine)
    if len(rows := np.flatnonzero(random.random(len(moves)) < share)):
        moves[rows] = learner(engine.take(rows))
    return moves
