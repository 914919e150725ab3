from functools import partial

from assignment3.tabular.mdp import Transition


def move(value, q, t, alpha, gamma):
    q[t.state, t.action] += alpha * (
        t.reward - q[t.state, t.action] + (not t.terminated) * gamma * value(q[t.next_state])
    )


q_learning_update = partial(move, max)


def sarsa_update(q, transition, next_action, alpha, gamma):
    move(lambda row: row[next_action], q, transition, alpha, gamma)


def expected_sarsa_update(q, transition, next_probabilities, alpha, gamma):
    move(next_probabilities.dot, q, transition, alpha, gamma)


def q_learning_episode(env, act, update):
    def rest(s):
        s2, r, end, cut, _ = env.step(a := act(s))
        update(Transition(state=s, action=a, reward=r, next_state=s2, terminated=int(end)))
        return r if end or cut else r + rest(s2)

    return rest(env.reset()[0])


def sarsa_episode(env, act, update):
    def rewards(s):
        a, over = act(s), False
        while not over:
            s2, r, *flags, _ = env.step(a)
            update(Transition(s, a, r, s2, flags[0]), a := 0 if flags[0] else act(s2))
            s, over = s2, any(flags)
            yield r

    return sum(rewards(env.reset()[0]))
