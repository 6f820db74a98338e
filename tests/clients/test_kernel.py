"""The kernel, through Jupyter's own client and its suite for kernels."""

import json
import os
import queue
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import jupyter_kernel_test
import nbformat
import pytest
import zmq
from jupyter_client.manager import KernelManager
from jupyter_client.session import Session
from jupyter_kernel_test.msgspec_v5 import validate_message
from support import RECRE, ROOT

PATIENCE = 30


class TestConformance(jupyter_kernel_test.KernelTests):
    kernel_name = "rec"
    language_name = "rec"
    file_extension = ".rec"
    code_hello_world = 'print("hello, world")'
    code_stderr = "print(1,000)"
    completion_samples = [{"text": "to_ba", "matches": {"to_base"}}]
    complete_code_samples = ["1", "fn f(x) {\n  x\n}", ":vars"]
    incomplete_code_samples = ["fn f(x) {", "1 +", 'print("""a']
    invalid_code_samples = ["1 + )", "let 5 = x"]
    code_generate_error = "1 / 0"
    code_execute_result = [{"code": "1/2 + 1/3", "result": "5/6"}, {"code": "solve(queens(4))", "mime": "image/svg+xml"}]
    code_display_data = [{"code": "print(board(2))", "mime": "image/svg+xml"}]
    code_history_pattern = "1?2*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "queens"


class Kernel:
    def __init__(self, folder, **settings):
        self.manager = KernelManager(kernel_name="rec", **settings)
        self.manager.start_kernel(cwd=folder)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def until(self, request, is_last):
        """What is broadcast for a request, each message checked against the specification."""
        messages = []
        while not messages or not is_last(messages[-1]):
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"]["msg_id"] == request:
                if message["msg_type"] != "comm_close":
                    validate_message(message)
                messages.append(message)
        return messages

    def finish(self, request):
        messages = self.until(request, lambda it: it["content"].get("execution_state") == "idle")
        assert messages[0]["content"].get("execution_state") != "idle" or len(messages) == 1
        reply = self.client.get_shell_msg(timeout=PATIENCE)
        assert reply["parent_header"]["msg_id"] == request
        return reply["content"], [it for it in messages if it["msg_type"] not in ["status", "execute_input"]]

    def run(self, code, **options):
        return self.finish(self.client.execute(code, **options))

    def value(self, code):
        reply, outputs = self.run(code)
        assert reply["status"] == "ok", reply
        return outputs[-1]["content"]["data"]["text/plain"]

    def send(self, kind, content):
        message = self.client.session.msg(kind, content)
        self.client.shell_channel.send(message)
        return message["header"]["msg_id"]

    def socket(self, kind, port):
        connected = zmq.Context.instance().socket(kind)
        connected.linger = 0
        connected.connect(f"tcp://{self.manager.ip}:{port}")
        return connected


@pytest.fixture
def kernel(tmp_path):
    with Kernel(tmp_path) as started:
        yield started


def of_type(kind):
    return lambda message: message["msg_type"] == kind


def test_output_comes_in_order_with_text_beside_each_picture(kernel):
    _, outputs = kernel.run('print("a"); print(board { "<b>" . }); print("é"); solve(queens(4))')
    assert [it["msg_type"] for it in outputs] == ["stream", "display_data", "stream", "execute_result"]
    picture = outputs[1]["content"]["data"]
    assert "<b>" in picture["text/plain"]
    assert "<b>" in "".join(ElementTree.fromstring(picture["image/svg+xml"]).itertext())


def test_a_picture_of_only_the_first_items_says_so(kernel):
    said, result = kernel.run("[board(2)] * 500")[1]
    assert "only the first 24" in said["content"]["text"] and "image/svg+xml" in result["content"]["data"]


def test_much_output_arrives_whole_in_few_messages(kernel):
    _, outputs = kernel.run("for n in 1..300000 { print(n) }")
    assert "".join(it["content"]["text"] for it in outputs).split() == [str(n) for n in range(1, 300001)]
    assert len(outputs) < 1000


@pytest.mark.parametrize("code", ["while true { }", "while true { print(1) }", "count(queens(24))", "input()"])
@pytest.mark.parametrize("means", ["message", "signal"])
def test_output_streams_and_an_interrupt_keeps_the_variables(kernel, code, means):
    request = kernel.client.execute(f'let kept = 6; print("begun"); {code}')
    kernel.until(request, of_type("stream"))
    kernel.manager.interrupt_kernel() if means == "message" else kernel.manager.signal_kernel(signal.SIGINT)
    assert kernel.finish(request)[0]["ename"] == "Interrupted"
    assert kernel.value("kept * 7") == "42"


def test_an_interrupt_between_cells_stops_nothing(kernel):
    kernel.manager.interrupt_kernel()
    time.sleep(0.3)
    assert kernel.value("sum(n % 2 for n in 1..3000000)") == "1500000"


def test_progress_is_shown_and_then_cleared(kernel):
    request = kernel.client.execute("count(queens(24))")
    shown = kernel.until(request, of_type("display_data"))[-1]["content"]
    assert shown["data"]["text/plain"].startswith("searching for")
    kernel.manager.interrupt_kernel()
    last = kernel.finish(request)[1][-1]["content"]
    assert (last["transient"], last["data"]) == (shown["transient"], {"text/plain": ""})


def test_cells_that_wait_behind_a_failure_are_not_run(kernel):
    kernel.run("let x = 1")
    requests = [kernel.client.execute(code) for code in ["let t = clock(); while clock() < t + 0.5 { }; 1 / 0", "x = 2"]]
    assert [kernel.finish(request)[0]["status"] for request in requests] == ["error", "aborted"]
    assert kernel.value("x") == "1"


def test_a_silent_cell_shows_nothing_and_is_not_counted(kernel):
    reply, outputs = kernel.run("let x = 5; print(x)", silent=True, user_expressions={"a": "x + 1", "b": "y"})
    assert (outputs, reply["execution_count"]) == ([], 0)
    assert reply["user_expressions"]["a"]["data"] == {"text/plain": "6"}
    assert reply["user_expressions"]["b"]["status"] == "error"
    assert kernel.run("x")[0]["execution_count"] == 1


def test_input_asks_the_front_end_if_it_can_answer(kernel):
    request = kernel.client.execute('input("name? ") + "!"')
    assert kernel.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"] == "name? "
    kernel.client.input("Zoé")
    assert kernel.finish(request)[1][-1]["content"]["data"]["text/plain"] == '"Zoé!"'
    assert "nobody can answer" in kernel.run("input()", allow_stdin=False)[0]["evalue"]


def test_the_cursor_counts_code_points(kernel):
    kernel.run("## Twice as much.\nfn doublé(x) { 2 * x }")
    code = 'print("😀é", dou, 1)'
    reply, _ = kernel.finish(kernel.client.complete(code, 15))
    assert (code[reply["cursor_start"] : reply["cursor_end"]], reply["matches"]) == ("dou", ["doublé"])
    assert "up_to: " in kernel.finish(kernel.client.complete("count(p, "))[0]["matches"]
    assert "Twice" in kernel.finish(kernel.client.inspect('"😀" + doublé(3, '))[0]["data"]["text/plain"]
    assert kernel.finish(kernel.client.inspect("nothing_known", 999))[0]["found"] is False


def test_the_prompts_commands_and_files(kernel, tmp_path):
    (tmp_path / "a.rec").write_text("let loaded = 3")
    assert kernel.value(":load a.rec\n:vars\nloaded") == "3"
    assert kernel.value("ans + 1") == "4"
    kernel.run("fn f(x) { 1 / x }")
    report = "".join(kernel.run(":time\nlet y = 0\nf(y)\n")[0]["traceback"])
    assert "called at In[4]:3" in report and "In[3]:1" in report
    assert kernel.run("exit")[0]["payload"][0]["source"] == "ask_exit"
    kernel.run(":reset")
    assert "unknown name" in kernel.run("loaded")[0]["evalue"]
    assert "no `:play`" in kernel.run(":play queens(4)")[0]["evalue"]


def test_a_message_that_is_not_rightly_signed_is_dropped(kernel):
    kernel.run("let runs = 0")
    shell = kernel.socket(zmq.DEALER, kernel.manager.shell_port)
    control = kernel.socket(zmq.DEALER, kernel.manager.control_port)
    ours = kernel.client.session
    cell = {"code": "runs += 1"}
    for session in [Session(key=b"wrong"), Session(key=b"")]:
        session.send(shell, "execute_request", cell)
        session.send(control, "shutdown_request", {"restart": False})
    signed = ours.serialize(ours.msg("execute_request", cell))
    altered = [*signed[:-1], b'{"code": "runs += 10"}']
    no_json = [b"{"] * 4
    for frames in [altered, [b"noise"], signed[:3], [signed[0], ours.sign(no_json), *no_json], signed, signed]:
        shell.send_multipart(frames)
    ours.send(shell, "kernel_info_request", {})
    # Only the first copy of the true message is answered. `recv` checks the replies' signatures.
    assert shell.poll(PATIENCE * 1000)
    replies = [ours.recv(shell, mode=0)[1]["msg_type"] for _ in range(2)]
    assert replies == ["execute_reply", "kernel_info_reply"]
    assert kernel.value("runs") == "1"


def test_a_malformed_or_unknown_request_is_refused(kernel):
    for kind, content in [("execute_request", {"code": 5}), ("complete_request", {}), ("dance_request", {})]:
        assert kernel.finish(kernel.send(kind, content))[0]["status"] == "error"
    opened = kernel.send("comm_open", {"comm_id": "c", "target_name": "t", "data": {}})
    assert kernel.until(opened, of_type("comm_close"))[-1]["content"]["comm_id"] == "c"
    with socket.create_connection((kernel.manager.ip, kernel.manager.shell_port)) as stranger:
        stranger.sendall(b"GET / HTTP/1.1\r\n\r\n" * 10)
    with pytest.raises(queue.Empty):
        kernel.client.get_shell_msg(timeout=0.2)
    assert kernel.value("1 + 1") == "2"


def test_the_heartbeat_echoes_and_control_answers_while_a_cell_runs(kernel):
    kernel.until(kernel.client.execute("while true { }"), of_type("execute_input"))
    heart = kernel.socket(zmq.REQ, kernel.manager.hb_port)
    heart.send(b"any bytes")
    assert heart.poll(PATIENCE * 1000) and heart.recv() == b"any bytes"
    kernel.client.shutdown(restart=True)
    assert kernel.client.get_control_msg(timeout=PATIENCE)["content"] == {"status": "ok", "restart": True}
    assert kernel.manager.provisioner.process.wait(PATIENCE) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_listens_only_where_the_connection_file_says(tmp_path):
    def listening(kernel):
        process = Path(f"/proc/{kernel.manager.provisioner.pid}")
        sockets = {os.readlink(link) for link in (process / "fd").iterdir()}
        tables = [table for table in [process / "net/tcp", process / "net/tcp6"] if table.exists()]
        rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
        return {row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets}

    with Kernel(tmp_path) as kernel:
        assert listening(kernel) == {f"0100007F:{port:04X}" for port in kernel.manager.ports}
    with Kernel(tmp_path, transport="ipc", ip=str(tmp_path / "k")) as kernel:
        assert (kernel.value("1"), listening(kernel)) == ("1", set())


def test_a_bad_connection_file_is_refused(tmp_path):
    ports = {f"{name}_port": 1 for name in ["shell", "control", "stdin", "iopub", "hb"]}
    good = {**ports, "transport": "ipc", "ip": str(tmp_path / "k"), "key": "k", "signature_scheme": "hmac-sha256"}
    for change, words in [({"signature_scheme": "hmac-md5"}, "hmac-md5"), ({"hb_port": 0}, "nonzero"), ({"key": None}, "null")]:
        (tmp_path / "c.json").write_text(json.dumps(good | change))
        done = subprocess.run([RECRE, "kernel", tmp_path / "c.json"], capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 1 and words in done.stderr


def test_the_settings_of_an_installation_are_kept(tmp_path, monkeypatch):
    subprocess.run([RECRE, "kernel", "--install", "--prefix", tmp_path, "--safe", "--timeout", "0.5"], check=True)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "share/jupyter"))
    with Kernel(tmp_path) as kernel:
        assert "may not touch files" in kernel.run('write("a", "b")')[0]["evalue"]
        assert "time limit" in kernel.run("while true { }")[0]["evalue"]


def test_the_example_notebook_runs_and_shows_what_it_has_stored():
    path = ROOT / "examples/notebook.ipynb"
    command = [sys.executable, "-m", "jupyter", "nbconvert", "--execute", "--to", "notebook", "--stdout", path]
    executed = nbformat.reads(subprocess.run(command, check=True, capture_output=True).stdout, 4)
    nbformat.validate(executed)

    def shown(notebook):
        # On a slow machine there may be the empty remains of a line of progress.
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        pictures = [it.data["image/svg+xml"] for it in outputs if "image/svg+xml" in it.get("data", {})]
        return "".join(it.get("text") or it.data["text/plain"] for it in outputs), pictures

    assert shown(executed) == shown(nbformat.read(path, 4))
    assert len(shown(executed)[1]) >= 3
