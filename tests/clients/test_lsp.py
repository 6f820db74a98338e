"""The language server, through pytest-lsp's client. In a script here, `‸` marks the cursor."""

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from support import RECRE

LIBRARY = "## The area of a rectangle.\nfn area(wide, high = 1) { wide * high }\n"


def position(before):
    lines = before.split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def edited(text, edits):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]

    def offset(at):
        return sum(map(len, lines[: at.line])) + 2 * at.character

    units = b"".join(lines)
    for edit in sorted(edits, key=lambda edit: -offset(edit.range.start)):
        units = units[: offset(edit.range.start)] + edit.new_text.encode("utf-16-le") + units[offset(edit.range.end) :]
    return units.decode("utf-16-le")


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.texts = {}

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    async def type(self, marked, name="é a.rec"):
        """Puts a text in a document, and gives its diagnostics."""
        uri = self.uri(name)
        text = marked.replace("‸", "")
        self.document = types.TextDocumentIdentifier(uri)
        self.at = {"text_document": self.document, "position": position(marked.partition("‸")[0])}
        if uri in self.texts:
            changes = [types.TextDocumentContentChangeWholeDocument(text)]
            version = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(version, changes))
        else:
            item = types.TextDocumentItem(uri, "rec", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[uri] = text
        self.client.diagnostics.pop(uri, None)
        while uri not in self.client.diagnostics:
            await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return self.client.diagnostics[uri]

    def marked(self, span, uri=None):
        """The line that a range starts on, with the range between « and »."""
        ends = [types.TextEdit(types.Range(at, at), mark) for at, mark in [(span.start, "«"), (span.end, "»")]]
        return edited(self.texts[uri or self.document.uri], ends).splitlines()[span.start.line]

    async def completions(self, marked):
        await self.type(marked)
        found = await self.client.text_document_completion_async(types.CompletionParams(**self.at))
        return {item.label: item for item in sorted(found.items, key=lambda item: item.sort_text)}

    async def hover(self, marked):
        await self.type(marked)
        found = await self.client.text_document_hover_async(types.HoverParams(**self.at))
        return found and found.contents.value

    async def parameter(self, marked):
        await self.type(marked)
        found = await self.client.text_document_signature_help_async(types.SignatureHelpParams(**self.at))
        signature = found.signatures[0]
        return signature.label[slice(*signature.parameters[found.active_parameter].label)]

    async def definition(self, marked):
        await self.type(marked)
        found = await self.client.text_document_definition_async(types.DefinitionParams(**self.at))
        return found and self.marked(found.range, found.uri)

    async def rename(self, marked, new, name="é a.rec"):
        await self.type(marked, name)
        found = await self.client.text_document_rename_async(types.RenameParams(new_name=new, **self.at))
        return {uri: edited(self.texts[uri], edits) for uri, edits in found.changes.items()}

    def save(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        self.texts[self.uri(name)] = text


@pytest_lsp.fixture(params=["visual-studio-code", "neovim"], config=pytest_lsp.ClientServerConfig([RECRE, "lsp"]))
async def client(request, lsp_client: pytest_lsp.LanguageClient, tmp_path):
    capabilities = pytest_lsp.client_capabilities(request.param)
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=tmp_path.as_uri()))
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_errors_and_notes_come_and_go_as_you_type(editor, ending):
    text = 'let côté = 1\nprint("😀é", cöté)\nprint(1,000)\n'.replace("\n", ending)
    error, note = await editor.type(text)
    assert (editor.marked(error.range), error.severity) == ('print("😀é", «cöté»)', types.DiagnosticSeverity.Error)
    assert "did you mean `côté`?" in error.message
    assert (editor.marked(note.range), note.severity) == ("print(1,«000»)", types.DiagnosticSeverity.Warning)
    assert not await editor.type("let côté = 1")


async def test_a_half_typed_line_is_one_error_and_hides_no_other(editor):
    text = "fn f(a) {\n  let b = max(a,\n  let c = b + 1\n  c\n}\nlet d = \nfn g() { f(d) + missing }\n"
    found = await editor.type(text)
    assert [it.range.start.line for it in found][0] in [1, 2] and len(found) == 3
    assert "missing" in found[-1].message


async def test_arguments_that_do_not_fit_get_a_warning(editor):
    found = await editor.type(LIBRARY + 'print(area(), 2.area(3), count(queens(4), upto: "symmetry"))')
    assert [it.severity for it in found] == [types.DiagnosticSeverity.Warning] * 2
    assert "needs a value for `wide`" in found[0].message and "did you mean `up_to`?" in found[1].message
    assert len(await editor.type("fn f(a = 1, b = {\n  a\n}\nprint(f(1, 2))")) == 1


async def test_outline(editor):
    await editor.type(LIBRARY + "let [x, y] = [1, 2]\nfor i in 1..2 { print(i) }")
    found = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.document))
    assert [(it.name, it.kind.name) for it in found] == [("area", "Function"), ("x", "Variable"), ("y", "Variable")]


async def test_the_script_is_never_run(editor):
    editor.save("used.rec", f'write("{editor.folder}/ran", "")\nlet x = 1')
    assert not await editor.type(f'use "used.rec"\nwrite("{editor.folder}/ran", x)\nwhile true {{ }}\nprint(1 / 0)')
    assert not (editor.folder / "ran").exists()
    assert "not a plain file" in (await editor.type('use "/dev/stdin"'))[0].message


async def test_a_used_file_is_read_from_the_editor_as_it_changes(editor):
    (editor.folder / "lib.rec").write_text(LIBRARY)
    assert not await editor.type('use "lib.rec"\nprint(area(2))')
    await editor.type("fn volume() { 1 }", "lib.rec")
    assert "unknown name `area`" in editor.client.diagnostics[editor.uri("é a.rec")][0].message


async def test_completion_has_what_is_in_scope_in_a_half_typed_function(editor):
    text = 'fn g(tin) { tin }\nfn f(tic) {\n  let tié = 1\n  for tip in 1..3 {\n    print("😀", ti‸\n  }\n  let tilt = 2\n}\n'
    found = await editor.completions(text)
    assert list(found)[:4] == ["tic", "tip", "tié", "tiling"] and not {"tin", "tilt"} & found.keys()
    assert editor.marked(found["tiling"].text_edit.range) == '    print("😀", «ti»'
    assert found["tiling"].detail.startswith("tiling(")
    assert "row" in await editor.completions("let p = assign(b, rules: [\n  (row, k) => ro‸\n])")


async def test_completion_of_named_arguments_and_where_there_is_none(editor):
    assert (await editor.completions('count("é😀", up‸'))["up_to:"].text_edit.new_text == "up_to: "
    assert list(await editor.completions(LIBRARY + "area(1, ‸)"))[:3] == ["area", "high:", "abs"]
    assert {"push", "map", "moves"} <= (await editor.completions("let xs = [1]\nxs.‸")).keys()
    for text in ["# to‸", '"to‸', "let to‸", "1.‸", "1..‸", "board { a‸ }"]:
        assert not await editor.completions(text), text


async def test_hover(editor):
    assert "queens(" in await editor.hover('print("😀😀", que‸ens(8))')
    assert "area(wide, high = 1)\n````\n\nThe area" in await editor.hover(LIBRARY + "print(ar‸ea(2) +")
    assert "let sum = 4" in await editor.hover("let sum = 4\nprint(su‸m)")
    assert "xs.push(item)" in await editor.hover("let xs = []\nxs.pu‸sh(1)")
    assert "up_to" in await editor.hover('count(queens(4), up‸_to: "symmetry")')
    assert await editor.hover("# que‸ens") is None


async def test_signature_help(editor):
    assert await editor.parameter(LIBRARY + 'fn f() {\n  area(["😀", 2], ‸\n}') == "high = 1"
    assert await editor.parameter(LIBRARY + "2.area(‸)") == "high = 1"
    assert await editor.parameter("count(queens(8), up_to: ‸") == "up_to:"


async def test_definition(editor):
    assert await editor.definition('let é = 1\nfn f(x) { ["😀", [é‸ for é in x]] }') == 'fn f(x) { ["😀", [é for «é» in x]] }'
    assert await editor.definition('let n = 1\nfn f(n) {\n  print("{n‸}" +\n}') == "fn f(«n») {"
    editor.save("lib.rec", LIBRARY)
    assert await editor.definition('use "lib.rec"\narea(1, hi‸gh: 2)') == "fn area(wide, «high» = 1) { wide * high }"
    assert await editor.definition("su‸m([])") is None


async def test_rename_follows_scopes_strings_and_named_arguments(editor):
    text = 'fn f(n) { print("😀 n {n‸}"); [n for n in 1..n] }  # n\nlet n = f(n: 2).n\nprint(1 +\n'
    expected = 'fn f(é) { print("😀 n {é}"); [n for n in 1..é] }  # n\nlet n = f(é: 2).n\nprint(1 +\n'
    for name in ["é a.rec", "untitled:Untitled-1"]:
        assert await editor.rename(text, "é", name) == {editor.uri(name): expected}


async def test_rename_and_references_reach_the_scripts_that_use_a_file(editor):
    editor.save("lib.rec", LIBRARY)
    editor.save("in/b.rec", 'use "../lib.rec"\nprint(3.area())')
    editor.save("other.rec", "fn area() { 1 }")
    changes = await editor.rename('use "lib.rec"\nprint(ar‸ea(2))', "size")
    assert changes.keys() == set(map(editor.uri, ["é a.rec", "lib.rec", "in/b.rec"]))
    assert changes[editor.uri("in/b.rec")] == 'use "../lib.rec"\nprint(3.size())'
    asked = types.ReferenceParams(context=types.ReferenceContext(include_declaration=False), **editor.at)
    assert len(await editor.client.text_document_references_async(asked)) == 2


@pytest.mark.parametrize(
    ("text", "new", "words"),
    [
        ("let a‸ = 1\nfn f(b) { a + b }", "b", "already means"),
        ("let a‸ = 1\nlet b = 2\nprint(a)", "b", "already means"),
        ("let a‸ = [1]\nprint(sum(a))", "sum", "already means"),
        ("let a‸ = 1", "if", "cannot be a name"),
        ("let a‸ = 1\nprint(a +", "b", "does not parse"),
        ("fn f(a‸) { a }\nfn g(h) { h(a: 1) }", "b", "may be for"),
        ("su‸m([])", "b", "own names"),
    ],
)
async def test_a_rename_that_could_change_the_meaning_is_refused(editor, text, new, words):
    with pytest.raises(JsonRpcException, match=words):
        await editor.rename(text, new)


async def test_formatting(editor):
    async def formatted(text):
        await editor.type(text)
        asked = types.DocumentFormattingParams(editor.document, types.FormattingOptions(8, False))
        edits = await editor.client.text_document_formatting_async(asked)
        return edits if edits is None else edited(text, edits)

    assert await formatted('# 😀\r\nlet é="😀";print( é )\r\n# end') == '# 😀\r\nlet é = "😀"\r\nprint(é)\r\n# end\r\n'
    assert await formatted("let x=(") is None


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ('print("😀", tru)', 'print("😀", true)'),
        ('print("é😀", 2 ** 3)', 'print("é😀", 2 ^ 3)'),
        ("print(sorted([1], reversed: true))", "print(sorted([1], reverse: true))"),
        ("let n = 2\nn **= n + 1", "let n = 2\nn = n ^ (n + 1)"),
        ("let [m, n] = [1, 2]\nprint(12 / mn, 2^2n, 1 / 2n^2, 3mn)", "let [m, n] = [1, 2]\nprint(12 / (m * n), 2^(2 * n), 1 / (2 * n^2), 3 * m * n)"),
        ("print(range(1, 4).sum(), true == !false)", "print((1..3).sum(), true == (not false))"),
        ("/* one\n * two\n */\nprint(1)", "# one\n# two\nprint(1)"),
        ('print("abc)  # why', 'print("abc")  # why'),
        ("total = 1", "let total = 1"),
        ("for i in range(3):\n  print(i)\nprint(0)", "for i in 1..3 {\n  print(i)\n}\nprint(0)"),
        ("for i in 5..1 { print(i) }", "for i in 5..1 by -1 { print(i) }"),
        ("let x = 1\nif true { let x = 2 }", "let x = 1\nif true { x = 2 }"),
    ],
)
async def test_the_reports_correction_is_a_quick_fix(editor, text, mended):
    while errors := await editor.type(text):
        asked = types.CodeActionParams(editor.document, errors[0].range, types.CodeActionContext(errors))
        fix = (await editor.client.text_document_code_action_async(asked))[0]
        text = edited(text, fix.edit.changes[editor.document.uri])
    assert text == mended
