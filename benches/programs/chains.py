from math import factorial

factorials = [factorial(d) for d in range(10)]


def after(n):
    return sum(factorials[int(d)] for d in str(n))


def long_chains(limit):
    lengths = {169: 3, 363601: 3, 1454: 3, 871: 2, 45361: 2, 872: 2, 45362: 2, 1: 1, 2: 1, 145: 1, 40585: 1}
    found = 0
    for start in range(1, limit + 1):
        n, chain = start, []
        while n not in lengths:
            chain.append(n)
            n = after(n)
        for steps, earlier in enumerate(reversed(chain), 1):
            lengths[earlier] = lengths[n] + steps
        if lengths[start] == 60:
            found += 1
    return found


print(long_chains(600_000))
