# The golfers of golfers.rec, by clingo.
import clingo

PROGRAM = """
golfer(1..32). week(1..7). four(1..8).
{ plays(W, G, F) : four(F) } = 1 :- week(W), golfer(G).
:- week(W), four(F), #count { G : plays(W, G, F) } != 4.
meet(W, G, H) :- plays(W, G, F), plays(W, H, F), G < H.
:- golfer(G), golfer(H), G < H, #count { W : meet(W, G, H) } > 1.
#show plays/3.
"""

control = clingo.Control()
control.add("base", [], PROGRAM)
control.ground([("base", [])])
control.solve(on_model=lambda model: print(len(model.symbols(shown=True))))
