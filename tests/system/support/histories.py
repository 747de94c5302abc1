"""Checks what concurrent clients saw against a sequential model of claims and their queue.

The model leaves out priorities, expiry and passing, so each agent must keep to one live intent.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

READ, MODERATE, EXCLUSIVE = 1, 3, 4
LIVE = ("queued", "active")


@dataclass(frozen=True)
class Call:
    """`kind` is claim, try (a claim that does not queue), read, release or check.

    `began` and `ended` are ticks of a counter that all clients share. `intent` is a name that the
    claimant chose, and `files` holds (path, level) pairs. `status` is the intent's, or else conflict or free.
    """

    kind: str
    began: int
    ended: int
    status: str | None
    intent: str | None = None
    files: tuple = ()
    fence: int | None = None
    may_be_resent: bool = False

    @property
    def changes_nothing(self):
        return self.kind in ("read", "check") or self.status == "conflict"


class Claim(NamedTuple):
    intent: str
    files: tuple
    status: str


class State(NamedTuple):
    live: tuple = ()
    last_fence: int = 0


class Violation(AssertionError):
    pass


@cache
def conflict(files, others):
    return any(path == other and (EXCLUSIVE in (level, other_level) or READ not in (level, other_level))
               for path, level in files for other, other_level in others)


def is_blocked(files, claims):
    return any(conflict(files, claim.files) for claim in claims)


class Model:
    """dibs promises only that fences rise, so the model is told which each grant will get."""

    def __init__(self, fences):
        self._fences = fences
        self._next_fence = dict(pairwise([0, *sorted(fences.values()), None]))

    def step(self, state, call):
        """The state after the call, or None if the call could not have had its reply in this one."""
        if call.kind == "check" or call.status == "conflict":
            return state if is_blocked(call.files, state.live) == (call.status == "conflict") else None
        if call.kind in ("claim", "try"):
            if call.intent in self._fences and self._would_pass_a_claim(call, state):
                return None
            state = self._grant(state, (*state.live, Claim(call.intent, call.files, "queued")))
            return state if state and call.status in (None, state.live[-1].status) else None
        status = next((claim.status for claim in state.live if claim.intent == call.intent), None)
        if call.kind == "read":
            return state if status == (call.status if call.status in LIVE else None) else None
        if status != ("active" if call.fence or call.status == "completed" else "queued"):
            return None
        return self._grant(state, [claim for claim in state.live if claim.intent != call.intent])

    def _would_pass_a_claim(self, call, state):
        """The grant would show it too, but only after many hopeless orders had been tried."""
        return is_blocked(call.files, [claim for claim in state.live
                                       if self._fences.get(claim.intent, 0) > self._fences[call.intent]])

    def _grant(self, state, claims):
        live, last_fence = [], state.last_fence
        for claim in claims:
            if claim.status == "queued" and not is_blocked(claim.files, live):
                if self._fences.get(claim.intent, 0) != self._next_fence[last_fence]:
                    return None
                claim, last_fence = claim._replace(status="active"), self._fences[claim.intent]
            live.append(claim)
        return State(tuple(live), last_fence)


def fences_of(calls):
    fences = {}
    for call in calls:
        if call.fence and fences.setdefault(call.intent, call.fence) != call.fence:
            raise Violation(f"{call.intent} had the fences {fences[call.intent]} and {call.fence}")
    for fence, count in Counter(fences.values()).items():
        if count > 1:
            raise Violation(f"the fence {fence} was given {count} times")
    return fences


def atomic_parts(call):
    """A resent claim is answered with the intent as it is by then, so it is a claim and a read."""
    if call.kind == "claim" and call.may_be_resent:
        return [replace(call, status=None), replace(call, kind="read")]
    return [call]


def check_linearizable(history):
    """Raises Violation unless the calls can have happened one at a time, each within its own span.

    It sweeps through time with every possibility so far: a state, and which of the open calls have
    taken effect in it. A change is put off until some reply needs it.
    """
    calls = [part for call in history for part in atomic_parts(call)]
    model = Model(fences_of(calls))
    moments = sorted((tick, is_end, number) for number, call in enumerate(calls)
                     for is_end, tick in enumerate((call.began, call.ended)))
    possibilities, open_calls = {(State(), frozenset())}, {}
    for _, is_end, number in moments:
        if not is_end:
            open_calls[number] = calls[number]
            continue
        survivors = _with_effect_of(number, possibilities, open_calls, model)
        if not survivors:
            states = {state for state, _ in possibilities}
            raise Violation(f"no order explains {calls[number]}\nopen: {open_calls}\nstates: {states}")
        possibilities = survivors
        del open_calls[number]


def _with_effect_of(wanted, possibilities, open_calls, model):
    found, seen, unexplored = set(), set(), list(possibilities)

    @cache
    def step(state, number):
        return model.step(state, open_calls[number])

    while unexplored:
        state, done = unexplored.pop()
        after = {number: moved for number in open_calls.keys() - done if (moved := step(state, number))}
        # Taking a read as soon as it fits rules nothing out.
        done |= {number for number in after if open_calls[number].changes_nothing}
        if (state, done) in seen:
            continue
        seen.add((state, done))
        if wanted in done:
            found.add((state, done - {wanted}))
        else:
            unexplored += [(after[number], done | {number}) for number in after.keys() - done]
    return found
