"""Beam search over a decoder's tokens, for many sources at once. A beam of one is greedy."""

from collections.abc import Callable

import torch
from torch import Tensor

from textedit_agents.models.agent import NEVER
from textedit_gym.text.vocabulary import PAD

State = dict[str, Tensor]
"""All that a decoder keeps between tokens. The first axis of each tensor is the rows."""

_FINISHED_SHARE = 0.2  # sources are dropped in groups, since each drop copies the state


def take(state: State, rows: Tensor) -> State:
    return {name: tensor.index_select(0, rows) for name, tensor in state.items()}


def decode(
    advance: Callable[[Tensor, State, int], tuple[Tensor, State]],
    likeliest: Callable[[Tensor, State, int], tuple[Tensor, Tensor]],
    state: State,
    count: int,
    limit: int,
) -> tuple[Tensor, Tensor]:
    """Each source's `count` likeliest outputs, [sources, count, limit], and their
    log-probabilities, which are NEVER where there are fewer outputs."""
    like = next(iter(state.values()))
    live = torch.arange(len(like), device=like.device)  # the sources that are still being written
    outputs = live.new_zeros(len(live), count, limit)
    totals = torch.full((len(live), count), NEVER, device=like.device)
    drafts, scores = live.new_zeros(len(live), 1, 1), totals.new_zeros(len(live), 1)
    ended = scores != 0
    for position in range(limit):
        hidden, state = advance(drafts[:, :, -1].reshape(-1, 1), state, position)
        gains, tokens = (part.view(*scores.shape, -1) for part in likeliest(hidden, state, count))
        staying = torch.where(torch.arange(gains.shape[2], device=like.device) == 0, 0.0, NEVER)
        gains = torch.where(ended[:, :, None], staying, gains)
        tokens = tokens.masked_fill(ended[:, :, None], PAD).flatten(1)
        scores = (scores[:, :, None] + gains).flatten(1).clamp(min=NEVER)
        if count > 1:
            scores, chosen = scores.topk(min(count, scores.shape[1]))
            firsts = drafts.shape[1] * torch.arange(len(live), device=like.device)[:, None]
            parents = (firsts + chosen // gains.shape[2]).flatten()
            state, tokens = take(state, parents), tokens.gather(1, chosen)
            drafts = drafts.flatten(0, 1)[parents].view(*chosen.shape, -1)
        drafts = torch.cat([drafts, tokens[:, :, None]], dim=2)
        ended = (tokens == PAD) | (scores < NEVER / 2)

        finished = ended.all(dim=1) | (position == limit - 1)
        if finished.sum() >= _FINISHED_SHARE * len(live):
            kept = scores.shape[1]
            outputs[live[finished], :kept, : position + 1] = drafts[finished, :, 1:]
            totals[live[finished], :kept] = scores[finished]
            live, drafts, scores, ended = (
                part[~finished] for part in (live, drafts, scores, ended)
            )
            if not len(live):
                break
            state = take(state, (~finished).repeat_interleave(kept).nonzero()[:, 0])
    return outputs, totals
