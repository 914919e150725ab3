from assignment3.tabular import Transition


def blend(q, t, future, alpha, gamma):
    target = t.reward
    if not t.terminated:
        target += gamma * future()
    q[t.state][t.action] = (1 - alpha) * q[t.state][t.action] + alpha * target


def q_learning_update(q, t, alpha, gamma):
    blend(q, t, lambda: max(q[t.next_state]), alpha, gamma)


def sarsa_update(q, t, next_action, alpha, gamma):
    blend(q, t, lambda: q[t.next_state][next_action], alpha, gamma)


def expected_sarsa_update(q, t, probabilities, alpha, gamma):
    blend(q, t, lambda: sum(probabilities * q[t.next_state]), alpha, gamma)


def q_learning_episode(env, act, update):
    state = env.reset()[0]
    action = act(state)
    rewards = []
    while True:
        new_state, reward, terminated, truncated, _ = env.step(action)
        rewards.append(reward)
        update(Transition(state, action, reward, new_state, terminated))
        state = new_state
        action = act(state)
        if terminated or truncated:
            return sum(rewards)


def sarsa_episode(env, act, update):
    state = env.reset()[0]
    action = act(state)
    rewards = []
    while True:
        new_state, reward, terminated, truncated, _ = env.step(action)
        rewards.append(reward)
        new_action = None if terminated else act(new_state)
        update(Transition(state, action, reward, new_state, terminated), new_action)
        if terminated or truncated:
            return sum(rewards)
        state, action = new_state, new_action
