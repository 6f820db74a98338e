source = "cpy 1500 b; cpy 1400 c; inc a; dec c; jnz c -2; dec b; jnz b -5"


def operand(word):
    return word if word in "abcd" else int(word)


def run(program):
    registers = {"a": 0, "b": 0, "c": 0, "d": 0}

    def value(x):
        return registers.get(x, x)

    at = 0
    while at < len(program):
        name, arguments = program[at]
        if name == "cpy":
            registers[arguments[1]] = value(arguments[0])
        elif name == "inc":
            registers[arguments[0]] += 1
        elif name == "dec":
            registers[arguments[0]] -= 1
        elif value(arguments[0]) != 0:
            at += arguments[1] - 1
        at += 1
    return registers["a"]


print(run([(words[0], list(map(operand, words[1:]))) for words in map(str.split, source.split(";"))]))
