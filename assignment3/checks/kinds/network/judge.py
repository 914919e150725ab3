"""Judges a Q-network: its layers, its Q-values under known weights, and its gradients."""

from collections import Counter
from itertools import pairwise, product

import numpy as np

from assignment3.checks.cases import Case
from assignment3.checks.kinds.compare import Fault, Slip, changed_input, differs, fingerprint, form_problem, type_slip
from assignment3.checks.observation import Observation, Value

VALUES = "the Q-values"
SIZES = "the size of each weight and bias that learns"
ALIKE = "hidden layers whose weights all start equal"
REPEATS = "whether two new networks are the same"
UNSTEADY = "whether two calls differ"
UNREACHED = "weights and biases that get no gradient"


def _numbers(observation: Observation, name: str) -> list[float]:
    return observation.values.get(name, Value("none")).numbers


def _sizes(*widths: float, biases: bool = True) -> list[float]:
    """Return the sizes of the weights and biases in a stack of linear layers."""
    weights = [before * after for before, after in pairwise(widths)]
    return sorted([*weights, *widths[1:]] if biases else weights)


def _layer_slips(found: list[float], seen: int, hidden: int, actions: int) -> tuple[Slip, ...]:
    """Find the network that has these sizes."""
    needed = _sizes(seen, hidden, hidden, actions)
    networks = {
        "layers-not-registered": [],
        "one-hidden-layer": _sizes(seen, hidden, actions),
        "three-hidden-layers": _sizes(seen, hidden, hidden, hidden, actions),
        "no-biases": _sizes(seen, hidden, hidden, actions, biases=False),
        "one-output": _sizes(seen, hidden, hidden, 1),
        "two-actions-always": _sizes(seen, hidden, hidden, 2),
        "four-inputs-always": _sizes(4, hidden, hidden, actions),
    }
    names = [name for name, sizes in networks.items() if sizes == found]
    if any(found == sorted(needed + [hidden] * extra) for extra in (2, 4)):
        names.append("normalised")
    if any(found == _sizes(seen, *widths, actions) for widths in product(found[:6], repeat=2)):
        names.append("other-widths")
    if not Counter(found) - Counter(needed):
        names.append("some-not-registered")
    if not Counter(needed) - Counter(found):
        names.append("extra-weights")
    return tuple(Slip(name, "layers") for name in names[:1])


def judge_layers(case: Case, observation: Observation) -> Fault | None:
    """Three linear layers with biases must learn, and nothing else."""
    seen, hidden, actions = (case.inputs[name] for name in ("observation_size", "hidden_size", "num_actions"))
    needed, found = _sizes(seen, hidden, hidden, actions), _numbers(observation, SIZES)
    if found != needed:
        listed = [", ".join(f"{size:g}" for size in sizes[:20]) or "none at all" for sizes in (needed, found)]
        message = (
            f"The numbers in each weight and bias that an optimizer would get, smallest first:\n"
            f"  needed: {listed[0]}\n  yours:  {listed[1]}"
        )
        return Fault(message, slips=_layer_slips(found, seen, hidden, actions))
    if any(_numbers(observation, ALIKE)):
        return Fault("All the weights of a hidden layer start equal.", slips=(Slip("starts-equal"),))
    if any(_numbers(observation, REPEATS)):
        return Fault("Two new networks have the very same weights.", slips=(Slip("seeded"),))
    return None


def _form_slips(value: Value | None, shape: tuple[int, ...]) -> tuple[Slip, ...]:
    if value is None or value.kind in ("none", "other"):
        return (type_slip(value),)
    if 1 in shape and value.shape == [length for length in shape if length > 1]:
        return (Slip("squeezed", "shape"),)
    return (Slip("best-value", "shape"),) if value.shape == [shape[0]] else ()


def _output_slips(got: np.ndarray) -> tuple[Slip, ...]:
    """Return what shows in the Q-values whatever the layers are. Few numbers could look so by chance."""
    if got.shape[1] == 1 or got.size < 12:
        return ()
    if got.min() >= 0 and np.allclose(got.sum(axis=1), 1):
        return (Slip("softmax"),)
    if got.max() <= 0 and np.allclose(np.exp(got).sum(axis=1), 1):
        return (Slip("log-softmax"),)
    return ()


def judge_values(case: Case, observation: Observation) -> Fault | None:
    """With known weights in its layers, the network must give the known Q-values."""
    expected, value = np.array(case.expected[VALUES], float), observation.values.get(VALUES)
    problem = form_problem("the result", value, expected.shape)
    if problem or value is None:
        return Fault(str(problem), slips=_form_slips(value, expected.shape))
    got = value.array()
    if any(_numbers(observation, UNSTEADY)):
        message = "Two calls with the same observations gave different Q-values."
        return Fault(message, slips=(Slip("dropout"), *_output_slips(got)))
    wrong = differs(expected, got, case.tolerance).any(axis=1)
    if wrong.any():
        row = int(wrong.argmax())
        message = (
            f"The check put known weights into your layers. For row {row} of the observations, the Q-values should "
            f"then be\n  {expected[row].round(4).tolist()}, but yours are\n  {got[row].round(4).tolist()}."
        )
        # Under other layers the weights are not the known ones, so the numbers say nothing of `forward`.
        if _output_slips(got) or _numbers(observation, SIZES) != case.expected[SIZES]:
            return Fault(message, slips=_output_slips(got))
        return Fault(message, fingerprint(case, {VALUES: expected}, observation.values))
    return changed_input(observation)


def judge_gradients(case: Case, observation: Observation) -> Fault | None:
    """The result must be a tensor whose gradient reaches every layer."""
    value, count = observation.values.get(VALUES, Value("none")), len(_numbers(observation, SIZES))
    if value.kind != "tensor":
        slips = (Slip("returns-array"),) if value.kind == "array" else ()
        return Fault(f"The result is {value.type_name[:80] or None}, where a tensor is needed.", slips=slips)
    if not count:
        return Fault("The network has no weights for a gradient to reach.")
    if unreached := sum(_numbers(observation, UNREACHED)):
        message = f"No gradient of the Q-values reaches {unreached:g} of the {count} weights and biases."
        if value.integer:  # the Q-values' group says why
            return Fault(message)
        return Fault(message, slips=(Slip("detached" if unreached == count else "layer-left-out"),))
    return None
