"""Turns a case's stored inputs into NumPy arguments, and calls a function on them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from assignment3.checks.kinds.recipes import expand
from assignment3.checks.observation import Observation
from assignment3.tabular import MDP, Transition, examples

RESULT = "the result"


def argument(name: str, stored: Any) -> Any:
    """Return a new object for a stored input."""
    stored = expand(stored)
    if name == "mdp" and isinstance(stored, str):
        return getattr(examples, stored)()
    if name == "mdp":
        transitions, rewards = np.array(stored["transitions"], float), np.array(stored["rewards"], float)
        return MDP(transitions, rewards, np.array(stored["terminated"], bool), stored["gamma"])
    if name == "transition":
        return _transition(**stored)
    if name == "data":
        return [_transition(**transition) for transition in stored]
    return np.array(stored, float) if isinstance(stored, (list, np.ndarray)) else stored


def _transition(numpy_fields: bool = False, **fields: Any) -> Transition:
    """Fields that were read out of arrays are NumPy's own numbers and bools."""
    if numpy_fields:
        fields = {name: np.array(value)[()] for name, value in fields.items()}
    return Transition(**fields)


def _contents(thing: Any) -> Any:
    """Return something that is equal before and after a call only if the call left `thing` alone."""
    if isinstance(thing, MDP):
        return [_contents(value) for value in vars(thing).values()]
    if isinstance(thing, np.ndarray):
        return thing.shape, thing.tobytes()
    return list(thing) if isinstance(thing, list) else thing


def call_watching(function: Callable[..., Any], inputs: dict[str, Any], observation: Observation, **given: Any) -> Any:
    """Call `function`, and note which of `inputs` it changed. `given` supplies those that it may change."""
    arguments = {name: given[name] if name in given else argument(name, stored) for name, stored in inputs.items()}
    before = {name: _contents(value) for name, value in arguments.items() if name not in given}
    # By position, so that a student may rename a parameter.
    result = function(*arguments.values())
    observation.changed += [name for name, contents in before.items() if contents != _contents(arguments[name])]
    return result
