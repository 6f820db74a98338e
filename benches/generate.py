"""Random Rec programs, for comparing two builds.

They are mostly well typed, and dwell on what an interpreter can get wrong: copies and moves of values, closures that
change variables, the order of operands, early exits, and errors on the way.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto


class Type(Enum):
    NUMBER = auto()
    FLAG = auto()
    TEXT = auto()
    LIST = auto()
    GRID = auto()
    SET = auto()
    MAP = auto()
    BOARD = auto()


# `<N>` stands for an expression of that type, `<i>` for a likely index, and `<v>` for a new loop variable.
LETTERS = dict(zip("NFTLGSMB", Type))
LEAVES = {
    Type.NUMBER: ["0", "1", "1", "2", "2", "3", "5", "7", "(-3)", "2.5", "(1/3)", "9223372036854775807", "(2^70)"],
    Type.FLAG: ["true", "false"],
    Type.TEXT: ['"a"', '"abc"', '"été"', '"12"'],
    Type.LIST: ["[1, 2, 3]", "[3, 1, 2, 2]", "list(1..4)", "[2] * 3"],
    Type.GRID: ["[[1, 2, 3], [4, 5, 6]]", "[[0] * 3] * 3"],
    Type.SET: ["{1, 2}", "set()", "{3, 2.0}"],
    Type.MAP: ['{"a": 1, "b": 2}', '{"b": 3, 1: 1, "a": 0}'],
    Type.BOARD: ["(board { 1 2 3 / 4 5 6 })"],
}
FORMS = {
    Type.NUMBER: """<N> + <N>; <N> - <N>; <N> * <N>; <N> + 1; <N> - 1; <N> % 5; <N> // 3; <N> // <N>; <N> % <N>
        <N> / <N>; <N> ^ 2; -<N>; <i> & <i>; <i> << <i>; len(<L>); len(<T>); len(<S>); len(<M>); <L>[<i>]; <L>[-1]
        <G>[<i>][<i>]; <G>[-1][<i>]; <M>.a; <M>["b"]; get(<M>, <N>, <N>); get(<L>, <i>, 0); <B>[<i>, <i>]; abs(<N>)
        min(<N>, <N>); max(<N>, <N>, <N>); min(<L>); sum(<L>); floor(<N>); round(<N>); int(<F>); gcd(<i>, 6)
        sum(<N> for <v> in <L>); max(<N> for <v> in 1..3 for <v> in <L>); count(<N> for <v> in <S> if <F>)
        count(<L>, <v> => <F>); first(<N> for <v> in <L>); sum(lazy(<N> for <v> in <L>)); numerator(<N>)""",
    Type.FLAG: """<N> < <N>; <N> == <N>; <N> != <N>; <N> >= <N>; <N> <= <N> < <N>; <F> and <F>; <F> or <F>; not <F>
        <N> in <L>; <N> not in <S>; <T> in <M>; <N> in 1..<i>; <L> == <L>; <L> < <L>; <T> == <T>; <T> < <T>; <T> in <T>
        <S> <= <S>; <M> != <M>; <L> in <G>; <N> == none; any(<F> for <v> in <L>); all(<F> for <v> in <L>); [<F>][1]""",
    Type.TEXT: """<T> + <T>; str(<N>); str(<L>); <T>[<i>]; <T>[1..<i>]; reversed(<T>); join(<L>); join(sorted(<T>))
        join(<T> for <v> in <L>); chr(96 + <i>)""",
    Type.LIST: """[<N>, <N>]; [<N>, <N>, <N>]; <L> + <L>; <L> + [<N>]; <L> + (1..<i>); <L>[2..-1]; <L>[<i>..1 by -1]
        (1..9)[<i>..4]; <G>[<i>]; sorted(<L>); sorted(<L>, key: <v> => <N>); reversed(<L>); list(<S>); values(<M>)
        [<N> for <v> in <L>]; [<N> for <v> in <L> if <F>]; map(<L>, <v> => <N>); digits(97 * <i>); unique(<L>)
        list(<N> for <v> in 1..3); [f() for f in [() => <N> for <v> in <L>]]""",
    Type.GRID: "[<L>, <L>]; <G> + [<L>]; [<L> for <v> in 1..3]; sorted(<G>); rows(<B>); zip(<L>, <L>)",
    Type.SET: "{<N>, <N>}; <S> | <S>; <S> | {<N>}; <S> - <S>; <S> & <S>; <S> xor <S>; {<N> for <v> in <L>}; set(<L>)",
    Type.MAP: '{"a": <N>, "b": <N>}; <M> | {<N>: <N>}; <M> | tally(<N> for <v> in <L>); <M> | <M>',
    Type.BOARD: "mirror(<B>)",
}
# `@` is the variable.
CHANGES = {
    Type.NUMBER: "@ += <N>; @ -= 1; @ *= <i>; @ = @ + <N>; @ = @ % 7; @ //= <i>",
    Type.FLAG: "@ = not @",
    Type.TEXT: "@ += <T>; @ = @ + <T>; @ = @ + <T> + <T>",
    Type.LIST: """@.push(<N>); @[<i>] = <N>; @[<i>] += <N>; @[-1] = <N>; @ += <L>; @ = @ + [<N>]; @ = @ + <L> + <L>
        @.insert(<i>, <N>); @.push(@.pop_front()); @.push(<N> + @.pop()); [@[1], @[<i>]] = [@[<i>], @[1]]""",
    Type.GRID: "@[<i>][<i>] = <N>; @[<i>][<i>] += <N>; @[<i>].push(<N>); @[<i>] = <L>; @[<i>] += <L>; @.push(<L>)",
    Type.SET: "@.add(<N>); @ = @ | <S>; @ -= <S>; @ = @ - {<N>}",
    Type.MAP: "@.a = <N>; @.b += <N>; @[<N>] = <N>; @[<i>, 1] = <N>; @ = @ | <M>; @.insert(<T>, <N>)",
    Type.BOARD: "@[<i>, <i>] = <N>; @[<i>, <i>] += <N>",
}
COMMON = [Type.NUMBER, Type.NUMBER, Type.LIST, Type.LIST, Type.LIST, *Type]


def listed(forms: str) -> list[str]:
    return [form.strip() for line in forms.splitlines() for form in line.split(";")]


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Type]
    result: Type


@dataclass
class Scope:
    readable: dict[str, Type] = field(default_factory=dict)
    changeable: dict[str, Type] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    in_loop: bool = False
    result: Type | None = None

    def inner(self) -> "Scope":
        return replace(self, readable={**self.readable}, changeable={**self.changeable}, functions=[*self.functions])

    def declare(self, name: str, kind: Type) -> None:
        self.readable[name] = self.changeable[name] = kind


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def filled(self, form: str, scope: Scope, depth: int) -> str:
        variables = [self.name() for _ in range(form.count("<v>"))]
        inside = replace(scope.inner(), in_loop=False, result=None) if variables or "=>" in form else scope
        if "lazy(" in form:
            inside.changeable = {}
        # An item is written before its variable, and a function's body after it.
        is_bound = " for <v>" in form
        inside.readable.update(dict.fromkeys(variables, Type.NUMBER))
        outside = replace(inside, readable=scope.readable)
        text, at = "", 0
        while at < len(form):
            hole = form[at + 1] if form[at] == "<" and form[at + 2 : at + 3] == ">" else None
            if hole is None:
                text, at = text + form[at], at + 1
                continue
            seen = inside if is_bound and not text.endswith(" in ") else outside
            if hole == "v":
                text, is_bound = text + variables.pop(0), True
            elif hole == "i":
                text += self.index(seen, depth - 1)
            else:
                text += self.expression(LETTERS[hole], seen, depth - 1)
            at += 3
        return text

    def index(self, scope: Scope, depth: int) -> str:
        if self.chance(0.75):
            return self.random.choice("1122")
        return f"(floor({self.expression(Type.NUMBER, scope, depth)}) % 2 + 1)"

    def expression(self, kind: Type, scope: Scope, depth: int) -> str:
        if self.chance(0.002):
            kind = self.random.choice(list(Type))
        names = [name for name, its in scope.readable.items() if its == kind]
        functions = [function for function in scope.functions if function.result == kind]
        if depth <= 0 or self.chance(0.25):
            return self.random.choice(names) if names and self.chance(0.8) else f"({self.random.choice(LEAVES[kind])})"
        if functions and self.chance(0.3):
            return self.call(self.random.choice(functions), scope, depth)
        if self.chance(0.08):
            inner = scope.inner()
            condition, effect = self.expression(Type.FLAG, scope, depth - 1), self.statement(inner, 0)
            then, otherwise = self.expression(kind, inner, depth - 1), self.expression(kind, scope, depth - 1)
            return f"(if {condition} {{ {effect}; {then} }} else {{ {otherwise} }})"
        return f"({self.filled(self.random.choice(listed(FORMS[kind])), scope, depth)})"

    def call(self, function: Function, scope: Scope, depth: int) -> str:
        return f"{function.name}({', '.join(self.expression(it, scope, depth - 1) for it in function.parameters)})"

    def block(self, scope: Scope, depth: int) -> str:
        return "".join(self.statement(scope, depth - 1) + "\n" for _ in range(self.random.randint(1, 4)))

    def let(self, scope: Scope, _: int) -> str:
        kinds = self.random.choices(COMMON, k=self.random.choice([1, 1, 2]))
        values = ", ".join(self.expression(kind, scope, self.random.randint(0, 2)) for kind in kinds)
        names = [self.name() for _ in kinds]
        for name, kind in zip(names, kinds):
            scope.declare(name, kind)
        return f"let {names[0]} = {values}" if len(names) == 1 else f"let [{', '.join(names)}] = [{values}]"

    def change(self, scope: Scope, depth: int) -> str:
        if not scope.changeable:
            return self.let(scope, depth)
        name, kind = self.random.choice(list(scope.changeable.items()))
        if self.chance(0.3):
            return f"{name} = {self.expression(kind, scope, 2)}"
        return self.filled(self.random.choice(listed(CHANGES[kind])).replace("@", name), scope, 2)

    def show(self, scope: Scope, _: int) -> str:
        return f"print({self.expression(self.random.choice(COMMON), scope, self.random.randint(0, 3))})"

    def leave(self, scope: Scope, depth: int) -> str:
        ways = ["break", "continue"] if scope.in_loop else []
        ways += [f"return {self.expression(scope.result, scope, 1)}"] if scope.result else []
        if not ways:
            return self.show(scope, depth)
        return f"if {self.expression(Type.FLAG, scope, 1)} {{ {self.random.choice(ways)} }}"

    def choice(self, scope: Scope, depth: int) -> str:
        otherwise = f" else {{\n{self.block(scope.inner(), depth)}}}" if self.chance(0.5) else ""
        return f"if {self.expression(Type.FLAG, scope, 2)} {{\n{self.block(scope.inner(), depth)}}}{otherwise}"

    def loop(self, scope: Scope, depth: int) -> str:
        name, inner = self.name(), replace(scope.inner(), in_loop=True)
        inner.readable[name] = Type.NUMBER
        if self.chance(0.3):
            return f"let {name} = 0\nwhile {name} < 3 {{\n{name} += 1\n{self.block(inner, depth)}}}"
        items = "1..3" if self.chance(0.6) else f"take({self.expression(Type.LIST, scope, 1)}, 3)"
        return f"for {name} in {items} {{\n{self.block(inner, depth)}}}"

    def attempt(self, scope: Scope, depth: int) -> str:
        return f"print(attempt(fn() {{\n{self.block(replace(scope.inner(), in_loop=False, result=None), depth)}}}))"

    def function(self, scope: Scope, depth: int) -> str:
        parameters = self.random.choices(COMMON, k=self.random.randint(0, 3))
        function = Function(self.name(), parameters, self.random.choice(parameters or COMMON))
        is_closed = self.chance(0.4)
        inner = Scope(result=function.result) if is_closed else replace(scope.inner(), in_loop=False)
        inner.result, names, copies = function.result, [self.name() for _ in parameters], ""
        for name, kind in zip(names, parameters):
            inner.readable[name] = kind
            if self.chance(0.6):
                inner.declare(name, kind)
                copies += f"let {name} = {name}\n"
        body = f"({', '.join(names)}) {{\n{copies}{self.block(inner, depth)}{self.expression(function.result, inner, 1)}\n}}"
        scope.functions.append(function)
        if self.chance(0.3):
            return f"let {function.name} = fn{body}"
        return f"{'memo ' if is_closed and '=' not in body and self.chance(0.5) else ''}fn {function.name}{body}"

    def statement(self, scope: Scope, depth: int) -> str:
        kinds: list[Callable[[Scope, int], str]] = [self.let, self.change, self.change, self.change, self.show, self.leave]
        if depth > 0:
            kinds += [self.choice, self.loop, self.loop, self.function, self.attempt]
        return self.random.choice(kinds)(scope, depth)


def program(seed: int) -> str:
    writer, scope = Writer(seed), Scope()
    lines = [writer.let(scope, 0) for _ in range(3)] + [writer.statement(scope, 3) for _ in range(8)]
    lines += [f"print({writer.call(function, scope, 1)})" for function in scope.functions]
    lines += [f"print({name})" for name in scope.readable if writer.chance(0.7)]
    body = "\n".join(lines)
    return "fn lazy(items) { items }\n" + (f"fn main() {{\n{body}\n}}\nmain()\n" if seed % 2 else body + "\n")
